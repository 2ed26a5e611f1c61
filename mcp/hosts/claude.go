package hosts

import (
	"path/filepath"
	"slices"

	"code-timeline/advisor/agent"
	"code-timeline/mcp/hosts/settings"
)

// Claude is Claude Code.
const Claude Name = "claude"

const (
	// claudeServerRule names all of this server's tools in a permission rule.
	claudeServerRule = "mcp__" + agent.ServerName
	// claudeWaitSeconds is how long after its last turn Claude Code can be woken.
	claudeWaitSeconds = 7 * 24 * 60 * 60
)

func claudeCode() Host {
	d := Dialect{
		Name: string(Claude), Client: "claude-code", MCPPrefix: "mcp__", CallIDKey: "claudecode/toolUseId", ShellVariable: "CLAUDE_CODE_SESSION_ID",
		EditTools: []string{"Edit", "MultiEdit", "Write", "NotebookEdit"}, ShellTools: []string{"Bash", "PowerShell"},
		callsServer: true, WakesOnExit: true,
		// Claude Code shows a blocked stop as a problem, and goes on just as well after added context.
		GoOnForm: AsContext,
	}
	return Host{
		Name: Claude, Title: agent.Claude.Title(), program: agent.Claude.Program(), dialect: d, strictJSON: true,
		locate: func(user userFolders) Files {
			dir := envOr("CLAUDE_CONFIG_DIR", filepath.Join(user.home, ".claude"))
			return Files{Dir: dir, File: filepath.Join(envOr("CLAUDE_CONFIG_DIR", user.home), ".claude.json"), HooksFile: filepath.Join(dir, "settings.json")}
		},
		server: serverLayout{
			list: settings.Key{"mcpServers"}, write: writeStdioEntry, projectFile: ".mcp.json", projectKey: claudeProjectKey,
			addArguments: func(program string) []string {
				return []string{"mcp", "add", "--scope", "user", agent.ServerName, "--", program, "mcp"}
			},
			// Removal goes through Claude Code too, because its file also holds the account, and every running
			// copy of it rewrites that file.
			removeArguments: []string{"mcp", "remove", "--scope", "user", agent.ServerName},
		},
		permission: permission{key: settings.Key{"permissions", "allow"}, rule: claudeServerRule + "__*"},
		hooks: hookLayout{timeout: hookTimeoutSeconds, events: []hookEvent{
			eventWithoutHost("SessionStart", "start"), eventWithoutHost("Stop", "stop"), d.event("UserPromptSubmit", "prompt"),
			d.toolEvent("PreToolUse", "before"), d.toolEvent("PostToolUse", "after"), d.toolEvent("PostToolUseFailure", "after"),
			d.event("SubagentStop", "stop"), d.event("SessionEnd", "end"),
			{name: "Stop", subcommand: "wait", host: Claude, timeout: claudeWaitSeconds, wakes: true},
		}},
		instructions: instructionsLayout{ownFile: "CLAUDE.md"},
		obstacles: obstacleFinders{
			userFile:     func(f Files) string { return f.HooksFile },
			projectFiles: []string{".claude/settings.json", ".claude/settings.local.json"},
			denying:      claudeDenials, turnedOff: claudeTurnedOff, hooksOff: claudeHooksOff,
		},
	}
}

func claudeProjectKey(root string) settings.Key {
	return settings.Key{"projects", filepath.ToSlash(root)}
}

func claudeDenials(file string) (keys []string) {
	if slices.ContainsFunc(setting[[]string](file, "permissions", "deny"), func(rule string) bool {
		return rule == claudeServerRule || matches(rule, claudeServerRule+"__"+recordTool)
	}) {
		keys = append(keys, "permissions.deny")
	}
	type named struct{ ServerName string }
	if slices.Contains(setting[[]named](file, "deniedMcpServers"), named{agent.ServerName}) {
		keys = append(keys, "deniedMcpServers")
	}
	return keys
}

func claudeTurnedOff(f Files, roots []string) (found []Obstacle) {
	for _, root := range roots {
		if slices.Contains(setting[[]string](f.File, claudeProjectKey(root).With("disabledMcpServers")...), agent.ServerName) {
			found = append(found, Obstacle{"ct is turned off in " + root, "turn " + agent.ServerName + " on there with /mcp"})
		}
	}
	return found
}

func claudeHooksOff(file string, _ State) string {
	if setting[bool](file, "disableAllHooks") {
		return "disableAllHooks"
	}
	return ""
}
