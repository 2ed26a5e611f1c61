//go:build unix

package main

import (
	"os"
	"strings"
	"testing"

	"code-timeline/mcp/jsonout"
	"code-timeline/store"
)

// testMainLoop goes through record, review, propose, accept, apply and reject,
// with the agent's server and the reviewer running side by side.
func testMainLoop(t *testing.T, m *machine) {
	agent, reviewer := m.connect(m.command("mcp")), startTerminal(t, m.command())
	entry := func(id string) jsonout.Entry {
		return parse[jsonout.Entry](t, agent.call("get_change", `{"changeId":"`+id+`"}`))
	}
	status := func() jsonout.Status { return parse[jsonout.Status](t, agent.call("status", `{}`)) }
	reviewer.shows("Pending")

	m.repo.Replace("cart/total.go", "roundEach", "roundOnce")
	change := parse[jsonout.Ref](t, agent.call("add_change",
		`{"title":"Round once","explanation":"Cents drifted from the invoice.","files":[{"file":"cart/total.go"}]}`)).ID
	reviewer.shows("Round once", "Cents drifted from the invoice.", "roundEach()", "roundOnce()")
	reviewer.press(" ")
	reviewer.until("the mark", func() bool { return entry(change).Verified })

	proposal := parse[jsonout.Ref](t, agent.call("propose_change", `{"title":"Cache the rates","explanation":"They never change.",
		"files":[{"file":"cart/tax.go","before":"parseEveryTime","after":"parseOnce"}]}`)).ID
	reviewer.shows("To decide", "They never change.", "parseOnce")
	reviewer.press("a")
	reviewer.until("the agent to see the decision", func() bool { return len(status().Accepted) == 1 })
	if written := m.repo.Git("diff", "--name-only"); written != "cart/total.go" {
		t.Fatalf("accepting wrote code: %s", written)
	}

	m.repo.Replace("cart/tax.go", "parseEveryTime", "parseLazily")
	agent.call("mark_applied", `{"changeId":"`+proposal+`"}`)
	reviewer.shows("To review", "They never change.", "parseLazily")
	reviewer.press(" ")
	reviewer.until("the mark", func() bool { return entry(proposal).Verified })

	rejected := parse[jsonout.Ref](t, agent.call("propose_change",
		`{"title":"Add a licence","explanation":"There is none.","files":[{"file":"LICENCE","after":"Mine.\n"}]}`)).ID
	reviewer.shows("There is none.")
	reviewer.press("x")
	reviewer.shows("esc")
	reviewer.press("Légal decides that")
	reviewer.shows("Légal decides that")
	reviewer.press("\r")
	reviewer.until("the rejection", func() bool { return entry(rejected).Status == store.StatusRejected })
	if found := agent.call("search", `{"query":"licence"}`); !strings.Contains(found, "Légal decides that") {
		t.Errorf("the agent cannot find the reason: %s", found)
	}

	reviewer.press("2")
	reviewer.shows("Round once", "Cache the rates")
	reviewer.press("q")
	reviewer.exits(0)
	if left := m.run("status"); !strings.Contains(left, "Nothing is pending") {
		t.Errorf("still pending:\n%s", left)
	}
}

func testDemoInATerminal(t *testing.T, m *machine) {
	before := m.run("projects", "--json")
	reviewer := startTerminal(t, m.command("demo"))
	reviewer.shows("Cache the tax table", "Round once, on the total", "Unexplained")
	reviewer.press("q")
	reviewer.exits(0)
	if left, _ := os.ReadDir(m.temp); len(left) > 0 || m.run("projects", "--json") != before {
		t.Errorf("the demo left %v behind, or touched the user's store", left)
	}
}

func testConfirmInATerminal(t *testing.T, m *machine) {
	m.repo.Replace("cart/total.go", "roundEach", "roundOnce")
	id := parse[jsonout.Ref](t, m.run("add", "--json", "--title", "Round once", "--why", "Cents.", "cart/total.go")).ID
	for _, answer := range []struct {
		keys string
		code int
	}{{"\r", 1}, {"\x03", 1}, {"y\r", 0}} {
		shell := startTerminal(t, m.command("forget", id))
		shell.shows(`Erase "Round once" for good? [y/N]`)
		shell.press(answer.keys)
		shell.exits(answer.code)
		if kept := strings.Contains(m.run("changes"), "Round once"); kept != (answer.code != 0) {
			t.Errorf("after %q the entry is kept: %v", answer.keys, kept)
		}
	}
}
