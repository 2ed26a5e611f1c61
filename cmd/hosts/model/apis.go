package model

import "encoding/json"

type object = map[string]any

// api is one vendor's way to stream a reply. id is unique to the response.
type api struct {
	path   string
	stream func(r Reply, id string) []object
}

func apis() []api {
	return []api{
		{"/v1/messages", anthropicMessages}, {"/v1/responses", openAIResponses},
		{"/v1/chat/completions", openAIChat}, {":streamGenerateContent", geminiContent},
	}
}

func encode(value object) string {
	// Scripts hold only strings, numbers and lists.
	data, _ := json.Marshal(value)
	return string(data)
}

func anthropicMessages(r Reply, id string) []object {
	block, delta, reason := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": r.Text}, "end_turn"
	if r.Tool != "" {
		block = object{"type": "tool_use", "id": "toolu_" + id, "name": r.Tool, "input": object{}}
		delta, reason = object{"type": "input_json_delta", "partial_json": encode(r.Arguments)}, "tool_use"
	}
	usage := object{"input_tokens": 1, "output_tokens": 1}
	message := object{"id": "msg_" + id, "type": "message", "role": "assistant", "model": "scripted", "content": []object{}, "usage": usage}
	return []object{
		{"type": "message_start", "message": message},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": reason}, "usage": usage},
		{"type": "message_stop"},
	}
}

func openAIResponses(r Reply, id string) []object {
	var item object
	switch {
	case r.Tool == "":
		item = object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": r.Text}}}
	case r.Arguments == nil:
		item = object{"type": "custom_tool_call", "call_id": "call_" + id, "name": r.Tool, "input": r.Text}
	default:
		item = object{"type": "function_call", "call_id": "call_" + id, "name": r.Tool, "arguments": encode(r.Arguments)}
	}
	if item["id"] = "item_" + id; r.Namespace != "" {
		item["namespace"] = r.Namespace
	}
	response := object{"id": "resp_" + id, "usage": object{"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}}
	return []object{
		{"type": "response.created", "response": response},
		{"type": "response.output_item.done", "item": item},
		{"type": "response.completed", "response": response},
	}
}

func openAIChat(r Reply, id string) []object {
	delta, reason := object{"role": "assistant", "content": r.Text}, "stop"
	if r.Tool != "" {
		function := object{"name": r.Tool, "arguments": encode(r.Arguments)}
		delta["tool_calls"], reason = []object{{"index": 0, "id": "call_" + id, "type": "function", "function": function}}, "tool_calls"
	}
	return []object{{"id": id, "choices": []object{{"index": 0, "delta": delta, "finish_reason": reason}}}}
}

func geminiContent(r Reply, _ string) []object {
	part := object{"text": r.Text}
	if r.Tool != "" {
		part = object{"functionCall": object{"name": r.Tool, "args": r.Arguments}}
	}
	return []object{{"candidates": []object{{"finishReason": "STOP", "content": object{"role": "model", "parts": []object{part}}}}}}
}
