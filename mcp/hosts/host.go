// Package hosts connects ct to the programs that run coding agents: it
// registers the MCP server, adds the hooks and keeps the instructions block.
//
// Every operation is first a Plan, which changes nothing and is empty when
// there is nothing to do. Settings that are not ct's own are never changed.
package hosts

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"code-timeline/advisor/agent"
	"code-timeline/mcp/hosts/settings"
)

// Name is a host as --agent spells it.
type Name string

// The hosts that ct can register with.
const (
	Claude   Name = "claude"
	Codex    Name = "codex"
	Cursor   Name = "cursor"
	Gemini   Name = "gemini"
	VSCode   Name = "vscode"
	OpenCode Name = "opencode"
)

// Host is where one host keeps its settings for the current user.
type Host struct {
	Name  Name
	Title string
	// Dir is the host's own folder, and File holds its list of MCP servers.
	Dir, File string
	// HooksFile holds the host's hooks, or is its plugin.
	HooksFile string

	program string
	servers settings.Key
	hooks   hookLayout
}

// All lists the hosts, whether or not they are installed.
func All() ([]Host, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil, fmt.Errorf("find the agents' settings: %w", err)
	}
	config, err := os.UserConfigDir()
	if err != nil {
		config = filepath.Join(home, ".config")
	}
	join := filepath.Join
	envOr := func(name, fallback string) string { return cmp.Or(os.Getenv(name), fallback) }
	claude := envOr("CLAUDE_CONFIG_DIR", join(home, ".claude"))
	codex := envOr("CODEX_HOME", join(home, ".codex"))
	cursor := join(home, ".cursor")
	gemini := join(envOr("GEMINI_CLI_HOME", home), ".gemini")
	vscode := join(config, "Code", "User")
	opencode := join(envOr("XDG_CONFIG_HOME", join(home, ".config")), "opencode")
	opencodeFile := join(opencode, "opencode.json")
	if exists(opencodeFile+"c") && !exists(opencodeFile) {
		opencodeFile += "c"
	}
	return []Host{
		{Name: Claude, Title: agent.Claude.Title(), program: agent.Claude.Program(), servers: settings.Key{"mcpServers"},
			Dir: claude, File: join(envOr("CLAUDE_CONFIG_DIR", home), ".claude.json"), HooksFile: join(claude, "settings.json"), hooks: claudeHooks()},
		{Name: Codex, Title: agent.Codex.Title(), program: agent.Codex.Program(), servers: settings.Key{"mcp_servers"},
			Dir: codex, File: join(codex, "config.toml"), HooksFile: join(codex, "hooks.json"), hooks: codexHooks()},
		{Name: Cursor, Title: "Cursor", program: "cursor", servers: settings.Key{"mcpServers"},
			Dir: cursor, File: join(cursor, "mcp.json"), HooksFile: join(cursor, "hooks.json"), hooks: cursorHooks()},
		{Name: Gemini, Title: "Gemini CLI", program: "gemini", servers: settings.Key{"mcpServers"},
			Dir: gemini, File: join(gemini, "settings.json"), HooksFile: join(gemini, "settings.json"), hooks: geminiHooks()},
		{Name: VSCode, Title: "VS Code", program: "code", servers: settings.Key{"servers"},
			Dir: vscode, File: join(vscode, "mcp.json"), HooksFile: join(home, ".copilot", "hooks", "code-timeline.json"), hooks: vscodeHooks()},
		{Name: OpenCode, Title: "OpenCode", program: "opencode", servers: settings.Key{"mcp"},
			Dir: opencode, File: opencodeFile, HooksFile: join(opencode, "plugins", "code-timeline.js"), hooks: opencodeHooks()},
	}, nil
}

// Choices lists the words that ParseNames takes.
func Choices() []string {
	return []string{string(Claude), string(Codex), "both", string(Cursor), string(Gemini), string(VSCode), string(OpenCode)}
}

// ParseNames reads the values of --agent. "both" is Claude Code and Codex.
func ParseNames(words []string) ([]Name, error) {
	var names []Name
	for _, word := range words {
		switch lower := strings.ToLower(strings.TrimSpace(word)); {
		case lower == "both" || lower == "ambos":
			names = append(names, Claude, Codex)
		case slices.Contains(Choices(), lower):
			names = append(names, Name(lower))
		default:
			return nil, fmt.Errorf("unknown agent %q; choose from %s", word, strings.Join(Choices(), ", "))
		}
	}
	return names, nil
}

// Select gives the named hosts or, with no names, those found on this machine.
func Select(names []Name) ([]Host, error) {
	all, err := All()
	return slices.DeleteFunc(all, func(h Host) bool {
		if len(names) == 0 {
			return !h.Found()
		}
		return !slices.Contains(names, h.Name)
	}), err
}

// Found reports whether the host's program or its settings are on this machine.
func (h Host) Found() bool { return h.runnable() || exists(h.Dir) || exists(h.File) }

func (h Host) runnable() bool {
	_, err := exec.LookPath(h.program)
	return err == nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// entryKey is where the server's entry is, or belongs, in the host's file.
func (h Host) entryKey(doc settings.Document) settings.Key {
	key := h.servers.With(agent.ServerName)
	if h.Name != OpenCode {
		return key
	}
	// OpenCode 2 keeps its servers one level down, and still reads those of version 1.
	var raw json.RawMessage
	var nested map[string]struct{}
	inFirstLayout, _ := doc.Get(key, &raw)
	if found, err := doc.Get(h.servers.With("servers"), &nested); found && err == nil && !inFirstLayout {
		return h.servers.With("servers", agent.ServerName)
	}
	return key
}

// addCommand is the host's own way to register the server, or nil. Cursor has
// none, and OpenCode's differs by version and may stop to ask questions.
func (h Host) addCommand(s Setup) []string {
	switch h.Name {
	case Claude:
		return []string{h.program, "mcp", "add", "--scope", "user", agent.ServerName, "--", s.Binary.Path, "mcp"}
	case Codex:
		return []string{h.program, "mcp", "add", agent.ServerName, "--", s.Binary.Path, "mcp"}
	case Gemini:
		return []string{h.program, "mcp", "add", "-s", "user", agent.ServerName, s.Binary.Path, "mcp"}
	case VSCode:
		// Strings and a list of them always encode.
		definition, _ := json.Marshal(struct {
			Name    string   `json:"name"`
			Type    string   `json:"type"`
			Command string   `json:"command"`
			Args    []string `json:"args"`
		}{agent.ServerName, "stdio", s.Binary.Path, []string{"mcp"}})
		return []string{h.program, "--add-mcp", string(definition)}
	}
	return nil
}

// removeCommand is only for Claude Code, whose file also holds the account
// and is rewritten by every running session.
func (h Host) removeCommand() []string {
	if h.Name != Claude {
		return nil
	}
	return []string{h.program, "mcp", "remove", "--scope", "user", agent.ServerName}
}

// InheritsEnvironment is false for editors, which are seldom started from a
// shell and so are given the data folder in the registration.
func (h Host) InheritsEnvironment() bool { return h.Name != Cursor && h.Name != VSCode }
