package repo

import (
	"context"
	"slices"
	"strings"
)

// Ignored returns those of the paths that git ignores. A file that the index tracks is never ignored.
func (w *Worktree) Ignored(ctx context.Context, paths []string) (map[string]bool, error) {
	names := map[*Worktree][]string{}
	asked := map[*Worktree][]string{}
	for _, path := range paths {
		inner, name, err := w.owner(ctx, path)
		if err != nil {
			return nil, err
		}
		if inner != nil {
			names[inner], asked[inner] = append(names[inner], name), append(asked[inner], path)
		}
	}
	ignored := map[string]bool{}
	for inner, own := range names {
		if err := inner.checkIgnore(ctx, own); err != nil {
			return nil, err
		}
		inner.mu.Lock()
		for i, name := range own {
			if inner.ignored[name] {
				ignored[asked[inner][i]] = true
			}
		}
		inner.mu.Unlock()
	}
	return ignored, nil
}

// checkIgnore asks git about those of the paths that are untracked and that it has not been asked about.
func (w *Worktree) checkIgnore(ctx context.Context, paths []string) error {
	index, err := w.Index(ctx, paths)
	if err != nil {
		return err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		_, known := w.ignored[path]
		return known || index[path].Tracked() || !w.repo.Inside(path)
	})
	if len(paths) == 0 {
		return nil
	}
	matched, err := w.repo.matchIgnoreRules(ctx, paths)
	if err != nil {
		return err
	}
	for _, path := range paths {
		w.ignored[path] = false
	}
	for _, name := range matched {
		w.ignored[strings.TrimPrefix(name, "./")] = true
	}
	return nil
}

// matchIgnoreRules returns those of the paths that an ignore rule names, tracked or not, each with "./" in front.
func (r *Repo) matchIgnoreRules(ctx context.Context, paths []string) ([]string, error) {
	// check-ignore refuses literal pathspecs; "./" keeps a leading colon from being read as magic.
	// With the index it would match each name as a pattern, so the callers look there for themselves.
	out, err := r.run(ctx, r.local(ctx, "check-ignore", "--no-index", "-z", "--stdin"), "./"+strings.Join(paths, "\x00./")+"\x00")
	if err != nil && !exitedWith(err, 1) {
		return nil, err
	}
	return records(out), nil
}

// Ordinary reports whether a file matches no ignore rule, has no filter and is not in a nested repository. It does not
// read the index.
func (w *Worktree) Ordinary(ctx context.Context, path string) (bool, error) {
	attrs, err := w.attributesOf(ctx, path)
	if err != nil || attrs.filtered || w.Nested(path) {
		return false, err
	}
	matched, err := w.repo.matchIgnoreRules(ctx, []string{path})
	return err == nil && len(matched) == 0, err
}
