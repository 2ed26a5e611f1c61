//go:build unix

package main

import (
	"fmt"
	"strings"
	"testing"

	"code-timeline/mcp/jsonout"
)

// testThreeTopics has an agent work on three topics while a person comments, reverts
// one entry from the middle, rewords another and commits. Git has the last word.
func testThreeTopics(t *testing.T, m *machine) {
	agent, reviewer := m.connect(m.command("mcp")), startTerminal(t, m.command())
	record := func(title, file, more string) string {
		return parse[jsonout.Ref](t, agent.call("add_change",
			fmt.Sprintf(`{"title":%q,"explanation":%q,"files":[{"file":%q}],%s}`, title, "The reason to "+strings.ToLower(title)+".", file, more))).ID
	}
	reviewer.shows("Pending")

	m.repo.Replace("cart/total.go", "roundEach()", "roundOnce(sum)")
	record("Round on the total", "cart/total.go", `"topic":"Round once"`)
	m.repo.Replace("cart/tax.go", "parseEveryTime", "parseOnce")
	record("Parse the rates once", "cart/tax.go", `"topic":"Cache the rates"`)
	m.repo.Replace("cart/tax.go", "package cart\n", "package cart\n\nimport _ \"debug/pe\"\n")
	record("Import a debugger", "cart/tax.go", `"topic":"Cache the rates"`)
	m.repo.Replace("cart/tax.go", "parseOnce\n", "parseOnce\n\nvar loaded = true\n")
	record("Note the load", "cart/tax.go", `"topic":"Cache the rates"`)
	m.repo.Write("config.go", "package shop\n\nvar format = \"toml\"\n")
	record("Add a JSON loader", "config.go", `"topic":"Read the settings"`)
	reviewer.shows("Pending 5", "» Round once", "» Cache the rates", "» Read the settings")

	reviewer.press("g]jcHalves must go to the even cent\r")
	reviewer.shows("Commented on cart/total.go:4")
	comments := parse[jsonout.Status](t, agent.call("status", `{}`)).Comments
	if len(comments) != 1 {
		t.Fatalf("the agent is told of %d comments", len(comments))
	}
	m.repo.Replace("cart/total.go", "roundOnce(sum)", "roundOnce(sum, toEven)")
	record("Round halves to even", "cart/total.go", `"fixes":"`+comments[0].ID+`"`)
	reviewer.shows("Pending 6", "↩ reply")

	// The fix is listed under the first topic, so the debugger is the fourth row.
	reviewer.press("1gjjjx")
	reviewer.shows("Revert “Import a debugger”?", `- import _ "debug/pe"`)
	reviewer.press("yNo debuggers in the shop\r")
	reviewer.shows("Rejected 1")
	if found := agent.call("search", `{"query":"debugger"}`); !strings.Contains(found, "No debuggers in the shop") {
		t.Errorf("the agent cannot find the reason: %s", found)
	}

	reviewer.press("Ge\x18Add a TOML loader\nPeople want comments in their settings.\r")
	reviewer.shows("Reworded “Add a TOML loader”")
	reviewer.press("4C")
	reviewer.shows("Commit 1 of 3")
	reviewer.press("yyy")
	reviewer.shows("Committed")
	reviewer.press("2q")
	reviewer.exits(0)

	for _, c := range []struct{ git, want string }{
		{"status --porcelain", ""},
		{"log --reverse --format=%s --name-only HEAD~3..", "Round once\n\ncart/total.go\nCache the rates\n\ncart/tax.go\nRead the settings\n\nconfig.go"},
		{"show HEAD~2:cart/total.go", "package cart\n\nfunc Total() int {\n\treturn roundOnce(sum, toEven)\n}"},
		{"show HEAD~1:cart/tax.go", "package cart\n\nvar rates = parseOnce\n\nvar loaded = true"},
	} {
		if got := m.repo.Git(strings.Fields(c.git)...); got != c.want {
			t.Errorf("git %s gives:\n%s\nwant:\n%s", c.git, got, c.want)
		}
	}
	log := m.repo.Git("log", "--patch")
	if !strings.Contains(log, "People want comments") || strings.Contains(log, "debug") || strings.Contains(strings.ToLower(log), "json") {
		t.Errorf("the commits lack the new wording, or hold what was taken back:\n%s", log)
	}
}
