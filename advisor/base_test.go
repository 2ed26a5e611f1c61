package advisor_test

import (
	"testing"

	"code-timeline/advisor"
	"code-timeline/advisor/netdiff"
)

func TestUpstreamsCommitsAreNotTheBranchs(t *testing.T) {
	t.Setenv("GITHUB_BASE_REF", "")
	s := newSite(t)
	s.withRemote()
	s.Git("clone", "-q", ".", "../upstream")
	s.Write("../upstream/theirs.txt", "theirs\n")
	s.Git("-C", "../upstream", "add", "-A")
	s.Git("-C", "../upstream", "commit", "-qm", "Theirs")
	s.Git("remote", "add", "-f", "upstream", "../upstream")
	s.Git("switch", "-qc", "topic", "upstream/main")
	s.change("Entry", "a.txt", 3)
	s.commitAll()
	s.Git("push", "-q", "-u", "origin", "topic")

	branch, err := advisor.CheckBranch(t.Context(), s.w, "")
	noError(t, err)
	same(t, "base", branch.Base.Commit, s.Git("rev-parse", "upstream/main"))
	same(t, "passes", branch.Passed(), true)
}

func TestATagIsNotTakenForTheBranchOfItsName(t *testing.T) {
	t.Setenv("GITHUB_BASE_REF", "")
	s := newSite(t)
	remote := s.withRemote()
	start := s.Git("rev-parse", "HEAD")
	s.Git("switch", "-qc", "topic")
	tagged := s.Commit("Tagged")
	for _, name := range []string{"main", "origin/main", "topic", "v1"} {
		s.Git("tag", name)
	}
	s.Git("push", "-q", "origin", "refs/tags/topic")
	tip := s.Commit("Work")

	for name, want := range map[string]string{"": start, "main": start, "origin/main": start, "v1": tagged, "refs/tags/main": tagged, "HEAD~": tagged} {
		base, err := netdiff.FindBase(t.Context(), s.w, name)
		noError(t, err)
		same(t, "the base "+name, base.Commit, want)
	}
	t.Setenv("GITHUB_BASE_REF", "main")
	base, err := netdiff.FindBase(t.Context(), s.w, "")
	noError(t, err)
	same(t, "the base in CI", base.Commit, start)

	_, err = s.push()
	noError(t, err)
	same(t, "the remote's branch and tag", remote.Git("rev-parse", "refs/heads/topic", "refs/tags/topic"), tip+"\n"+tagged)
	same(t, "upstream", s.Git("config", "branch.topic.merge"), "refs/heads/topic")
}
