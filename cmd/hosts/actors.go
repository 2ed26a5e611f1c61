package main

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"code-timeline/cmd/hosts/model"
	"code-timeline/mcp/jsonout"
)

// request starts what the stop hook says when edits have no entry.
const request = "Code Timeline has no entry for these changes: "

func actorScenarios() []scenario {
	return []scenario{
		{"interleaved", []string{"claude", "codex", "gemini", "opencode"}, interleaved},
		{"reminder", []string{"claude", "codex", "gemini"}, reminder},
		{"worktree", []string{"claude"}, enteredWorktree},
		{"worktree", []string{"codex"}, startedInWorktree},
		{"subagent", []string{"claude", "codex", "opencode"}, subagent},
		{"background", []string{"claude"}, background},
	}
}

// record is the call of add_change that names no files.
func (w *world) record(title string) model.Step {
	return w.host.tool("add_change", object{"title": title, "explanation": "The script says so."})
}

// expectWriters checks the title of the entry behind each line of a file. A line that is not listed must have none.
func (w *world) expectWriters(dir, file string, want map[int]string) {
	got := map[int]string{}
	for _, b := range ask[[]jsonout.Blame](w, "why", "--repo", dir, filepath.Join(dir, file)) {
		for line := b.LineStart; line <= b.LineEnd; line++ {
			got[line] = b.Title
		}
	}
	w.expect(maps.Equal(got, want), "the lines of %s are by %v, and should be by %v", file, got, want)
}

// expectConversations checks that each entry names the host and a conversation of its own.
func (w *world) expectConversations(count int) {
	seen := map[string]bool{}
	for _, e := range ask[[]jsonout.Entry](w, "changes") {
		seen[e.Agent.Conversation] = true
		w.expect(e.Agent.Host == w.host.name && e.Agent.Conversation != "", "%q has the agent %+v", e.Title, e.Agent)
	}
	w.expect(len(seen) == count, "the entries name %d conversations, and should name %d", len(seen), count)
}

// expectAsked checks which lines the stop hook asked a conversation to record. It must ask for none if want is empty.
func (w *world) expectAsked(marker string, want ...string) {
	requests := w.model.Requests(marker)
	if len(requests) == 0 {
		w.must(fmt.Errorf("the host sent no request for %s", marker))
	}
	_, asked, _ := strings.Cut(requests[len(requests)-1], request)
	asked, _, _ = strings.Cut(asked, ". Record")
	asked = strings.NewReplacer(`\`, "", `"`, "").Replace(asked)
	w.expect(asked == strings.Join(want, ", "), "%s was asked to record %q, and should be asked for %q", marker, asked, want)
}

// interleaved has two conversations and a person take turns on adjacent lines of one file.
func interleaved(w *world) {
	h, list := w.host, filepath.Join(w.repo, "list.txt")
	firstEdited, secondEdited, firstRecorded := make(chan struct{}), make(chan struct{}), make(chan struct{})
	w.together(func() {
		defer close(firstRecorded)
		w.talk("FIRST-TASK", h.read(list), h.edit(list, "one", "ONE by the first"),
			h.shell("sed -i 's/four/FOUR by the first/' list.txt").After(func() {
				close(firstEdited)
				w.await(secondEdited)
				w.replace(list, "three", "THREE by hand")
			}),
			w.record("First"))
	}, func() {
		w.await(firstEdited)
		w.talk("SECOND-TASK", h.read(list), h.edit(list, "two", "TWO by the second"),
			h.read(list).After(func() {
				close(secondEdited)
				w.await(firstRecorded)
			}),
			h.edit(list, "five", "FIVE by the second"), w.record("Second"))
	})
	w.expectWriters(w.repo, "list.txt", map[int]string{1: "First", 2: "Second", 4: "First", 5: "Second"})
	w.expectConversations(2)
	w.expectAsked("FIRST-TASK")
	w.expectAsked("SECOND-TASK")
	left := ask[jsonout.Status](w, "status").Unexplained
	w.expect(len(left) == 1 && left[0].LineStart == 3 && left[0].By == "person", "the unexplained edits are %+v, and should be the person's line 3", left)
}

// reminder ends a turn with the edit of a failed command unrecorded, beside a person's.
func reminder(w *world) {
	list := filepath.Join(w.repo, "list.txt")
	printed := w.talk("TASK", w.host.shell("echo six >> list.txt; exit 1"),
		model.Say("Finished.").After(func() { w.replace(list, "five", "FIVE by hand") }), w.record("Late"))
	w.expectAsked("TASK", "list.txt:6")
	w.expectWriters(w.repo, "list.txt", map[int]string{6: "Late"})
	w.expect(!strings.Contains(printed, "stop-hook-error"), "the host reported the stop hook as a problem")
}

// enteredWorktree moves a conversation to a worktree, while its server stays in the first checkout.
func enteredWorktree(w *world) {
	tree := filepath.Join(w.repo, ".claude", "worktrees", "side")
	list := filepath.Join(tree, "list.txt")
	w.talk("TASK", model.Call("EnterWorktree", object{"name": "side"}), w.host.read(list), w.host.edit(list, "one", "ONE"),
		w.host.tool("add_change", object{"title": "Named", "explanation": "The script says so.", "files": []object{{"file": "list.txt"}}}),
		w.host.shell("echo six >> list.txt"), w.record("Unnamed"))
	w.expectWriters(tree, "list.txt", map[int]string{1: "Named", 6: "Unnamed"})
	w.expectAsked("TASK")
}

// startedInWorktree works in a worktree, beside a person's edit of the same file in the first checkout.
func startedInWorktree(w *world) {
	tree := filepath.Join(w.root, "side")
	w.run("git", "worktree", "add", "-q", tree)
	w.replace(filepath.Join(w.repo, "list.txt"), "two", "TWO by hand")
	w.host.oneTurn = append(w.host.oneTurn, "--cd", tree)
	w.talk("TASK", w.host.edit("list.txt", "one", "ONE"), w.record("Aside"))
	w.expectWriters(tree, "list.txt", map[int]string{1: "Aside"})
	w.expectWriters(w.repo, "list.txt", map[int]string{})
	w.expectAsked("TASK")
}

// subagent has a sub-agent record its own line, next to one that its parent records afterwards.
func subagent(w *world) {
	h, list := w.host, filepath.Join(w.repo, "list.txt")
	w.model.Play("HELPER-TASK", h.read(list), h.edit(list, "two", "TWO by the helper"), w.record("Helper"))
	w.talk("PARENT-TASK", slices.Concat(
		[]model.Step{h.read(list), h.edit(list, "one", "ONE by the parent")}, h.delegate("HELPER-TASK"), []model.Step{w.record("Parent")})...)
	w.expectWriters(w.repo, "list.txt", map[int]string{1: "Parent", 2: "Helper"})
	w.expectConversations(2)
	w.expectAsked("HELPER-TASK")
	w.expectAsked("PARENT-TASK")
}

// background has a command write after its call has returned.
func background(w *world) {
	list, gate := filepath.Join(w.repo, "list.txt"), filepath.Join(w.root, "gate")
	w.run("mkfifo", gate)
	w.talk("TASK", model.Call("Bash", object{"command": fmt.Sprintf("cat %[1]s >> %[2]s; echo > %[1]s", gate, list), "run_in_background": true}),
		w.host.tool("add_change", object{"title": "Slow", "explanation": "The script says so.", "files": []object{{"file": "list.txt"}}}).After(func() {
			w.run("sh", "-c", `echo six > "$0"; cat "$0"`, gate)
		}))
	w.expectWriters(w.repo, "list.txt", map[int]string{6: "Slow"})
}
