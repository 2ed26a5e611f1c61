package cost

import (
	"cmp"
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
)

type codexUsage struct {
	Input     int `json:"input_tokens"`
	Output    int `json:"output_tokens"`
	Reasoning int `json:"reasoning_output_tokens"`
}

type codexRecord struct {
	Timestamp, Type string
	Ordinal         *int
	Payload         struct {
		Type, Role, Name, Namespace, Arguments, Input string

		ForkedFrom string `json:"forked_from_id"`
		Parent     string `json:"parent_thread_id"`
		CallID     string `json:"call_id"`
		ResponseID string `json:"response_id"`
		OwnStart   int    `json:"subagent_history_start_ordinal"`
		Item       loggedCall
		Output     json.RawMessage
		Action     json.RawMessage
		Content    []struct{ Text string }
		Usage      codexUsage
		Info       *struct {
			Total codexUsage `json:"total_token_usage"`
			Last  codexUsage `json:"last_token_usage"`
		}
	}
}

// readCodex reads Codex's transcripts in the order of their names, which start with the time. A parent
// therefore comes before the forks that repeat its counts. A conversation that is also archived is read once.
func (l *collector) readCodex(ctx context.Context, home string) {
	name := func(path string) string { return strings.TrimSuffix(filepath.Base(path), ".zst") }
	paths := append(l.transcripts(filepath.Join(home, "sessions")), l.transcripts(filepath.Join(home, "archived_sessions"))...)
	slices.SortStableFunc(paths, func(a, b string) int { return cmp.Compare(name(a), name(b)) })
	totals := map[codexUsage]bool{}
	for _, path := range slices.CompactFunc(paths, func(a, b string) bool { return name(a) == name(b) }) {
		if ctx.Err() == nil {
			l.readFile(ctx, path, l.newThread(name(path), totals).line)
		}
	}
}

// codexThread reads one conversation, which Codex calls a thread. In its file, the token usage of a
// response follows the response's items.
type codexThread struct {
	*collector
	name string
	// totals holds every running total met so far, in any thread.
	totals map[codexUsage]bool
	// scripts holds each script by its call id.
	scripts map[string]*script

	// running is the latest script, which makes the MCP calls that are logged next.
	running *script

	forked bool
	// ownStart is the ordinal of a sub-agent's first record. Those before it are copies of its parent's.
	ownStart int
	// recorded says that the file has a usage record for each response. The running totals are then ignored.
	recorded bool
	total    *codexUsage
	// open gathers items until their usage arrives; last is the response before it.
	open, last *response
}

func (l *collector) newThread(name string, totals map[codexUsage]bool) *codexThread {
	return &codexThread{collector: l, name: name, totals: totals, scripts: map[string]*script{}, open: &response{}}
}

func (t *codexThread) line(line []byte) {
	var record codexRecord
	// A field of another type is left zero and the rest are filled.
	_ = json.Unmarshal(line, &record)
	switch p := &record.Payload; {
	case record.Type == "session_meta":
		t.forked = t.forked || p.ForkedFrom != "" || p.Parent != ""
		t.ownStart = max(t.ownStart, p.OwnStart)
	case record.Ordinal != nil && *record.Ordinal < t.ownStart && p.Type != "token_count":
	case record.Type == "response_item":
		t.item(&record)
	case p.Type == "item_completed" && p.Item.Type == "McpToolCall" && t.calls[p.Item.ID] == nil && t.running != nil:
		t.running.noteCall(p.Item)
	case record.Type == "token_usage_record":
		t.usageRecord(&record)
	case p.Type == "token_count" && p.Info != nil:
		t.count(&record)
	}
}

func (t *codexThread) item(record *codexRecord) {
	p := &record.Payload
	name := p.Name
	if p.Namespace != "" {
		name = p.Namespace + "__" + name
	}
	switch tool, ours := ctTool(name); {
	case strings.HasSuffix(p.Type, "_output"):
		// Codex does not mark a failed call, but its reply has no id.
		t.noteReply(p.CallID, p.Output, !replyID().Match(p.Output))
		if s := t.scripts[p.CallID]; s != nil {
			s.noteOutput(p.Output)
		}
	case ours:
		c := newCall(tool, []byte(p.Arguments))
		t.calls[p.CallID], t.open.calls = c, append(t.open.calls, c)
	case p.Type == "custom_tool_call" && p.Name != "apply_patch":
		t.running = newScript(t.open, p.Input)
		t.scripts[p.CallID] = t.running
	case p.Type != "message":
		t.open.otherBytes += len(p.Name) + len(p.Arguments) + len(p.Input) + len(p.Action)
	case p.Role == "assistant":
		for _, part := range p.Content {
			t.open.otherBytes += len(part.Text)
		}
	}
}

// count reads a running total of tokens. Codex often repeats the same total, so only a change in it
// marks a new response.
func (t *codexThread) count(record *codexRecord) {
	total, usage := record.Payload.Info.Total, record.Payload.Info.Last
	previous, replayed := t.total, t.forked && t.totals[total]
	t.total, t.totals[total] = &total, true
	switch {
	case t.recorded || previous != nil && total == *previous:
		return
	case replayed:
		t.open = &response{}
		return
	case previous != nil && total.Output >= previous.Output:
		usage = codexUsage{Output: total.Output - previous.Output, Reasoning: total.Reasoning - previous.Reasoning}
	case previous == nil && !t.forked:
		usage = total
	}
	t.close(record, usage)
}

func (t *codexThread) usageRecord(record *codexRecord) {
	id, usage := record.Payload.ResponseID, record.Payload.Usage
	first := !t.recorded
	t.recorded = true
	switch {
	case id != "" && t.byID[id] != nil:
		if t.byID[id].conversation != t.name {
			t.open = &response{} // A fork replays its parent's items too.
		}
		return
	case first && t.last != nil && t.last.output == usage.Output && t.open.otherBytes+len(t.open.calls) == 0:
		// The running total has just reported this same response.
	default:
		t.close(record, usage)
	}
	t.byID[id] = t.last
}

func (t *codexThread) close(record *codexRecord, usage codexUsage) {
	r := t.open
	r.conversation, r.at, r.final = t.name, parseTime(record.Timestamp), true
	r.output, r.reasoning = plausible(usage.Output), plausible(usage.Reasoning)
	t.responses, t.last, t.open = append(t.responses, r), r, &response{}
}
