package capture

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"code-timeline/capture/journal"
	"code-timeline/capture/repo"
	"code-timeline/capture/share"
	"code-timeline/capture/weave"
	"code-timeline/store"
	"code-timeline/store/exchange"
)

// readBudget is the most bytes of unrecorded files that one survey reads. Further files are listed without line
// numbers.
const readBudget = 64 << 20

// unreadDigest starts the digest of a file that is listed without having been read.
const unreadDigest = "unread "

// Survey is the state of a working tree: its uncommitted entries, its unexplained edits and its drift.
type Survey struct {
	Index *store.Index
	Git   repo.Status
	// Unexplained is in order of path and line, and UnexplainedCommits is oldest first.
	Unexplained, UnexplainedCommits []Unexplained
	// Live lists the changes that are here and not committed, oldest first, superseded ones included.
	Live []*store.Summary
	// Unstamped lists the changes that are committed and have no stamp, oldest first.
	Unstamped []*store.Summary
	// Drifted lists the changes with drift that the reviewer has not acknowledged, oldest first.
	Drifted []Drift
	// Look and Timeline are what the survey was made from.
	Look     *journal.Look
	Timeline *store.Timeline

	// states holds, by path, the files that were looked at.
	states  map[string]*journal.State
	entries map[string]*entryState
	// leftOut holds, by path, the recorded files that no commit will add.
	leftOut map[string]Omission
	// siblings says of each working tree that an entry names whether it is another of this clone's.
	siblings map[string]bool
}

// Survey refreshes the index and accounts for the working tree against HEAD.
func (w *Workspace) Survey(ctx context.Context) (*Survey, error) {
	return w.survey(ctx, w.Refresh, false)
}

// SurveyKnown is like Survey, but does not check the entry files for edits by hand, which costs a stat of each.
func (w *Workspace) SurveyKnown(ctx context.Context) (*Survey, error) {
	return w.survey(ctx, w.TakeIn, false)
}

// survey opens the files that differ from HEAD, and those of the entries that may be uncommitted in this working tree.
// With everyEntry it also opens those of entries that may be uncommitted elsewhere. For all other files it relies on
// the journal's summary.
func (w *Workspace) survey(ctx context.Context, refresh func(context.Context) (*store.Index, error), everyEntry bool) (*Survey, error) {
	var summary *journal.Summary
	s, err := w.startSurvey(ctx, refresh, func(l *journal.Look) (err error) {
		summary, err = w.summary(ctx, l)
		return err
	})
	if err != nil {
		return nil, err
	}
	dismissed, err := w.dismissedKeys()
	if err != nil {
		return nil, err
	}
	states, err := w.lookAt(ctx, s, waitingPaths(s.Look, summary, everyEntry), journal.Opening{}, dismissed)
	if err != nil {
		return nil, err
	}
	if s.UnexplainedCommits, err = w.unexplainedCommits(ctx, s.Look, summary.Open, dismissed); err != nil {
		return nil, err
	}
	s.findSiblings()
	w.nameCommitters(s.Look.Repo, s.UnexplainedCommits)
	if err := s.findStates(ctx, summary, states); err != nil {
		return nil, err
	}
	s.findDrift(summary, states, dismissed, w.Project.CreatedAt)
	return s, nil
}

// startSurvey runs git status, which is the slowest step. While that runs, it refreshes the index and calls meanwhile.
func (w *Workspace) startSurvey(ctx context.Context, refresh func(context.Context) (*store.Index, error), meanwhile func(*journal.Look) error) (*Survey, error) {
	if err := w.NeedRepo(); err != nil {
		return nil, err
	}
	s := &Survey{Timeline: w.Timeline, entries: map[string]*entryState{}}
	var status errgroup.Group
	status.Go(func() (err error) {
		s.Git, err = w.Repo.Status(ctx)
		return err
	})
	_, err := refresh(ctx)
	if err == nil {
		s.Look, err = w.LookIn(ctx, "")
	}
	if err == nil {
		s.Index, err = s.Look.Index, meanwhile(s.Look)
	}
	return s, cmp.Or(status.Wait(), err)
}

// waitingPaths returns the files of the entries that no commit under HEAD holds in full, and that were recorded here.
func waitingPaths(l *journal.Look, summary *journal.Summary, everyEntry bool) (paths []string) {
	for _, row := range summary.Entries {
		if len(row.Waiting) == 0 || row.Stamped {
			continue
		}
		e := l.Index.Find(row.ID)
		if e == nil {
			continue
		}
		if here := l.Ours(e.Origin) || l.Local(e.Origin) && (everyEntry || e.Commit == ""); !here && (!everyEntry || !row.Begun) {
			continue
		}
		for _, i := range row.Waiting {
			if f := e.Files[i]; f.Content != store.ContentTyped {
				paths = append(paths, f.Path)
			}
		}
	}
	return paths
}

// lookAt opens the files that git status lists and the given others, and lists their unexplained changes.
func (w *Workspace) lookAt(ctx context.Context, s *Survey, others []string, how journal.Opening, dismissed map[string]bool) ([]*journal.State, error) {
	l, dirty := s.Look, map[string]bool{}
	var paths, staged []string
	for _, c := range s.Git.Changes {
		if !share.Contains(c.Path) {
			paths, dirty[c.Path] = append(paths, c.Path), true
		}
		if c.Staged && !share.Contains(c.Path) {
			staged = append(staged, c.Path)
		}
	}
	groups, err := l.Groups(ctx, slices.DeleteFunc(append(paths, others...), share.Contains), map[string]bool{})
	if err != nil {
		return nil, err
	}
	budget := int64(readBudget)
	groups = slices.DeleteFunc(groups, func(g *journal.Group) bool {
		size := l.Repo.Stat(g.Paths[0]).Size
		switch {
		case len(g.Parts) > 0 || len(g.Paths) > 1 || !dirty[g.Paths[0]]:
			return false
		case size > store.MaxFileBytes:
			s.listUnread(g.Paths[0], store.ContentLarge)
		case size > budget:
			s.listUnread(g.Paths[0], store.ContentText)
		default:
			budget -= size
			return false
		}
		return true
	})
	failed := make(chan string, len(groups))
	how.Failed = func(g *journal.Group, err error) {
		// One file that cannot be read must not hide the rest.
		w.Store.Warn(fmt.Sprintf("%s could not be compared with its entries: %v", g.Paths[0], err))
		failed <- g.Paths[0]
	}
	states, err := l.Open(ctx, groups, how)
	if close(failed); err != nil {
		return nil, err
	}
	for path := range failed {
		s.listUnread(path, store.ContentText)
	}
	states = journal.PairRenames(states, journal.Unexplained, func(path string) bool { return dirty[path] })
	for _, state := range states {
		for _, o := range openEditsIn(state.Settled(), false) {
			// A file that git status passes over is ignored, or has a flag that hides its edits from git.
			if dirty[o.Path] || o.Kind != store.FileAdded && o.edit.After.Key() == state.InBase(o.Path).Key() {
				s.Unexplained = append(s.Unexplained, o.Unexplained)
			}
		}
	}
	s.states = byPath(states)
	if err := s.findLeftOut(ctx, dirty); err != nil {
		return nil, err
	}
	err = s.listStaged(ctx, staged, dismissed)
	s.sortUnexplained()
	return states, err
}

func (s *Survey) sortUnexplained() {
	slices.SortStableFunc(s.Unexplained, func(a, b Unexplained) int { return cmp.Or(cmp.Compare(a.Path, b.Path), a.LineStart-b.LineStart) })
}

// listUnread lists a changed file by its name alone.
func (s *Survey) listUnread(path string, content store.Content) {
	u := Unexplained{Span: Span{Path: path}, Kind: store.FileModified, Content: content, digest: fmt.Sprint(unreadDigest, s.Look.Repo.Stat(path))}
	if id, _ := s.Look.Base.ID(path); id == "" {
		u.Kind = store.FileAdded
	}
	s.Unexplained = append(s.Unexplained, u)
}

// listStaged lists what the index holds that neither the disk nor an entry does.
func (s *Survey) listStaged(ctx context.Context, paths []string, dismissed map[string]bool) error {
	var states []*journal.State
	var all []string
	for _, path := range paths {
		if state := s.states[path]; state != nil && !slices.Contains(states, state) {
			states, all = append(states, state), append(all, state.Paths...)
		}
	}
	// After an interrupted ct commit, the index differs only because it has not caught up with HEAD.
	if len(states) == 0 || s.Look.Repo.Interrupted(ctx) {
		return nil
	}
	index, err := s.Look.Disk.Index(ctx, all)
	if err != nil {
		return err
	}
	for _, state := range states {
		staged, err := state.OnlyStaged(index)
		if err != nil {
			return err
		}
		if staged == nil {
			continue
		}
		for _, o := range openEditsIn(staged, true) {
			if !dismissed[o.Key()] {
				s.Unexplained = append(s.Unexplained, o.Unexplained)
			}
		}
	}
	return nil
}

// SurveySince is like Survey, but compares with an earlier commit, given by its whole id. Live then lists the changes
// made since that commit, and Unexplained the other lines that have changed since.
func (w *Workspace) SurveySince(ctx context.Context, base string) (*Survey, error) {
	var changed []string
	since := map[string]bool{}
	s, err := w.startSurvey(ctx, w.Refresh, func(l *journal.Look) error {
		if l.Head.Commit == "" {
			return nil
		}
		l.Reach(base)
		commits, err := l.Repo.CommitsSince(ctx, base, l.Head.Commit)
		if err != nil {
			return err
		}
		for _, id := range commits {
			since[id] = true
		}
		changed, err = l.ChangedIn(ctx, commits)
		return err
	})
	if err != nil {
		return nil, err
	}
	dismissed, err := w.dismissedKeys()
	if err != nil {
		return nil, err
	}
	states, err := w.lookAt(ctx, s, changed, journal.Opening{AllCommits: true}, dismissed)
	if err != nil {
		return nil, err
	}
	onBranch := map[string]bool{}
	for _, state := range states {
		places, err := state.OpenInCommits(ctx, base, func(step *weave.Step) bool { return since[step.Commit] && !dismissed[step.Key] })
		if err != nil {
			return nil, err
		}
		for _, place := range places {
			s.Unexplained = append(s.Unexplained, Unexplained{Span: SpanOnDisk(state.DiskLines(place.Path), Span(place)), Kind: store.FileModified})
		}
		outcomes, err := state.Outcomes(ctx, func(*journal.Part) bool { return false })
		if err != nil {
			return nil, err
		}
		for _, o := range outcomes {
			held := state.History.Holds[o.Owner]
			onBranch[o.ID] = onBranch[o.ID] || o.State == journal.Live || since[held.Commit] && !held.Incidental
		}
	}
	s.sortUnexplained()
	s.Live = slices.DeleteFunc(slices.Clone(s.Index.All()), func(e *store.Summary) bool { return !onBranch[e.ID] })
	return s, nil
}

// Hidden returns those of the entries' files that git hides.
func (s *Survey) Hidden(ctx context.Context, entries []*store.Summary) (exchange.Hidden, error) {
	return share.HiddenFiles(ctx, s.Look, s.Timeline, entries)
}
