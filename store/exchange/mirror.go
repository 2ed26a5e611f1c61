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
	"code-timeline/store/atomicfile"
	"code-timeline/store/jsonfile"
)

// Mirror is the shared history in one working tree. It is safe for concurrent use.
type Mirror struct {
	store    *store.Store
	timeline *store.Timeline
	root     string

	// mu guards what Pull remembers.
	mu     sync.Mutex
	cursor mirrorCursor
	seen   map[string]bool
}

// NewMirror returns the mirror of a project in the working tree at root. It touches nothing.
func NewMirror(st *store.Store, projectID, root string) *Mirror {
	return &Mirror{store: st, timeline: st.Timeline(projectID), root: root, seen: map[string]bool{}}
}

// HasMirror reports whether the working tree at root holds a shared history.
func HasMirror(root string) bool {
	return isPlainDir(filepath.Join(root, MirrorDir)) && isPlainDir(filepath.Join(root, MirrorDir, recordsName))
}

func (m *Mirror) dir() string { return filepath.Join(m.root, MirrorDir, recordsName) }

// Files returns the records of an entry, as paths in the repository.
func (m *Mirror) Files(id string) []string {
	shard := filepath.Join(m.dir(), shardOf(id))
	if !HasMirror(m.root) || !isPlainDir(shard) {
		return nil
	}
	// A folder that cannot be listed is reported by Pull and by Publish's write.
	names, _ := listRecords(shard)
	names = slices.DeleteFunc(names, func(name string) bool { return recordID(name) != id })
	for i, name := range names {
		names[i] = path.Join(MirrorDir, recordsName, shardOf(id), name)
	}
	return names
}

// Held is what a mirror has of one entry.
type Held struct {
	parts store.Parts
	// Masked counts the secrets that were hidden in its records.
	Masked int
}

// Whole reports whether the entry itself is there, and not just remarks on it.
func (h Held) Whole() bool { return h.parts.Whole() }

// Held reads the records of an entry. One that is damaged counts as absent.
func (m *Mirror) Held(id string) Held {
	held := Held{parts: store.Parts{ID: id}}
	for _, file := range m.Files(id) {
		if r, _, err := readRecord(filepath.Join(m.root, file)); err == nil {
			held.parts, held.Masked = held.parts.Merge(r.Parts), held.Masked+r.Masked
		}
	}
	return held
}

// Published is what Publish did.
type Published struct {
	// Written is false if the mirror already had everything.
	Written bool
	// Masked counts the secrets that were hidden.
	Masked int
}

// Publish writes one record with whatever the mirror lacks of an entry. Unless
// belongs is set, an entry that is not there stays out, as it is another
// branch's, and only the reviewer's part in it is written.
func (m *Mirror) Publish(e *store.Entry, belongs bool) (Published, error) {
	held, own := m.Held(e.ID).parts, e.Parts()
	own.Local = store.Part[store.Local]{}
	if !belongs && !held.Whole() {
		own.Story, own.Code = held.Story, held.Code
	}
	shared, _ := masked(own, m.root)
	news, found := shared.Beyond(held)
	if !found {
		return Published{}, nil
	}
	exact, _ := own.Beyond(held)
	r := record{Format: store.Format, Masked: newSecrets(exact, news), Parts: news}
	data, err := jsonfile.Encode(r, nil)
	if err != nil {
		return Published{}, err
	}
	dir, err := m.makeShard(shardOf(e.ID))
	if err != nil {
		return Published{}, err
	}
	name := newRecordName(e.ID)
	if err := atomicfile.Write(filepath.Join(dir, name), data, 0o644); err != nil {
		return Published{}, err
	}
	m.skipOwn(dir, name)
	return Published{Written: true, Masked: r.Masked}, nil
}

// newSecrets counts the secrets in those exact parts that are going out as news.
func newSecrets(exact, news store.Parts) int {
	going := store.Parts{
		Story: partIf(exact.Story, !news.Story.IsZero()), Code: partIf(exact.Code, !news.Code.IsZero()), Test: partIf(exact.Test, !news.Test.IsZero()),
		Note: partIf(exact.Note, !news.Note.IsZero()), DecisionNote: partIf(exact.DecisionNote, !news.DecisionNote.IsZero()),
	}
	for _, th := range exact.Threads {
		if at := slices.IndexFunc(news.Threads, func(n store.Thread) bool { return n.ID == th.ID }); at >= 0 {
			th.Messages = slices.DeleteFunc(slices.Clone(th.Messages), func(m store.Message) bool {
				return !slices.ContainsFunc(news.Threads[at].Messages, func(n store.Message) bool { return n.ID == m.ID })
			})
			going.Threads = append(going.Threads, th)
		}
	}
	_, secrets := masked(going, "")
	return secrets
}

func partIf[T any](part T, keep bool) (kept T) {
	if keep {
		kept = part
	}
	return kept
}

func (m *Mirror) makeShard(shard string) (string, error) {
	dir := m.root
	for _, name := range []string{MirrorDir, recordsName, shard} {
		dir = filepath.Join(dir, name)
		if err := os.Mkdir(dir, 0o755); err != nil && !errors.Is(err, fs.ErrExist) {
			return "", err
		}
		if !isPlainDir(dir) {
			return "", fmt.Errorf("%s is a link or a file, and ct writes only into a plain folder; remove it", dir)
		}
	}
	return dir, nil
}
