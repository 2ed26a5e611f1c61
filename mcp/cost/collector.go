package cost

import (
	"encoding/json"
	"regexp"
	"strings"
	"sync"
	"time"

	"code-timeline/store"
)

const (
	// bytesPerToken is low for both JSON and prose, so an estimate that uses it does not undercount a call.
	bytesPerToken = 3
	// maxTokens is above any real response, and keeps sums of damaged numbers from overflowing.
	maxTokens = 1 << 30
)

// collector gathers the responses in one host's transcripts, each once.
type collector struct {
	responses []*response
	byID      map[string]*response
	// calls holds ct's calls by the host's id for them, to be matched with their replies.
	calls    map[string]*call
	warnings []string
}

func newCollector() *collector {
	return &collector{byID: map[string]*response{}, calls: map[string]*call{}}
}

// response is one answer of a model. Hosts report usage for these, never for a call.
type response struct {
	conversation string
	at           time.Time
	// output includes reasoning, where the host says how much that was.
	output, reasoning int
	final             bool
	calls             []*call
	// otherBytes is the size of everything in the response that is not a ct call.
	otherBytes int
	// thought says that it holds reasoning of unknown length.
	thought bool

	// blocks holds the hashes of the blocks read so far, and subagent says that they came from a
	// sub-agent's file. Both serve to skip the copies of a Claude Code response.
	blocks   []uint64
	subagent bool
}

// call is one use of a ct tool.
type call struct {
	tool  string
	bytes int
	// entry is the short id of the entry that it made or names.
	entry, title string
	failed       bool
	// scripted says that it was found in a script, where its size is a guess.
	scripted bool
}

type pricedCall struct {
	*call
	Tokens
}

// ctTool gives the tool's own name if name is one of ct's. Codex turns the hyphen into an underscore.
func ctTool(name string) (tool string, ok bool) {
	tool, ok = strings.CutPrefix(strings.ReplaceAll(strings.TrimPrefix(name, "mcp__"), "-", "_"), "code_timeline__")
	return strings.TrimLeft(tool, "_"), ok
}

func newCall(tool string, arguments []byte) *call {
	var args struct{ ChangeID, Title string }
	// Arguments that are not JSON still cost their size.
	_ = json.Unmarshal(arguments, &args)
	return &call{tool: tool, bytes: len(tool) + len(arguments) + 1, entry: store.ShortID(args.ChangeID), title: args.Title}
}

func (c *call) records() bool { return c.tool == "add_change" || c.tool == "propose_change" }

// replyID finds the id in a reply, however many times the host has wrapped it in JSON strings.
var replyID = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"id\\*":\s*\\*"([\w-]{1,8})`)
})

func (l *collector) noteReply(callID string, reply []byte, failed bool) {
	c := l.calls[callID]
	if c == nil || !c.records() {
		return
	}
	c.failed = failed
	if match := replyID().FindSubmatch(reply); match != nil && !failed {
		c.entry = string(match[1])
	}
}

// price divides the response's tokens among its ct calls.
func (r *response) price() []pricedCall {
	callBytes, exact := 0, r.otherBytes == 0 && !r.thought
	for _, c := range r.calls {
		callBytes += c.bytes
		exact = exact && !c.scripted
	}
	tokens := max(r.output-r.reasoning, 0) * callBytes / max(callBytes+r.otherBytes, 1)
	if r.thought {
		// Hidden reasoning uses tokens but has no text to measure. Without this limit its tokens would be
		// charged to the calls.
		tokens = min(tokens, callBytes/bytesPerToken)
	}
	var priced []pricedCall
	for _, c := range r.calls {
		part := tokens * c.bytes / max(callBytes, 1)
		tokens, callBytes = tokens-part, callBytes-c.bytes
		if exact {
			priced = append(priced, pricedCall{c, Tokens{Calls: 1, Counted: part}})
		} else {
			priced = append(priced, pricedCall{c, Tokens{Calls: 1, Estimated: part}})
		}
	}
	return priced
}

func plausible(tokens int) int { return min(max(tokens, 0), maxTokens) }

// parseTime is zero for anything but a timestamp.
func parseTime(text string) time.Time {
	at, _ := time.Parse(time.RFC3339, text)
	return at
}
