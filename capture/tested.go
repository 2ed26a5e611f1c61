package capture

import (
	"context"
	"slices"

	"code-timeline/capture/journal"
	"code-timeline/store"
	"code-timeline/store/mask"
)

// sumLength is how many characters of a file's hash a test result keeps.
const sumLength = 16

// SetTest changes an entry's test state. A new result is tied to the entry's files as they are now.
func (w *Workspace) SetTest(ctx context.Context, id string, u store.TestUpdate) (store.Revision, error) {
	e, err := w.Timeline.Get(id)
	if err != nil || u.Status == "" {
		return w.Timeline.SetTest(id, u)
	}
	files, err := w.FilesToTest(ctx, e.Summary())
	if err != nil {
		return store.Revision{}, err
	}
	return w.Timeline.SetTest(e.ID, u, files...)
}

// FilesToTest fingerprints a change's files as they are now, in the working tree that it was recorded in.
func (w *Workspace) FilesToTest(ctx context.Context, e *store.Summary) ([]store.TestedFile, error) {
	if w.Repo == nil || e.Status != store.StatusChange {
		return nil, nil
	}
	l, err := w.LookIn(ctx, e.Origin.Worktree)
	if err != nil {
		return nil, err
	}
	return fingerprintFiles(ctx, l, e)
}

// noteTested ties a result that comes with a new entry to the files as they are now.
func noteTested(ctx context.Context, l *journal.Look, e *store.Entry) error {
	if e.Test.Status == "" || e.Test.Status == store.TestUntested {
		return nil
	}
	files, err := fingerprintFiles(ctx, l, e.Summary())
	if len(files) > 0 {
		e.Tested = store.Tested{At: e.Test.At, Files: files}
	}
	return err
}

func fingerprintFiles(ctx context.Context, l *journal.Look, e *store.Summary) ([]store.TestedFile, error) {
	paths := testablePaths(l, e)
	ignored, err := l.Disk.Ignored(ctx, paths)
	if err != nil {
		return nil, err
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return ignored[path] })
	if err := l.Disk.Prepare(ctx, paths); err != nil {
		return nil, err
	}
	files := make([]store.TestedFile, len(paths))
	for i, path := range paths {
		files[i] = fingerprintFile(ctx, l, path, true)
	}
	return files, ctx.Err()
}

// testablePaths returns those of an entry's files that git can hold, and the names that later entries renamed them to.
func testablePaths(l *journal.Look, e *store.Summary) (paths []string) {
	add := func(f store.FileSummary) {
		if journal.Tracked(f) && f.Content != store.ContentTyped && !journal.IsSecret(f.Path) && l.Repo.Inside(f.Path) && !slices.Contains(paths, f.Path) {
			paths = append(paths, f.Path)
		}
	}
	for _, f := range e.Files {
		add(f)
	}
	for done := 0; done != len(paths); done++ { // The list grows on the way.
		path := paths[done]
		for _, later := range l.Index.Touching(path) {
			for _, f := range later.Files {
				if f.OldPath == path && later.Status == store.StatusChange && later.Date.After(e.Date) {
					add(f)
				}
			}
		}
	}
	return paths
}

// fingerprintFile leaves the mode out, since clones differ on it. A file that cannot be read counts as absent.
func fingerprintFile(ctx context.Context, l *journal.Look, path string, masking bool) store.TestedFile {
	f := store.TestedFile{Path: path}
	v, err := l.OnDisk(ctx, path)
	if err != nil || !v.Exists() {
		return f
	}
	hash := v.Hash
	if masking && !v.Opaque() {
		if text, secrets := mask.Text(string(v.Bytes())); secrets > 0 {
			hash, f.Masked = store.Hash([]byte(text)), true
		}
	}
	f.Sum = hash[max(0, len(hash)-sumLength):]
	return f
}

// ChangedSinceTest returns, by the id of each change that has any, the files that differ from those that its test result is about.
func (w *Workspace) ChangedSinceTest(ctx context.Context, entries ...*store.Entry) (map[string][]string, error) {
	changed, looks := map[string][]string{}, map[string]*journal.Look{}
	for _, e := range entries {
		if w.Repo == nil || e.Status != store.StatusChange || e.Test.Status == store.TestUntested {
			continue
		}
		root := e.Origin.Worktree
		if looks[root] == nil {
			var err error
			if looks[root], err = w.LookIn(ctx, root); err != nil {
				return nil, err
			}
		}
		if paths := w.changedSinceTest(ctx, looks[root], e); len(paths) > 0 {
			changed[e.ID] = paths
		}
	}
	return changed, ctx.Err()
}

func (w *Workspace) changedSinceTest(ctx context.Context, l *journal.Look, e *store.Entry) (changed []string) {
	files, known := e.TestedFiles()
	if !known {
		return slices.DeleteFunc(testablePaths(l, e.Summary()), func(path string) bool { return w.presumedTested(ctx, l, e, path) })
	}
	for _, f := range files {
		if l.Repo.Inside(f.Path) && fingerprintFile(ctx, l, f.Path, f.Masked) != f {
			changed = append(changed, f.Path)
		}
	}
	return changed
}

// presumedTested reports whether a file is unchanged since a test result that has no fingerprints, as the first release
// stored them. It assumes that the test ran on the file as the last entry before the test left it.
func (w *Workspace) presumedTested(ctx context.Context, l *journal.Look, e *store.Entry, path string) bool {
	if e.Test.At.Before(e.AppliedAt) {
		return false
	}
	last := e
	for _, s := range l.Index.Touching(path) {
		if s.Status == store.StatusChange && s.Origin.Branch == e.Origin.Branch && s.Date.After(last.Date) && !s.Date.After(e.Test.At) {
			if whole, err := w.Timeline.Get(s.ID); err == nil {
				last = whole
			}
		}
	}
	v, err := l.OnDisk(ctx, path)
	for _, f := range slices.Backward(last.Files) {
		if f.Path == path {
			return err == nil && v.Hash == f.AfterHash
		}
	}
	return err == nil && !v.Exists()
}
