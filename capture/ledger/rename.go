package ledger

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"code-timeline/capture/diff"
	"code-timeline/store"
)

const (
	// renameSimilarity is git's own threshold for calling two files one.
	renameSimilarity = 0.5
	// maxComparedLines bounds the work of pairing files that are not identical.
	maxComparedLines = 5_000_000
)

// Name returns the name that commits have given to a recorded path.
func (m *Moment) Name(path string) string {
	if name, ok := m.moved[path]; ok {
		return name
	}
	return path
}

func formerNames(renames map[string]string, path string) []string {
	var names []string
	for former, name := range renames {
		if name == path {
			names = append(names, former)
		}
	}
	slices.Sort(names)
	return names
}

// Vanished returns the paths that the given changes left in place but that are
// not on disk, each with the last change to touch it.
func (m *Moment) Vanished(changes []*store.Summary) map[string]*store.Summary {
	last := map[string]*store.Summary{}
	for _, s := range changes {
		if s.Status != store.StatusChange {
			continue
		}
		for _, f := range s.Files {
			delete(last, f.OldPath)
			if last[f.Path] = s; f.Kind == store.FileDeleted || f.Content == store.ContentIgnored {
				delete(last, f.Path)
			}
		}
	}
	maps.DeleteFunc(last, func(path string, _ *store.Summary) bool { return m.Repo.Stamp(m.Name(path)).Exists() })
	return last
}

func (m *Moment) followCommittedRenames(ctx context.Context, changes []*store.Summary) error {
	var oldest *store.Summary
	names := map[string]string{}
	for path, s := range m.Vanished(changes) {
		id, err := m.Base.ID(path)
		if err != nil {
			return err
		}
		if id == "" && (s.Origin.Base != m.Head.Commit || s.Origin.Base == "") {
			if names[path] = path; oldest == nil || s.Date.Before(oldest.Date) {
				oldest = s
			}
		}
	}
	if oldest == nil {
		return nil
	}
	renames, err := m.renamesSince(ctx, oldest.Origin.Base, m.Head.Commit)
	for _, rename := range renames {
		for path, name := range names {
			if name == rename.From {
				names[path], m.moved[path] = rename.To, rename.To
			}
		}
	}
	return err
}

// FollowRenames makes later accounts follow the files of the given changes
// through renames that no entry records, uncommitted ones too. Such a moment
// can say where lines are, but its baselines hide those renames.
func (m *Moment) FollowRenames(ctx context.Context, changes []*store.Summary) error {
	if err := m.followCommittedRenames(ctx, changes); err != nil {
		return err
	}
	var gone []Named
	for path, s := range m.Vanished(changes) {
		v, err := m.read(ctx, m.Base, m.Name(path))
		if err != nil {
			return err
		}
		if !v.Exists() && m.IsRecent(s) {
			v = m.leftBy(s, path)
		}
		if v.Exists() {
			gone = append(gone, Named{m.Name(path), v})
		}
	}
	if len(gone) == 0 {
		return nil
	}
	status, err := m.Repo.Status(ctx)
	if err != nil {
		return err
	}
	var arrived []Named
	for _, change := range status.Changes {
		if change.New && m.Repo.Stamp(change.Path).Size <= store.MaxFileBytes && len(arrived) < store.MaxFiles {
			if v, err := m.Top(ctx, change.Path); err == nil {
				arrived = append(arrived, Named{change.Path, v})
			}
		}
	}
	for to, from := range PairRenames(gone, arrived) {
		m.carried[from] = to
	}
	return nil
}

// leftBy returns a file as an entry left it, if that is known whole.
func (m *Moment) leftBy(s *store.Summary, path string) *Version {
	loaded, _ := m.load(s)
	for i := range loaded.files {
		if f := &loaded.files[i]; f.Path == path {
			if _, after, ok := Sides(m.timeline, f); ok {
				return Text(f.Mode, after)
			}
		}
	}
	return &Version{}
}

// Named is a version of a path.
type Named struct {
	Path    string
	Version *Version
}

// PairRenames returns, for each arrived path that continues a gone one, that former path.
func PairRenames(gone, arrived []Named) map[string]string {
	type candidate struct {
		from, to   string
		similarity float64
	}
	var candidates []candidate
	budget := maxComparedLines
	for _, from := range gone {
		for _, to := range arrived {
			a, b := from.Version, to.Version
			switch {
			case !a.Exists() || !b.Exists() || a.Content != b.Content || a.Size == 0 && !a.Opaque():
			case a.Hash == b.Hash:
				candidates = append(candidates, candidate{from.Path, to.Path, 2})
			case !a.Opaque() && budget > 0 && min(a.Size, b.Size)*2 >= max(a.Size, b.Size):
				budget -= len(a.Lines) + len(b.Lines)
				if similarity := diff.Similarity(a.Lines, b.Lines); similarity >= renameSimilarity {
					candidates = append(candidates, candidate{from.Path, to.Path, similarity})
				}
			}
		}
	}
	slices.SortFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.similarity, a.similarity), cmp.Compare(a.from, b.from), cmp.Compare(a.to, b.to))
	})
	pairs, used := map[string]string{}, map[string]bool{}
	for _, c := range candidates {
		if pairs[c.to] == "" && !used[c.from] {
			pairs[c.to], used[c.from] = c.from, true
		}
	}
	return pairs
}
