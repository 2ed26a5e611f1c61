package capture

import (
	"context"
	"errors"
	"maps"
	"slices"

	"code-timeline/capture/journal"
	"code-timeline/capture/repo"
	"code-timeline/capture/share"
	"code-timeline/capture/weave"
	"code-timeline/store"
)

// maxObservedNewFiles and maxObservedNewBytes keep a hook quick in a tree full of untracked files.
const (
	maxObservedNewFiles = 500
	maxObservedNewBytes = 8 << 20
)

const (
	// maxSeenCommits is how many of the latest commits have their actor remembered.
	maxSeenCommits = 100
	// maxAppendedFiles is about how many files can be appended one by one before starting a look becomes cheaper.
	maxAppendedFiles = 20
)

// NotePreexisting gives the edits that are unexplained now to the person, so that a conversation which is starting does
// not record them as its own. They stay unexplained. Edits that another conversation's running tool call may have
// written go to that conversation.
func (w *Workspace) NotePreexisting(ctx context.Context) error {
	return w.Observe(ctx, weave.Actor{Kind: weave.Person})
}

// Observe appends a step to the journal for each file that is not as it was last
// seen. The step is by the given actor, unless a running tool call may have made it.
func (w *Workspace) Observe(ctx context.Context, actor weave.Actor) error {
	return w.withObserver(func(o *observer) error {
		o.idle, o.thorough = actor, true
		return o.lookAt(ctx, nil)
	})
}

// observer appends steps to the journal of one working tree, with the actors that hooks have reported.
type observer struct {
	*activity
	w    *Workspace
	repo *repo.Repo
	// look is started when it is first needed, which is never if no file has changed.
	look *journal.Look
	// idle is the actor of the edits that no tool call can have made.
	idle weave.Actor
	// thorough also looks at the files that have not changed since a hook saw them.
	thorough bool
	// unchanged holds those files. An edit in them that has no actor is older than the last hook, so it gets one only
	// when it is being marked as preexisting.
	unchanged map[string]bool
}

// withObserver runs fn with an observer of the workspace's working tree, and holds the capture lock meanwhile.
func (w *Workspace) withObserver(fn func(*observer) error) error {
	if err := w.NeedRepo(); err != nil {
		return err
	}
	return w.Timeline.Exclusive(func() error {
		if err := w.recoverLocked(); err != nil {
			return err
		}
		return w.withObserverLocked(w.Repo, nil, fn)
	})
}

// withObserverLocked is withObserver for a caller that already holds the capture lock. l may be nil.
func (w *Workspace) withObserverLocked(r *repo.Repo, l *journal.Look, fn func(*observer) error) error {
	o := &observer{activity: w.activityIn(r), w: w, repo: r, look: l, idle: weave.Actor{Kind: weave.Person, BetweenCalls: true}}
	o.unchanged = map[string]bool{}
	err := fn(o)
	return errors.Join(err, store.WriteJournal(w.Timeline, activityPage(r), o.activity))
}

func (o *observer) start(ctx context.Context) (err error) {
	if o.look == nil {
		o.look, err = o.w.LookIn(ctx, o.repo.Root)
	}
	return err
}

// lookAt appends the steps of the given files or, if there are none, of the whole tree.
func (o *observer) lookAt(ctx context.Context, paths []string) (err error) {
	if len(paths) == 0 {
		paths, err = o.changedInTree(ctx)
	} else {
		paths, err = o.changedAmong(ctx, paths)
	}
	if err != nil || len(paths) == 0 {
		return err
	}
	if err := o.start(ctx); err != nil {
		return err
	}
	groups, err := o.look.Groups(ctx, paths, map[string]bool{})
	if err != nil {
		return err
	}
	// A file that cannot be read is passed over here, because a survey reports it.
	states, err := o.look.Open(ctx, groups, journal.Opening{Failed: func(*journal.Group, error) {}})
	byAgents := journal.MadeBy(func(a weave.Actor) bool { return a.Kind == weave.Agent })
	for _, s := range states {
		actor := o.idle
		for _, path := range s.Paths {
			actor = o.writerOf(path, actor)
		}
		fresh := slices.ContainsFunc(s.Paths, func(path string) bool { return !o.unchanged[path] })
		if actor.Kind != weave.Unknown && (fresh || actor.Preexisting()) {
			s.Attribute(actor)
		}
		for _, path := range s.Paths {
			seen := o.Files[path]
			seen.ByAgent = s.HasSteps(byAgents)
			o.Files[path] = seen
		}
	}
	o.w.save(states...)
	return err
}

func (o *observer) changedAmong(ctx context.Context, paths []string) ([]string, error) {
	paths = slices.DeleteFunc(o.changed(o.repo, paths), func(path string) bool { return !o.readable(path) || o.appended(ctx, path) })
	if len(paths) == 0 {
		return nil, nil
	}
	return o.notIgnored(ctx, paths)
}

// appended tries to add a file's step to the journal directly, which is cheaper than starting a look. It reports
// whether it could.
func (o *observer) appended(ctx context.Context, path string) bool {
	actor := o.writerOf(path, o.idle)
	if o.thorough || !o.w.journal(o.repo).Append(ctx, path, actor) {
		return false
	}
	seen := o.Files[path]
	seen.ByAgent = seen.ByAgent || actor.Kind == weave.Agent
	o.Files[path] = seen
	return true
}

func (o *observer) readable(path string) bool {
	return !share.Contains(path) && o.repo.Inside(path) && o.repo.Stat(path).Size <= store.MaxFileBytes
}

func (o *observer) notIgnored(ctx context.Context, paths []string) ([]string, error) {
	if err := o.start(ctx); err != nil {
		return nil, err
	}
	ignored, err := o.look.Disk.Ignored(ctx, paths)
	return slices.DeleteFunc(paths, func(path string) bool { return ignored[path] }), err
}

// changedInTree returns the files to look at: those that git status lists, and those that it listed before.
func (o *observer) changedInTree(ctx context.Context) ([]string, error) {
	status, err := o.repo.Status(ctx)
	if err != nil {
		return nil, err
	}
	head, err := o.repo.Head(ctx)
	if err != nil {
		return nil, err
	}
	listed := map[string]bool{}
	for _, c := range status.Changes {
		listed[c.Path] = true
	}
	unlisted := slices.DeleteFunc(slices.Collect(maps.Keys(o.Files)), func(path string) bool { return listed[path] })
	paths, err := o.changedAmong(ctx, unlisted)
	if err != nil {
		return nil, err
	}
	if o.thorough || head.Commit != o.Head {
		waiting, err := o.waiting(ctx, head.Commit)
		if err != nil {
			return nil, err
		}
		paths = append(paths, waiting...)
	}
	files, budget := 0, int64(maxObservedNewBytes)
	for _, c := range status.Changes {
		if o.unchanged[c.Path] = len(o.changed(o.repo, []string{c.Path})) == 0; o.unchanged[c.Path] && !o.thorough || !o.readable(c.Path) {
			continue
		}
		if len(status.Changes) <= maxAppendedFiles && o.appended(ctx, c.Path) {
			continue
		}
		if err := o.start(ctx); err != nil {
			return nil, err
		}
		if size := o.Files[c.Path].Stat.Size; c.New && len(o.look.Index.Touching(c.Path)) == 0 {
			if files == maxObservedNewFiles || size > budget {
				continue
			}
			files, budget = files+1, budget-size
		}
		paths = append(paths, c.Path)
	}
	return paths, nil
}

// waiting returns the files that the journal may have steps for, less those that git now ignores.
// If HEAD has moved, it also notes who made the new commits, and forgets the files that need no further look.
func (o *observer) waiting(ctx context.Context, head string) ([]string, error) {
	if err := o.start(ctx); err != nil {
		return nil, err
	}
	summary, err := o.w.summary(ctx, o.look)
	if err != nil {
		return nil, err
	}
	paths := append(waitingPaths(o.look, summary, false), o.look.Stale()...)
	if head != o.Head {
		o.noteCommits(ctx, head)
		maps.DeleteFunc(o.Files, func(_ string, f seenFile) bool { return !f.ByAgent })
		paths = slices.AppendSeq(paths, maps.Keys(o.Files))
	}
	return o.notIgnored(ctx, slices.DeleteFunc(paths, func(path string) bool { return !o.repo.Inside(path) }))
}

func (o *observer) noteCommits(ctx context.Context, head string) {
	if o.Head != "" && head != "" {
		// The earlier commit may have been pruned. The new ones then have no known actor.
		commits, _ := o.repo.WalkNewest(ctx, []string{head}, []string{o.Head}, maxSeenCommits)
		for _, c := range commits {
			o.Commits = append(o.Commits, seenCommit{c.ID, o.writerOf("", o.idle)})
		}
	}
	o.Head, o.Commits = head, o.Commits[max(0, len(o.Commits)-maxSeenCommits):]
}
