package revert

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"code-timeline/capture/journal"
	"code-timeline/capture/repo"
	"code-timeline/capture/share"
	"code-timeline/capture/transaction"
	"code-timeline/store"
)

// formOnDisk holds what git does not store of a file that a revert replaced, such as its permissions and line endings.
// With it, undoing the revert gives back exactly the same file.
type formOnDisk struct {
	// Key identifies the version as git stores it.
	Key  string
	Perm fs.FileMode
	// AsStored says that the file held exactly what git stores. If it did not, Data holds its bytes, unless it has a
	// clean filter, which may be there to keep them secret.
	AsStored bool
	Data     []byte
}

// writer works out the bytes that a rewrite puts on disk.
type writer struct {
	*journal.Rewrite
	// forms holds the forms of an earlier revert's files, if that is being undone.
	forms  map[string]formOnDisk
	writes map[string]*transaction.Write
	// replaced receives the forms of the files that are written over.
	replaced map[string]formOnDisk
}

// planWrites returns the writes of a rewrite, removals first, and the forms of the files that they replace.
func planWrites(ctx context.Context, r *journal.Rewrite, forms map[string]formOnDisk) ([]transaction.Write, map[string]formOnDisk, error) {
	w := writer{Rewrite: r, forms: forms, writes: map[string]*transaction.Write{}, replaced: map[string]formOnDisk{}}
	for _, c := range r.Changes() {
		if err := w.plan(ctx, c); errors.Is(err, repo.ErrFilterLoses) {
			return nil, nil, &OutOfReachError{c.Path, err.Error()}
		} else if err != nil {
			return nil, nil, err
		}
	}
	var removals, others []transaction.Write
	for _, path := range slices.Sorted(maps.Keys(w.writes)) {
		switch write := *w.writes[path]; {
		case !write.After.Exists:
			removals = append(removals, write)
		case w.blocked(path):
			return nil, nil, &OutOfReachError{path, "a folder or another file is in its place"}
		default:
			others = append(others, write)
		}
	}
	return append(removals, others...), w.replaced, nil
}

func (w *writer) plan(ctx context.Context, c journal.Change) error {
	source := c.Source()
	if reason := w.refusal(c); reason != "" {
		return &OutOfReachError{c.Path, reason}
	}
	before, err := transaction.ReadFile(w.Repo, source)
	if err != nil {
		return err
	}
	w.writes[source] = &transaction.Write{Path: source, Before: before}
	var old *repo.Forms
	if before.Exists && !before.Link {
		old = &repo.Forms{Stored: c.Before.Bytes(), OnDisk: before.Data}
		if c.Before.Content == store.ContentLarge {
			old.Stored = before.Data
		}
		form := formOnDisk{Key: c.Before.Key(), Perm: before.Perm, AsStored: bytes.Equal(old.Stored, old.OnDisk)}
		if !form.AsStored && w.Filter(source) == "" {
			form.Data = before.Data
		}
		w.replaced[source] = form
	}
	if !c.After.Exists() || c.After.Mode == repo.ModeSymlink {
		if err := w.mustBeReproducible(ctx, source, old); err != nil || !c.After.Exists() {
			return err
		}
	}
	after, err := w.content(ctx, c, before, old)
	if err != nil {
		return fmt.Errorf("%s: %w", c.Path, err)
	}
	if source != c.Path {
		w.writes[c.Path] = &transaction.Write{Path: c.Path}
	}
	w.writes[c.Path].After = after
	return nil
}

func (w *writer) mustBeReproducible(ctx context.Context, path string, old *repo.Forms) error {
	if old == nil {
		return nil
	}
	if whole, err := w.Disk.Reproducible(ctx, path, *old); err != nil || whole {
		return err
	}
	return repo.ErrFilterLoses
}

// refusal says why a change must not be written, or returns "".
func (w *writer) refusal(c journal.Change) string {
	source := c.Source()
	switch {
	case share.Contains(c.Path) || share.Contains(source):
		return "it is part of the shared history"
	case c.Before.Mode == repo.ModeSubmodule || c.After.Mode == repo.ModeSubmodule:
		return "it is a submodule, which only git can move"
	case journal.ContentOf(c.Before, c.After) == store.ContentSecret:
		return "it has the name of a secret file, and ct keeps no copy of those"
	case w.Indirect(source) || w.Indirect(c.Path):
		return "git goes by its index for this file, and not by the disk"
	case c.Before.Content == store.ContentLarge && w.forms == nil && c.Before.Hash != c.After.Hash && c.Before.Hash != w.InBase(source).Hash:
		return "it is over 5 MiB, so that ct keeps no copy of it, and no commit holds it"
	case c.After.Opaque() && c.After.Data == nil && largeID(c.After) == "":
		return "ct has no copy of the version to put there"
	}
	return ""
}

// content returns the file that a change leaves on disk. old holds the two forms of the one that it replaces, or is nil.
func (w *writer) content(ctx context.Context, c journal.Change, before transaction.File, old *repo.Forms) (after transaction.File, err error) {
	after = transaction.File{Exists: true, Perm: before.Perm, Executable: before.Executable, Data: c.After.Bytes()}
	if c.After.Mode == repo.ModeSymlink {
		links, err := w.Repo.MakesLinks(ctx)
		return transaction.File{Exists: true, Link: links, Data: after.Data}, err
	}
	if c.After.Mode != c.Before.Mode {
		if after.Executable, after.Perm = c.After.Mode == repo.ModeExecutable, after.Perm&^0o111; after.Executable {
			after.Perm |= after.Perm & 0o444 >> 2
		}
	}
	form := w.forms[c.Path]
	if form.Key == c.After.Key() {
		after.Perm, after.Executable = form.Perm, form.Perm&0o100 != 0
	}
	switch id := largeID(c.After); {
	case form.Key == c.After.Key() && form.Data != nil:
		after.Data = form.Data
	case c.After.Hash == c.Before.Hash && old != nil:
		after.Data = before.Data
	case id != "":
		if after.Data, err = w.Repo.ReadLarge(ctx, id, c.Path); err != nil {
			return after, &OutOfReachError{c.Path, "the version to put there is over 5 MiB, and neither ct nor git has a copy of it"}
		}
		after.Data, err = w.Disk.CheckOut(ctx, c.Path, after.Data, nil)
	case form.Key != c.After.Key() || !form.AsStored:
		after.Data, err = w.Disk.CheckOut(ctx, c.Path, after.Data, old)
	}
	return after, err
}

// largeID returns the id that git would give a version if it is too large for ct to hold, and otherwise "".
func largeID(v *journal.Version) string {
	if id, large := strings.CutPrefix(v.Hash, "git:"); large && repo.IsObjectID(id) {
		return id
	}
	return ""
}

// blocked reports whether a file cannot be written even after the removals, because something that stays is at its
// path, or at the path of one of its folders.
func (w *writer) blocked(file string) bool {
	goes := func(path string) bool { return w.writes[path] != nil && !w.writes[path].After.Exists }
	if _, err := w.Repo.Rel(file, ""); err != nil || path.Clean(file) != file || path.IsAbs(file) {
		return true
	}
	for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
		if stat := w.Repo.Stat(dir); !goes(dir) && (w.writes[dir] != nil || stat.Exists() && !stat.Mode.IsDir()) {
			return true
		}
	}
	if stat := w.Repo.Stat(file); !stat.Mode.IsDir() {
		return stat.Exists() && w.Repo.Inside(file) && !w.writes[file].Before.Exists
	}
	stays := errors.New("a file stays in the folder")
	return fs.WalkDir(os.DirFS(w.Repo.Root), file, func(path string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() && !goes(path) {
			return stays
		}
		return err
	}) != nil
}
