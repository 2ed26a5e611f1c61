package mcp

import (
	"context"
	"fmt"
	"runtime/debug"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	engine "code-timeline/advisor/agent"
	"code-timeline/mcp/hosts/hook"
)

// acceptHooks answers the hooks that a host sends as tool calls in place of starting ct hook. Their
// tool is not listed, so that no model is offered it. Like ct hook, it never fails, because the host
// would show the failure at every tool call.
func (s *server) acceptHooks(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		call, ok := request.(*sdk.CallToolRequest)
		if !ok || call.Params == nil || call.Params.Name != engine.HookTool {
			return next(ctx, method, request)
		}
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: s.answerHook(ctx, call)}}}, nil
	}
}

func (s *server) answerHook(ctx context.Context, call *sdk.CallToolRequest) string {
	defer func() {
		if p := recover(); p != nil {
			s.Warn(fmt.Sprintf("%s: %v\n%s", engine.HookTool, p, debug.Stack()))
		}
	}()
	text, err := hook.AnswerCall(ctx, s.Store, call.Params.Arguments, describeCall(call))
	if err != nil {
		s.Warn(err.Error())
	}
	return text
}
