package agent

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"code-timeline/store"
)

// outcome is the result of a run, gathered from the events that the engine prints.
type outcome struct {
	// finished says that the event that ends a run came.
	finished bool
	answer   string
	failure  string
	usage    store.Usage
}

// read updates o from one line of the engine's output, and returns the progress lines to show for it.
// Engines gain event types often, so unknown lines are skipped.
func (o *outcome) read(engine Engine, line []byte) (progress []string) {
	if engine == Codex {
		return o.readCodex(line)
	}
	return o.readClaude(line)
}

type claudeEvent struct {
	Type, Subtype string
	Message       struct {
		Content []struct {
			Type, Text, Name string
			Input            struct {
				FilePath         string `json:"file_path"`
				Command, Pattern string
			}
		}
	}

	IsError bool `json:"is_error"`
	Status  int  `json:"api_error_status"`
	Result  string
	Errors  []string
	USD     float64 `json:"total_cost_usd"`
	Usage   struct {
		Input      int `json:"input_tokens"`
		CacheWrite int `json:"cache_creation_input_tokens"`
		CacheRead  int `json:"cache_read_input_tokens"`
		Output     int `json:"output_tokens"`
	}
	ModelUsage map[string]struct {
		InputTokens, CacheCreationInputTokens, CacheReadInputTokens, OutputTokens int
	}
}

func (o *outcome) readClaude(line []byte) (progress []string) {
	var event claudeEvent
	// A field of an unexpected type is left zero, and the rest are still filled.
	_ = json.Unmarshal(line, &event)
	switch event.Type {
	case "assistant":
		for _, block := range event.Message.Content {
			tool := strings.TrimPrefix(block.Name, "mcp__"+ServerName+"__")
			progress = append(progress, cmp.Or(block.Text, tool+" "+cmp.Or(block.Input.FilePath, block.Input.Command, block.Input.Pattern)))
		}
	case "result":
		*o = outcome{finished: true, answer: event.Result, usage: event.usage()}
		// A failed API call has the subtype "success".
		if event.IsError || strings.HasPrefix(event.Subtype, "error") {
			o.failure = cmp.Or(event.Result, strings.Join(event.Errors, "; "), event.Subtype, "it gave no reason")
			if event.Status != 0 {
				o.failure += fmt.Sprintf(" (status %d)", event.Status)
			}
		}
	}
	return progress
}

// usage prefers the count by model, which alone includes sub-agents.
func (e *claudeEvent) usage() store.Usage {
	u := store.Usage{USD: e.USD}
	for _, m := range e.ModelUsage {
		u.Input += m.InputTokens + m.CacheCreationInputTokens + m.CacheReadInputTokens
		u.Output += m.OutputTokens
	}
	u.Input = cmp.Or(u.Input, e.Usage.Input+e.Usage.CacheWrite+e.Usage.CacheRead)
	u.Output = cmp.Or(u.Output, e.Usage.Output)
	return u
}

func (o *outcome) readCodex(line []byte) (progress []string) {
	var event struct {
		Type, Message string
		Error         struct{ Message string }
		Item          struct {
			Type, Text, Command, Tool string
			Changes                   []struct{ Path string }
		}
		Usage struct {
			Input  int `json:"input_tokens"` // cached tokens included
			Output int `json:"output_tokens"`
		}
	}
	_ = json.Unmarshal(line, &event) // As in readClaude.
	switch event.Type {
	case "item.started":
		return []string{event.Item.Command}
	case "item.completed":
		if event.Item.Type == "agent_message" {
			o.answer = event.Item.Text
			return []string{o.answer}
		}
		for _, change := range event.Item.Changes {
			progress = append(progress, "Edit "+change.Path)
		}
		return append(progress, event.Item.Tool)
	case "error":
		// Codex may still recover, for instance by reconnecting.
		o.failure = event.Message
		return []string{event.Message}
	case "turn.failed":
		o.finished, o.failure = true, cmp.Or(event.Error.Message, o.failure, "it gave no reason")
	case "turn.completed":
		o.finished, o.failure = true, ""
		o.usage = store.Usage{Input: event.Usage.Input, Output: event.Usage.Output}
	}
	return nil
}
