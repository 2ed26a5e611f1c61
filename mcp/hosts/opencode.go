package hosts

import (
	"encoding/json"
	"errors"
	"path/filepath"

	"code-timeline/advisor/agent"
	"code-timeline/assets/plugins"
	"code-timeline/mcp/hosts/settings"
)

// OpenCode is OpenCode. Its own command for adding a server is not used, because it differs by version and may stop to ask questions.
const OpenCode Name = "opencode"

func openCode() Host {
	return Host{
		Name: OpenCode, Title: "OpenCode", program: "opencode", locate: locateOpenCode,
		dialect: Dialect{
			Name: string(OpenCode), Client: "opencode", SubagentsEndFirst: true,
			EditTools: []string{"edit", "multiedit", "write", "patch", "apply_patch"}, ShellTools: []string{"bash"},
			ReadTools: []string{"read", "grep", "glob", "list", "lsp", "task", "skill", "question", "todoread", "todowrite", "webfetch", "websearch"},
		},
		server:    serverLayout{list: settings.Key{"mcp"}, find: findOpenCodeEntry, write: writeOpenCodeEntry, projectFile: "opencode.json"},
		hooks:     hookLayout{plugin: plugins.OpenCode},
		obstacles: obstacleFinders{projectFiles: []string{"opencode.json"}, denying: openCodeDenials},
	}
}

func locateOpenCode(user userFolders) Files {
	dir := filepath.Join(envOr("XDG_CONFIG_HOME", filepath.Join(user.home, ".config")), "opencode")
	file := filepath.Join(dir, "opencode.json")
	if exists(file+"c") && !exists(file) {
		file += "c"
	}
	return Files{Dir: dir, File: file, HooksFile: filepath.Join(dir, "plugins", "code-timeline.js")}
}

// findOpenCodeEntry returns the key of ct's entry. OpenCode 1 keeps its servers under mcp. OpenCode 2
// keeps them under mcp.servers, and still reads the old place.
func findOpenCodeEntry(doc settings.Document) settings.Key {
	first, second := settings.Key{"mcp"}, settings.Key{"mcp", "servers"}
	inFirstLayout, _ := doc.Get(first.With(agent.ServerName), new(json.RawMessage))
	if found, err := doc.Get(second, new(map[string]struct{})); found && err == nil && !inFirstLayout {
		return second.With(agent.ServerName)
	}
	return first.With(agent.ServerName)
}

func writeOpenCodeEntry(doc settings.Document, key settings.Key, program string, args []string) error {
	return errors.Join(doc.Set(key.With("type"), "local"), doc.Set(key.With("command"), append([]string{program}, args...)))
}

func openCodeDenials(file string) (keys []string) {
	for _, pattern := range []string{"*", "_*", "_" + recordTool} {
		name := agent.ServerName + pattern
		if isOff(file, "tools", name) {
			keys = append(keys, "tools."+name)
		}
		if setting[string](file, "permission", name) == "deny" {
			keys = append(keys, "permission."+name)
		}
	}
	return keys
}
