package hosts

import (
	"path/filepath"
	"slices"

	"code-timeline/advisor/agent"
	"code-timeline/mcp/hosts/settings"
)

// Gemini is Gemini CLI.
const Gemini Name = "gemini"

const geminiProjectFile = ".gemini/settings.json"

func geminiCLI() Host {
	d := Dialect{
		Name: string(Gemini), Client: "gemini-cli-mcp-client", MCPPrefix: "mcp_",
		EditTools: []string{"replace", "write_file"}, ShellTools: []string{"run_shell_command"},
	}
	return Host{
		Name: Gemini, Title: "Gemini CLI", program: "gemini", dialect: d,
		locate: func(user userFolders) Files {
			dir := filepath.Join(envOr("GEMINI_CLI_HOME", user.home), ".gemini")
			file := filepath.Join(dir, "settings.json")
			return Files{Dir: dir, File: file, HooksFile: file}
		},
		server: serverLayout{
			list: settings.Key{"mcpServers"}, write: writeGeminiEntry, projectFile: geminiProjectFile,
			addArguments: func(program string) []string {
				return []string{"mcp", "add", "-s", "user", agent.ServerName, program, "mcp"}
			},
		},
		hooks: hookLayout{timeout: hookTimeoutSeconds * 1000, events: []hookEvent{
			d.event("SessionStart", "start"), d.event("BeforeAgent", "prompt"),
			d.toolEvent("BeforeTool", "before"), d.toolEvent("AfterTool", "after"),
			d.event("AfterAgent", "stop"), d.event("SessionEnd", "end"),
		}},
		instructions: instructionsLayout{ownFile: "GEMINI.md", namesKey: settings.Key{"context", "fileName"}},
		obstacles:    obstacleFinders{projectFiles: []string{geminiProjectFile}, denying: geminiDenials, turnedOff: geminiTurnedOff, hooksOff: geminiHooksOff},
	}
}

func writeGeminiEntry(doc settings.Document, key settings.Key, program string, args []string) error {
	if err := writeEntry(doc, key, program, args); err != nil {
		return err
	}
	return setDefault(doc, key.With("trust"), true)
}

func geminiDenials(file string) []string {
	return append(listDenials(file, settings.Key{"mcp"}, "excluded", "allowed", agent.ServerName),
		listDenials(file, settings.Key{"mcpServers", agent.ServerName}, "excludeTools", "includeTools", recordTool)...)
}

func geminiTurnedOff(f Files, _ []string) []Obstacle {
	if isOff(filepath.Join(f.Dir, "mcp-server-enablement.json"), agent.ServerName, "enabled") {
		return []Obstacle{{"ct is registered but turned off", "gemini mcp enable " + agent.ServerName}}
	}
	return nil
}

func geminiHooksOff(file string, state State) string {
	switch {
	case isOff(file, "hooksConfig", "enabled"):
		return "hooksConfig.enabled"
	case slices.ContainsFunc(setting[[]string](file, "hooksConfig", "disabled"), state.runsHook):
		return "hooksConfig.disabled"
	}
	return ""
}
