package exchange

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"code-timeline/store"
)

// SharedHistory is the shared history in one working tree. It is safe for concurrent use.
type SharedHistory struct {
	store    *store.Store
	timeline *store.Timeline
	root     string

	// mu guards what Pull remembers.
	mu            sync.Mutex
	cursor, saved pullCursor
	seen          map[string]bool
}

// NewSharedHistory returns the shared history of a project in the working tree at root. It touches nothing.
func NewSharedHistory(st *store.Store, projectID, root string) *SharedHistory {
	return &SharedHistory{store: st, timeline: st.Timeline(projectID), root: root, seen: map[string]bool{}}
}

// HasSharedHistory reports whether the working tree at root holds a shared history.
func HasSharedHistory(root string) bool {
	return isPlainDir(filepath.Join(root, SharedHistoryDir)) && isPlainDir(filepath.Join(root, SharedHistoryDir, recordsName))
}

func (sh *SharedHistory) dir() string { return filepath.Join(sh.root, SharedHistoryDir, recordsName) }

// Files returns the records of an entry, as paths in the repository.
func (sh *SharedHistory) Files(id string) []string {
	shard := filepath.Join(sh.dir(), shardOf(id))
	if !HasSharedHistory(sh.root) || !isPlainDir(shard) {
		return nil
	}
	// A folder that cannot be listed is reported by Pull and by Publish's write.
	names, _ := listRecords(shard)
	names = slices.DeleteFunc(names, func(name string) bool { return recordID(name) != id })
	for i, name := range names {
		names[i] = path.Join(SharedHistoryDir, recordsName, shardOf(id), name)
	}
	return names
}

// Held is what the shared history has of one entry.
type Held struct {
	parts store.Parts
	// Masked counts the secrets that were hidden in its records.
	Masked int
}

// Whole reports whether the entry itself is there, and not just marks or comments on it.
func (h Held) Whole() bool { return h.parts.Whole() }

// Held reads the records of an entry. One that is damaged counts as absent.
func (sh *SharedHistory) Held(id string) Held { return sh.heldIn(id, sh.Files(id)) }

func (sh *SharedHistory) heldIn(id string, files []string) Held {
	held := Held{parts: store.Parts{ID: id}}
	for _, file := range files {
		if r, _, err := readRecord(filepath.Join(sh.dir(), shardOf(id), path.Base(file))); err == nil {
			held = held.with(r)
		}
	}
	return held
}

func (h Held) with(r record) Held { return Held{h.parts.Merge(r.Parts), h.Masked + r.Masked} }

// Lacks reports whether an entry that belongs here has no record, or has a later story, code, squash or split than its records.
func (sh *SharedHistory) Lacks(e *store.Entry) bool {
	held, own := sh.Held(e.ID).parts, e.Parts()
	return !held.Whole() || own.Story.Clock.Tick > held.Story.Clock.Tick || own.Code.Clock.Tick > held.Code.Clock.Tick ||
		len(own.Regroupings) > len(held.Regroupings)
}

// Exposes reports whether a record, given by its path in the repository, holds unmasked text that git hides. That
// happens when git's rules change after the record is written.
func (sh *SharedHistory) Exposes(file string, find FindHidden) (bool, error) {
	r, _, err := readRecord(sh.abs(file))
	if err != nil {
		return false, nil // Pull names a record that cannot be read.
	}
	paths := PathsOf(r.Parts)
	if own, err := sh.timeline.Parts(r.ID); err == nil {
		paths = append(paths, PathsOf(own)...)
	}
	hidden, err := find(paths)
	check := &masker{hidden: hidden, hiddenOnly: true}
	check.parts(r.Parts)
	return check.secrets > 0, err
}

func (sh *SharedHistory) makeDirs(names ...string) (string, error) {
	dir := sh.root
	for _, name := range names {
		dir = filepath.Join(dir, name)
		if isPlainDir(dir) {
			continue
		}
		if err := os.Mkdir(dir, 0o755); err != nil && !errors.Is(err, fs.ErrExist) {
			return "", err
		}
		if !isPlainDir(dir) {
			return "", fmt.Errorf("%s is a link or a file, and ct writes only into a plain folder; remove it", dir)
		}
	}
	return dir, nil
}

func (sh *SharedHistory) abs(file string) string {
	return filepath.Join(sh.root, filepath.FromSlash(file))
}
