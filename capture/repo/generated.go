package repo

import (
	"context"
	"path"
	"strings"
)

// Generated returns what the attributes say of the paths: true for linguist-generated
// or -diff, and false where linguist-generated is turned off. The other paths are left out.
func (w *Worktree) Generated(ctx context.Context, paths []string) (map[string]bool, error) {
	s, err := w.repo.config(ctx)
	if err != nil {
		return nil, err
	}
	var ask strings.Builder
	w.mu.Lock()
	for _, p := range paths {
		if wellFormed(p) && w.underAttributes(path.Dir(p), s) {
			ask.WriteString(p + "\x00")
		}
	}
	w.mu.Unlock()
	said := map[string]bool{}
	if ask.Len() == 0 {
		return said, nil
	}
	out, err := w.repo.GitInput(ctx, ask.String(), "check-attr", "-z", "--stdin", "diff", "linguist-generated")
	for fields := records(out); len(fields) >= 3; fields = fields[3:] {
		switch file, name, value := fields[0], fields[1], fields[2]; {
		case name == "diff" && value == "unset":
			said[file] = true
		case name != "diff" && value != "unspecified":
			said[file] = said[file] || value != "unset" && value != "false"
		}
	}
	return said, err
}
