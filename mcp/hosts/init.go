package hosts

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"code-timeline/capture"
	"code-timeline/store"
)

// PlanInit plans all that a repository needs: the link, the registration and
// hooks of hosts, and the instructions block. ref and cwd are as for capture.Open.
func (s Setup) PlanInit(ref, cwd string, hosts []Host, versioned bool) (*Plan, error) {
	w, err := s.workspace(ref, cwd)
	if err != nil {
		return nil, err
	}
	root := w.Repo.Root
	p := newPlan()
	linked := p.add(s.linkStep(w, versioned), nil)
	s.planHosts(p, hosts, true)
	for _, h := range hosts {
		for _, o := range s.Overrides(h, root) {
			p.Notes = append(p.Notes, fmt.Sprintf("In this repository %s runs %s instead of ct. Remove that entry from %s.", h.Title, o.Registration, o.File))
		}
	}
	for _, block := range wantedBlocks(root, hosts) {
		step, err := s.blockStep(root, block)
		if err != nil {
			p.leftAlone(err)
		}
		p.add(step, linked)
	}
	if len(hosts) == 0 {
		p.Notes = append(p.Notes, "No agent was found on this machine. Install one and run ct init again, or name it with --agent.")
	}
	return p, nil
}

// workspace opens a repository whether or not it is linked.
func (s Setup) workspace(ref, cwd string) (*capture.Workspace, error) {
	w, err := capture.Open(s.Store, ref, cwd)
	switch {
	case err == nil:
		return w, w.NeedRepo()
	case errors.Is(err, capture.ErrUnlinked), errors.Is(err, capture.ErrNoRepository):
		return capture.Browse(s.Store, cmp.Or(ref, cwd))
	}
	return nil, err
}

func (s Setup) linkStep(w *capture.Workspace, versioned bool) *Step {
	project, action := store.Project{RepoPath: w.Repo.Root}, "link this repository"
	if versioned {
		project.StorageMode = store.StorageVersioned
		action += ", and share its history through .code-timeline/"
	}
	if w.Linked() && (!versioned || w.Project.StorageMode == store.StorageVersioned) {
		return nil
	}
	return &Step{Action: action, File: w.Repo.Root, run: func(ctx context.Context) error {
		_, err := capture.Link(ctx, s.Store, project)
		return err
	}}
}
