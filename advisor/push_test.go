package advisor_test

import (
	"errors"
	"testing"

	"code-timeline/advisor"
)

func (s *site) push() (*advisor.Push, error) {
	s.t.Helper()
	push, err := advisor.PlanPush(s.t.Context(), s.w, nil)
	noError(s.t, err)
	return push, push.Command(s.t.Context()).Run()
}

func TestPushNeverForces(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	remote := s.withRemote()
	shared := s.Commit("Shared")
	_, err := s.push()
	noError(t, err)

	s.Git("commit", "-q", "--amend", "--allow-empty", "-m", "Rewritten")
	s.Git("config", "remote.origin.push", "+refs/heads/*:refs/heads/*")
	if _, err := s.push(); err == nil {
		t.Error("a rewritten commit was pushed")
	}
	same(t, "remote", remote.Git("rev-parse", "main"), shared)
	same(t, "advice", s.advised(advisor.ItemPush)[advisor.ItemPush].Command, "git pull --rebase")
}

func TestABranchIsPushedUnderItsOwnName(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	_, err := advisor.PlanPush(t.Context(), s.w, nil)
	mentions(t, err, "git remote add")
	remote := s.withRemote()
	trunk := remote.Git("rev-parse", "main")
	for branch, start := range map[string]string{"fresh": "main", "follows-main": "origin/main", "+plus": "main"} {
		s.Git("switch", "-qc", branch, start)
		commit := s.Commit("Work on " + branch)
		push, err := s.push()
		noError(t, err)
		same(t, "commits", push.Commits, 1)
		same(t, "remote", remote.Git("rev-parse", branch, "main"), commit+"\n"+trunk)
		_, err = advisor.PlanPush(t.Context(), s.w, nil)
		same(t, "nothing to push", errors.Is(err, advisor.ErrNothingToPush), true)
	}
}
