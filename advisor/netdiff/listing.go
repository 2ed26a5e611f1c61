package netdiff

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"code-timeline/capture/journal"
	"code-timeline/capture/repo"
)

const (
	// maxHeldBytes bounds the uncommitted files that a diff holds in memory. The others are read again when they are
	// needed.
	maxHeldBytes = 8 << 20
	// maxPaired bounds the deleted and the added files among which renames are looked for. It is git's own limit.
	maxPaired = 1000
)

// comparison holds both sides of each path that may differ.
type comparison struct {
	before, after map[string]side
	// renamed gives the former path of each file that git takes for a rename.
	renamed map[string]string
}

// changedFiles lists the files that differ between the scope's ends. The shared history is never among them.
func (d *Diff) changedFiles(ctx context.Context) ([]*File, error) {
	var status repo.Status
	if d.disk {
		var err error
		if status, err = d.look().Repo.Status(ctx); err != nil {
			return nil, err
		}
	}
	c := comparison{map[string]side{}, map[string]side{}, map[string]string{}}
	for _, diff := range d.differences {
		source := cmp.Or(diff.OldPath, diff.Path)
		c.before[source], c.after[diff.Path] = side{path: source, Object: diff.Before}, side{path: diff.Path, Object: diff.After}
		if diff.OldPath != "" {
			c.before[diff.Path], c.after[source], c.renamed[diff.Path] = side{path: diff.Path}, side{path: source}, source
		}
	}
	dirty, err := d.addWorkingTree(ctx, c, status.Changes)
	if err != nil {
		return nil, err
	}
	files := c.files()
	for _, f := range files {
		f.committed = !dirty[f.Path] && !dirty[f.before.path] && f.OldPath == c.renamed[f.Path]
	}
	return d.pairRenames(ctx, files, func(f *File) bool { return dirty[f.Path] })
}

func isShared(path string) bool { return strings.HasPrefix(path, journal.SharedFolder) }

func (c comparison) files() (files []*File) {
	maps.DeleteFunc(c.before, func(path string, _ side) bool { return isShared(path) })
	for to, from := range c.renamed {
		if c.after[to].exists() && !c.after[from].exists() && !isShared(to) && !isShared(from) {
			files = append(files, newFile(c.before[from], c.after[to]))
			delete(c.before, from)
			delete(c.before, to)
		}
	}
	for path, before := range c.before {
		if after := c.after[path]; before.Object != after.Object {
			files = append(files, newFile(before, after))
		}
	}
	return files
}

// addWorkingTree adds the files that git status lists to the comparison, and returns their paths.
func (d *Diff) addWorkingTree(ctx context.Context, c comparison, changes []repo.Change) (map[string]bool, error) {
	l, dirty := d.look(), map[string]bool{}
	changes = slices.DeleteFunc(changes, func(c repo.Change) bool { return isShared(c.Path) })
	for _, change := range changes {
		dirty[change.Path] = true
	}
	if len(dirty) == 0 {
		return dirty, nil
	}
	paths := slices.Collect(maps.Keys(dirty))
	if _, err := l.Disk.Index(ctx, paths); err != nil {
		return nil, err
	}
	if err := l.Disk.Prepare(ctx, paths); err != nil {
		return nil, err
	}
	room := int64(maxHeldBytes)
	for _, change := range changes {
		if _, known := c.before[change.Path]; !known {
			before, err := d.inHead(ctx, change.Path)
			if err != nil {
				return nil, err
			}
			c.before[change.Path] = before
		}
		c.after[change.Path] = d.onDisk(ctx, change.Path, !c.before[change.Path].exists(), &room)
	}
	return dirty, ctx.Err()
}

// inHead returns HEAD's side of a path. A file inside a submodule is as the submodule's own HEAD has it.
func (d *Diff) inHead(ctx context.Context, path string) (side, error) {
	l := d.look()
	if !l.Disk.Nested(path) {
		object, err := l.Base.Object(path)
		return side{path: path, Object: object}, err
	}
	blob, err := l.Base.Read(ctx, path)
	if err != nil {
		return side{}, err
	}
	object, err := l.Repo.ObjectOf(ctx, blob)
	return side{path: path, Object: object, blob: &blob}, err
}

// onDisk returns the working tree's side of a path, and holds it in memory if there is room.
// A file that cannot be read is listed all the same, and gives its error when it is loaded.
func (d *Diff) onDisk(ctx context.Context, path string, isNew bool, room *int64) side {
	l := d.look()
	unread := side{path: path, Object: repo.Object{Mode: repo.ModeFile}, stat: l.Repo.Stat(path)}
	if unread.stat.Mode&0o100 != 0 {
		unread.Mode = repo.ModeExecutable
	}
	// A new file differs from the base whatever it holds.
	if isNew && unread.stat.Mode.IsRegular() && unread.stat.Size > *room {
		return unread
	}
	blob, err := l.ToCommit(ctx, path)
	if err != nil {
		return unread
	}
	object, err := l.Repo.ObjectOf(ctx, blob)
	switch {
	case err != nil:
		return unread
	case int64(len(blob.Data)) > *room:
		return side{path: path, Object: object, stat: unread.stat}
	}
	*room -= int64(len(blob.Data))
	return side{path: path, Object: object, blob: &blob}
}

// pairRenames joins each deleted file and an added file with similar content into one rename. It looks for them only if
// fresh picks some of the files, because git has already paired the rest.
func (d *Diff) pairRenames(ctx context.Context, files []*File, fresh func(*File) bool) ([]*File, error) {
	var deleted, added []*File
	for _, f := range files {
		if !f.after.exists() {
			deleted = append(deleted, f)
		} else if !f.before.exists() {
			added = append(added, f)
		}
	}
	freshDeleted, freshAdded := slices.ContainsFunc(deleted, fresh), slices.ContainsFunc(added, fresh)
	deleted = slices.DeleteFunc(deleted, func(f *File) bool { return !freshAdded && !fresh(f) })
	added = slices.DeleteFunc(added, func(f *File) bool { return !freshDeleted && !fresh(f) })
	if len(deleted) == 0 || len(added) == 0 || max(len(deleted), len(added)) > maxPaired {
		return files, nil
	}
	byPath := map[string]*File{}
	versions := func(files []*File, sideOf func(*File) side) (named []journal.Named) {
		for _, f := range files {
			// A file that cannot be read is no rename, and gives its error when it is loaded.
			if n, err := d.read(ctx, sideOf(f)); err == nil {
				named, byPath[n.Path] = append(named, n), f
			}
		}
		return named
	}
	joined := map[*File]*File{}
	for to, from := range journal.PairSimilar(versions(deleted, func(f *File) side { return f.before }), versions(added, func(f *File) side { return f.after })) {
		rename := newFile(byPath[from].before, byPath[to].after)
		if rename.Generated = byPath[to].Generated; byPath[to].sources != nil {
			rename.sources = slices.Concat(byPath[from].sources, byPath[to].sources)
		}
		joined[byPath[from]], joined[byPath[to]] = nil, rename
	}
	var paired []*File
	for _, f := range files {
		if rename, isPaired := joined[f]; !isPaired {
			paired = append(paired, f)
		} else if rename != nil {
			paired = append(paired, rename)
		}
	}
	return paired, ctx.Err()
}
