//go:build unix

package main

import (
	"testing"

	"code-timeline/mcp/jsonout"
)

func testReviewOpensThere(t *testing.T, m *machine) {
	opens := func(dir, arg string, texts ...string) {
		t.Helper()
		cmd := m.command("review", arg)
		cmd.Dir = m.repo.Path(dir)
		reviewer := startTerminal(t, cmd)
		reviewer.shows(texts...)
		reviewer.press("q")
		reviewer.exits(0)
	}
	m.repo.Git("switch", "-q", "-c", "feature")
	m.repo.Replace("cart/total.go", "roundEach", "roundOnce")
	m.run("add", "--title", "Round once", "--why", "Cents were lost.", "cart/total.go")
	m.repo.Replace("cart/tax.go", "parseEveryTime", "parseOnce")
	id := parse[jsonout.Ref](t, m.run("add", "--json", "--title", "Cache rates", "--why", "It was slow.", "cart/tax.go")).ID

	opens(".", id[:6], "It was slow.")
	opens("cart", "total.go:4", "Full file", "Cents were lost.", "line 4/5")
	// A folder wins over the branch of the same name.
	m.repo.Git("branch", "cart")
	opens(".", "cart", "Full file")

	m.repo.Replace("cart/tax.go", "package cart", "package tax")
	opens(".", "cart/tax.go:1", "No entry explains the highlighted lines.")
	refused := startTerminal(t, m.command("review", "cart/tax.go:99"))
	refused.shows("has no line 99; its last is 3")
	refused.exits(1)

	m.repo.Commit("Speed up the cart")
	m.repo.Git("switch", "-q", "main")
	m.run("unlink")
	opens(".", "main..feature", "roundOnce", "Speed up the cart")
	if projects := m.run("projects", "--json"); len(parse[[]jsonout.Ref](t, projects)) > 0 {
		t.Errorf("reading a range linked the repository: %s", projects)
	}
}
