package hook

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"

	"code-timeline/store"
)

// AnswerCall answers a hook that came as a call to the server. It returns what ct hook would print,
// which is to be sent even if there is an error.
func AnswerCall(ctx context.Context, st *store.Store, arguments json.RawMessage, call Call) (string, error) {
	var in struct {
		payload
		Hook string `json:"hook"`
		Host string `json:"host"`
	}
	if err := json.Unmarshal(arguments, &in); err != nil {
		return "", fmt.Errorf("the arguments are not a hook's event: %w", err)
	}
	host := HostNamed(in.Host)
	if thread, _ := call.Meta[host.ThreadKey].(string); thread != "" && thread != in.SessionID {
		in.AgentID = thread
	}
	answer := BeforeTool
	switch {
	case !filepath.IsAbs(in.Cwd) || in.Hook != "before" && in.Hook != "after":
		return "", errors.New("a hook's call needs an absolute cwd, and before or after as its hook; run ct init again")
	case in.Hook == "after":
		answer = AfterTool
	}
	ctx, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	out, err := answer(ctx, st, in.event(host))
	if out == (Output{}) {
		return "", err
	}
	text, encodeErr := json.Marshal(out)
	return string(text), errors.Join(err, encodeErr)
}
