package capture

import (
	"context"
	"slices"

	"code-timeline/capture/journal"
	"code-timeline/capture/repo"
	"code-timeline/store"
	"code-timeline/store/exchange"
)

// Link returns the workspace of the repository that holds p.RepoPath, with a
// new project if it has none. The fields that p gives replace the stored ones,
// and asking for versioned storage also shares the history so far.
func Link(ctx context.Context, st *store.Store, p store.Project) (*Workspace, error) {
	return LinkWith(ctx, st, p, nil)
}

// LinkWith is like Link, and reports to progress how much of the history has been shared.
func LinkWith(ctx context.Context, st *store.Store, p store.Project, progress exchange.Progress) (*Workspace, error) {
	r, err := discover(p.RepoPath)
	if err != nil {
		return nil, err
	}
	if err := r.Usable(ctx); err != nil {
		return nil, err
	}
	head, err := r.Head(ctx)
	if err != nil {
		return nil, err
	}
	projects, err := st.Projects()
	if err != nil {
		return nil, err
	}
	p.RepoPath, p.LinkedUnborn = r.MainRoot(), head.Commit == ""
	publish := p.StorageMode == store.StorageVersioned
	for _, known := range projects {
		if p.ID == "" && sameRepository(st, known, r) {
			if p.ID = known.ID; isDir(known.RepoPath) && r.Location().GitDir == "" {
				p.RepoPath = known.RepoPath
			}
		}
	}
	if p.ID == "" && p.StorageMode == "" && isFreshClone(st, r, projects) {
		p.StorageMode = store.StorageVersioned
	}
	if p, err = st.Link(p); err != nil {
		return nil, err
	}
	if p.RepoPath == r.MainRoot() {
		if err := keepLocation(st, p, r); err != nil {
			return nil, err
		}
	}
	w := enterWorkspace(st, p, r)
	if !slices.ContainsFunc(projects, func(known store.Project) bool { return known.ID == p.ID }) {
		if err := w.noteLinking(ctx, head); err != nil {
			return nil, err
		}
	}
	if publish {
		err = w.SharedHistory().PublishAll(ctx, progress)
	}
	return w, err
}

// linkingState names the stored position of the repository when it was linked.
const linkingState = "linked"

// noteLinking stores the commits that the repository has when it is linked, so that none of them is ever listed as
// unexplained.
func (w *Workspace) noteLinking(ctx context.Context, head repo.Head) error {
	tips, err := w.Repo.BranchTips(ctx)
	if err != nil {
		return err
	}
	if head.Commit != "" && !slices.Contains(tips, head.Commit) {
		tips = append(tips, head.Commit)
	}
	return store.UpdateState(w.Timeline, linkingState, func(l *journal.Linking) { l.Tips, l.Noted = tips, true })
}

func (w *Workspace) linking() (journal.Linking, error) {
	linked, err := store.ReadState[journal.Linking](w.Timeline, linkingState)
	linked.Time = w.Project.CreatedAt
	return linked, err
}
