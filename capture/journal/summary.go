package journal

import (
	"context"
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"

	"code-timeline/capture/weave"
	"code-timeline/store"
)

// Summary says what the commits under HEAD hold, for all files at once. It is cached until HEAD or an entry's code
// changes, and then only the groups that are affected are worked out again.
type Summary struct {
	// Key identifies the HEAD, the entries and the dismissals that the summary was made from.
	Key string
	// Entries has a row for each entry that is a change, oldest first.
	Entries []EntrySummary
	// Losses lists the drift that commits caused.
	Losses []CommittedLoss
	// Open lists the unexplained edits in the commits that were made in this clone, oldest first.
	Open []OpenStep
	// Own lists the commits that were made in this clone. The list is reused for as long as OwnKey stays the same.
	Own    []OwnCommit
	OwnKey string
}

// EntrySummary is what the commits under HEAD hold of one entry.
type EntrySummary struct {
	ID string
	// Commit is the last commit that brought in some of the entry, or empty if none did.
	Commit string
	// Waiting lists the indexes of the entry's files that are not yet committed in full.
	Waiting []int
	// Begun says that a commit holds some of the entry, and Stamped that its stamp is a commit under HEAD.
	Begun, Stamped bool
	// Standing says that HEAD has a line which the entry added, and Reformatted that a commit changed the white space
	// of one.
	Standing, Reformatted bool
}

// CommittedLoss is drift with the time of the commit that caused it.
type CommittedLoss struct {
	Loss
	Time int64
}

// groupSummary is one group's share of a Summary.
type groupSummary struct {
	Key    string
	Parts  []partSummary
	Losses []CommittedLoss
	Open   []OpenStep
}

type partSummary struct {
	Held
	Standing, Reformatted bool
}

type groupsPage struct{ Groups map[string]*groupSummary }

// Summary returns what the commits under HEAD hold. It calls own if it needs to know which commits were made in this
// clone. No other call on the look may be running.
func (l *Look) Summary(ctx context.Context, own func() ([]OwnCommit, error)) (*Summary, error) {
	name := store.JournalPage{Folder: l.folder() + "-summary", Key: "summary"}
	key, ownKey := l.summaryKey(), fmt.Sprint(l.Head, l.Repo.Depth())
	l.mu.Lock()
	known := l.summary
	l.mu.Unlock()
	if known == nil || known.Key != key {
		known = store.ReadJournal[Summary](l.timeline, name)
	}
	if known == nil || known.Key != key {
		fresh := &Summary{Key: key, OwnKey: ownKey}
		var err error
		if known != nil && known.OwnKey == ownKey {
			fresh.Own = known.Own
		} else if fresh.Own, err = own(); err != nil {
			return nil, err
		}
		if err := l.summarise(ctx, fresh); err != nil {
			return nil, err
		}
		known = fresh
		_ = store.WriteJournal(l.timeline, name, known) // The summary is only a cache.
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.summary = known
	return known, nil
}

func (l *Look) summaryKey() string {
	sum, dismissed := fnv.New128a(), uint64(0)
	var row []byte
	for _, e := range l.Index.All() {
		if e.Status != store.StatusChange {
			continue
		}
		row = append(append(append(row[:0], e.ID...), e.Commit...), e.Shape...)
		for i := range e.Files {
			row = binary.AppendUvarint(row, uint64(e.Files[i].Added<<20+e.Files[i].Removed<<10+e.Files[i].LineStart))
		}
		sum.Write(row)
	}
	for _, layers := range l.dismissals {
		for _, layer := range layers {
			dismissed += seenKey(weave.Owner{ID: layer.ID})
		}
	}
	return fmt.Sprintf("%v %v %x %x", l.Head, l.Repo.Depth(), sum.Sum(nil), dismissed)
}

// summarise fills in a summary whose Own is already set.
func (l *Look) summarise(ctx context.Context, into *Summary) error {
	own := map[string]bool{}
	for _, c := range into.Own {
		own[c.ID] = true
	}
	for _, c := range into.Own {
		if !own[c.Parent] {
			l.Reach(c.Parent)
		}
	}
	anc, err := l.ancestryOf(ctx, l.Head.Commit)
	if err != nil {
		return err
	}
	var paths []string
	for path, commits := range anc.touching {
		recorded := len(l.Index.Touching(path)) > 0 || anc.submodules[path]
		if !strings.HasPrefix(path, SharedFolder) && (recorded || slices.ContainsFunc(commits, func(i int) bool { return own[anc.Commits[i].ID] })) {
			paths = append(paths, path)
		}
	}
	paths = append(paths, l.insideSubmodules(anc)...)
	slices.Sort(paths)
	groups, err := l.summariseGroups(ctx, anc, l.groupsIn(anc, paths, map[string]bool{}))
	if err != nil {
		return err
	}
	parts := map[weave.Owner]partSummary{}
	for _, g := range groups {
		for _, p := range g.Parts {
			parts[p.Owner] = p
		}
		into.Losses = append(into.Losses, g.Losses...)
		into.Open = append(into.Open, slices.DeleteFunc(slices.Clone(g.Open), func(s OpenStep) bool { return !own[s.Commit] })...)
	}
	slices.SortStableFunc(into.Open, func(a, b OpenStep) int { return anc.at[a.Commit] - anc.at[b.Commit] })
	return l.summariseEntries(ctx, anc, parts, into)
}

// SharedFolder is the folder of the shared history. Changes to its files never need an entry.
const SharedFolder = ".code-timeline/"

// insideSubmodules returns the recorded paths that lie in a submodule which a commit has moved.
func (l *Look) insideSubmodules(anc *ancestry) (paths []string) {
	for submodule := range anc.submodules {
		for _, e := range l.Index.All() {
			for _, f := range e.Files {
				if strings.HasPrefix(f.Path, submodule+"/") {
					paths = append(paths, f.Path)
				}
			}
		}
	}
	return paths
}

// summariseGroups returns the summary of each group, from the cache if its commits and parts are the same as before.
func (l *Look) summariseGroups(ctx context.Context, anc *ancestry, groups []*Group) ([]*groupSummary, error) {
	name := store.JournalPage{Folder: l.folder() + "-summary", Key: "groups"}
	known := store.ReadJournal[groupsPage](l.timeline, name)
	if known == nil {
		known = &groupsPage{}
	}
	summaries := make([]*groupSummary, len(groups))
	err := inParallel(len(groups), func(i int) (err error) {
		g, sum := groups[i], fnv.New128a()
		for _, at := range anc.commitsTo(g.Paths) {
			sum.Write([]byte(anc.Commits[at].ID))
		}
		for _, p := range g.Parts {
			sum.Write(binary.AppendUvarint(nil, seenKey(p.Owner)))
		}
		key := string(sum.Sum(nil))
		if summaries[i] = known.Groups[g.Paths[0]]; summaries[i] == nil || summaries[i].Key != key {
			summaries[i], err = l.summariseGroup(ctx, anc, g, key)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	page, changed := &groupsPage{map[string]*groupSummary{}}, false
	for i, g := range groups {
		page.Groups[g.Paths[0]], changed = summaries[i], changed || known.Groups[g.Paths[0]] != summaries[i]
	}
	if changed {
		_ = store.WriteJournal(l.timeline, name, page) // The page is only a cache.
	}
	return summaries, nil
}

func (l *Look) summariseGroup(ctx context.Context, anc *ancestry, g *Group, key string) (*groupSummary, error) {
	base, err := l.inCommit(ctx, l.Head.Commit, g.Paths)
	if err != nil {
		return nil, err
	}
	last, err := l.readLastLook(ctx, g, base)
	if err != nil {
		return nil, err
	}
	history, err := l.historyOf(ctx, g, last)
	if err != nil {
		return nil, err
	}
	s := (&State{Look: l, Paths: g.Paths, Parts: g.Parts, History: history, files: newFiles(base), base: base, top: base}).Settled()
	outcomes, err := s.Outcomes(ctx, func(*Part) bool { return false })
	summary := &groupSummary{Key: key, Open: history.Open}
	for _, o := range outcomes {
		if held, some := history.Holds[o.Owner]; some {
			summary.Parts = append(summary.Parts, partSummary{held, o.Standing, o.Reformatted})
		}
	}
	for _, loss := range s.Losses() {
		summary.Losses = append(summary.Losses, CommittedLoss{loss, anc.Commits[anc.at[loss.By.Commit]].Time})
	}
	return summary, err
}

func (l *Look) summariseEntries(ctx context.Context, anc *ancestry, parts map[weave.Owner]partSummary, into *Summary) error {
	under := map[string]bool{}
	for _, i := range anc.order {
		under[anc.Commits[i].ID] = true
	}
	var unknown []string
	for _, e := range l.Index.All() {
		if _, known := anc.at[e.Commit]; !known && e.Commit != "" && e.Status == store.StatusChange {
			unknown = append(unknown, e.Commit)
		}
	}
	slices.Sort(unknown)
	reachable, err := l.Repo.Reachable(ctx, l.Head.Commit, slices.Compact(unknown))
	for _, e := range l.Index.All() {
		if e.Status != store.StatusChange {
			continue
		}
		row := EntrySummary{ID: e.ID, Stamped: under[e.Commit] || reachable[e.Commit]}
		for i, f := range e.Files {
			p, held := parts[OwnerOf(e.ID, i, f)]
			if Tracked(f) && !p.Whole {
				row.Waiting = append(row.Waiting, i)
			}
			row.Begun, row.Standing, row.Reformatted = row.Begun || held, row.Standing || p.Standing, row.Reformatted || p.Reformatted
			if held && !p.Incidental && (row.Commit == "" || anc.at[p.Commit] > anc.at[row.Commit]) {
				row.Commit = p.Commit
			}
		}
		into.Entries = append(into.Entries, row)
	}
	return err
}
