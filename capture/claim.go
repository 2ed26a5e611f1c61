package capture

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"code-timeline/capture/journal"
	"code-timeline/capture/repo"
	"code-timeline/capture/share"
	"code-timeline/capture/weave"
	"code-timeline/store"
)

var errNoFiles = errors.New("files: missing; name at least one file")

// Claim says which edits a conversation may record as its own. A caller that no hook has seen has the zero Claim.
type Claim struct {
	// own holds the conversation and its sub-agents that have ended, and running its other sub-agents.
	own, running []string
	// watchedHere says that hooks report the conversation's commands in this working tree. An edit that was made between
	// tool calls is then not its own.
	watchedHere bool
}

// KnownAgent fills in an agent's host and model from the stored record of its conversation.
func (w *Workspace) KnownAgent(agent store.Agent) store.Agent {
	// A record that cannot be read is reported when the claim is looked up.
	all, _ := w.Timeline.Conversations()
	c, _ := all.Find(agent.Conversation)
	return store.Agent{Host: cmp.Or(agent.Host, c.Host), Model: cmp.Or(agent.Model, c.Model), Conversation: agent.Conversation}
}

// ClaimOf returns the claim of a conversation in the working tree at root. It is zero unless hooks report its tool calls.
func (w *Workspace) ClaimOf(conversation, root string) (Claim, error) {
	if conversation == "" {
		return Claim{}, nil
	}
	all, err := w.Timeline.Conversations()
	self, _ := all.Find(conversation)
	if !self.ReportsCalls() {
		return Claim{}, err
	}
	claim := Claim{own: []string{conversation}, watchedHere: self.Worktree == root}
	for _, c := range all {
		switch {
		case c.Parent != conversation:
		case c.Ended:
			claim.own = append(claim.own, c.ID)
		default:
			claim.running = append(claim.running, c.ID)
		}
	}
	return claim, nil
}

// Watched reports whether hooks report the conversation's tool calls.
func (c Claim) Watched() bool { return len(c.own) > 0 }

// covers reports whether an actor's edit may be the conversation's. In a working tree where its own hooks do not run,
// that includes edits between calls, because another conversation's hooks take its writes there for hand edits.
func (c Claim) covers(a weave.Actor) bool {
	return a.Kind == weave.Unknown || a.Among(c.own) || a.BetweenCalls && !c.watchedHere
}

// Includes reports whether some of an unexplained change may be the conversation's.
func (c Claim) Includes(u Unexplained) bool {
	return !u.Preexisting && (len(u.Actors) == 0 || slices.ContainsFunc(u.Actors, c.covers))
}

// made reports whether the edit was made inside one of the conversation's tool calls.
func (c Claim) made(a weave.Actor) bool { return a.Among(c.own) && !a.BetweenCalls }

// selections lists the sets of steps that a request which names its files may take, in the order to try them.
func (c Claim) selections() []weave.Selection {
	// A caller that hooks did not identify may be any conversation. A ct command in a sub-agent's shell gives the
	// parent's id, so the parent may fall back on the edits of its running sub-agents.
	fallback := func(a weave.Actor) bool { return a.Kind == weave.Agent && !c.Watched() || a.Among(c.running) }
	return []weave.Selection{journal.MadeBy(c.covers), journal.MadeBy(fallback)}
}

// identify looks up the agent's claim. If hooks report its calls, it first gives an actor to the edits that no hook has
// seen yet. It looks for those in the targets, or in the whole working tree if there are none.
func (c *capturer) identify(ctx context.Context, w *Workspace, agent store.Agent, targets []*target) (err error) {
	if c.claim, err = w.ClaimOf(agent.Conversation, c.Repo.Root); !c.claim.Watched() {
		return err
	}
	return w.withObserverLocked(c.Repo, c.Look, func(o *observer) error { return o.lookAt(ctx, pathsOf(targets)) })
}

// ownTargets chooses the files for a request that names none: those that the conversation has edited and not recorded,
// or else those of the commit that it has just made. Only the conversation's own edits are then taken from them.
func (c *capturer) ownTargets(ctx context.Context, w *Workspace) ([]*target, error) {
	if !c.claim.Watched() {
		return nil, errNoFiles
	}
	seen := w.activityIn(c.Repo)
	c.onlyOwn, c.skipUnchanged = true, true
	paths, err := c.pathsWith(ctx, seen, journal.MadeBy(c.claim.made))
	if err != nil {
		return nil, err
	}
	if c.commit == "" && len(paths) == 0 && c.claim.made(seen.committer(c.Head.Commit)) {
		c.commit = c.Head.Commit
	}
	if c.commit != "" {
		if paths, err = c.pathsInCommit(ctx); err != nil {
			return nil, err
		}
	}
	if len(paths) > store.MaxFiles {
		return nil, fmt.Errorf("this conversation has edited %d files, which is over the limit of 2,000 in one entry; name some of them in files", len(paths))
	}
	var targets []*target
	for _, path := range paths {
		targets = append(targets, &target{path: path})
	}
	if len(targets) == 0 {
		return nil, c.noOwnEdits(ctx, seen)
	}
	return targets, nil
}

func (c *capturer) pathsWith(ctx context.Context, seen *activity, steps weave.Selection) ([]string, error) {
	paths := slices.DeleteFunc(slices.Sorted(maps.Keys(seen.Files)), func(path string) bool { return !seen.Files[path].ByAgent })
	states, err := c.OpenAll(ctx, paths)
	if err != nil {
		return nil, err
	}
	stateOf := byPath(states)
	return slices.DeleteFunc(paths, func(path string) bool { return stateOf[path].Change(path, steps).Empty() }), nil
}

func (c *capturer) pathsInCommit(ctx context.Context) ([]string, error) {
	commit, err := c.Repo.Resolve(ctx, c.commit)
	if err != nil {
		return nil, err
	}
	changes, err := c.Repo.Changes(ctx, commit.Parent, commit.ID)
	var paths []string
	for _, change := range slices.DeleteFunc(changes, func(ch repo.Change) bool { return share.Contains(ch.Path) }) {
		paths = append(paths, change.Path)
	}
	return paths, err
}

var errNoOwnEdits = fmt.Errorf("this conversation has %w: its tool calls have changed no file since its last entry", errNothingNew)

func (c *capturer) noOwnEdits(ctx context.Context, seen *activity) error {
	unsure, err := c.pathsWith(ctx, seen, journal.MadeBy(func(a weave.Actor) bool { return a.Among(c.claim.own) }))
	if err != nil || len(unsure) == 0 {
		return errors.Join(err, fmt.Errorf("%w; if you changed some in another way, name them in files", errNoOwnEdits))
	}
	return fmt.Errorf("%w; if its background command wrote %s, name that in files", errNoOwnEdits, strings.Join(unsure[:min(len(unsure), 5)], ", "))
}

// repeatedOr answers a request that names no files and found no edits. If the conversation's latest entry has the same
// title and reason, the request was sent twice, and that entry is returned. Otherwise it fails with err.
func (w *Workspace) repeatedOr(l *journal.Look, e *store.Entry, err error) (Recorded, error) {
	for _, s := range slices.Backward(l.Index.All()) {
		if s.Agent.Conversation != e.Agent.Conversation || s.Status != store.StatusChange {
			continue
		}
		if s.Title == e.Title && s.Explanation == e.Explanation && errors.Is(err, errNothingNew) {
			return w.repeated(s)
		}
		break
	}
	return Recorded{}, err
}

// nameCommitters gives unexplained commits the actors that hooks saw make them.
func (w *Workspace) nameCommitters(r *repo.Repo, commits []Unexplained) {
	if len(commits) == 0 {
		return
	}
	seen := w.activityIn(r)
	for i, u := range commits {
		commits[i].Actors = []weave.Actor{seen.committer(u.Commit.ID)}
	}
}
