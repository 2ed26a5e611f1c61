package cost

import (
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

// noteScriptOutput gives recording calls their ids, if the script printed exactly one new id for each.
func noteScriptOutput(calls []*call, output []byte) {
	recording := slices.DeleteFunc(slices.Clone(calls), func(c *call) bool { return !c.records() })
	if len(recording) == 0 {
		return
	}
	var ids []string
	for _, match := range replyID().FindAllSubmatch(output, -1) {
		id := string(match[1])
		if !slices.Contains(ids, id) && !slices.ContainsFunc(calls, func(c *call) bool { return c.entry == id }) {
			ids = append(ids, id)
		}
	}
	if len(ids) == len(recording) {
		for i, c := range recording {
			c.entry = ids[i]
		}
	}
}
