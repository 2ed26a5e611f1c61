// Package transaction writes several files of a working tree and changes several entries, all or nothing, even if
// ct is killed part-way. Reverts and their undoing go through it.
package transaction

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"

	"code-timeline/capture/repo"
	"code-timeline/store"
	"code-timeline/store/atomicfile"
)

// intentName is the file in the project's folder that exists while a revert or its undoing is being written.
const intentName = "rewriting.json"

// stagedMark is the file that is written into the staging folder last. While it is absent, no file of the working tree
// has been changed.
const stagedMark = "complete"

// intent is what a revert or its undoing is about to do. Several files and entries cannot be written in one step,
// so the intent is saved first. If ct is then killed, the next one to run reads it, and finishes or takes back what was begun.
type intent struct {
	Format   int          `json:"format"`
	Worktree string       `json:"worktree"`
	Files    []intendedAt `json:"files"`
	Entries  EntryChanges `json:"entries"`
}

// intendedAt holds the sums of one file before and after the transaction.
type intendedAt struct {
	Path   string `json:"file"`
	Before string `json:"before"`
	After  string `json:"after"`
}

func intentPath(t *store.Timeline) string { return filepath.Join(t.Dir(), intentName) }

// stagingOf returns the folder that holds the old and the new version of each file during a transaction. It must be on
// the working tree's file system, so that files can be renamed into place.
func stagingOf(r *repo.Repo) string {
	if repo.Below(r.GitDir, r.Root) {
		return filepath.Join(r.GitDir, "ct-revert")
	}
	return filepath.Join(r.Root, ".ct-revert"+atomicfile.TempSuffix)
}

func staged(r *repo.Repo, file int, side store.Side) string {
	return filepath.Join(stagingOf(r), strconv.Itoa(file)+"-"+string(side))
}

// Run writes the files and changes the entries, or does neither. The caller holds the capture lock.
func Run(t *store.Timeline, r *repo.Repo, writes []Write, entries EntryChanges) error {
	in := intent{Format: store.Format, Worktree: r.Root, Entries: entries}
	for _, write := range writes {
		in.Files = append(in.Files, intendedAt{write.Path, write.Before.Sum(), write.After.Sum()})
	}
	data, err := json.Marshal(in)
	if err != nil {
		return err
	}
	if err := atomicfile.Write(intentPath(t), data, 0o600); err != nil {
		return err
	}
	if err = stage(r, writes); err == nil {
		err = CheckUnchanged(r, writes)
	}
	if err != nil {
		return errors.Join(err, dropIntent(t, r))
	}
	// All that is slow is done, so the files change within moments of each other.
	for i := 0; i < len(writes) && err == nil; i++ {
		err = moveIntoPlace(r, writes[i].Path, staged(r, i, store.SideAfter), writes[i].After.Exists)
	}
	if err != nil {
		return errors.Join(fmt.Errorf("nothing was changed: %w", err), takeBack(t, r, in))
	}
	syncFolders(r, in.Files)
	if err := finish(t, r, in); err != nil {
		return fmt.Errorf("the files are written, and ct will bring the entries up to date when it next can: %w", err)
	}
	return nil
}

func stage(r *repo.Repo, writes []Write) error {
	var files atomicfile.Writer
	dir := stagingOf(r)
	if err := errors.Join(os.RemoveAll(dir), os.Mkdir(dir, 0o700), files.Stage(filepath.Join(dir, ".gitignore"), []byte("*\n"), 0o600)); err != nil {
		return err
	}
	var written []string
	put := func(name string, f File) error {
		if f.Link {
			return os.Symlink(filepath.FromSlash(string(f.Data)), name)
		}
		usual := fs.FileMode(0o666)
		if f.Executable {
			usual = 0o777
		}
		err := files.Stage(name, f.Data, usual)
		if written = append(written, name); err == nil && f.Perm != 0 {
			_ = os.Chmod(name, f.Perm) // Some file systems have no modes.
		}
		return err
	}
	for i, write := range writes {
		// A hard link keeps the original file, with its owner and its times. Where links fail, a copy is made.
		if old := staged(r, i, store.SideBefore); write.Before.Exists && (write.Before.Link || os.Link(r.Abs(write.Path), old) != nil) {
			if err := put(old, write.Before); err != nil {
				return err
			}
		}
		if write.After.Exists {
			if err := put(staged(r, i, store.SideAfter), write.After); err != nil {
				return err
			}
		}
	}
	if err := files.SyncFiles(written); err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(dir, stagedMark), nil, 0o600)
}

// moveIntoPlace puts a staged file at a path or, if none is to exist, removes the one that is there.
func moveIntoPlace(r *repo.Repo, file, from string, exists bool) error {
	if !r.Inside(file) {
		return fmt.Errorf("%s leads outside the repository", file)
	}
	if exists {
		if err := os.MkdirAll(filepath.Dir(r.Abs(file)), 0o777); err != nil {
			return err
		}
		if r.Stat(file).Mode.IsDir() {
			_ = os.Remove(r.Abs(file)) // Only an empty folder can go, and the rename reports any other.
		}
		return atomicfile.Writer{}.Rename(from, r.Abs(file))
	}
	if err := os.Remove(r.Abs(file)); err != nil {
		return err
	}
	// As in git, a folder goes with its last file, unless ct was started in it.
	here, _ := os.Stat(".")
	for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
		if info, err := os.Stat(r.Abs(dir)); err != nil || os.SameFile(info, here) || os.Remove(r.Abs(dir)) != nil {
			break
		}
	}
	return nil
}

func syncFolders(r *repo.Repo, files []intendedAt) {
	synced := map[string]bool{}
	for _, f := range files {
		if dir := path.Dir(f.Path); !synced[dir] {
			synced[dir], _ = true, atomicfile.Writer{}.SyncDir(r.Abs(dir)) // The folder may have gone with its last file.
		}
	}
}

// takeBack restores each file that holds what the intent wrote, and drops the intent.
func takeBack(t *store.Timeline, r *repo.Repo, in intent) error {
	for i, f := range slices.Backward(in.Files) {
		if now, err := ReadFile(r, f.Path); err != nil || now.Sum() != f.After || f.After == f.Before {
			continue
		}
		if err := moveIntoPlace(r, f.Path, staged(r, i, store.SideBefore), f.Before != ""); err != nil {
			return fmt.Errorf("%s could not be put back, and ct will try again when it next runs: %w", f.Path, err)
		}
	}
	syncFolders(r, in.Files)
	return dropIntent(t, r)
}

func finish(t *store.Timeline, r *repo.Repo, in intent) error {
	if err := in.Entries.apply(t); err != nil {
		return err
	}
	return dropIntent(t, r)
}

// dropIntent clears up after a transaction. It removes the mark first and the intent last, so that if ct is killed in
// between, the next one only finishes clearing up.
func dropIntent(t *store.Timeline, r *repo.Repo) error {
	for _, name := range []string{filepath.Join(stagingOf(r), stagedMark), stagingOf(r), intentPath(t)} {
		if err := os.RemoveAll(name); err != nil {
			return err
		}
	}
	return nil
}

// Interrupted reports whether Recover has work to do. It costs one stat.
func Interrupted(t *store.Timeline) bool { return exists(intentPath(t)) }

// Recover deals with a transaction during which ct was killed. If all its files were written, it changes the entries
// too. Otherwise it puts back the files that were written. The caller holds the capture lock.
func Recover(st *store.Store, t *store.Timeline) error {
	data, err := os.ReadFile(intentPath(t))
	if err != nil {
		return nil
	}
	var in intent
	if err := json.Unmarshal(data, &in); err != nil || in.Format != store.Format {
		return fmt.Errorf("%s describes a revert that was interrupted, and cannot be read; check the files with git status, and delete it", intentPath(t))
	}
	r, found := repo.At(in.Worktree)
	if !found {
		return os.Remove(intentPath(t))
	}
	if !exists(filepath.Join(stagingOf(r), stagedMark)) {
		return dropIntent(t, r)
	}
	if last := len(in.Files) - 1; last < 0 || wasWritten(r, last, in.Files[last]) {
		return finish(t, r, in)
	}
	if err := takeBack(t, r, in); err != nil {
		return err
	}
	st.Warn("a revert, or the undoing of one, was interrupted, and its files are now as they were before; run it again")
	return nil
}

// wasWritten reports whether a file was moved into place. It checks that the staged version is gone, because the file's
// content may have been edited since.
func wasWritten(r *repo.Repo, file int, f intendedAt) bool {
	if f.After == "" {
		return !r.Stat(f.Path).Exists()
	}
	return !exists(staged(r, file, store.SideAfter))
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}
