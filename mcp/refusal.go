package mcp

import (
	"fmt"
	"regexp"
	"slices"
	"sync"
)

// edgeBytes is how much of each end of a refused message is searched for its id.
const edgeBytes = 256

// idAtEdge finds the id where clients put it: before or after the parameters.
var idAtEdge = sync.OnceValue(func() *regexp.Regexp {
	const id, scalar = `"id"\s*:\s*(0|[1-9]\d*|"[\w.:-]*")\s*`, `"\w+"\s*:\s*"[^"]*"\s*`
	return regexp.MustCompile(`^\{\s*(?:` + scalar + `,\s*)*` + id + `,|,\s*` + id + `(?:,\s*` + scalar + `)*\}$`)
})

// refusal is the answer to a message that cannot be served. It carries the
// message's id if that can be found, so that the caller does not wait for ever.
func refusal(message []byte, code int, advice string) []byte {
	if len(message) > 2*edgeBytes {
		message = slices.Concat(message[:edgeBytes], message[len(message)-edgeBytes:])
	}
	id := "null"
	if match := idAtEdge().FindSubmatch(message); match != nil {
		id = string(match[1]) + string(match[2])
	}
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%q}}`, id, code, advice)
}
