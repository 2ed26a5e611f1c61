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
	// check-ignore refuses literal pathspecs; "./" keeps a leading colon from being read as magic.
	// It would also match each name against the index as a pattern, which the exact look above has replaced.
	out, err := w.repo.run(ctx, w.repo.local(ctx, "check-ignore", "--no-index", "-z", "--stdin"), "./"+strings.Join(paths, "\x00./")+"\x00")
	if err != nil && !exitedWith(err, 1) {
		return err
	}
	for _, path := range paths {
		w.ignored[path] = false
	}
	for _, name := range records(out) {
		w.ignored[strings.TrimPrefix(name, "./")] = true
	}
	return nil
}
