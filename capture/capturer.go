package capture

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"code-timeline/capture/delta"
	"code-timeline/capture/diff"
	"code-timeline/capture/journal"
	"code-timeline/capture/repo"
	"code-timeline/capture/weave"
	"code-timeline/store"
)

// capturer finds the deltas of one request.
type capturer struct {
	*journal.Look
	project store.Project
	// commit is the revision that the request names, if any.
	commit string
	// byReviewer lets the request take edits that are known not to be the agent's, such as dismissed ones.
	byReviewer bool
	// claim says whose edits the request may take. With onlyOwn, it takes none that another actor may have made.
	claim   Claim
	onlyOwn bool
	// skipUnchanged passes over a file with nothing to record, where that would otherwise be an error.
	skipUnchanged bool
	// since is how far back to search for the commit that holds the edits, if the request names none.
	since time.Time
	// dismissed returns the keys of the dismissed edits of the index. If it is nil, nothing is captured from the index.
	dismissed func() (map[string]bool, error)
	// onDisk holds the state of each target's file in the working tree.
	onDisk map[string]*journal.State
}

// captured is what a capturer found.
type captured struct {
	deltas []*delta.Delta
	// commit is set if commits hold all the deltas, and is the newest of those. oldest is the first commit that holds
	// any.
	commit, oldest repo.Commit
}

// errNothingNew marks the errors for a file that has nothing to record.
var errNothingNew = errors.New("nothing to record")

func (c *capturer) capture(ctx context.Context, targets []*target) (captured, error) {
	given, tracked, err := c.sortTargets(ctx, targets)
	if err != nil {
		return captured{}, err
	}
	found := map[string]*delta.Delta{}
	result := captured{}
	if c.commit != "" {
		result.commit, err = c.fromNamedCommit(ctx, tracked, found)
		result.oldest = result.commit
	} else {
		result.commit, result.oldest, err = c.fromDiskOrRecentCommits(ctx, tracked, found)
	}
	if err != nil {
		return captured{}, err
	}
	for _, t := range targets {
		switch d := found[t.path]; {
		case d != nil && (d.Path == t.path || !slices.Contains(pathsOf(targets), d.Path)):
			result.deltas = append(result.deltas, d)
		case d != nil:
		case given[t.path] != nil:
			result.deltas = append(result.deltas, given[t.path]...)
		case !c.skipUnchanged:
			return captured{}, c.nothingToRecord(t.path)
		}
	}
	return result, nil
}

// sortTargets returns the targets that git may have a diff for, and the deltas to fall back on where it has none: code
// that was typed into the request, and files that git ignores.
func (c *capturer) sortTargets(ctx context.Context, targets []*target) (given map[string][]*delta.Delta, tracked []*target, err error) {
	paths := pathsOf(targets)
	ignored, err := c.Disk.Ignored(ctx, paths)
	if err == nil {
		err = c.Disk.Prepare(ctx, paths)
	}
	if err != nil {
		return nil, nil, err
	}
	given = map[string][]*delta.Delta{}
	for _, t := range targets {
		entry, indexErr := c.Disk.Staged(ctx, t.path)
		inHead, headErr := c.Base.ID(t.path)
		filter, filterErr := c.Disk.Filter(ctx, t.path)
		if err := cmp.Or(indexErr, headErr, filterErr); err != nil {
			return nil, nil, err
		}
		for _, f := range t.typed {
			d := typedDelta(t.path, f)
			d.Filter, given[t.path] = filter, append(given[t.path], d)
		}
		// git shows an ignored file as deleted if it was tracked, and the index or a commit has dropped it.
		leaves := inHead != "" && !c.Disk.Nested(t.path) || c.commit != "" && untyped(t)
		if ignored[t.path] && leaves || !ignored[t.path] && c.holdsTypedCode(ctx, t) {
			tracked = append(tracked, t)
		}
		if stat := c.Repo.Stat(t.path); (ignored[t.path] || entry.Overlooked()) && untyped(t) && stat.Exists() && !stat.Mode.IsDir() {
			given[t.path] = []*delta.Delta{{File: store.File{Path: t.path, Kind: store.FileModified, Content: store.ContentIgnored}}}
		}
	}
	return given, tracked, nil
}

// holdsTypedCode reports whether the file on disk has all the code that the request typed for it. The file's real diff
// is then recorded instead of the typed code.
func (c *capturer) holdsTypedCode(ctx context.Context, t *target) bool {
	if len(t.typed) == 0 {
		return true
	}
	top, err := c.OnDisk(ctx, t.path)
	content := weave.Squeeze(top.Lines...)
	return err == nil && top.Exists() && !slices.ContainsFunc(t.typed, func(f FileRequest) bool {
		return !top.Opaque() && !strings.Contains(content, weave.Squeeze(text(f.After)))
	})
}

func pathsOf(targets []*target) []string {
	paths := make([]string, len(targets))
	for i, t := range targets {
		paths[i] = t.path
	}
	return paths
}

func byPath(states []*journal.State) map[string]*journal.State {
	found := map[string]*journal.State{}
	for _, s := range states {
		for _, path := range s.Paths {
			found[path] = s
		}
	}
	return found
}

// selections lists the sets of steps that the request may take. For each file, the first that has any edits is used.
func (c *capturer) selections() []weave.Selection {
	if c.byReviewer {
		return []weave.Selection{journal.Claimable, journal.Unowned}
	}
	if c.onlyOwn {
		return []weave.Selection{journal.MadeBy(c.claim.made)}
	}
	return c.claim.selections()
}

// fromDisk adds the targets' uncommitted deltas to found.
func (c *capturer) fromDisk(ctx context.Context, targets []*target, found map[string]*delta.Delta) error {
	opened := map[string]bool{}
	open := func(paths []string) ([]*journal.State, error) {
		groups, err := c.Groups(ctx, paths, opened)
		if err != nil {
			return nil, err
		}
		return c.Open(ctx, groups, journal.Opening{Recording: true})
	}
	states, err := open(pathsOf(targets))
	if err != nil {
		return err
	}
	c.onDisk = byPath(states)
	named, arrived := map[string]bool{}, false
	for _, t := range targets {
		named[t.path], arrived = true, arrived || c.onDisk[t.path].Creates(t.path, c.selections()[0])
	}
	if arrived {
		vanished, err := c.Vanished(ctx)
		if err != nil {
			return err
		}
		sources, err := open(vanished)
		if err != nil {
			return err
		}
		c.onDisk = byPath(journal.PairRenames(append(states, sources...), c.selections()[0], func(path string) bool { return named[path] }))
	}
	unstaged := slices.DeleteFunc(slices.Clone(targets), func(t *target) bool { return t.staged })
	if err := c.cut(c.onDisk, c.selections(), unstaged, found); err != nil {
		return err
	}
	return c.fromIndex(ctx, targets, found)
}

// cut adds to found the delta of each target in the given states. A renamed file's delta is put under both its names.
func (c *capturer) cut(states map[string]*journal.State, selections []weave.Selection, targets []*target, found map[string]*delta.Delta) error {
	for _, t := range targets {
		var d *delta.Delta
		var firstErr error
		for _, steps := range selections {
			if states[t.path] == nil || d != nil {
				break
			}
			change := states[t.path].Change(t.path, steps)
			if len(t.ranges) == 0 {
				change = change.AsWritten()
			} else {
				change = change.AsCreated()
			}
			if change.Empty() || change.Path != t.path && slices.Contains(pathsOf(targets), change.Path) {
				continue
			}
			var err error
			if d, err = cutByRanges(change, t.ranges); err != nil && len(t.typed) > 0 {
				d, err = cutByRanges(change, nil)
			}
			firstErr = cmp.Or(firstErr, err)
		}
		switch {
		case d != nil:
			if found[d.Path] = d; found[d.SourcePath()] == nil {
				found[d.SourcePath()] = d
			}
		case firstErr != nil:
			return firstErr
		}
	}
	return nil
}

func (c *capturer) nothingToRecord(path string) error {
	inHead, _ := c.Base.ID(path)
	switch stat := c.Repo.Stat(path); {
	case stat.Mode.IsDir():
		return fmt.Errorf("%s is a folder; name each changed file in it", path)
	case c.commit != "":
		return fmt.Errorf("%s has %w in commit %s; leave commit out to record uncommitted edits", path, errNothingNew, c.commit)
	case !stat.Exists() && inHead == "":
		return fmt.Errorf("%s does not exist, so there is %w; paths are relative to %s", path, errNothingNew, c.Repo.Root)
	}
	if s := c.onDisk[path]; s != nil {
		switch last := s.LastOwner(); {
		case !s.Change(path, journal.MadeBy(func(a weave.Actor) bool { return !a.Preexisting() })).Empty():
			return fmt.Errorf("%s has %w: its edits were made by hand or by another conversation; leave it out", path, errNothingNew)
		case !s.Change(path, journal.Unowned).Empty():
			return fmt.Errorf("%s has %w: its edits were dismissed or were there before this conversation; leave it out", path, errNothingNew)
		case last != nil:
			return fmt.Errorf("%s has %w: its edits are already in entry %s; edit the file first, or leave it out", path, errNothingNew, store.ShortID(last.ID))
		}
	}
	return fmt.Errorf("%s has %w: it is the same as in HEAD; edit it first, or give the commit that holds the change", path, errNothingNew)
}

// typedDelta makes a delta of code that was typed into the request, and not read from the file.
func typedDelta(path string, f FileRequest) *delta.Delta {
	d := &delta.Delta{File: store.File{
		Path: path, Kind: store.FileModified, Content: store.ContentTyped,
		Before: store.Text(text(f.Before)), After: store.Text(text(f.After)), LineStart: f.LineStart, LineEnd: max(f.LineStart, f.LineEnd),
	}}
	if journal.IsSecret(path) {
		d.Content, d.Before, d.After = store.ContentSecret, "", ""
	}
	d.Added, d.Removed = diff.Count(diff.FileHunks(&d.File))
	return d
}
