package hosts

import (
	"path/filepath"
	"slices"
	"strings"

	"code-timeline/advisor/proc"
	"code-timeline/assets/plugins"
	"code-timeline/mcp/hosts/hook"
	"code-timeline/mcp/hosts/settings"
)

const (
	hookTimeoutSeconds = 30
	// waitTimeoutSeconds is how long after its last turn Claude Code can be woken.
	waitTimeoutSeconds = 7 * 24 * 60 * 60
)

// hookLayout describes how one host's hooks are installed.
type hookLayout struct {
	events []hookEvent
	// flat says that an event lists its handlers directly, and not in groups.
	flat bool
	// version is the number that the file must state, or 0.
	version int
	// timeout is in the host's own unit.
	timeout float64
	// positional says that the host remembers its trust in a hook by the hook's place in the file.
	positional bool
	// note is for the user to read once hooks were added.
	note string
	// plugin is the text of the hooks file, for a host that takes code in place of commands.
	plugin string
}

// hookEvent pairs a host's event with the ct hook subcommand that answers it.
type hookEvent struct {
	name, subcommand string
	// host is empty for the two hooks of the first release. Their commands stay as they were, since Codex trusts a hook by its text.
	host Name
	// matcher selects the tools that the event is sent for.
	matcher string
	// timeout is set where the host allows the event less than the layout's.
	timeout float64
	// serverInput is set if the running server can answer in place of the command.
	serverInput *hook.ServerInput
	// wakes says that the hook runs in the background, and can start a turn.
	wakes bool
}

func (e hookEvent) key() settings.Key { return settings.Key{"hooks", e.name} }

// arguments is what follows the program in the hook's command.
func (e hookEvent) arguments() string {
	if e.host == "" {
		return " hook " + e.subcommand
	}
	return " hook " + e.subcommand + " --host " + string(e.host)
}

// command is the shell line for the hook. Forward slashes suit every shell that hosts use on Windows.
func (e hookEvent) command(binary Binary) string {
	return proc.Quote(filepath.ToSlash(binary.Path)) + e.arguments()
}

// toolEvent is an event that is sent only for the tools that can change files or record an entry.
func toolEvent(name, subcommand string, host Name) hookEvent {
	h := hook.HostNamed(string(host))
	tools := slices.Concat(h.EditTools, h.ShellTools, []string{h.MCPPrefix + ".*"})
	return hookEvent{name: name, subcommand: subcommand, host: host, matcher: "^(" + strings.Join(tools, "|") + ")$", serverInput: h.ServerInputFor(subcommand)}
}

func event(name, subcommand string, host Name) hookEvent {
	return hookEvent{name: name, subcommand: subcommand, host: host}
}

func claudeHooks() hookLayout {
	return hookLayout{timeout: hookTimeoutSeconds, events: []hookEvent{
		event("SessionStart", "start", ""), event("Stop", "stop", ""), event("UserPromptSubmit", "prompt", Claude),
		toolEvent("PreToolUse", "before", Claude), toolEvent("PostToolUse", "after", Claude), toolEvent("PostToolUseFailure", "after", Claude),
		event("SubagentStop", "stop", Claude), event("SessionEnd", "end", Claude),
		{name: "Stop", subcommand: "wait", host: Claude, timeout: waitTimeoutSeconds, wakes: true},
	}}
}

func codexHooks() hookLayout {
	return hookLayout{
		timeout: hookTimeoutSeconds, positional: true, note: "Codex skips new hooks until you trust them: type /hooks in Codex once.",
		events: []hookEvent{
			event("SessionStart", "start", ""), event("Stop", "stop", ""), event("UserPromptSubmit", "prompt", Codex),
			toolEvent("PreToolUse", "before", Codex), toolEvent("PostToolUse", "after", Codex),
			event("SubagentStop", "stop", Codex), {name: "SessionEnd", subcommand: "end", host: Codex, timeout: 3},
		},
	}
}

func geminiHooks() hookLayout {
	return hookLayout{timeout: hookTimeoutSeconds * 1000, events: []hookEvent{
		event("SessionStart", "start", Gemini), event("BeforeAgent", "prompt", Gemini),
		toolEvent("BeforeTool", "before", Gemini), toolEvent("AfterTool", "after", Gemini),
		event("AfterAgent", "stop", Gemini), event("SessionEnd", "end", Gemini),
	}}
}

func cursorHooks() hookLayout {
	return hookLayout{flat: true, version: 1, timeout: hookTimeoutSeconds, events: []hookEvent{
		event("sessionStart", "start", Cursor), event("beforeSubmitPrompt", "prompt", Cursor),
		event("preToolUse", "before", Cursor), event("postToolUse", "after", Cursor), event("stop", "stop", Cursor),
	}}
}

func vscodeHooks() hookLayout {
	return hookLayout{flat: true, timeout: hookTimeoutSeconds, events: []hookEvent{
		event("SessionStart", "start", VSCode), event("UserPromptSubmit", "prompt", VSCode),
		event("PreToolUse", "before", VSCode), event("PostToolUse", "after", VSCode), event("Stop", "stop", VSCode),
	}}
}

func opencodeHooks() hookLayout { return hookLayout{plugin: plugins.OpenCode} }
