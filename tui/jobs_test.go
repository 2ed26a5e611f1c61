package tui

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"code-timeline/advisor/agent/agenttest"
	"code-timeline/store"
	"code-timeline/tui/pane"
)

// watch presses keys that start a job, and returns as soon as the screen shows a text.
func (r *reviewer) watch(until string, words ...string) *reviewer {
	r.t.Helper()
	r.send(keyMessages(words...)...)
	r.until(func() bool { return strings.Contains(r.screen(), until) })
	return r
}

func TestRunningATestAsksFirstAndRecordsTheResult(t *testing.T) {
	needsShell(t)
	t.Parallel()
	s := newShop(t)
	ran := filepath.Join(t.TempDir(), "ran")
	id := s.record("Round once", "cart/total.txt", "total 10", "ten", testedBy(`printf '\033[31m10%%\r%s\n' $((6*7))st; test -e `+ran+` || ! touch `+ran))
	r := s.review().press("T", "r").shows("Run this command?", "$((6*7))").press("n")
	if _, err := os.Stat(ran); err == nil {
		t.Fatal("the command ran without consent")
	}

	r.press("T", "r", "y").shows(" 42st", "the test failed", "✗ 1 failing").hides("␛")
	equal(t, "the state", s.entry(id).Test.Status, store.TestFailing)
	r.press("esc", "T", "r", "y").shows("Test passed")
	equal(t, "the state", s.entry(id).Test.Status, store.TestAuto)
	r.press("esc", "u")
	equal(t, "the state after undo", s.entry(id).Test.Status, store.TestFailing)
}

func TestARunningTestStreamsAndIsCancelled(t *testing.T) {
	needsShell(t)
	t.Parallel()
	s := newShop(t)
	id := s.record("Round once", "cart/total.txt", "total 10", "ten", testedBy("echo $((6*7))nd; sleep 600"))
	r := s.review().watch("42nd", "T", "r", "y").press("ctrl+c").shows("Cancelled")
	equal(t, "quit by ctrl+c on a job", r.quit, false)

	r.press("esc").watch("42nd", "T", "r", "y").watch("watch or cancel", "enter")
	r.watch("is still running", "T", "r", "y").watch("Quitting cancels it", "q")
	r.send(keyMessages("y")...)
	r.until(func() bool { return r.quit })
	r.close()
	equal(t, "the state", s.entry(id).Test.Status, store.TestUntested)
}

func acceptedProposal(t *testing.T) (*shop, string) {
	s := newShop(t)
	id := s.propose("Cache rates", "cart/tax.txt", "tax 05\n", "cached\n")
	must(s.w.Timeline.Decide(id, store.Decision{Accept: true}))
	return s, id
}

func TestApplyingDirectly(t *testing.T) {
	t.Parallel()
	s, id := acceptedProposal(t)
	r := s.review().press("y")
	contains(t, r.clipboard(), store.ShortID(id), "cached")

	s.Replace("cart/tax.txt", "tax 05", "moved on")
	r.press("A", "d").shows("✗")
	s.Replace("cart/tax.txt", "moved on", "tax 05")
	r.press("A", "d").shows("Write this to 1 file?", "+ cached").press("n")
	equal(t, "the working tree after declining", s.Git("status", "--porcelain"), "")

	r.press("A", "d", "y").shows("To review", "History 1")
	contains(t, s.Read("cart/tax.txt"), "tax 04\ncached\ntax 06")
	r.press("u").shows("wrote to your files; x on the entry reverts it")
	equal(t, "the status", s.entry(id).Status, store.StatusChange)
}

func claudeSays(answer string) string {
	return agenttest.Say(`{"type":"result","subtype":"success","is_error":false,"result":` + answer + `,"total_cost_usd":0.04,"usage":{"input_tokens":900,"output_tokens":20}}`)
}

func TestApplyingAndExplainingThroughAnAgent(t *testing.T) {
	needsShell(t)
	machine := agenttest.New(t)
	s, id := acceptedProposal(t)
	r := s.review().press("A", "c").shows("was not found")

	machine.Install("claude", claudeSays(`"Done."`))
	r.press("A", "c").shows("Start Claude", "Its order").press("y").shows("did not write")
	equal(t, "the status after an idle agent", s.entry(id).Status, store.StatusAccepted)

	written := strings.Replace(numbered("tax", 20), "tax 05", "cached", 1)
	machine.Install("claude", "cat >cart/tax.txt <<END\n"+written+"END\n"+claudeSays(`"Done."`))
	r.press("A", "c", "y").shows("To review", "900 tokens in")

	claude := machine.Install("claude", claudeSays(`"{\"summary\":\"Caches.\",\"lines\":[{\"line\":5,\"text\":\"Read once.\"}]}"`))
	r.press("I").shows("How much").press("c", "a").shows("Read once.", "Explained 1 line", "$0.04")
	contains(t, claude.Input(), "one short sentence")
	r.press("I").shows("concise").hides("How much")
}

func TestExportAndImport(t *testing.T) {
	t.Parallel()
	s, other := newShop(t), newShop(t)
	id := s.record("Round once", "cart/total.txt", "total 10", "ten")
	file := filepath.Join(t.TempDir(), "backup.json")
	if err := os.WriteFile(file, []byte("mine"), 0o600); err != nil {
		t.Fatal(err)
	}
	r := s.review().press("E", "j", file, "enter").shows("Overwrite?")
	equal(t, "the file before consent", string(must(os.ReadFile(file))), "mine")
	r.press("y").shows("Exported")

	other.review().press(":", "import", "enter", file, "enter").shows("1 new entry", "Round once")
	equal(t, "the imported title", other.entry(id).Title, "Round once")
}

func TestQARunsShowInTheHeader(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	r := s.review().hides("QA")
	must(s.w.Timeline.AddRun(store.Run{Result: store.RunFail, Environment: "staging", Detail: "Checkout timed out"}))
	must(s.w.Timeline.AddRun(store.Run{Result: store.RunPass, Environment: "staging"}))
	r.notice().shows("QA ✗✓ staging now").press("Q").shows("Checkout timed out")
}

func TestAPanicInTheBackgroundEndsTheRunWithTheDraftSaved(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.record("Round once", "cart/total.txt", "total 10", "ten")
	r := s.review().press("c", "Nearly")
	r.m.perform(pane.Load(func(context.Context) tea.Msg { panic("boom") }))
	r.send(nil)
	r.until(func() bool { return r.running == 0 })
	equal(t, "quit", r.quit, true)
	contains(t, r.m.close().Error(), "boom", "jobs_test.go")
	s.review().shows("Nearly")
}
