package hook

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"code-timeline/store"

	"code-timeline/mcp/hosts"
)

// ToolKind says what a tool call can do to files.
type ToolKind int

const (
	// Harmless calls change no file.
	Harmless ToolKind = iota
	// Edit calls change the files that they name.
	Edit
	// Command calls may change any file. They are shell commands and the tools of other MCP servers.
	Command
	// Recording calls are those of ct's own tools that make an entry.
	Recording
)

// Tool is the call that an event is about.
type Tool struct {
	Kind ToolKind
	// ID is the same before and after the call. It is made from the input if the host gives none.
	ID string
	// Files holds the names that an edit gives, which may be relative.
	Files []string
	// Background says that a command goes on after its call has returned.
	Background bool
	// Subject is the title, or the proposal's id, that a recording call gives.
	Subject string
}

// toolInput holds the arguments that the hooks read, under each name that some host gives them.
type toolInput struct {
	FilePath      string `json:"file_path"`
	CamelFilePath string `json:"filePath"`
	NotebookPath  string `json:"notebook_path"`
	Path          string `json:"path"`
	Replacements  []struct {
		FilePath string `json:"filePath"`
	} `json:"replacements"`

	Command   string `json:"command"`
	Input     string `json:"input"`
	PatchText string `json:"patchText"`

	RunInBackground   bool `json:"run_in_background"`
	IsBackground      bool `json:"is_background"`
	CamelIsBackground bool `json:"isBackground"`

	Title    string `json:"title"`
	ChangeID string `json:"changeId"`
}

func toolOf(h hosts.Dialect, name, id string, raw json.RawMessage) Tool {
	if name == "" {
		return Tool{}
	}
	var in toolInput
	var text string
	if json.Unmarshal(raw, &text) == nil {
		raw, in.Input = json.RawMessage(text), text
	}
	// An argument of an unexpected type is skipped, and the others are still read.
	_ = json.Unmarshal(raw, &in)
	t := Tool{Kind: kindOf(h, name), ID: id}
	if id == "" {
		t.ID = name + " " + store.Hash(raw)[:16]
	}
	switch t.Kind {
	case Edit:
		if t.Files = in.files(); len(t.Files) == 0 {
			t.Kind = Command
		}
	case Command:
		t.Background = in.RunInBackground || in.IsBackground || in.CamelIsBackground || detaches(in.Command)
	case Recording:
		t.Subject = cmp.Or(in.Title, in.ChangeID)
	case Harmless:
	}
	return t
}

func kindOf(h hosts.Dialect, name string) ToolKind {
	endsWith := func(tool string) bool { return strings.HasSuffix(name, tool) }
	switch {
	case slices.Contains(h.EditTools, name):
		return Edit
	case slices.Contains(h.ShellTools, name):
		return Command
	case !strings.HasPrefix(name, h.MCPPrefix) || slices.Contains(h.ReadTools, name):
		return Harmless
	case slices.ContainsFunc([]string{"add_change", "propose_change", "mark_applied"}, endsWith):
		return Recording
	case strings.Contains(strings.ReplaceAll(name, "_", "-"), "code-timeline"):
		return Harmless
	}
	return Command
}

func (in toolInput) files() []string {
	files := []string{in.FilePath, in.CamelFilePath, in.NotebookPath, in.Path}
	for _, r := range in.Replacements {
		files = append(files, r.FilePath)
	}
	for line := range strings.Lines(cmp.Or(in.Command, in.PatchText, in.Input)) {
		for _, header := range [...]string{"*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:"} {
			if name, ok := strings.CutPrefix(line, header); ok {
				files = append(files, strings.TrimSpace(name))
			}
		}
	}
	return slices.DeleteFunc(files, func(name string) bool { return name == "" })
}

// detaches reports whether a shell line puts a command in the background with an & outside quotes.
// It reads no further than the start of a here-document, whose text is not shell.
func detaches(command string) bool {
	var quote byte
	for i := 0; i < len(command); i++ {
		switch c, rest := command[i], command[i:]; {
		case c == '\\' && quote != '\'':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '\'' || c == '"':
			quote = c
		case strings.HasPrefix(rest, "<<"):
			line, _, _ := strings.Cut(rest, "\n")
			command = command[:i+len(line)]
		case slices.Contains([]string{"&&", ">&", "<&", "&>", "|&"}, rest[:min(2, len(rest))]):
			i++
		case c == '&':
			return true
		}
	}
	return false
}
