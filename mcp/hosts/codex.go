package hosts

import (
	"path/filepath"

	"code-timeline/advisor/agent"
	"code-timeline/mcp/hosts/settings"
)

// Codex is OpenAI's Codex.
const Codex Name = "codex"

func codex() Host {
	d := Dialect{
		Name: string(Codex), Client: "codex-mcp-client", MCPPrefix: "mcp__", CallIDKey: "callId", ShellVariable: "CODEX_THREAD_ID",
		EditTools: []string{"apply_patch"}, ShellTools: []string{"Bash"}, callsServer: true, ThreadKey: "threadId",
	}
	return Host{
		Name: Codex, Title: agent.Codex.Title(), program: agent.Codex.Program(), dialect: d,
		locate: func(user userFolders) Files {
			dir := envOr("CODEX_HOME", filepath.Join(user.home, ".codex"))
			return Files{Dir: dir, File: filepath.Join(dir, "config.toml"), HooksFile: filepath.Join(dir, "hooks.json")}
		},
		server: serverLayout{
			list: settings.Key{"mcp_servers"}, write: writeCodexEntry, projectFile: ".codex/config.toml",
			addArguments:   func(program string) []string { return []string{"mcp", "add", agent.ServerName, "--", program, "mcp"} },
			takesEmptyFile: true, dropsComments: true,
		},
		hooks: hookLayout{
			timeout: hookTimeoutSeconds, positional: true, note: "Codex skips new hooks until you trust them: type /hooks in Codex once.",
			events: []hookEvent{
				eventWithoutHost("SessionStart", "start"), eventWithoutHost("Stop", "stop"), d.event("UserPromptSubmit", "prompt"),
				d.toolEvent("PreToolUse", "before"), d.toolEvent("PostToolUse", "after"),
				d.event("SubagentStop", "stop"), {name: "SessionEnd", subcommand: "end", host: Codex, timeout: 3},
			},
		},
		obstacles: obstacleFinders{projectFiles: []string{".codex/config.toml"}, denying: codexDenials, hooksOff: codexHooksOff, skipped: codexTrust},
	}
}

// writeCodexEntry writes the entry with two settings that codex mcp add cannot make. env_vars is
// needed because Codex hides nearly all of the environment from a server, and the approval mode
// because codex exec denies any call that would ask.
func writeCodexEntry(doc settings.Document, key settings.Key, program string, args []string) error {
	if err := writeEntry(doc, key, program, args); err != nil {
		return err
	}
	for _, name := range []string{agent.DataVariable, "XDG_CONFIG_HOME"} {
		if err := appendMissing(doc, key.With("env_vars"), name); err != nil {
			return err
		}
	}
	return setDefault(doc, key.With("default_tools_approval_mode"), "approve")
}

func codexDenials(file string) []string {
	server := settings.Key{"mcp_servers", agent.ServerName}
	keys := listDenials(file, server, "disabled_tools", "enabled_tools", recordTool)
	if isOff(file, server.With("enabled")...) {
		keys = append(keys, server.With("enabled").String())
	}
	return keys
}

func codexHooksOff(file string, _ State) string {
	for _, feature := range []string{"hooks", "codex_hooks"} {
		if isOff(file, "features", feature) {
			return "features." + feature
		}
	}
	return ""
}
