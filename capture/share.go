package capture

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"code-timeline/capture/repo"
	"code-timeline/store"
	"code-timeline/store/exchange"
)

// sharer copies what is written to a versioned project into the mirror of the
// right working tree. A timeline has one, whatever workspaces are open on it.
type sharer struct {
	store     *store.Store
	projectID string
	// home is the working tree that the user is in.
	home    atomic.Pointer[repo.Repo]
	mirrors sync.Map
}

func sharerOf(st *store.Store, projectID string) *sharer {
	return st.Timeline(projectID).Observe(&sharer{store: st, projectID: projectID}).(*sharer)
}

func (s *sharer) mirror(root string) *exchange.SharedHistory {
	m, _ := s.mirrors.LoadOrStore(root, exchange.NewSharedHistory(s.store, s.projectID, root))
	return m.(*exchange.SharedHistory)
}

// worktrees returns the working tree in use, and the entry's own if that is another of the same repository.
func (s *sharer) worktrees(e *store.Entry) []*repo.Repo {
	home := s.home.Load()
	if home == nil {
		return nil
	}
	if root := e.Origin.Worktree; root != "" && root != home.Root {
		if own, ok := repo.At(root); ok && own.CommonDir == home.CommonDir {
			return []*repo.Repo{home, own}
		}
	}
	return []*repo.Repo{home}
}

// EntryWritten implements store.Observer. The entry is saved already, so a failure is a warning.
func (s *sharer) EntryWritten(r store.Revision) {
	// Another process may have changed the mode since this one started.
	p, err := s.store.Project(s.projectID)
	if err != nil || p.StorageMode != store.StorageVersioned || !changesSharedParts(r) {
		return
	}
	e, trees := r.After, s.worktrees(r.After)
	if len(trees) == 0 {
		return
	}
	ctx, tree, belongs := context.Background(), trees[len(trees)-1], true
	recorded := r.Before == nil || r.Before.Status != store.StatusChange && e.Status == store.StatusChange
	if !recorded {
		at := slices.IndexFunc(trees, func(t *repo.Repo) bool { return s.mirror(t.Root).Held(e.ID).Whole() })
		tree = trees[max(at, 0)]
		belongs = at >= 0 || recordedIn(tree, e)
	}
	secrets := 0
	find, err := findHiddenIn(ctx, tree, s.store.Timeline(s.projectID), []*store.Summary{e.Summary()})
	if err == nil {
		secrets, err = s.mirror(tree.Root).Publish(e, belongs, find, untrackedIn(ctx, tree))
	}
	if err == nil && recorded && e.Status == store.StatusChange {
		_ = s.addAttributesOnce(ctx, tree) // The next change or ct commit tries again.
	}
	if err != nil {
		s.store.Warn(fmt.Sprintf("entry %s is saved but not shared: %v; then run `ct link --versioned`", store.ShortID(e.ID), err))
	}
	s.tellMasked(secrets, "entry "+store.ShortID(e.ID))
}

// changesSharedParts is false for a stamp, which must not dirty the tree that was just committed.
func changesSharedParts(r store.Revision) bool {
	if r.Before == nil {
		return true
	}
	before, after := r.Before.Parts(), r.After.Parts()
	after.Local = before.Local
	_, changed := after.Beyond(before)
	return changed
}

// recordedIn reports whether an entry that no mirror holds has its place in this working tree as it is now.
func recordedIn(tree *repo.Repo, e *store.Entry) bool {
	if fromNodeTool(e) {
		return true
	}
	head, err := tree.Head(context.Background())
	return err == nil && e.Origin.Worktree == tree.Root && e.Origin.Branch == head.Branch
}

// fromNodeTool recognises an entry that was captured neither here nor by a teammate.
func fromNodeTool(e *store.Entry) bool {
	return e.Origin.Worktree == "" && !slices.ContainsFunc(e.Stored().Files, func(f store.File) bool { return len(f.Hunks) > 0 || f.Mode != "" })
}

func (s *sharer) tellMasked(secrets int, what string) {
	if secrets == 0 {
		return
	}
	count := fmt.Sprintf("%d secrets were", secrets)
	if secrets == 1 {
		count = "1 secret was"
	}
	s.store.Warn(fmt.Sprintf("%s masked in the shared copy of %s; the code itself is unchanged, so check it before you commit", count, what))
}

// EntryForgotten implements store.Observer. It removes the records that git
// does not know yet. Removing a tracked one would not take it out of the
// history, and could make a teammate's merge conflict.
func (s *sharer) EntryForgotten(e *store.Entry) (alsoIn []string) {
	for _, tree := range s.worktrees(e) {
		files := s.mirror(tree.Root).Files(e.ID)
		if len(files) == 0 {
			continue
		}
		listed, err := tree.Git(context.Background(), append([]string{"ls-files", "-z", "--"}, files...)...)
		tracked := strings.Split(string(listed), "\x00")
		for _, file := range files {
			if path := filepath.Join(tree.Root, file); err != nil || slices.Contains(tracked, file) || os.Remove(path) != nil {
				alsoIn = append(alsoIn, path+store.InSharedCopy)
			}
		}
	}
	return alsoIn
}

// shareHistory brings a versioned project's mirror up to date with the entries of this branch.
func (w *Workspace) shareHistory(ctx context.Context, progress exchange.Progress) error {
	if w.Repo == nil || w.Project.StorageMode != store.StorageVersioned {
		return nil
	}
	index, err := w.Timeline.Scan()
	if err != nil {
		return err
	}
	unmerged, err := w.unmergedBranches(ctx)
	if err != nil {
		return err
	}
	s := sharerOf(w.Store, w.Project.ID)
	belongs := func(e *store.Entry) bool {
		if e.Origin.Worktree == "" && !fromNodeTool(e) {
			return false // A teammate's entry is in git already, on whichever branch it came with.
		}
		return !unmerged[e.Origin.Branch] && (e.Commit != "" || len(s.worktrees(e)) == 1)
	}
	find, err := w.FindHidden(ctx, index.All())
	if err != nil {
		return err
	}
	if err := w.removeExposingRecords(ctx, find); err != nil {
		return err
	}
	secrets, err := s.mirror(w.Repo.Root).PublishAll(ctx, index.WithSquashed(), belongs, find, progress)
	if err == nil {
		err = s.addAttributes(ctx, w.Repo)
	}
	if err != nil {
		return fmt.Errorf("share the history in %s: %w", exchange.SharedHistoryDir, err)
	}
	s.tellMasked(secrets, "the history")
	return nil
}

// ExposingRecords returns those of the changed files that are new records and hold in the clear something that git hides.
func (w *Workspace) ExposingRecords(changes []repo.Change, find exchange.FindHidden) (paths []string, err error) {
	mirror := sharerOf(w.Store, w.Project.ID).mirror(w.Repo.Root)
	for _, c := range changes {
		if !c.New || exchange.RecordOwner(c.Path) == "" {
			continue
		}
		if exposes, err := mirror.Exposes(c.Path, find); err != nil {
			return nil, err
		} else if exposes {
			paths = append(paths, c.Path)
		}
	}
	return paths, nil
}

// removeExposingRecords makes way for records that are written under git's rules as they are now.
func (w *Workspace) removeExposingRecords(ctx context.Context, find exchange.FindHidden) error {
	if !exchange.HasSharedHistory(w.Repo.Root) {
		return nil
	}
	status, err := w.Repo.Status(ctx)
	if err != nil {
		return err
	}
	paths, err := w.ExposingRecords(status.Changes, find)
	for _, path := range paths {
		err = errors.Join(err, os.Remove(w.Repo.Abs(path)))
	}
	return err
}

// unmergedBranches returns the local branches with commits that HEAD lacks.
func (w *Workspace) unmergedBranches(ctx context.Context) (map[string]bool, error) {
	head, err := w.Repo.Head(ctx)
	if err != nil {
		return nil, err
	}
	args := []string{"for-each-ref", "--format=%(refname:strip=2)"}
	if head.Commit != "" {
		args = append(args, "--no-merged="+head.Commit)
	}
	out, err := w.Repo.Git(ctx, append(args, "refs/heads")...)
	branches := map[string]bool{}
	for name := range strings.FieldsSeq(string(out)) {
		branches[name] = true
	}
	return branches, err
}
