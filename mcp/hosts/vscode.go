package hosts

import (
	"encoding/json"
	"path/filepath"

	"code-timeline/advisor/agent"
	"code-timeline/mcp/hosts/settings"
)

// VSCode is Visual Studio Code.
const VSCode Name = "vscode"

func vsCode() Host {
	d := Dialect{
		Name: string(VSCode), Client: "Visual Studio Code", OwnField: "sessionId",
		EditTools: []string{
			"create_file", "replace_string_in_file", "multi_replace_string_in_file", "insert_edit_into_file", "edit_notebook_file", "apply_patch",
		},
		ShellTools: []string{"run_in_terminal", "run_task"},
		ReadTools:  []string{"read_file", "list_dir", "file_search", "grep_search", "semantic_search", "get_errors", "runSubagent"},
		GoOnForm:   AsNestedBlock, NoContextAtPrompt: true,
	}
	return Host{
		Name: VSCode, Title: "VS Code", program: "code", dialect: d, IsEditor: true,
		locate: func(user userFolders) Files {
			dir := filepath.Join(user.config, "Code", "User")
			return Files{Dir: dir, File: filepath.Join(dir, "mcp.json"), HooksFile: filepath.Join(user.home, ".copilot", "hooks", "code-timeline.json")}
		},
		server: serverLayout{list: settings.Key{"servers"}, write: writeStdioEntry, addArguments: vsCodeAddArguments, projectFile: ".vscode/mcp.json"},
		hooks: hookLayout{flat: true, timeout: hookTimeoutSeconds, events: []hookEvent{
			d.event("SessionStart", "start"), d.event("UserPromptSubmit", "prompt"),
			d.event("PreToolUse", "before"), d.event("PostToolUse", "after"), d.event("Stop", "stop"),
		}},
	}
}

func vsCodeAddArguments(program string) []string {
	// Strings and a list of them always encode.
	definition, _ := json.Marshal(struct {
		Name    string   `json:"name"`
		Type    string   `json:"type"`
		Command string   `json:"command"`
		Args    []string `json:"args"`
	}{agent.ServerName, "stdio", program, []string{"mcp"}})
	return []string{"--add-mcp", string(definition)}
}
