package exchange

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"code-timeline/store"
	"code-timeline/store/jsonfile"
)

const (
	// SharedHistoryDir is the folder, at the root of a repository, that holds the shared history.
	SharedHistoryDir = ".code-timeline"
	recordsName      = "records"
	// keepSuffix ends the name of an empty file that lets git track a shared history with no records yet.
	keepSuffix = ".keep"
)

// record is one file of the shared history. It holds those parts of one entry that the earlier records lack. A record
// has a random name, is never edited, and is never removed once committed, so no merge or rebase can conflict over it.
type record struct {
	Format int `json:"format"`
	// Masked counts the secrets that were hidden.
	Masked int `json:"masked,omitempty"`
	store.Parts

	// hasUnknown says that the file has members which this build does not know.
	hasUnknown bool
}

// shardOf names the folder of an entry's records. With the records spread over 256 folders, the folders' times tell
// Pull where something new has arrived.
func shardOf(id string) string { return store.Hash([]byte(id))[:2] }

// randomTag keeps two clones from choosing one file name.
func randomTag() string { return strings.ReplaceAll(store.NewID(), "-", "")[:12] }

func newRecordName(id string) string { return id + "." + randomTag() + ".json" }

// recordID returns the id of the entry in a record's file name, or "" if the name is not a record's.
func recordID(name string) string {
	id, rest, _ := strings.Cut(name, ".")
	if tag, ok := strings.CutSuffix(rest, ".json"); !ok || !store.ValidID(id) || !store.ValidID(tag) {
		return ""
	}
	return id
}

// RecordOwner returns the id of the entry whose record is at a path in the repository. It returns SharedHistoryDir for
// the shared history's other files, and "" for any other path.
func RecordOwner(repoPath string) string {
	if repoPath == AttributesFile || path.Dir(repoPath) == path.Join(SharedHistoryDir, recordsName) && path.Ext(repoPath) == keepSuffix {
		return SharedHistoryDir
	}
	id := recordID(path.Base(repoPath))
	if id == "" || path.Dir(repoPath) != path.Join(SharedHistoryDir, recordsName, shardOf(id)) {
		return ""
	}
	return id
}

// A cloned repository can have a symbolic link anywhere in the shared history, so only plain files and folders count.
func isPlainDir(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

func isPlainFile(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().IsRegular()
}

func listShards(dir string) ([]fs.DirEntry, error) {
	shards, err := os.ReadDir(dir)
	return slices.DeleteFunc(shards, func(d fs.DirEntry) bool { return !d.IsDir() }), unlessGone(err)
}

// listRecords returns the sorted names of the records that belong in a shard.
func listRecords(shard string) ([]string, error) {
	files, err := os.ReadDir(shard)
	var names []string
	for _, f := range files {
		if id := recordID(f.Name()); id != "" && f.Type().IsRegular() && shardOf(id) == filepath.Base(shard) {
			names = append(names, f.Name())
		}
	}
	return names, unlessGone(err)
}

// unlessGone drops the error for a missing file, since git may remove one in the middle of a read.
func unlessGone(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func readRecord(path string) (r record, size int64, err error) {
	info, err := os.Lstat(path)
	if err != nil {
		return r, 0, err
	}
	if size = info.Size(); size > MaxImportBytes {
		return r, size, fmt.Errorf("%s: %w", path, errTooLarge)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return r, size, err
	}
	r, err = decodeRecord(data, recordID(info.Name()))
	if r.Format > store.Format {
		return r, size, &store.NewerFormatError{Path: path, Format: r.Format}
	}
	if err != nil {
		return r, size, fmt.Errorf("%s is damaged (%w); restore it from git or delete it", path, err)
	}
	return r, size, nil
}

func decodeRecord(data []byte, id string) (r record, err error) {
	unknown, err := jsonfile.Decode(data, &r)
	if err != nil {
		return r, err
	}
	r.hasUnknown = len(unknown) > 0
	if r.Format < 1 {
		return r, errors.New("format: missing")
	}
	if r.ID != id {
		return r, fmt.Errorf("id: %.64q is not the one in the file's name", r.ID)
	}
	if r.Verdict.Value.Status == store.StatusChange {
		return r, errors.New("verdict: a decision is accepted or rejected")
	}
	return r, r.Entry().Check()
}
