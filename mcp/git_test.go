package mcp

import "testing"

func TestGitToolsAdviseAndStampWithoutTouchingTheRepository(t *testing.T) {
	s := newShop(t)
	s.repo.Git("switch", "-q", "-c", "rounding")
	s.edit(3)
	id := s.id("add_change", aChange)
	s.call("git_advice", `{}`, `"branch":"rounding"`, "Round once", "ct commit")

	commit := s.repo.Commit("By hand")
	s.edit(20)
	state := func() string {
		return s.repo.Git("status", "--porcelain=v2", "--branch") + s.repo.Read("cart/total.go")
	}
	before := state()
	s.call("stamp_commits", `{"dryRun":"true"}`, id, commit[:12])
	if stamp := s.stored(id).Commit; stamp != "" {
		t.Errorf("a dry run stamped %s", stamp)
	}
	s.call("stamp_commits", `{}`, id)
	s.call("get_change", on(id), `"commit":"`+commit[:7])
	s.call("pr_body", `{}`, `"title":"Round once"`, "Cents drifted.", `"base":"main"`)
	s.refused("pr_body", `{"base":"--output=x"}`, "--output=x")
	if after := state(); after != before {
		t.Errorf("the repository changed from\n%s\nto\n%s", before, after)
	}
}
