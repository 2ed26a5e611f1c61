// Package keys owns the one table from keys to actions. Dispatch, the footer,
// the help, the palette and docs/keys.md all read it, so they cannot disagree.
package keys

import (
	"fmt"
	"slices"
	"strings"
)

// Scope is the part of the reviewer in which a binding applies.
type Scope int

const (
	// ScopeGlobal applies wherever nothing is being typed.
	ScopeGlobal Scope = iota
	// ScopeEntries applies in the lists, the detail, the full-file view and the Diff tab.
	ScopeEntries
	// ScopeGit applies in the Git pane.
	ScopeGit
	// ScopeText applies while text is being typed. No other scope does then.
	ScopeText
)

// Includes reports whether the bindings of inner apply while s has the focus.
func (s Scope) Includes(inner Scope) bool {
	return s == inner || inner == ScopeGlobal && s != ScopeText
}

// Binding ties an action to its keys. One with no keys is reached through the palette.
type Binding struct {
	Action Action
	Keys   []string
	Help   string
}

// Group is a section of the help: a title, and bindings that share a scope.
type Group struct {
	Title    string
	Scope    Scope
	Bindings []Binding
}

// Hint is an action as the footer offers it, worded for what has the focus.
type Hint struct {
	Action Action
	// Key stands in for Action where a dialog offers a letter of its own.
	Key   string
	Label string
}

// Offer returns the hint for an action.
func Offer(action Action, label string) Hint { return Hint{Action: action, Label: label} }

// Map is a keymap. Once Rebind is no longer called it is safe for concurrent use.
type Map struct {
	groups  []Group
	rebound map[Action]bool
}

// Default returns the built-in keymap.
func Default() *Map {
	return &Map{groups: defaults(), rebound: map[Action]bool{}}
}

// Groups returns the whole table, which callers must not change.
func (m *Map) Groups() []Group { return m.groups }

// Lookup returns the action of key while scope has the focus. An unbound letter of another alphabet acts as the Latin
// letter on the same key.
func (m *Map) Lookup(scope Scope, key string) (Action, bool) {
	if action, ok := m.lookup(scope, key); ok {
		return action, true
	}
	return m.lookup(scope, Latin(key))
}

func (m *Map) lookup(scope Scope, key string) (Action, bool) {
	for _, g := range m.groups {
		if !scope.Includes(g.Scope) {
			continue
		}
		for _, b := range g.Bindings {
			if slices.Contains(b.Keys, key) {
				return b.Action, true
			}
		}
	}
	return "", false
}

// Key returns the first key of an action, or "" if it has none.
func (m *Map) Key(action Action) string {
	if b, _ := m.find(action); b != nil && len(b.Keys) > 0 {
		return b.Keys[0]
	}
	return ""
}

// ScopeOf returns the scope in which an action applies.
func (m *Map) ScopeOf(action Action) Scope {
	_, scope := m.find(action)
	return scope
}

// Press returns what to type for an action, for use inside a sentence. That is its key, or a palette command such as
// ":import".
func (m *Map) Press(action Action) string {
	if key := m.Key(action); key != "" {
		return key
	}
	return m.Key(Palette) + strings.ReplaceAll(string(action), "_", " ")
}

// Rebind gives an action exactly these keys. A key is taken away from an action
// that has it by default; it is an error if an earlier Rebind gave it out.
func (m *Map) Rebind(action Action, names []string) error {
	target, scope := m.find(action)
	if target == nil {
		return fmt.Errorf("there is no action %q; the key reference and ? list them", action)
	}
	var chosen []string
	for _, name := range names {
		key, err := parseKey(name, scope)
		if err != nil {
			return err
		}
		if err := m.release(key, action, scope); err != nil {
			return err
		}
		if !slices.Contains(chosen, key) {
			chosen = append(chosen, key)
		}
	}
	target.Keys = chosen
	m.rebound[action] = true
	return nil
}

func (m *Map) release(key string, taker Action, scope Scope) error {
	for _, g := range m.groups {
		if !scope.Includes(g.Scope) && !g.Scope.Includes(scope) {
			continue
		}
		for i := range g.Bindings {
			b := &g.Bindings[i]
			at := slices.Index(b.Keys, key)
			if at < 0 || b.Action == taker {
				continue
			}
			if m.rebound[b.Action] {
				return fmt.Errorf("%q is already the key of %s; give one of them another", key, b.Action)
			}
			b.Keys = slices.Delete(b.Keys, at, at+1)
		}
	}
	return nil
}

func (m *Map) find(action Action) (*Binding, Scope) {
	for _, g := range m.groups {
		for i := range g.Bindings {
			if g.Bindings[i].Action == action {
				return &g.Bindings[i], g.Scope
			}
		}
	}
	return nil, ScopeGlobal
}
