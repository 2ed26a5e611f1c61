package act

import (
	"fmt"

	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/tui/text"
)

const quotedTitleWidth = 48

// Subject is what is selected: an Entry, an Unexplained change, a Thread or Nothing. An action that works on only one
// of these takes that type.
type Subject interface {
	// Key identifies the subject across reloads. An entry's key is its id, and only Nothing has an empty one.
	Key() string
	// Label names the subject, as inert text.
	Label() string
	// Paths lists the subject's files, under the names that they had when it was made.
	Paths() []string
	isSubject()
}

// Entry is a change or a proposal.
type Entry struct{ *store.Summary }

// Unexplained is some edits that no entry owns: a hunk, a file's hunks, or a commit.
type Unexplained struct{ *capture.Unexplained }

// Thread is a thread that belongs to no entry.
type Thread struct{ *capture.PlacedThread }

// Nothing is the subject in an empty list, in the Diff tab, and in a file that was opened without an entry.
type Nothing struct{}

func (Entry) isSubject()       {}
func (Unexplained) isSubject() {}
func (Thread) isSubject()      {}
func (Nothing) isSubject()     {}

// Key implements Subject.
func (e Entry) Key() string { return e.ID }

// Label implements Subject.
func (e Entry) Label() string { return text.Line(e.Title) }

// Paths implements Subject.
func (e Entry) Paths() []string {
	var paths []string
	seen := map[string]bool{}
	for _, f := range e.Files {
		if !seen[f.Path] {
			paths, seen[f.Path] = append(paths, f.Path), true
		}
	}
	return paths
}

// IsChange reports whether the entry's code is in the repository.
func (e Entry) IsChange() bool { return e.Status == store.StatusChange }

// isProposal reports whether the entry's code was never written. It may have been accepted or rejected.
func (e Entry) isProposal() bool { return !e.IsChange() && !e.Reverted() }

// Key implements Subject.
func (u Unexplained) Key() string { return "change:" + u.Unexplained.Key() }

// Label implements Subject.
func (u Unexplained) Label() string {
	switch {
	case u.Commit != nil:
		return text.Line(u.Commit.Subject)
	case u.Parts != nil:
		return text.Line(u.Path) + ", " + text.Count(len(u.Parts), "hunk")
	}
	return SpanLabel(u.Span)
}

// Paths implements Subject.
func (u Unexplained) Paths() []string {
	if u.Commit != nil {
		return u.Commit.Files
	}
	return []string{u.Path}
}

// Key implements Subject.
func (t Thread) Key() string { return "thread:" + t.Thread.ID }

// Label implements Subject.
func (t Thread) Label() string { return SpanLabel(t.Now) }

// Paths implements Subject.
func (t Thread) Paths() []string { return []string{t.Now.Path} }

// Key implements Subject.
func (Nothing) Key() string { return "" }

// Label implements Subject.
func (Nothing) Label() string { return "" }

// Paths implements Subject.
func (Nothing) Paths() []string { return nil }

func quoted(s Subject) string { return Quote(s.Label()) }

// Quote puts a title in quotation marks, as inert text of a length that suits a sentence.
func Quote(title string) string {
	return "“" + text.Truncate(text.Line(title), quotedTitleWidth) + "”"
}

// SpanLabel names lines of a file, as inert text.
func SpanLabel(s capture.Span) string {
	switch path := text.Line(s.Path); {
	case s.LineStart == 0:
		return path
	case s.LineEnd <= s.LineStart:
		return fmt.Sprintf("%s:%d", path, s.LineStart)
	default:
		return fmt.Sprintf("%s:%d-%d", path, s.LineStart, s.LineEnd)
	}
}
