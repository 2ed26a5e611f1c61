package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"code-timeline/advisor/delivery"
	"code-timeline/cmd/hosts/model"
	"code-timeline/mcp/jsonout"
	"code-timeline/store/process"
)

const remark = "Please rename this"

func feedbackScenarios() []scenario {
	both, all := []string{"claude", "codex"}, []string{"claude", "codex", "gemini", "opencode"}
	return []scenario{
		{"midturn", all, commentMidTurn},
		{"failing", both, commentBeforeAFailingCommand},
		{"embedded", []string{"claude"}, embeddedRun},
		{"turnend", []string{"claude", "codex", "gemini"}, commentAtTurnEnd},
		{"next", all, commentForTheNextConversation},
		{"idle", both, commentToAnIdleAgent},
		{"closed", both, commentAfterTheWindowClosed},
		{"apply", both, applyBesideAComment},
		{"sandbox", []string{"codex"}, addInTheSandbox},
	}
}

// firstEntry is the steps that edit the first line of list.txt and record that.
func (w *world) firstEntry() []model.Step {
	list := filepath.Join(w.repo, "list.txt")
	return []model.Step{w.host.read(list), w.host.edit(list, "one", "ONE"), w.record("First")}
}

func (w *world) comment() {
	w.run("ct", "comment", ask[[]jsonout.Entry](w, "changes")[0].ID, "--at", "list.txt:1", "--text", remark)
}

func (w *world) thread() jsonout.Comment { return ask[jsonout.Status](w, "status").Comments[0] }

func (w *world) expectSent(when delivery.When) {
	report := ask[delivery.Report](w, "send")
	w.expect(len(report.Sent) == 1 && report.Sent[0].When == when, "ct send reported %+v, and should deliver %s", report, when)
}

// fix is the steps that change the commented line and answer the comment with the entry.
func (w *world) fix() []model.Step {
	return []model.Step{w.host.edit(filepath.Join(w.repo, "list.txt"), "ONE", "renamed"), func(request string) model.Reply {
		w.expect(w.thread().Delivered, "the thread does not say that it was delivered")
		return w.host.tool("add_change", object{"title": "Fix", "explanation": "As asked.", "fixes": w.thread().ID[:8]})(request)
	}}
}

// expectHeard checks that the comment is in a conversation's requests from the one with this index on, and only once in each.
func (w *world) expectHeard(marker string, from int) {
	var got, want []int
	for i, request := range w.model.Requests(marker) {
		got, want = append(got, strings.Count(request, remark)), append(want, min(max(i+1-from, 0), 1))
	}
	w.expect(len(got) > from && slices.Equal(got, want), "the requests of %s hold the comment %v times, and should hold it %v times", marker, got, want)
}

func (w *world) expectFixed() {
	thread, changes := w.thread(), ask[[]jsonout.Entry](w, "changes")
	w.expect(thread.Answered && changes[len(changes)-1].Fixes == thread.ID, "the last entry does not answer the thread %+v", thread)
}

// commentMidTurn comments while the agent works. The comment waits through one tool call, and is sent before the next.
func commentMidTurn(w *world) {
	w.talk("TASK", slices.Concat(w.firstEntry(), []model.Step{
		w.host.shell("true").After(w.comment),
		w.host.shell("echo").After(func() { w.expectSent(delivery.NextToolCall) }),
	}, w.fix())...)
	w.expectHeard("TASK", 5)
	w.expectFixed()
}

// commentBeforeAFailingCommand is for hosts that report a failed call with another event.
func commentBeforeAFailingCommand(w *world) {
	w.talk("TASK", append(w.firstEntry(), w.host.shell("exit 1").After(func() {
		w.comment()
		w.expectSent(delivery.NextToolCall)
	}))...)
	w.expectHeard("TASK", 4)
}

// embeddedRun checks that the waiting hook does not hold up a single turn that another program started.
func embeddedRun(w *world) {
	w.env = append(w.env, "CLAUDE_CODE_ENTRYPOINT=sdk-py")
	began := time.Now()
	w.talk("TASK")
	w.expect(time.Since(began) < patience/6, "the run took %s", time.Since(began))
}

// commentAtTurnEnd comments just before the agent finishes, and sends nothing.
func commentAtTurnEnd(w *world) {
	printed := w.talk("TASK", slices.Concat(w.firstEntry(), []model.Step{model.Say("Finished.").After(w.comment)}, w.fix())...)
	w.expectHeard("TASK", 4)
	w.expectFixed()
	w.expect(!strings.Contains(printed, "stop-hook-error"), "the host reported the stop hook as a problem")
}

// commentForTheNextConversation comments after the author has ended.
func commentForTheNextConversation(w *world) {
	w.talk("FIRST-TASK", w.firstEntry()...)
	w.comment()
	report := ask[delivery.Report](w, "send")
	w.expect(len(report.Sent) == 0 && strings.Contains(report.Unsent.Copy, remark), "with no agent running, ct send reported %+v", report)
	w.talk("SECOND-TASK")
	w.expectHeard("SECOND-TASK", 0)
	w.talk("THIRD-TASK")
	w.expect(!strings.Contains(strings.Join(w.model.Requests("THIRD-TASK"), ""), remark), "the comment was delivered a second time")
}

// commentToAnIdleAgent wakes a host that waits at its prompt, and then kills it.
func commentToAnIdleAgent(w *world) {
	w.model.Play("TASK", slices.Concat(w.firstEntry(), []model.Step{model.Say("First turn over.")}, w.fix(), []model.Step{model.Say("Second turn over.")})...)
	win := w.openWindow("TASK")
	win.awaitText("First turn over.")
	w.expect(!strings.Contains(w.run("ct", "doctor"), "not trusted"), "ct doctor does not see that the hooks are trusted")
	state := win.awaitIdle()
	w.comment()
	before := cpuTicks(state.Waiter.PID)
	time.Sleep(3 * time.Second)
	w.expect(len(w.model.Requests("TASK")) == 4, "a comment that was not sent woke the agent")
	w.expect(cpuTicks(state.Waiter.PID) == before, "the waiting hook used processor time")

	w.expectSent(delivery.Now)
	win.awaitText("Second turn over.")
	w.expectHeard("TASK", 4)
	w.expectFixed()

	state = win.awaitIdle()
	w.must(kill(state.Host.PID))
	win.until("the end of the host and of the waiting hook", func() bool { return state.Host.Gone() && (state.Waiter.PID == 0 || state.Waiter.Gone()) })
	w.comment()
	w.expect(len(ask[delivery.Report](w, "send").Sent) == 0, "ct send takes a killed host for a running one")
}

// commentAfterTheWindowClosed quits the host, whose conversation must then be given nothing.
func commentAfterTheWindowClosed(w *world) {
	w.model.Play("FIRST-TASK", w.firstEntry()...)
	win := w.openWindow("FIRST-TASK")
	win.awaitText("Done.")
	state := win.awaitIdle()
	win.quit()
	win.until("the end of the waiting hook", func() bool { return state.Waiter.PID == 0 || state.Waiter.Gone() })
	w.comment()
	w.talk("SECOND-TASK")
	w.expectHeard("SECOND-TASK", 0)
}

// idleState is what ct keeps in order to reach a conversation.
type idleState struct {
	Host, Waiter process.Process
	Idle         bool
}

// awaitIdle waits until the hooks have reported the end of the turn.
func (win window) awaitIdle() (state idleState) {
	w := win.w
	win.until("the end of the turn", func() bool {
		files, _ := filepath.Glob(filepath.Join(w.home, ".code-timeline/projects/*/state/delivery/listeners.json"))
		var stored struct{ State map[string]idleState }
		for _, file := range files {
			w.must(json.Unmarshal([]byte(w.read(file)), &stored))
		}
		for _, state = range stored.State {
			if state.Idle && (w.host.name != "claude" || state.Waiter.PID != 0) {
				return true
			}
		}
		return false
	})
	return state
}

// cpuTicks returns the processor time of a process as the kernel writes it, or "" if there is none.
func cpuTicks(pid int) string {
	const user, system = 13, 14
	data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if fields := strings.Fields(string(data)); len(fields) > system {
		return fields[user] + " " + fields[system]
	}
	return ""
}

func kill(pid int) error {
	if pid <= 1 {
		return fmt.Errorf("ct did not find the host's process, and has %d for it", pid)
	}
	process, err := os.FindProcess(pid)
	if err != nil {
		return err
	}
	return process.Signal(syscall.SIGKILL)
}

// applyBesideAComment has an agent write a proposal and report nothing, while a comment waits.
func applyBesideAComment(w *world) {
	list := filepath.Join(w.repo, "list.txt")
	w.talk("TASK", append(w.firstEntry(), w.host.tool("propose_change", object{
		"title": "Shout", "explanation": "PROPOSED-WORK", "files": []object{{"file": "list.txt", "before": "two", "after": "TWO"}},
	}))...)
	w.comment()
	proposal := ask[[]jsonout.Entry](w, "proposals")[0].ID
	w.run("ct", "decide", proposal, "accept")
	if w.host.name == "codex" {
		wrapper := filepath.Join(w.root, "codex-with-trust")
		w.write(wrapper, "#!/bin/sh\nshift\nexec codex exec --dangerously-bypass-hook-trust \"$@\"\n")
		w.must(os.Chmod(wrapper, 0o700))
		w.env = append(w.env, "CODE_TIMELINE_CODEX="+wrapper)
	}
	w.model.Play("PROPOSED-WORK", w.host.read(list), w.host.edit(list, "two", "TWO"))
	w.run("ct", "apply", proposal, "--agent", w.host.name)
	requests := w.model.Requests("PROPOSED-WORK")
	w.expect(len(requests) == 3 && !strings.Contains(requests[2], remark), "a hook spoke to the agent, which made %d requests", len(requests))
	w.expectWriters(w.repo, "list.txt", map[int]string{1: "First", 2: "Shout"})
}

// addInTheSandbox runs ct add from Codex's shell, which cannot write to the data folder.
func addInTheSandbox(w *world) {
	w.talk("TASK", w.host.shell("echo six >> list.txt; "+sealedRoot+"/bin/ct add --title T --why W list.txt"), w.record("Six"))
	w.expect(strings.Contains(w.model.Requests("TASK")[1], "MCP tool add_change instead"), "the error of ct add does not name the tool")
}
