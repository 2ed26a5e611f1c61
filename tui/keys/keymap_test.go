package keys

import (
	"flag"
	"os"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
)

var update = flag.Bool("update", false, "rewrite docs/keys.md")

func TestReferenceIsCurrent(t *testing.T) {
	const page = "../../docs/keys.md"
	want := Default().Reference()
	if *update {
		if err := os.WriteFile(page, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(page); err != nil || string(got) != want {
		t.Fatalf("docs/keys.md is stale (%v); run go test ./tui/keys -update", err)
	}
}

func TestEveryKeyReachesItsOwnActionInEveryScope(t *testing.T) {
	m, seen := Default(), map[Action]bool{}
	for _, g := range m.Groups() {
		for _, b := range g.Bindings {
			if seen[b.Action] {
				t.Errorf("%s is listed twice", b.Action)
			}
			seen[b.Action] = true
			for _, key := range b.Keys {
				if press, ok := Parse(key); !ok || Name(press) != key {
					t.Errorf("no terminal sends %q", key)
				}
				for scope := range ScopeText + 1 {
					if got, _ := m.Lookup(scope, key); scope.Includes(g.Scope) && got != b.Action {
						t.Errorf("%q is bound to both %s and %s", key, b.Action, got)
					}
				}
			}
		}
	}
}

func TestRebindTakesAKeyFromItsDefaultAction(t *testing.T) {
	m := Default()
	if err := m.Rebind(Accept, []string{"y", "CTRL+A"}); err != nil {
		t.Fatal(err)
	}
	for key, want := range map[string]Action{"y": Accept, "ctrl+a": Accept, "a": ""} {
		if got, _ := m.Lookup(ScopeEntries, key); got != want {
			t.Errorf("%q does %q, want %q", key, got, want)
		}
	}
	if got := m.Press(Copy); got != ":copy" {
		t.Errorf("copy, which lost its key, is reached by %q", got)
	}
	if got, _ := Default().Lookup(ScopeEntries, "y"); got != Copy {
		t.Errorf("rebinding changed the defaults: y does %q", got)
	}
}

func TestRebindRefusals(t *testing.T) {
	for _, c := range []struct {
		action    Action
		key, want string
	}{
		{"acept", "a", "no action"},
		{Accept, "ctrl+", "not a key"},
		{Accept, "", "not a key"},
		{Accept, "ctrl+c", "quits"},
		{Submit, "s", "no longer be typed"},
		{Quit, "f5", "already the key of reject"},
	} {
		m := Default()
		if err := m.Rebind(Reject, []string{"f5"}); err != nil {
			t.Fatal(err)
		}
		if err := m.Rebind(c.action, []string{c.key}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s = %q: got %v, want %q", c.action, c.key, err, c.want)
		}
	}
}

func TestSeparateSplitsTypingAndKeepsAPaste(t *testing.T) {
	run := tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("jé2")}
	if got := Separate(run); len(got) != 3 || Name(got[1]) != "é" {
		t.Errorf("typed: %v", got)
	}
	run.Paste = true
	if got := Separate(run); len(got) != 1 {
		t.Errorf("pasted: %v", got)
	}
}
