package cost

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/klauspost/compress/zstd"
)

// measure writes transcripts into a home of their own and reads them.
func measure(t *testing.T, since time.Time, files map[string]string) *Report {
	t.Helper()
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	for _, name := range []string{"CLAUDE_CONFIG_DIR", "CLAUDE_PROJECTS", "CODEX_HOME"} {
		t.Setenv(name, "")
	}
	for name, content := range files {
		path := filepath.Join(home, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	report, err := Measure(t.Context(), since)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func equal[T any](t *testing.T, want, got T) {
	t.Helper()
	if d := cmp.Diff(want, got); d != "" {
		t.Error(d)
	}
}

func said(id string, output int, stop, block string) string {
	return fmt.Sprintf(`{"type":"assistant","timestamp":"2026-01-02T03:04:05.000Z","message":{"id":%q,"model":"m","stop_reason":%s,"content":[%s],"usage":{"output_tokens":%d}}}`+"\n", id, stop, block, output)
}

func used(id, tool, input string) string {
	return fmt.Sprintf(`{"type":"tool_use","id":%q,"name":"mcp__code-timeline__%s","input":%s}`, id, tool, input)
}

func replied(id, text string, failed bool) string {
	return fmt.Sprintf(`{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":%q,"is_error":%t,"content":[{"type":"text","text":%q}]}]}}`+"\n", id, failed, text)
}

func prose(bytes int) string { return `{"type":"text","text":"` + strings.Repeat("x", bytes) + `"}` }

const (
	ended      = `"end_turn"`
	claudeFile = ".claude/projects/p/s1.jsonl"
	codexFile  = ".codex/sessions/2026/01/02/rollout-1.jsonl"
)

var claudeSession = `{"type":"user","message":{"content":"the \"assistant\" is asked"}}` + "\n" +
	// One response on two lines, the first with a placeholder. The call is 28 of its 112 bytes.
	said("m1", 1, "null", prose(84)) + said("m1", 400, ended, used("t1", "add_change", `{"title":"Round"}`)) +
	replied("t1", `{"id":"3f1a9c02"}`, false) +
	said("m2", 50, ended, used("t2", "set_test", `{"changeId":"3f1a"}`)) +
	said("m3", 30, ended, used("t3", "add_change", `{"title":""}`)) + replied("t3", "title is empty", true) +
	`{"type":"assistant","message":{"id":"m4","model":"<synthetic>","usage":{"output_tokens":999}}}` + "\n" +
	`{"type":"assistant","message":{"id":"cut off`

func TestClaudeResponsesCountOnceAcrossLinesAndFiles(t *testing.T) {
	r := measure(t, time.Time{}, map[string]string{
		claudeFile:                    claudeSession,
		".claude/projects/p/s2.jsonl": "\ufeff" + said("m5", 500, ended, prose(9)) + strings.ReplaceAll(claudeSession, "\n", "\r\n"),
		".claude/projects/p/s1/subagents/agent-a.jsonl": said("m2", 7777, ended, prose(5)) + said("m6", 20, "null", prose(5)),
	})
	calls := Tokens{Calls: 3, Counted: 80, Estimated: 100}
	equal(t, Tally{Conversations: 2, Output: 1000, Tokens: calls, Share: 0.18}, r.Total)
	equal(t, Tally{Conversations: 1, Output: 500, Tokens: calls, Share: 0.36}, r.Recording)
	equal(t, []EntryCost{{"3f1a9c02", "Round", Tokens{2, 50, 100}, 0.15}}, r.Entries)
	equal(t, []int{180, 1}, []int{r.TokensPerEntry, r.Unfinished})
}

func TestHiddenThinkingIsNotChargedToTheCall(t *testing.T) {
	r := measure(t, time.Time{}, map[string]string{
		claudeFile: said("m1", 9000, ended, `{"type":"thinking","thinking":""},`+used("t1", "status", `{}`)),
	})
	equal(t, Tokens{Calls: 1, Estimated: 3}, r.Total.Tokens)
}

func TestSinceLeavesOutEarlierResponses(t *testing.T) {
	later := strings.Replace(said("m9", 7, ended, prose(1)), "2026-01-02", "2026-01-04", 1)
	r := measure(t, time.Date(2026, 1, 3, 0, 0, 0, 0, time.UTC), map[string]string{claudeFile: later + claudeSession})
	equal(t, 7, r.Total.Output)
}

func TestAnOverlongLineHidesNothingAfterIt(t *testing.T) {
	var lines []string
	err := eachLine(t.Context(), strings.NewReader("a\n"+strings.Repeat("x", maxLineBytes+1)+"\nb"), func(line []byte) { lines = append(lines, string(line)) })
	if err != nil {
		t.Fatal(err)
	}
	equal(t, []string{"a", "b"}, lines)
}

func counted(total, last, reasoning int) string {
	return fmt.Sprintf(`{"type":"event_msg","payload":{"type":"token_count","info":{"total_token_usage":{"input_tokens":%d,"output_tokens":%[1]d,"reasoning_output_tokens":%[3]d},"last_token_usage":{"output_tokens":%[2]d}}}}`+"\n", total, last, reasoning)
}

func recorded(id string, output int) string {
	return fmt.Sprintf(`{"type":"token_usage_record","payload":{"response_id":%q,"usage":{"output_tokens":%d}}}`+"\n", id, output)
}

const codexCall = `{"type":"response_item","payload":{"type":"function_call","namespace":"mcp__code_timeline","name":"add_change","call_id":"c1","arguments":"{\"title\":\"Log\"}"}}
{"type":"response_item","payload":{"type":"function_call_output","call_id":"c1","output":"[{\"type\":\"text\",\"text\":\"{\\\"id\\\":\\\"77aa01bc\\\"}\"}]"}}
`

var codexSession = `{"type":"event_msg","payload":{"type":"token_count","info":null}}` + "\n" +
	codexCall + counted(100, 100, 40) + counted(100, 100, 40) + counted(250, 150, 40)

func TestCodexTotalsAreDifferencedAndForksSubtractTheirParent(t *testing.T) {
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1))
	if err != nil {
		t.Fatal(err)
	}
	fork := `{"type":"session_meta","payload":{"forked_from_id":"t1"}}` + "\n" + codexSession + counted(300, 50, 40)
	r := measure(t, time.Time{}, map[string]string{
		codexFile: codexSession,
		".codex/archived_sessions/rollout-1.jsonl":     codexSession,
		".codex/archived_sessions/rollout-2.jsonl.zst": string(encoder.EncodeAll([]byte(fork), nil)),
		".codex/archived_sessions/rollout-3.jsonl.zst": "damaged",
	})
	equal(t, Tally{Conversations: 2, Output: 300, Tokens: Tokens{Calls: 1, Counted: 60}, Share: 0.2}, r.Total)
	equal(t, []EntryCost{{"77aa01bc", "Log", Tokens{Calls: 1, Counted: 60}, 0.2}}, r.Entries)
	if len(r.Warnings) != 1 || !strings.Contains(r.Warnings[0], "rollout-3") {
		t.Errorf("warnings %q do not name the damaged file", r.Warnings)
	}
}

func TestCodexUsageRecordsReplaceTheTotalInEitherOrder(t *testing.T) {
	// r2 is a compaction, which the running total leaves out.
	rest := recorded("r2", 60) + recorded("r2", 60) + counted(140, 40, 0) + recorded("r3", 40)
	for _, first := range []string{counted(100, 100, 0) + recorded("r1", 100), recorded("r1", 100) + counted(100, 100, 0)} {
		r := measure(t, time.Time{}, map[string]string{codexFile: codexCall + first + rest})
		equal(t, Tally{Conversations: 1, Output: 200, Tokens: Tokens{Calls: 1, Counted: 100}, Share: 0.5}, r.Total)
	}
}

// In this script the first call takes 30 bytes and the two to ct 70 and 51.
const codexScript = `{"type":"response_item","payload":{"type":"custom_tool_call","name":"exec","call_id":"c1","input":"tools.exec_command({cmd:'ls'})tools.mcp__code_timeline__add_change({title:'Log',explanation:'Why.'})tools.mcp__code_timeline__set_test({changeId:'a1'})"}}
{"type":"response_item","payload":{"type":"custom_tool_call_output","call_id":"c1","output":[{"text":"{\"id\":\"77aa01bc\"} {\"id\":\"a1\"}"}]}}
`

func TestCallsInsideAScriptAreEstimated(t *testing.T) {
	r := measure(t, time.Time{}, map[string]string{codexFile: codexScript + counted(151, 151, 0)})
	equal(t, []ToolCost{{"add_change", Tokens{Calls: 1, Estimated: 70}}, {"set_test", Tokens{Calls: 1, Estimated: 51}}}, r.Tools)
	equal(t, []EntryCost{{"77aa01bc", "Log", Tokens{Calls: 1, Estimated: 70}, 70.0 / 151}}, r.Entries)
}

func logged(tool, arguments, reply string) string {
	return fmt.Sprintf(`{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"McpToolCall","id":"exec-1","server":"code-timeline","tool":%q,"arguments":%s,"result":{"content":[{"type":"text","text":%q}]}}}}`+"\n", tool, arguments, reply)
}

func scripted(ordinal int, text string) string {
	return fmt.Sprintf(`{"ordinal":%d,"type":"response_item","payload":{"type":"custom_tool_call","name":"exec","call_id":"c%[1]d","input":%q}}`+"\n", ordinal, text)
}

// Each script takes 66 bytes. Codex logs a response's usage before the calls that it makes.
var computedCalls = scripted(1, `await tools["mcp__code_timeline__" + "add_change"]({title: "Log"})`) + recorded("r1", 66) +
	logged("add_change", `{"title":"Log"}`, `{"id":"77aa01bc"}`) +
	scripted(2, `for (const i of [1, 2]) await tools.mcp__code_timeline__status({})`) + recorded("r2", 66) +
	logged("status", `{}`, `{}`) + logged("status", `{}`, `{}`)

func TestCallsThatAScriptComputesOrRepeatsAreCounted(t *testing.T) {
	r := measure(t, time.Time{}, map[string]string{codexFile: computedCalls})
	equal(t, []ToolCost{{"status", Tokens{Calls: 2, Estimated: 66}}, {"add_change", Tokens{Calls: 1, Estimated: 26}}}, r.Tools)
	equal(t, []EntryCost{{"77aa01bc", "Log", Tokens{Calls: 1, Estimated: 26}, 26.0 / 132}}, r.Entries)
}

func TestWhatACodexSubAgentInheritsIsNotCountedAgain(t *testing.T) {
	inherited := scripted(1, `tools.mcp__code_timeline__status({})`)
	r := measure(t, time.Time{}, map[string]string{
		codexFile: inherited + recorded("r1", 40),
		".codex/sessions/2026/01/02/rollout-2.jsonl": `{"ordinal":0,"type":"session_meta","payload":{"parent_thread_id":"t1","subagent_history_start_ordinal":2}}` + "\n" +
			inherited + scripted(2, `tools.mcp__code_timeline__search({})`) + recorded("r2", 30),
	})
	equal(t, []ToolCost{{"status", Tokens{Calls: 1, Estimated: 40}}, {"search", Tokens{Calls: 1, Estimated: 30}}}, r.Tools)
}

func FuzzTranscript(f *testing.F) {
	f.Add(claudeSession)
	f.Add(computedCalls)
	f.Add(codexScript + counted(9, 9, 0))
	f.Add(codexSession + recorded("r1", -5) + counted(3, 9, 70))
	f.Fuzz(func(t *testing.T, transcript string) {
		l := newCollector()
		thread := l.newThread("t", map[codexUsage]bool{})
		for line := range strings.Lines(transcript) {
			l.claudeLine([]byte(line), "s", false)
			thread.line([]byte(line))
		}
		r := &Report{}
		r.addCalls(r.addHost(HostTally{}, l, time.Time{}))
		entries := 0
		for _, e := range r.Entries {
			entries += e.Sum()
		}
		if entries < 0 || entries > r.Total.Sum() || r.Total.Sum() > r.Total.Output {
			t.Fatalf("entries took %d, calls %d and all output %d", entries, r.Total.Sum(), r.Total.Output)
		}
	})
}
