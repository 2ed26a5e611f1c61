package exchange

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"code-timeline/store"
	"code-timeline/store/atomicfile"
	"code-timeline/store/jsonfile"
)

// SharedHistory is the shared history in one working tree. It is safe for concurrent use.
type SharedHistory struct {
	store    *store.Store
	timeline *store.Timeline
	root     string

	// mu guards what Pull remembers.
	mu            sync.Mutex
	cursor, saved mirrorCursor
	seen          map[string]bool
}

// NewSharedHistory returns the mirror of a project in the working tree at root. It touches nothing.
func NewSharedHistory(st *store.Store, projectID, root string) *SharedHistory {
	return &SharedHistory{store: st, timeline: st.Timeline(projectID), root: root, seen: map[string]bool{}}
}

// HasSharedHistory reports whether the working tree at root holds a shared history.
func HasSharedHistory(root string) bool {
	return isPlainDir(filepath.Join(root, SharedHistoryDir)) && isPlainDir(filepath.Join(root, SharedHistoryDir, recordsName))
}

func (m *SharedHistory) dir() string { return filepath.Join(m.root, SharedHistoryDir, recordsName) }

// Files returns the records of an entry, as paths in the repository.
func (m *SharedHistory) Files(id string) []string {
	shard := filepath.Join(m.dir(), shardOf(id))
	if !HasSharedHistory(m.root) || !isPlainDir(shard) {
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

// Held is what a mirror has of one entry.
type Held struct {
	parts store.Parts
	// Masked counts the secrets that were hidden in its records.
	Masked int
}

// Whole reports whether the entry itself is there, and not just remarks on it.
func (h Held) Whole() bool { return h.parts.Whole() }

// Held reads the records of an entry. One that is damaged counts as absent.
func (m *SharedHistory) Held(id string) Held { return m.heldIn(id, m.Files(id)) }

func (m *SharedHistory) heldIn(id string, files []string) Held {
	held := Held{parts: store.Parts{ID: id}}
	for _, file := range files {
		if r, _, err := readRecord(filepath.Join(m.dir(), shardOf(id), path.Base(file))); err == nil {
			held = held.with(r)
		}
	}
	return held
}

func (h Held) with(r record) Held { return Held{h.parts.Merge(r.Parts), h.Masked + r.Masked} }

// Publish writes one record with whatever the mirror lacks of an entry, in place of the entry's
// replaceable ones, and returns how many more secrets it hid. Unless belongs is set, an entry that
// is not there stays out, as it is another branch's, and only the reviewer's part in it is written.
func (m *SharedHistory) Publish(e *store.Entry, belongs bool, find FindHidden, replaceable Replaceable) (secrets int, err error) {
	kept, replaced, old := m.split(e.ID, replaceable)
	held, own := kept.parts.Merge(replaced.parts), e.Parts()
	hidden, err := find(PathsOf(own))
	if err != nil {
		return 0, err
	}
	if !belongs && !held.Whole() {
		own.Story, own.Code, own.Regroupings, own.Wordings = held.Story, held.Code, held.Regroupings, held.Wordings
	}
	r, found := m.recordOf(own, held, hidden)
	if !found {
		return 0, nil
	}
	if secrets = r.Masked; len(old) > 0 {
		// What the entry has is written afresh, under git's rules as they are now. The old records may still have more.
		more, _ := replaced.parts.Beyond(own)
		r, _ = m.recordOf(own, kept.parts, hidden)
		r.Parts = r.Merge(more)
	}
	file, err := m.save(r, atomicfile.Write)
	if err != nil {
		return 0, err
	}
	_ = m.Remove(old) // One that stays only repeats the new record.
	m.skipOwn(filepath.Dir(file), []string{file}, old)
	return secrets, nil
}

// Lacks reports whether an entry that belongs here has no record, or has a later story, code, squash or split than its records.
func (m *SharedHistory) Lacks(e *store.Entry) bool {
	held, own := m.Held(e.ID).parts, e.Parts()
	return !held.Whole() || own.Story.Clock.Tick > held.Story.Clock.Tick || own.Code.Clock.Tick > held.Code.Clock.Tick ||
		len(own.Regroupings) > len(held.Regroupings)
}

// Exposes reports whether a record, given by its path in the repository, holds in the clear
// something that git hides. That happens when git's rules change after the record is written.
func (m *SharedHistory) Exposes(file string, find FindHidden) (bool, error) {
	r, _, err := readRecord(m.abs(file))
	if err != nil {
		return false, nil // Pull names a record that cannot be read.
	}
	paths := PathsOf(r.Parts)
	if own, err := m.timeline.Parts(r.ID); err == nil {
		paths = append(paths, PathsOf(own)...)
	}
	hidden, err := find(paths)
	check := &masker{hidden: hidden, hiddenOnly: true}
	check.parts(r.Parts)
	return check.secrets > 0, err
}

// PublishAll is Publish for many entries. One that does not belong is written
// only if the mirror has it already. progress may be nil.
func (m *SharedHistory) PublishAll(ctx context.Context, entries []*store.Summary, belongs func(*store.Entry) bool, find FindHidden, progress Progress) (secrets int, err error) {
	shards := map[string][]string{}
	for _, s := range entries {
		shards[shardOf(s.ID)] = append(shards[shardOf(s.ID)], s.ID)
	}
	var (
		mu      sync.Mutex
		written []string
		done    int
	)
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0) + 1)
	for shard, ids := range shards {
		group.Go(func() error {
			if err := running.Err(); err != nil {
				return err
			}
			files, hidden, err := m.publishShard(filepath.Join(m.dir(), shard), ids, belongs, find)
			mu.Lock()
			defer mu.Unlock()
			written, secrets, done = append(written, files...), secrets+hidden, done+len(ids)
			if progress != nil {
				progress("Sharing", done, len(entries))
			}
			return err
		})
	}
	err = errors.Join(group.Wait(), atomicfile.Writer{}.SyncFiles(written), m.establish())
	// This pull reads none of them, and saves that for the next process.
	return secrets, cmp.Or(err, m.Pull(ctx))
}

// establish gives an empty mirror a file, so that it can be committed and clones know to share too.
func (m *SharedHistory) establish() error {
	dir, err := m.makeDirs(SharedHistoryDir, recordsName)
	if err != nil {
		return err
	}
	if files, err := os.ReadDir(dir); err != nil || len(files) > 0 {
		return err
	}
	return atomicfile.Write(filepath.Join(dir, randomTag()+keepSuffix), nil, 0o644)
}

func (m *SharedHistory) publishShard(dir string, ids []string, belongs func(*store.Entry) bool, find FindHidden) (written []string, secrets int, err error) {
	names, err := listRecords(dir)
	if err != nil {
		return nil, 0, err
	}
	defer func() { m.skipOwn(dir, written, nil) }()
	records := byEntry(names)
	for _, id := range ids {
		own, err := m.timeline.Parts(id)
		if err != nil {
			return written, secrets, err
		}
		held := m.heldIn(id, records[id]).parts
		if !held.Whole() && !belongs(own.Entry()) {
			continue
		}
		files, err := find(PathsOf(own))
		if err != nil {
			return written, secrets, err
		}
		if r, found := m.recordOf(own, held, files); found {
			file, err := m.save(r, atomicfile.Writer{}.WriteCache)
			if err != nil {
				return written, secrets, err
			}
			written, secrets = append(written, file), secrets+r.Masked
		}
	}
	return written, secrets, nil
}

// recordOf returns the record of what own has beyond held, and whether that is anything.
func (m *SharedHistory) recordOf(own, held store.Parts, hidden Hidden) (r record, found bool) {
	own.Local = store.Part[store.Local]{}
	shared, secrets := masked(own, m.root, hidden)
	news, found := shared.Beyond(held)
	if found && secrets > 0 {
		exact, _ := own.Beyond(held)
		r.Masked = newSecrets(exact, news, hidden)
	}
	r.Format, r.Parts = store.Format, news
	return r, found
}

// save writes a record under a new name, and returns its absolute path.
func (m *SharedHistory) save(r record, write func(string, []byte, fs.FileMode) error) (file string, err error) {
	data, err := jsonfile.Encode(r, nil)
	if err != nil {
		return "", err
	}
	dir, err := m.makeDirs(SharedHistoryDir, recordsName, shardOf(r.ID))
	if err != nil {
		return "", err
	}
	file = filepath.Join(dir, newRecordName(r.ID))
	return file, write(file, data, 0o644)
}

// newSecrets counts the secrets in those exact parts that are going out as news.
func newSecrets(exact, news store.Parts, hidden Hidden) int {
	var going store.Parts
	to, from, sent := reflect.ValueOf(&going).Elem(), reflect.ValueOf(exact), reflect.ValueOf(news)
	for i := range to.NumField() {
		if !sent.Field(i).IsZero() {
			to.Field(i).Set(from.Field(i))
		}
	}
	// Of a thread, only the messages that go out count.
	going.Threads = nil
	for _, th := range exact.Threads {
		if at := slices.IndexFunc(news.Threads, func(n store.Thread) bool { return n.ID == th.ID }); at >= 0 {
			th.Messages = slices.DeleteFunc(slices.Clone(th.Messages), func(m store.Message) bool {
				return !slices.ContainsFunc(news.Threads[at].Messages, func(n store.Message) bool { return n.ID == m.ID })
			})
			going.Threads = append(going.Threads, th)
		}
	}
	_, secrets := masked(going, "", hidden)
	return secrets
}

func (m *SharedHistory) makeDirs(names ...string) (string, error) {
	dir := m.root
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
