package exchange

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"code-timeline/store"
)

// MaxImportBytes is the size of the largest import.
const MaxImportBytes = 512 << 20

var errTooLarge = errors.New("over the limit of 512 MiB for an import; split it into several files")

// Progress is told the stage of a long run, and how many entries are done. total is 0 while it is not known.
type Progress func(stage string, done, total int)

// Archive is history that has been read and checked, and is not yet imported.
type Archive struct {
	// Project is the project it came from. RepoPath is empty if nothing says where that was.
	Project store.Project
	// Notices are for the user.
	Notices []string
	// KeepReviews leaves the review marks of the entries that the project already has as they are.
	KeepReviews bool

	entries []store.Parts
	threads []store.Thread
	runs    []store.Run
}

// archiveReader gathers documents into an Archive, within one size limit.
type archiveReader struct {
	ctx      context.Context
	progress Progress
	archive  Archive
	left     int64
	read     int
	// positions maps an id to its place in archive.entries.
	positions map[string]int
}

func newArchiveReader(ctx context.Context, progress Progress) *archiveReader {
	if progress == nil {
		progress = func(string, int, int) {}
	}
	return &archiveReader{ctx: ctx, progress: progress, left: MaxImportBytes, positions: map[string]int{}}
}

// Read validates the export that r yields. An error names the entry and the field.
func Read(ctx context.Context, r io.Reader, progress Progress) (*Archive, error) {
	reader := newArchiveReader(ctx, progress)
	env, err := reader.document(r)
	if err != nil {
		return nil, err
	}
	if env.format == nodeIndexFormat {
		return nil, errors.New("this is only an index; give the path of its folder")
	}
	if err := reader.accept(env); err != nil {
		return nil, err
	}
	return &reader.archive, nil
}

// ReadPath is Read for a file, for a .code-timeline folder of either tool, or for a repository that has one.
func ReadPath(ctx context.Context, path string, progress Progress) (*Archive, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s does not exist; give a file that `ct export` wrote", path)
	} else if err != nil {
		return nil, err
	}
	reader, dir := newArchiveReader(ctx, progress), filepath.Dir(path)
	if info.IsDir() {
		if dir = path; isPlainDir(filepath.Join(path, SharedHistoryDir)) {
			dir = filepath.Join(path, SharedHistoryDir)
		}
		err = reader.folder(dir)
	} else {
		err = reader.file(path)
	}
	if err != nil {
		return nil, err
	}
	if filepath.Base(dir) == SharedHistoryDir {
		reader.archive.Project.RepoPath = cmp.Or(reader.archive.Project.RepoPath, filepath.Dir(dir))
	}
	return &reader.archive, nil
}

// nodeCopy returns the file that holds or lists the Node tool's whole history in dir, or "".
func nodeCopy(dir string) string {
	for _, name := range []string{"index.json", "history.json", "history.v1.json"} {
		if path := filepath.Join(dir, name); isPlainFile(path) {
			return path
		}
	}
	return ""
}

// HasNodeCopy reports whether the working tree at root holds a history that the Node tool shared.
func HasNodeCopy(root string) bool { return nodeCopy(filepath.Join(root, SharedHistoryDir)) != "" }

func (a *archiveReader) folder(dir string) error {
	node := nodeCopy(dir)
	if node != "" {
		if err := a.file(node); err != nil {
			return err
		}
	}
	records := filepath.Join(dir, recordsName)
	if isPlainDir(records) {
		return a.records(records)
	}
	if node == "" {
		return fmt.Errorf("%s holds no history; give an exported file or a %s folder", dir, SharedHistoryDir)
	}
	return nil
}

func (a *archiveReader) records(dir string) error {
	shards, err := listShards(dir)
	if err != nil {
		return err
	}
	for _, shard := range shards {
		names, err := listRecords(filepath.Join(dir, shard.Name()))
		if err != nil {
			return err
		}
		for _, name := range names {
			r, size, err := readRecord(filepath.Join(dir, shard.Name(), name))
			if a.left -= size; a.left < 0 {
				err = fmt.Errorf("%s: %w", dir, errTooLarge)
			}
			if err = cmp.Or(err, a.ctx.Err()); err != nil {
				return err
			}
			a.add(r.Parts)
		}
	}
	return nil
}

func (a *archiveReader) file(path string) error {
	env, err := a.open(path)
	if err != nil {
		return err
	}
	if env.format == nodeIndexFormat {
		if err := a.gather(env, filepath.Join(filepath.Dir(path), "entries")); err != nil {
			return err
		}
	}
	if err := a.accept(env); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// gather fills the Node tool's index with the entries in dir, in the index's order. The paths in the index are
// untrusted, so it lists the folder instead of following them.
func (a *archiveReader) gather(index *envelope, dir string) error {
	files, err := os.ReadDir(dir)
	if err = unlessGone(err); err != nil {
		return err
	}
	unlisted := map[string]*element{}
	for _, file := range files {
		if !isPlainDir(dir) || !file.Type().IsRegular() || !strings.HasSuffix(file.Name(), ".json") {
			continue
		}
		path := filepath.Join(dir, file.Name())
		env, err := a.open(path)
		if err != nil {
			return err
		}
		for _, el := range env.entries {
			if el.err != nil {
				return fmt.Errorf("%s: %w", path, el.err)
			}
			unlisted[el.ID] = el
		}
	}
	for _, listed := range index.indexed {
		if unlisted[listed.ID] == nil {
			return fmt.Errorf("index.json lists the entry %.64q, which is not in %s; restore its file or remove it from the list", listed.ID, dir)
		}
		index.entries = append(index.entries, unlisted[listed.ID])
		delete(unlisted, listed.ID)
	}
	for _, id := range slices.Sorted(maps.Keys(unlisted)) {
		index.entries = append(index.entries, unlisted[id])
	}
	return nil
}

func (a *archiveReader) open(path string) (*envelope, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	env, err := a.document(f)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return env, nil
}

// limitReader fails once more than left bytes have been read.
type limitReader struct {
	io.Reader
	left *int64
}

func (b limitReader) Read(p []byte) (int, error) {
	n, err := b.Reader.Read(p)
	if *b.left -= int64(n); *b.left < 0 {
		return 0, errTooLarge
	}
	return n, err
}

func (a *archiveReader) document(r io.Reader) (*envelope, error) {
	if f, ok := r.(fs.File); ok {
		if info, err := f.Stat(); err == nil && info.Size() > a.left {
			return nil, errTooLarge
		}
	}
	env, err := readEnvelope(a.ctx, limitReader{r, &a.left}, decoded.checkForImport, func() {
		a.read++
		a.progress("Reading", a.read, 0)
	})
	switch {
	case err != nil:
		return nil, err
	case env.format == "":
		return nil, fmt.Errorf("format: missing; expected %q, as `ct export` writes", ExportFormat)
	case !env.listed:
		return nil, errors.New("changes: missing; expected a list of entries")
	}
	return env, nil
}

// accept makes env the archive's content, if all of it is valid.
func (a *archiveReader) accept(env *envelope) error {
	a.archive = Archive{Project: env.project, Notices: env.placeUndated(), threads: env.threads}
	for i, el := range env.entries {
		if el.err != nil {
			return el.err
		}
		if first, twice := a.positions[el.ID]; twice {
			return fmt.Errorf("entry %d (id %s): id: entry %d has the same one; remove either", i+1, el.ID, first+1)
		}
		a.add(el.parts())
	}
	for i, w := range env.runs {
		r, err := w.run()
		if err != nil {
			return fmt.Errorf("runs[%d].%w", i, err)
		}
		a.archive.runs = append(a.archive.runs, r)
	}
	return store.CheckThreads(env.threads)
}

func (a *archiveReader) add(p store.Parts) {
	if i, known := a.positions[p.ID]; known {
		a.archive.entries[i] = a.archive.entries[i].Merge(p)
		return
	}
	a.positions[p.ID] = len(a.archive.entries)
	a.archive.entries = append(a.archive.entries, p)
}
