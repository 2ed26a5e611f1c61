package jsonout

import (
	"code-timeline/advisor/netdiff"
	"code-timeline/store"
)

// NetDiff is a scope's files with the reasons behind them.
type NetDiff struct {
	Title string `json:"title"`
	From  string `json:"from"`
	// To is empty for the working tree.
	To    string    `json:"to"`
	Files []NetFile `json:"files"`
}

// NetFile is one file of a NetDiff.
type NetFile struct {
	Path      string         `json:"file"`
	OldPath   string         `json:"oldFile"`
	Kind      store.FileKind `json:"kind"`
	Content   store.Content  `json:"content"`
	Generated bool           `json:"generated"`
	Added     int            `json:"added"`
	Removed   int            `json:"removed"`
	Read      bool           `json:"read"`
	// Hunks has a single item, with no lines, if the file's text is not shown or has not changed.
	Hunks []NetHunk `json:"hunks"`
	// Whole gives the reasons for a new name or mode, where Hunks is about the text.
	Whole *NetHunk `json:"whole,omitempty"`
}

// NetHunk is the reasons behind one hunk. Its lines are those of the newer side.
type NetHunk struct {
	LineStart   int         `json:"lineStart"`
	LineEnd     int         `json:"lineEnd"`
	Entries     []string    `json:"entries"`
	Commits     []NetCommit `json:"commits"`
	Unexplained bool        `json:"unexplained"`
	TakenBack   bool        `json:"takenBack,omitempty"`
}

// NetCommit is a commit whose message stands in for an entry.
type NetCommit struct {
	ID      string `json:"commit"`
	Subject string `json:"subject"`
}

// NewNetFile gives one file of a net diff.
func NewNetFile(c *netdiff.Content, reasons *netdiff.Reasons, state netdiff.State) NetFile {
	f := NetFile{
		Path: c.Delta.Path, OldPath: c.Delta.OldPath, Kind: c.Delta.Kind, Content: c.Delta.Content, Generated: c.File.Generated,
		Added: c.Delta.Added, Removed: c.Delta.Removed, Read: state == netdiff.Read, Hunks: each(reasons.Hunks, newNetHunk),
	}
	if whole := newNetHunk(reasons.File); len(f.Hunks) == 0 {
		f.Hunks = append(f.Hunks, whole)
	} else if c.ChangesWhole() {
		f.Whole = &whole
	}
	return f
}

func newNetHunk(h netdiff.Hunk) NetHunk {
	return NetHunk{
		LineStart: h.LineStart, LineEnd: h.LineEnd, Unexplained: h.Unexplained, TakenBack: h.TakenBack,
		Entries: each(h.Entries, func(e *store.Summary) string { return e.ID }),
		Commits: each(h.Commits, func(c netdiff.Commit) NetCommit { return NetCommit{c.ID, c.Subject} }),
	}
}

// MarkedRead is what marking a net diff has done.
type MarkedRead struct {
	// Read is false if the marks were taken back.
	Read  bool     `json:"read"`
	Files []string `json:"files"`
	// Entries lists those that were reviewed with the files, or that wait again.
	Entries []string `json:"entries"`
}

// NewMarkedRead gives the outcome of marking files read or unread.
func NewMarkedRead(m *netdiff.Marked, read bool) MarkedRead {
	return MarkedRead{
		Read: read, Files: each(m.Files, func(f *netdiff.File) string { return f.Path }),
		Entries: each(m.Entries, func(e *store.Summary) string { return e.ID }),
	}
}

// Unread is what is left to read of a branch that a person has read some of.
type Unread struct {
	// Range is empty for the current branch.
	Range   string `json:"range"`
	Files   int    `json:"files"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
}

// NewUnread gives what is left to read, or nil if news is nil.
func NewUnread(news *netdiff.News) *Unread {
	if news == nil {
		return nil
	}
	return &Unread{Range: news.Scope.Range, Files: news.Files, Added: news.Added, Removed: news.Removed}
}
