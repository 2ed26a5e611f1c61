package netdiff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"code-timeline/capture"
	"code-timeline/capture/repo"
	"code-timeline/store"
)

// Kind is the sort of thing that a scope compares.
type Kind int

const (
	// Branch goes from the branch's base to the working tree.
	Branch Kind = iota
	// Uncommitted goes from HEAD to the working tree.
	Uncommitted
	// Range is one commit, or what one commit has changed since it left another.
	Range
	// Topic is the edits of one topic's entries, as its commit holds them or would.
	Topic
)

// Scope names two versions to compare. The zero value is the branch.
type Scope struct {
	Kind Kind
	// Base is the branch or commit that a Branch is compared with. If it is empty, FindBase chooses.
	Base string
	// Range is "A..B", "A...B" or one commit.
	Range string
	// Topic is a topic's name, or the id of any entry in it.
	Topic string
	// Unread leaves out what this person has read.
	Unread bool
	// Paths, unless it is empty, keeps only these files and folders.
	Paths []string
	// Of names the branch that a single commit was picked from, where that may not be the current one.
	Of string
}

// Equal reports whether two scopes are the same.
func (s Scope) Equal(o Scope) bool {
	return s.Kind == o.Kind && s.Base == o.Base && s.Range == o.Range && s.Topic == o.Topic && s.Unread == o.Unread && s.Of == o.Of && slices.Equal(s.Paths, o.Paths)
}

// keeps reports whether the scope's paths take in a file.
func (s Scope) keeps(f *File) bool {
	return len(s.Paths) == 0 || slices.ContainsFunc(s.Paths, f.Under)
}

// IsRange reports whether a text names a range or a commit of the workspace's repository.
func IsRange(ctx context.Context, w *capture.Workspace, text string) bool {
	if w.Repo == nil || text == "" {
		return false
	}
	from, to, _ := splitRange(text)
	for _, revision := range []string{from, to} {
		if _, err := w.Repo.Resolve(ctx, cmp.Or(revision, "HEAD")); err != nil {
			return false
		}
	}
	return true
}

// splitRange returns the two ends of a range. An empty end means HEAD, as it does to git. For a single commit, only to
// is set.
func splitRange(text string) (from, to string, twoEnds bool) {
	for _, dots := range []string{"...", ".."} {
		if from, to, ok := strings.Cut(text, dots); ok && from+to != "" {
			return cmp.Or(from, "HEAD"), cmp.Or(to, "HEAD"), true
		}
	}
	return "", text, false
}

// detached stands for the branch's name while HEAD is on none.
const detached = "HEAD"

// ends is where a scope lies in the repository.
type ends struct {
	// from and tip are the commits at the two ends. If disk is set, tip is HEAD and the scope ends at the working tree
	// instead.
	from, tip string
	disk      bool
	// branch names the branch whose work the scope shows, if that is known.
	branch string
	// latest says that the scope ends at the branch's newest version, and whole that it also starts at the branch's
	// base.
	latest, whole bool
	// baseBranch names the branch that the scope was asked to start from, if it is one.
	baseBranch string
}

func (d *Diff) findEnds(ctx context.Context) (err error) {
	head := d.look().Head
	d.ends = ends{from: head.Commit, tip: head.Commit, disk: true, branch: cmp.Or(head.Branch, detached), latest: true}
	switch d.Scope.Kind {
	case Branch:
		err = d.findBranch(ctx)
	case Uncommitted:
		d.Title = "Uncommitted work"
	case Range:
		err = d.findRange(ctx)
	case Topic:
		err = d.findTopic(ctx)
	}
	if d.From = d.from; !d.disk {
		d.To = d.tip
	}
	return err
}

func (d *Diff) findBranch(ctx context.Context) error {
	base, err := FindBase(ctx, d.workspace(), d.Scope.Base)
	if err != nil {
		return err
	}
	d.from, d.Title, d.whole = base.Commit, d.branch, true
	if base.Name != "" {
		d.Title += " since " + base.Name
	}
	if d.Scope.Base != "" && base.Commit != "" {
		d.baseBranch, err = d.branchNamed(ctx, d.Scope.Base)
		d.whole = d.baseBranch != ""
	}
	return err
}

func (d *Diff) findRange(ctx context.Context) error {
	r := d.look().Repo
	from, to, twoEnds := splitRange(d.Scope.Range)
	var start repo.Commit
	var meanwhile errgroup.Group
	if twoEnds {
		meanwhile.Go(func() (err error) {
			start, err = r.Resolve(ctx, from)
			return err
		})
	}
	tip, err := r.Resolve(ctx, to)
	if err = cmp.Or(meanwhile.Wait(), err); err != nil {
		return err
	}
	d.ends, d.Title = ends{from: tip.Parent, tip: tip.ID}, d.Scope.Range
	meanwhile.Go(func() error {
		err := d.findBranchOf(ctx, to)
		if err == nil && twoEnds && d.latest {
			d.baseBranch, err = d.branchNamed(ctx, from)
			d.whole = d.baseBranch != ""
		}
		return err
	})
	if !twoEnds {
		subjects, err := r.SubjectsOf(ctx, []string{tip.ID})
		d.Title = store.ShortID(tip.ID) + " " + subjects[tip.ID]
		return cmp.Or(meanwhile.Wait(), err, d.needParent())
	}
	if d.from, err = r.MergeBase(ctx, tip.ID, start.ID); err == nil && d.from == "" {
		err = fmt.Errorf("%q and %q share no commit; in a shallow clone, fetch the history with `git fetch --unshallow`", from, to)
	}
	return cmp.Or(meanwhile.Wait(), err)
}

// needParent refuses the oldest commit of a shallow clone, which git would show as adding every file.
func (d *Diff) needParent() error {
	if d.from != "" {
		return nil
	}
	parents, err := d.look().Repo.Parents(d.tip)
	if len(parents) > 0 {
		return fmt.Errorf("this shallow clone lacks the commit before %s; fetch it with `git fetch --deepen=1`", store.ShortID(d.tip))
	}
	return err
}

// findBranchOf works out which branch the tip belongs to, from how it was spelled or else from where the branches are.
func (d *Diff) findBranchOf(ctx context.Context, spelled string) error {
	r, head := d.look().Repo, d.look().Head
	if d.Scope.Of != "" {
		newest, err := r.Resolve(ctx, d.Scope.Of)
		if d.branch, d.latest = d.Scope.Of, newest.ID == d.tip; errors.Is(err, repo.ErrMissing) {
			return nil
		}
		return err
	}
	ref, err := r.RefNamed(ctx, spelled)
	if err == nil && ref.Name == "" && d.tip == head.Commit {
		ref.Name = cmp.Or(head.Branch, detached)
	}
	if err == nil && ref.Name == "" {
		ref, err = r.BranchAt(ctx, d.tip)
	}
	d.branch, d.latest = ref.Name, ref.Name != ""
	return err
}

// branchForMarks returns the branch to store in new marks. If the scope's last commit is not the tip of any branch,
// that is the current branch, provided that it has the commit.
func (d *Diff) branchForMarks(ctx context.Context) (string, error) {
	head := d.look().Head
	if d.branch != "" || head.Commit == "" {
		return d.branch, nil
	}
	if shared, err := d.look().Repo.MergeBase(ctx, head.Commit, d.tip); shared != d.tip {
		return "", err
	}
	return cmp.Or(head.Branch, detached), nil
}

// branchNamed returns the branch that a base names, or "" if it names none. Only a branch moves along when the work is
// rebased; a commit or a tag does not.
func (d *Diff) branchNamed(ctx context.Context, base string) (string, error) {
	for _, spelling := range []string{base, "origin/" + base} {
		if ref, err := d.look().Repo.RefNamed(ctx, spelling); err != nil || ref.Branch {
			return ref.Name, err
		}
	}
	return "", nil
}
