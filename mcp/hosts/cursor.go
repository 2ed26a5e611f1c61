package hosts

import (
	"path/filepath"

	"code-timeline/mcp/hosts/settings"
)

// Cursor is the Cursor editor. It has no command that registers a server.
const Cursor Name = "cursor"

func cursor() Host {
	d := Dialect{
		Name: string(Cursor), Client: "cursor-vscode", OwnField: "cursor_version",
		EditTools: []string{"Write", "StrReplace", "Delete", "ApplyPatch"}, ShellTools: []string{"Shell"},
		ReadTools:   []string{"Read", "Grep", "Glob", "Task", "WebFetch", "WebSearch"},
		ContextForm: AsFlatContext, GoOnForm: AsFollowup, NoContextAtPrompt: true,
	}
	return Host{
		Name: Cursor, Title: "Cursor", program: "cursor", dialect: d, IsEditor: true,
		locate: func(user userFolders) Files {
			dir := filepath.Join(user.home, ".cursor")
			return Files{Dir: dir, File: filepath.Join(dir, "mcp.json"), HooksFile: filepath.Join(dir, "hooks.json")}
		},
		server: serverLayout{list: settings.Key{"mcpServers"}, write: writeStdioEntry, projectFile: ".cursor/mcp.json"},
		hooks: hookLayout{flat: true, version: 1, timeout: hookTimeoutSeconds, events: []hookEvent{
			d.event("sessionStart", "start"), d.event("beforeSubmitPrompt", "prompt"),
			d.event("preToolUse", "before"), d.event("postToolUse", "after"), d.event("stop", "stop"),
		}},
	}
}
