package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"time"
)

// window is a host's own terminal interface, running in tmux.
type window struct{ w *world }

// openWindow starts the host as a person does, with a first prompt. It has been used before, and trusts the repository.
func (w *world) openWindow(prompt string) window {
	command := []string{"claude", "--allowedTools=Bash", "--permission-mode=acceptEdits", prompt}
	if w.host.name == "codex" {
		command = []string{"codex", "--sandbox=workspace-write", prompt}
		config := filepath.Join(w.home, ".codex", "config.toml")
		w.write(config, w.read(config)+fmt.Sprintf("\n[projects.%q]\ntrust_level = \"trusted\"\n", w.repo))
	} else {
		var state object
		w.must(json.Unmarshal([]byte(w.read(filepath.Join(w.home, ".claude.json"))), &state))
		state["hasCompletedOnboarding"] = true
		state["customApiKeyResponses"] = object{"approved": []string{madeUpKey[len(madeUpKey)-20:]}}
		state["projects"] = object{w.repo: object{"hasTrustDialogAccepted": true}}
		w.writeJSON(".claude.json", state)
	}
	win := window{w}
	win.tmux(append([]string{"set", "-g", "remain-on-exit", "on", ";", "new-session", "-d", "-x", "140", "-y", "50"}, command...)...)
	if w.host.name == "codex" {
		win.awaitText("Trust all")
		win.tmux("send-keys", "Down", "Enter")
	}
	return win
}

func (win window) tmux(args ...string) string {
	return win.w.run(append([]string{"tmux", "-S", filepath.Join(win.w.root, "tmux")}, args...)...)
}

// quit leaves the host as a person does.
func (win window) quit() {
	win.tmux("send-keys", "/exit")
	win.awaitText("/exit")
	win.until("the host to quit", func() bool {
		win.tmux("send-keys", "Enter")
		return win.tmux("display", "-p", "#{pane_dead}") == "1\n"
	})
}

func (win window) screen() string { return win.tmux("capture-pane", "-p") }

func (win window) awaitText(text string) {
	win.until(fmt.Sprintf("%q on screen", text), func() bool { return strings.Contains(win.screen(), text) })
}

// until waits for something that gives no notice of its own.
func (win window) until(what string, done func() bool) {
	for deadline := time.Now().Add(patience); !done(); time.Sleep(100 * time.Millisecond) {
		if win.w.ctx.Err() != nil || time.Now().After(deadline) {
			win.w.must(fmt.Errorf("waited in vain for %s:\n%s", what, win.screen()))
		}
	}
}
