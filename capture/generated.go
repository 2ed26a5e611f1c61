package capture

import (
	"context"
	"path"
	"slices"
	"strings"
)

// GeneratedKind returns "lock file" or "generated" for a name that is usual for such a file, and otherwise "".
func GeneratedKind(file string) string {
	name := path.Base(file)
	endsIn := func(suffixes ...string) bool {
		return slices.ContainsFunc(suffixes, func(s string) bool { return strings.HasSuffix(name, s) })
	}
	switch {
	case endsIn(".lock", "-lock.json", "-lock.yaml", ".lock.json", ".lock.hcl", ".lockfile", "npm-shrinkwrap.json", "Package.resolved"),
		name == "go.sum", name == "go.work.sum":
		return "lock file"
	case endsIn(".min.js", ".min.css", ".js.map", ".css.map", ".pb.go", ".pb.cc", ".pb.h", "_pb2.py", ".g.dart", ".Designer.cs"):
		return "generated"
	}
	return ""
}

// Generated returns those of the paths that are generated files or lock files. The working tree's .gitattributes
// decide, and where they say nothing, the file's name does.
func (w *Workspace) Generated(ctx context.Context, paths []string) (map[string]bool, error) {
	said := map[string]bool{}
	if w.Repo != nil {
		var err error
		if said, err = w.saidGenerated(ctx, paths); err != nil {
			return nil, err
		}
	}
	generated := map[string]bool{}
	for _, p := range paths {
		if is, known := said[p]; is || !known && GeneratedKind(p) != "" {
			generated[p] = true
		}
	}
	return generated, nil
}

func (w *Workspace) saidGenerated(ctx context.Context, paths []string) (map[string]bool, error) {
	head, err := w.Repo.Head(ctx)
	if err != nil {
		return nil, err
	}
	return w.Repo.Worktree(w.Repo.HeadTree(head)).Generated(ctx, paths)
}
