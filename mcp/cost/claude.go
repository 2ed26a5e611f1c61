package cost

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"hash/fnv"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

type claudeRecord struct {
	Type, UUID, Timestamp string
	Message               struct {
		ID, Model  string
		StopReason string `json:"stop_reason"`
		Content    []claudeBlock
		Usage      struct {
			Output int `json:"output_tokens"`
		}
	}
}

type claudeBlock struct {
	Type, ID, Name, Text, Thinking string
	Input, Content                 json.RawMessage
	ToolUseID                      string `json:"tool_use_id"`
	IsError                        bool   `json:"is_error"`
}

// readClaude reads Claude Code's transcripts. Sub-agents come last, because their files may repeat a
// parent's response with other token counts.
func (l *collector) readClaude(ctx context.Context, dir string, since time.Time) {
	paths := l.transcripts(dir)
	for _, subagents := range []bool{false, true} {
		for _, path := range paths {
			conversation, _, subagent := strings.Cut(filepath.ToSlash(strings.TrimPrefix(path, dir)), "/subagents/")
			if subagent != subagents || ctx.Err() != nil {
				continue
			}
			if info, err := os.Stat(path); err == nil && info.ModTime().Before(since) {
				continue
			}
			conversation = strings.TrimSuffix(conversation, ".jsonl")
			l.readFile(ctx, path, func(line []byte) { l.claudeLine(line, conversation, subagent) })
		}
	}
}

func (l *collector) claudeLine(line []byte, conversation string, subagent bool) {
	// Most bytes of a transcript are other tools' output, which is not worth decoding.
	if !bytes.Contains(line, []byte(`"assistant"`)) && !l.answersCall(line) {
		return
	}
	var record claudeRecord
	// A field of another type, such as content that is a string, is left zero and the rest are filled.
	_ = json.Unmarshal(line, &record)
	message := record.Message
	if record.Type != "assistant" {
		for _, block := range message.Content {
			l.noteReply(block.ToolUseID, block.Content, block.IsError)
		}
		return
	}
	id := cmp.Or(message.ID, record.UUID)
	if id == "" || message.Model == "<synthetic>" {
		return
	}
	// A response is written as one line for each block, and only the last may have the final usage.
	r := l.byID[id]
	if r == nil {
		r = &response{conversation: conversation, at: parseTime(record.Timestamp), subagent: subagent}
		l.byID[id], l.responses = r, append(l.responses, r)
	} else if subagent && !r.subagent {
		return
	}
	r.output, r.final = max(r.output, plausible(message.Usage.Output)), r.final || message.StopReason != ""
	for _, block := range message.Content {
		l.addClaudeBlock(r, block)
	}
}

// answersCall reports whether line holds the reply to a ct call.
func (l *collector) answersCall(line []byte) bool {
	for {
		_, rest, found := bytes.Cut(line, []byte(`"tool_use_id"`))
		if !found {
			return false
		}
		id, _, _ := bytes.Cut(bytes.TrimLeft(rest, `: "`), []byte(`"`))
		if l.calls[string(id)] != nil {
			return true
		}
		line = rest
	}
}

func (l *collector) addClaudeBlock(r *response, block claudeBlock) {
	hash := fnv.New64a()
	hash.Write([]byte(block.Type + block.ID + block.Text + block.Thinking))
	if slices.Contains(r.blocks, hash.Sum64()) {
		return // A resumed conversation repeats the lines of the earlier one.
	}
	r.blocks = append(r.blocks, hash.Sum64())
	if tool, ok := ctTool(block.Name); ok {
		c := newCall(tool, block.Input)
		l.calls[block.ID], r.calls = c, append(r.calls, c)
		return
	}
	r.thought = r.thought || strings.HasSuffix(block.Type, "thinking")
	r.otherBytes += len(block.Text) + len(block.Thinking) + len(block.Name) + len(block.Input)
}
