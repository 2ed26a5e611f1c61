package store

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"time"
)

const (
	readMarksName = "read.json"
	// readTextsName is the folder that holds the file versions which the marks refer to.
	readTextsName = "read"
	// unusedTextAge is how long a version is kept after its last mark is gone, so that removing the mark can be undone.
	unusedTextAge = 24 * time.Hour
)

// ReadMark says that a person has read the change from one version of a file to another. It is never shared.
type ReadMark struct {
	By   string    `json:"by"`
	Date time.Time `json:"date"`
	// OldPath is set if the change renamed the file.
	Path    string      `json:"file"`
	OldPath string      `json:"oldFile,omitempty"`
	Before  ReadVersion `json:"before,omitzero"`
	After   ReadVersion `json:"after,omitzero"`

	// Branch names the branch whose work was read. If a topic was read, Topic is the id of its first entry.
	Branch string `json:"branch,omitempty"`
	Topic  string `json:"topic,omitempty"`
	// Range is set if the branch was read as a range from another, such as "main..origin/feature".
	Range string `json:"range,omitempty"`
	// From and To are the commits at the two ends. Uncommitted says that After was in the working tree above To.
	From        string `json:"from,omitempty"`
	To          string `json:"to,omitempty"`
	Uncommitted bool   `json:"uncommitted,omitempty"`
	// Latest says that After was the branch's newest version, and Whole that the change was all that the branch had done to the file.
	Latest bool `json:"latest,omitempty"`
	Whole  bool `json:"whole,omitempty"`
	// Entries lists the entries whose edits led from Before to After.
	Entries []string `json:"entries,omitempty"`
}

// SourcePath is the file's name before the change.
func (m *ReadMark) SourcePath() string { return cmp.Or(m.OldPath, m.Path) }

// Is reports whether two marks are the same one.
func (m *ReadMark) Is(other *ReadMark) bool {
	return m.Path == other.Path && m.By == other.By && m.Date.Equal(other.Date)
}

// ReadVersion is one side of a ReadMark. The zero value is no file.
type ReadVersion struct {
	Mode    string  `json:"mode"`
	Content Content `json:"content"`
	// Hash is as in an entry. Only the content of a text file is kept.
	Hash string `json:"hash"`
	// Blob is git's id of the content, if that is known and the file is not secret.
	Blob string `json:"blob,omitempty"`
}

type readMarksFile struct {
	formatHeader
	Marks []ReadMark `json:"marks"`
}

// ReadMarks returns everybody's read marks, oldest first.
func (t *Timeline) ReadMarks() ([]ReadMark, error) {
	f, err := load[readMarksFile](t.folder, readMarksName)
	return f.Marks, err
}

// UpdateReadMarks replaces the marks with what change makes of them, under the write lock, and returns those that it dropped.
func (t *Timeline) UpdateReadMarks(change func([]ReadMark) []ReadMark) (dropped []ReadMark, err error) {
	err = t.write(func() error {
		var kept []ReadMark
		err := rewrite(t.folder, readMarksName, func(f *readMarksFile) error {
			kept = change(slices.Clone(f.Marks))
			slices.SortStableFunc(kept, func(a, b ReadMark) int { return a.Date.Compare(b.Date) })
			byPath := map[string][]*ReadMark{}
			for i := range kept {
				byPath[kept[i].Path] = append(byPath[kept[i].Path], &kept[i])
			}
			dropped = slices.DeleteFunc(f.Marks, func(m ReadMark) bool { return slices.ContainsFunc(byPath[m.Path], m.Is) })
			f.Marks = kept
			return nil
		})
		if err == nil && len(dropped) > 0 {
			t.dropUnusedTexts(kept, dropped)
		}
		return err
	})
	return dropped, err
}

// UnreadEntry drops a person's read marks on the changes that include an entry's edits.
func (t *Timeline) UnreadEntry(person, id string) error {
	x, err := t.Index()
	if err != nil {
		return err
	}
	// A mark lists the entries as they were then. A squash or a split may since have moved their lines to this one.
	e := cmp.Or(x.Find(id), &Summary{})
	covers := func(m ReadMark) bool {
		return SamePerson(m.By, person) && slices.ContainsFunc(m.Entries, func(read string) bool { return read == id || e.RelatedTo(read) })
	}
	marks, err := t.ReadMarks()
	if err == nil && slices.ContainsFunc(marks, covers) {
		_, err = t.UpdateReadMarks(func(marks []ReadMark) []ReadMark { return slices.DeleteFunc(marks, covers) })
	}
	return err
}

// dropUnusedTexts removes the texts that no mark has needed for a while. One that cannot be removed is tried again the next time.
func (t *Timeline) dropUnusedTexts(kept, dropped []ReadMark) {
	now, needed := time.Now(), map[string]bool{}
	for _, m := range kept {
		needed[m.Before.Hash], needed[m.After.Hash] = true, true
	}
	for _, m := range dropped {
		for _, hash := range []string{m.Before.Hash, m.After.Hash} {
			if validHash(hash) && !needed[hash] {
				_ = os.Chtimes(t.readTextPath(hash), now, now)
			}
		}
	}
	hashes, _ := readNames(t.path(readTextsName))
	for _, hash := range slices.DeleteFunc(hashes, func(hash string) bool { return needed[hash] }) {
		if info, err := os.Stat(t.readTextPath(hash)); err == nil && now.Sub(info.ModTime()) > unusedTextAge {
			_ = os.Remove(t.readTextPath(hash))
		}
	}
}

func (t *Timeline) readTextPath(hash string) string { return filepath.Join(t.dir, readTextsName, hash) }

// KeepReadText saves one side of a mark under its Hash. Like PutSnapshot, it takes no lock and does not wait for the
// disk.
func (t *Timeline) KeepReadText(content []byte) error {
	return t.putPacked(t.readTextPath(Hash(content)), content)
}

// ReadText returns one side of a mark. One that is absent or damaged is ErrNotFound.
func (t *Timeline) ReadText(hash string) ([]byte, error) { return t.packed(readTextsName, hash) }
