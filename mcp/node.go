package mcp

import (
	"context"
	"encoding/json"
	"reflect"
	"strconv"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// nodeTool translates a tool name of the Node tool, ct's predecessor. It returns ct's name for that
// tool, and the argument that the old name implies, if any.
func nodeTool(name string) (listed, argument, value string) {
	switch name {
	case "estado", "sync_report":
		return "status", "", ""
	case "buscar":
		return "search", "", ""
	case "start_web":
		return "web", "action", "open"
	case "stop_web":
		return "web", "action", "close"
	case "web_status":
		return "web", "action", "status"
	case "export_project":
		return "exchange_project", "direction", "export"
	case "import_project":
		return "exchange_project", "direction", "import"
	}
	return name, "", ""
}

// acceptNodeNames redirects calls to the Node tool's names, which cost no
// tokens because they are never listed.
func acceptNodeNames(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		if call, ok := request.(*sdk.CallToolRequest); ok && call.Params != nil {
			var argument, value string
			if call.Params.Name, argument, value = nodeTool(call.Params.Name); argument != "" {
				call.Params.Arguments = withArgument(call.Params.Arguments, argument, value)
			}
		}
		return next(ctx, method, request)
	}
}

// withArgument adds a member to a call's arguments. If they are not an object it leaves them as they
// are, for the decoder to refuse.
func withArgument(raw json.RawMessage, name, value string) json.RawMessage {
	given := map[string]json.RawMessage{}
	if object := unwrap(raw, reflect.TypeOf(given)); object != nil && json.Unmarshal(object, &given) != nil {
		return raw
	}
	given[name] = json.RawMessage(strconv.Quote(value))
	if joined, err := json.Marshal(given); err == nil {
		return joined
	}
	return raw
}
