package capture

import (
	"context"
	"slices"

	"code-timeline/capture/ledger"
	"code-timeline/store"
)

// missingFromDisk lists the files that a new one may have been renamed from.
func (c *capturer) missingFromDisk(ctx context.Context) ([]string, error) {
	missing, err := c.Repo.Deleted(ctx, c.Head.Commit)
	for path, s := range c.Vanished(c.RecentChanges()) {
		if s.Commit == "" && s.Origin.Worktree != "" {
			missing = append(missing, path)
		}
	}
	return missing, err
}

// pairWithMissing turns each added file that continues a missing one into a rename.
func pairWithMissing(ctx context.Context, m *ledger.Moment, changes []change, hidden ledger.Hidden, missing func() ([]string, error)) error {
	var arrived, gone []ledger.Named
	for _, ch := range changes {
		if !ch.empty() && ch.kind() == store.FileAdded {
			arrived = append(arrived, ledger.Named{Path: ch.path, Version: ch.top})
		}
	}
	if len(arrived) == 0 {
		return nil
	}
	paths, err := missing()
	if err != nil {
		return err
	}
	slices.Sort(paths)
	sources := map[string]change{}
	for _, path := range slices.Compact(paths[:min(len(paths), store.MaxFiles)]) {
		account, err := m.Account(ctx, m.Group(path), ledger.ForReversal)
		if err != nil {
			return err
		}
		if ch := changeOf(account, path, hidden); ch.before.Exists() && !ch.top.Exists() {
			sources[path], gone = ch, append(gone, ledger.Named{Path: path, Version: ch.before.Version})
		}
	}
	pairs := ledger.PairRenames(gone, arrived)
	for i, ch := range changes {
		if from, ok := pairs[ch.path]; ok {
			changes[i] = ch.renamedFrom(sources[from])
		}
	}
	return nil
}
