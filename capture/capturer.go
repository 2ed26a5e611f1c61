package capture

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"code-timeline/capture/ledger"
	"code-timeline/capture/repo"
	"code-timeline/capture/trace"
	"code-timeline/store"
)

// capturer finds the deltas of one request.
type capturer struct {
	*ledger.Moment
	project store.Project
	// commit is the revision that the request names, if any.
	commit string
	// claims lets the deltas take in edits that belong to a layer.
	claims bool
	// lenient passes over files with nothing to record.
	lenient bool
	// since is the earliest that an unnamed commit may have been made.
	since time.Time
}

// captured is the deltas of a request, and the commit that holds them all, if one does.
type captured struct {
	deltas []*delta
	commit repo.Commit
}

func (c captured) files() []store.File {
	files := make([]store.File, len(c.deltas))
	for i, d := range c.deltas {
		files[i] = d.File
	}
	return files
}

// errNothingNew marks the errors for a file that has nothing to record.
var errNothingNew = errors.New("nothing to record")

func (c *capturer) capture(ctx context.Context, targets []*target) (captured, error) {
	given, tracked, err := c.unseen(ctx, targets)
	if err != nil {
		return captured{}, err
	}
	found := map[string]*delta{}
	result := captured{}
	if c.commit != "" {
		result.commit, err = c.fromNamedCommit(ctx, tracked, found)
	} else {
		result.commit, err = c.fromDiskOrRecentCommits(ctx, tracked, found)
	}
	if err != nil {
		return captured{}, err
	}
	for _, t := range targets {
		switch d := found[t.path]; {
		case d != nil && d.Path == t.path:
			result.deltas = append(result.deltas, d)
		case d != nil:
		case given[t.path] != nil:
			result.deltas = append(result.deltas, given[t.path]...)
		case !c.lenient:
			return captured{}, c.nothingToRecord(ctx, t.path)
		}
	}
	return result, nil
}

// unseen returns the deltas to use where git can see none, and the targets that git may see.
func (c *capturer) unseen(ctx context.Context, targets []*target) (given map[string][]*delta, tracked []*target, err error) {
	paths := make([]string, len(targets))
	for i, t := range targets {
		paths[i] = t.path
	}
	ignored, err := c.Disk.Ignored(ctx, paths)
	if err == nil {
		err = c.Disk.Prepare(ctx, paths)
	}
	if err != nil {
		return nil, nil, err
	}
	given = map[string][]*delta{}
	for _, t := range targets {
		for _, f := range t.typed {
			given[t.path] = append(given[t.path], typedDelta(t.path, f))
		}
		switch stamp := c.Repo.Stamp(t.path); {
		case !ignored[t.path] && c.holdsTypedCode(ctx, t):
			tracked = append(tracked, t)
		case ignored[t.path] && len(t.typed) == 0 && stamp.Exists() && !stamp.Mode.IsDir():
			given[t.path] = []*delta{{File: store.File{Path: t.path, Kind: store.FileModified, Content: store.ContentIgnored}}}
		}
	}
	return given, tracked, nil
}

// holdsTypedCode reports whether the file has whatever code was typed for it, so that git's exact delta can stand in.
func (c *capturer) holdsTypedCode(ctx context.Context, t *target) bool {
	if len(t.typed) == 0 {
		return true
	}
	top, err := c.Top(ctx, t.path)
	content := trace.Squeeze(top.Lines...)
	return err == nil && top.Exists() && !slices.ContainsFunc(t.typed, func(f FileRequest) bool {
		return !top.Opaque() && !strings.Contains(content, trace.Squeeze(text(f.After)))
	})
}

// from adds to found the targets' deltas in one moment. A renamed file's delta is put under both its names.
func (c *capturer) from(ctx context.Context, m *ledger.Moment, targets []*target, found map[string]*delta, missing func() ([]string, error)) error {
	var changes []change
	for _, t := range targets {
		ch, err := c.changeAt(ctx, m, t)
		if err != nil {
			return err
		}
		changes = append(changes, ch)
	}
	if err := pairWithMissing(ctx, m, changes, c.hidden()[0], missing); err != nil {
		return err
	}
	for i, ch := range changes {
		if ch.empty() || found[ch.path] != nil && ch.oldPath == "" {
			continue
		}
		d, err := ch.cut(targets[i].ranges)
		if err != nil && len(targets[i].typed) > 0 {
			d, err = ch.cut(nil)
		}
		if err != nil {
			return err
		}
		found[d.Path], found[d.SourcePath()] = d, d
	}
	return nil
}

// changeAt returns a file's unrecorded change. If it has none, the caller must
// mean an edit that would otherwise go unremarked: a reversal or a reformatting.
func (c *capturer) changeAt(ctx context.Context, m *ledger.Moment, t *target) (change, error) {
	group := m.Group(t.path)
	var first change
	for _, depth := range []ledger.Depth{ledger.ForRecording, ledger.ForReversal} {
		account, err := m.Account(ctx, group, depth)
		if err != nil {
			return change{}, err
		}
		for _, h := range c.hidden() {
			ch := changeOf(account, t.path, h)
			if !ch.empty() && ch.touches(t.ranges) || !group.Recorded() {
				return ch, nil
			}
			if first.path == "" {
				first = ch
			}
		}
	}
	return first, nil
}

// hidden lists the layers to look under, in the order to try them.
func (c *capturer) hidden() []ledger.Hidden {
	if c.claims {
		return []ledger.Hidden{ledger.Preexisting, ledger.EveryLayer}
	}
	return []ledger.Hidden{ledger.NoLayer}
}

func (c change) touches(ranges []Span) bool {
	if len(ranges) == 0 {
		return true
	}
	_, err := c.cut(ranges)
	return err == nil
}

func (c *capturer) nothingToRecord(ctx context.Context, path string) error {
	inHead, _ := c.Base.ID(path)
	switch stamp := c.Repo.Stamp(path); {
	case stamp.Mode.IsDir():
		return fmt.Errorf("%s is a folder; name each changed file in it", path)
	case c.commit != "":
		return fmt.Errorf("%s has %w in commit %s; leave commit out to record uncommitted edits", path, errNothingNew, c.commit)
	case !stamp.Exists() && inHead == "":
		return fmt.Errorf("%s does not exist, so there is %w; paths are relative to %s", path, errNothingNew, c.Repo.Root)
	}
	if account, err := c.Account(ctx, c.Group(path), ledger.ForBaseline); err == nil {
		for _, o := range account.Outcomes {
			switch {
			case o.Fate != ledger.Live:
			case o.Entry != nil:
				return fmt.Errorf("%s has %w: its edits are already in entry %s; edit the file first, or leave it out", path, errNothingNew, store.ShortID(o.Entry.ID))
			default:
				return fmt.Errorf("%s has %w: its edits were dismissed or were there before this conversation; leave it out", path, errNothingNew)
			}
		}
	}
	return fmt.Errorf("%s has %w: it is the same as in HEAD; edit it first, or give the commit that holds the change", path, errNothingNew)
}
