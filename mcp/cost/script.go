package cost

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"

	"code-timeline/store"
)

// In code mode Codex calls tools from JavaScript, as tools.NAME({...}).
var (
	scriptCall = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\btools\.(\w+)\s*\(`) })
	scriptArg  = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\b(title|changeId)["']?\s*:\s*(?:"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)')`)
	})
)

// script is a piece of JavaScript in a response, with the ct calls that it makes.
type script struct {
	response *response
	calls    []*call
	// unlogged holds the calls that were found in the text and that Codex has not yet logged.
	unlogged   []*call
	otherBytes int
}

// loggedCall is Codex's record of an MCP call that ran.
type loggedCall struct {
	Type, ID, Server, Tool string
	Arguments, Result      json.RawMessage
}

// newScript adds a script's text to the response that holds it.
func newScript(r *response, text string) *script {
	s := &script{response: r}
	s.calls, s.otherBytes = scriptedCalls(text)
	s.unlogged = slices.Clone(s.calls)
	r.calls, r.otherBytes = append(r.calls, s.calls...), r.otherBytes+s.otherBytes
	return s
}

// noteCall takes in a call that the script made. The text does not show one whose
// name was computed, nor the later rounds of a loop, so those are added here.
func (s *script) noteCall(logged loggedCall) {
	tool, ours := ctTool(logged.Server + "__" + logged.Tool)
	if !ours {
		return
	}
	c := newCall(tool, logged.Arguments)
	if c.scripted = true; c.records() {
		match := replyID().FindSubmatch(logged.Result)
		if c.failed = match == nil; !c.failed {
			c.entry = string(match[1])
		}
	}
	if i := slices.IndexFunc(s.unlogged, func(found *call) bool { return found.tool == tool }); i >= 0 {
		c.bytes = s.unlogged[i].bytes
		*s.unlogged[i] = *c
		s.unlogged = slices.Delete(s.unlogged, i, i+1)
		return
	}
	c.bytes = s.reassignBytes(c.bytes)
	s.calls, s.response.calls = append(s.calls, c), append(s.response.calls, c)
}

// reassignBytes takes up to wanted bytes of the script for a call that its text did not show, and
// returns how many it took. They come from the text outside ct calls, or else from the longest call.
func (s *script) reassignBytes(wanted int) int {
	if s.otherBytes > 0 || len(s.calls) == 0 {
		given := min(wanted, s.otherBytes)
		s.otherBytes, s.response.otherBytes = s.otherBytes-given, s.response.otherBytes-given
		return given
	}
	longest := slices.MaxFunc(s.calls, func(a, b *call) int { return cmp.Compare(a.bytes, b.bytes) })
	given := min(wanted, longest.bytes/2)
	longest.bytes -= given
	return given
}

// scriptedCalls finds the ct calls in a script, and sizes the rest of it.
// A call is taken to run up to the next one, or to the script's end.
func scriptedCalls(script string) (calls []*call, otherBytes int) {
	otherBytes = len(script)
	matches := scriptCall().FindAllStringSubmatchIndex(script, -1)
	for i, m := range matches {
		tool, ours := ctTool(script[m[2]:m[3]])
		if !ours {
			continue
		}
		start, end := m[0], len(script)
		if i == 0 {
			start = 0 // What leads up to the first call prepares it.
		}
		if i+1 < len(matches) {
			end = matches[i+1][0]
		}
		c := &call{tool: strings.Clone(tool), bytes: end - start, scripted: true}
		for _, arg := range slices.Backward(scriptArg().FindAllStringSubmatch(script[start:end], -1)) {
			if value := strings.Clone(arg[2] + arg[3]); arg[1] == "title" {
				c.title = value
			} else {
				c.entry = store.ShortID(value)
			}
		}
		calls, otherBytes = append(calls, c), otherBytes-c.bytes
	}
	return calls, otherBytes
}

// noteOutput gives ids to the recording calls that Codex did not log, if the script printed exactly one new id for each.
func (s *script) noteOutput(output []byte) {
	recording := slices.DeleteFunc(slices.Clone(s.unlogged), func(c *call) bool { return !c.records() })
	if len(recording) == 0 {
		return
	}
	var ids []string
	for _, match := range replyID().FindAllSubmatch(output, -1) {
		id := string(match[1])
		if !slices.Contains(ids, id) && !slices.ContainsFunc(s.calls, func(c *call) bool { return c.entry == id }) {
			ids = append(ids, id)
		}
	}
	if len(ids) == len(recording) {
		for i, c := range recording {
			c.entry = ids[i]
		}
	}
}
