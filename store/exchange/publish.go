package exchange

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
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

// Publish writes one record with whatever the shared history lacks of an entry, and removes the entry's replaceable
// records. It returns how many more secrets it masked. If belongs is false and the entry is not there yet, it is
// another branch's: its text and code are left out, and only the rest, such as marks and comments, is written.
func (sh *SharedHistory) Publish(e *store.Entry, belongs bool, find FindHidden, replaceable Replaceable) (secrets int, err error) {
	kept, replaced, old := sh.split(e.ID, replaceable)
	held, own := kept.parts.Merge(replaced.parts), e.Parts()
	hidden, err := find(PathsOf(own))
	if err != nil {
		return 0, err
	}
	if !belongs && !held.Whole() {
		own.Story, own.Code, own.Regroupings, own.Wordings = held.Story, held.Code, held.Regroupings, held.Wordings
	}
	r, found := sh.recordOf(own, held, hidden)
	if !found {
		return 0, nil
	}
	if secrets = r.Masked; len(old) > 0 {
		// The new record replaces the old ones, so the entry is masked afresh, under git's present rules. Whatever the
		// old records have beyond the entry is carried over.
		more, _ := replaced.parts.Beyond(own)
		r, _ = sh.recordOf(own, kept.parts, hidden)
		r.Parts = r.Merge(more)
	}
	file, err := sh.save(r, atomicfile.Write)
	if err != nil {
		return 0, err
	}
	_ = sh.Remove(old) // One that stays only repeats the new record.
	sh.markAsPulled(filepath.Dir(file), []string{file}, old)
	return secrets, nil
}

// PublishAll is Publish for many entries. One that does not belong is written
// only if the shared history has it already. progress may be nil.
func (sh *SharedHistory) PublishAll(ctx context.Context, entries []*store.Summary, belongs func(*store.Entry) bool, find FindHidden, progress Progress) (secrets int, err error) {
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
			files, hidden, err := sh.publishShard(filepath.Join(sh.dir(), shard), ids, belongs, find)
			mu.Lock()
			defer mu.Unlock()
			written, secrets, done = append(written, files...), secrets+hidden, done+len(ids)
			if progress != nil {
				progress("Sharing", done, len(entries))
			}
			return err
		})
	}
	err = errors.Join(group.Wait(), atomicfile.Writer{}.SyncFiles(written), sh.keepIfEmpty())
	// This pull reads none of the new records. It saves the cursor, so that the next process does not read them either.
	return secrets, cmp.Or(err, sh.Pull(ctx))
}

// keepIfEmpty puts a file into an empty shared history, so that it can be committed and other clones know to share too.
func (sh *SharedHistory) keepIfEmpty() error {
	dir, err := sh.makeDirs(SharedHistoryDir, recordsName)
	if err != nil {
		return err
	}
	if files, err := os.ReadDir(dir); err != nil || len(files) > 0 {
		return err
	}
	return atomicfile.Write(filepath.Join(dir, randomTag()+keepSuffix), nil, 0o644)
}

func (sh *SharedHistory) publishShard(dir string, ids []string, belongs func(*store.Entry) bool, find FindHidden) (written []string, secrets int, err error) {
	names, err := listRecords(dir)
	if err != nil {
		return nil, 0, err
	}
	defer func() { sh.markAsPulled(dir, written, nil) }()
	records := byEntry(names)
	for _, id := range ids {
		own, err := sh.timeline.Parts(id)
		if err != nil {
			return written, secrets, err
		}
		held := sh.heldIn(id, records[id]).parts
		if !held.Whole() && !belongs(own.Entry()) {
			continue
		}
		files, err := find(PathsOf(own))
		if err != nil {
			return written, secrets, err
		}
		if r, found := sh.recordOf(own, held, files); found {
			file, err := sh.save(r, atomicfile.Writer{}.WriteCache)
			if err != nil {
				return written, secrets, err
			}
			written, secrets = append(written, file), secrets+r.Masked
		}
	}
	return written, secrets, nil
}

// recordOf returns the record of what own has beyond held, and whether that is anything.
func (sh *SharedHistory) recordOf(own, held store.Parts, hidden Hidden) (r record, found bool) {
	own.Local = store.Part[store.Local]{}
	shared, secrets := masked(own, sh.root, hidden)
	news, found := shared.Beyond(held)
	if found && secrets > 0 {
		exact, _ := own.Beyond(held)
		r.Masked = countNewSecrets(exact, news, hidden)
	}
	r.Format, r.Parts = store.Format, news
	return r, found
}

// save writes a record under a new name, and returns its absolute path.
func (sh *SharedHistory) save(r record, write func(string, []byte, fs.FileMode) error) (file string, err error) {
	data, err := jsonfile.Encode(r, nil)
	if err != nil {
		return "", err
	}
	dir, err := sh.makeDirs(SharedHistoryDir, recordsName, shardOf(r.ID))
	if err != nil {
		return "", err
	}
	file = filepath.Join(dir, newRecordName(r.ID))
	return file, write(file, data, 0o644)
}

// countNewSecrets counts the secrets in a record that is about to be written. news is its masked content, and exact has
// the unmasked parts.
func countNewSecrets(exact, news store.Parts, hidden Hidden) int {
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
			th.Messages = slices.DeleteFunc(slices.Clone(th.Messages), func(message store.Message) bool {
				return !slices.ContainsFunc(news.Threads[at].Messages, func(n store.Message) bool { return n.ID == message.ID })
			})
			going.Threads = append(going.Threads, th)
		}
	}
	_, secrets := masked(going, "", hidden)
	return secrets
}
