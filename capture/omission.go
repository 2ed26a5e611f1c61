package capture

import (
	"context"
	"maps"
	"slices"
	"strings"

	"code-timeline/capture/journal"
)

// Omission is a recorded file that neither HEAD nor the index has, and that ct does not add to a commit.
type Omission struct {
	Path string
	// Secret says that its name is usual for secrets. Otherwise git ignores it.
	Secret bool
}

// findLeftOut notes the omissions among the files that were looked at. dirty holds those that git status lists.
func (s *Survey) findLeftOut(ctx context.Context, dirty map[string]bool) error {
	s.leftOut = map[string]Omission{}
	var unlisted []string
	for path, state := range s.states {
		switch {
		case len(state.Parts) == 0 || state.InBase(path).Exists():
		case journal.IsSecret(path):
			entry, err := s.Look.Disk.Staged(ctx, path)
			if err != nil {
				return err
			}
			if !entry.Tracked() {
				s.leftOut[path] = Omission{Path: path, Secret: true}
			}
		case !dirty[path]:
			unlisted = append(unlisted, path)
		}
	}
	ignored, err := s.Look.Disk.Ignored(ctx, unlisted)
	for path := range ignored {
		s.leftOut[path] = Omission{Path: path}
	}
	return err
}

// LeftOut lists, in order of path, the omissions that are on disk.
func (s *Survey) LeftOut() []Omission {
	all := slices.SortedFunc(maps.Values(s.leftOut), func(a, b Omission) int { return strings.Compare(a.Path, b.Path) })
	return slices.DeleteFunc(all, func(o Omission) bool { return !s.states[o.Path].OnTop(o.Path).Exists() })
}
