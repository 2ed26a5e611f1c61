package store

import (
	"slices"
	"strings"
	"time"
)

// FileKind is what an entry did to a file.
type FileKind string

// A renamed file may also be edited; a mode change alone is FileModified.
const (
	FileModified FileKind = "modified"
	FileAdded    FileKind = "added"
	FileDeleted  FileKind = "deleted"
	FileRenamed  FileKind = "renamed"
)

// Content says how much of a file an entry holds.
type Content string

// The kinds of content.
const (
	// ContentText is a delta captured from git, held in Hunks.
	ContentText Content = "text"
	// ContentBinary and ContentLarge are held by name, size and hash.
	ContentBinary Content = "binary"
	ContentLarge  Content = "large"
	// ContentIgnored and ContentSecret are held by name only.
	ContentIgnored Content = "ignored"
	ContentSecret  Content = "secret"
	// ContentTyped is code given by hand in Before and After, never checked against git.
	ContentTyped Content = "typed"
	// ContentProposed is code not yet written: Before and After as given,
	// and Hunks against the file as it was when proposed.
	ContentProposed Content = "proposed"
)

// File is an entry's own delta to one file.
type File struct {
	// Path is relative to the repository root, with forward slashes.
	Path    string   `json:"file"`
	OldPath string   `json:"oldFile,omitempty"`
	Kind    FileKind `json:"kind"`
	Content Content  `json:"content"`
	// OldMode and Mode are git modes such as "100644", empty on a side where the file is absent.
	OldMode string `json:"oldMode,omitempty"`
	Mode    string `json:"mode,omitempty"`
	Size    int64  `json:"size,omitempty"`

	Added   int `json:"added"`
	Removed int `json:"removed"`
	// LineStart and LineEnd span the changed lines on the after side, from 1; 0 where there are none.
	LineStart int `json:"lineStart"`
	LineEnd   int `json:"lineEnd"`

	// BeforeHash and AfterHash name the snapshots of the two sides.
	BeforeHash string `json:"beforeHash,omitempty"`
	AfterHash  string `json:"afterHash,omitempty"`
	// HeadHash names the version that HEAD had when the entry was recorded. While HEAD still has it, the delta is not
	// committed.
	HeadHash string `json:"headHash,omitempty"`

	// Approximate says that an earlier entry could be found here only by its content, so the delta may repeat some of it.
	Approximate bool `json:"approximate,omitempty"`
	// Overlaps says that the delta rewrites an edit known not to be the agent's.
	Overlaps bool `json:"overlaps,omitempty"`
	// Masked says that the file came through the shared history, with secrets in its lines masked.
	Masked bool `json:"masked,omitempty"`
	// Withheld says that the shared history left the lines out, because git hides or encrypts the file.
	Withheld bool `json:"withheld,omitempty"`
	// Staged says that git's index held the delta when it was recorded, and the file on disk did not.
	Staged bool `json:"staged,omitempty"`
	// Filter names the clean filter that git had for the file when it was recorded.
	Filter string `json:"filter,omitempty"`

	// Later is set on an edit that joined the entry after it was recorded.
	Later Later `json:"later,omitzero"`

	Hunks  []Hunk `json:"hunks,omitempty"`
	Before Text   `json:"before,omitempty"`
	After  Text   `json:"after,omitempty"`

	Explanations Explanations `json:"explanations,omitzero"`

	// Shape is the Summary.Shape of the file's entry. It is not stored.
	Shape string `json:"-"`
}

// Later says who made an edit that was added to an entry after it was recorded, and when.
type Later struct {
	// By is the git identity of the person who made the edit, and empty if Hook is set.
	By string `json:"by,omitempty"`
	// Hook says that a git hook made the edit while ct was committing.
	Hook bool      `json:"hook,omitempty"`
	Date time.Time `json:"date"`
}

// Label says in a few words who made the edit, and is empty for one that the entry was recorded with.
func (l Later) Label() string {
	name, _, _ := strings.Cut(l.By, " <")
	switch {
	case l.Date.IsZero():
		return ""
	case l.Hook:
		return "reformatted by a commit hook"
	case name == "":
		return "edited by hand"
	}
	return "edited by " + name
}

// SourcePath is the file's name before the entry.
func (f *File) SourcePath() string {
	if f.OldPath != "" {
		return f.OldPath
	}
	return f.Path
}

// FragmentGap is the row of typed code that stands for lines left out.
const FragmentGap = "…"

// FragmentLines numbers the rows of one side of typed code, with 0 for a gap. They count from
// LineStart, but those after the last gap end at LineEnd if that is further down.
func (f *File) FragmentLines(side Side) []int {
	rows, start := slices.Collect(strings.Lines(string(f.After))), max(f.LineStart, 1)
	hidden := max(f.LineEnd-(start+len(rows)-1), 0)
	if len(rows) == 0 || strings.HasPrefix(rows[len(rows)-1], FragmentGap) {
		hidden = 0 // The Node tool cut the code short here.
	}
	if side == SideBefore {
		rows = slices.Collect(strings.Lines(string(f.Before)))
	}
	numbers, tail := make([]int, len(rows)), len(rows)
	for i, row := range rows {
		if row == FragmentGap+"\n" && i > 0 && i < len(rows)-1 {
			tail = i + 1
		} else {
			numbers[i] = start + i
		}
	}
	for i := tail; i < len(rows); i++ {
		numbers[i] += hidden
	}
	return numbers
}

// Side is one side of a diff.
type Side string

// The two sides of a diff.
const (
	SideBefore Side = "before"
	SideAfter  Side = "after"
)
