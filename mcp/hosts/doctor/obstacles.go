package doctor

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"code-timeline/advisor/agent"
	"code-timeline/mcp/hosts"
	"code-timeline/mcp/hosts/settings"
)

// recordTool is the tool without which an agent records nothing.
const recordTool = "add_change"

// obstacle is a setting of the user's that keeps a host from using what ct installed.
type obstacle struct{ detail, fix string }

func (x *exam) warn(h hosts.Host, obstacles []obstacle) {
	for _, o := range obstacles {
		x.add(Warning, h.Title, o.detail, o.fix)
	}
}

// setting reads one value from a host's file. It is the zero value if the file or the value is missing or unreadable.
func setting[T any](file string, key ...string) (value T) {
	if f, err := settings.Read(file, 0); err == nil {
		if doc, err := settings.Parse(f); err == nil {
			_, _ = doc.Get(key, &value)
		}
	}
	return value
}

// settingsFiles lists the user's settings for a host, and then those in each linked repository.
func (x *exam) settingsFiles(h hosts.Host) []string {
	files := []string{h.File}
	if h.Name == hosts.Claude {
		files = []string{h.HooksFile}
	}
	local := map[hosts.Name][]string{
		hosts.Claude: {".claude/settings.json", ".claude/settings.local.json"}, hosts.Codex: {".codex/config.toml"},
		hosts.Gemini: {".gemini/settings.json"}, hosts.OpenCode: {"opencode.json"},
	}
	for _, root := range x.roots {
		for _, name := range local[h.Name] {
			if file := filepath.Join(root, name); !slices.Contains(files, file) {
				files = append(files, file)
			}
		}
	}
	return files
}

// denials lists the settings that deny the agent the server, or its tool for recording.
func (x *exam) denials(h hosts.Host) []obstacle {
	var found []obstacle
	deny := func(file string, keys ...string) {
		for _, key := range keys {
			found = append(found, obstacle{
				fmt.Sprintf("ct is registered, but %s in %s denies it", key, file),
				fmt.Sprintf("change %s so that %s and its tool %s are allowed", key, agent.ServerName, recordTool),
			})
		}
	}
	denying := map[hosts.Name]func(file string) []string{
		hosts.Claude: claudeDenials, hosts.Codex: codexDenials, hosts.Gemini: geminiDenials, hosts.OpenCode: openCodeDenials,
	}[h.Name]
	if denying == nil {
		return nil
	}
	for _, file := range x.settingsFiles(h) {
		deny(file, denying(file)...)
	}
	switch h.Name {
	case hosts.Claude:
		for _, root := range x.roots {
			if slices.Contains(setting[[]string](h.File, "projects", filepath.ToSlash(root), "disabledMcpServers"), agent.ServerName) {
				found = append(found, obstacle{"ct is turned off in " + root, "turn " + agent.ServerName + " on there with /mcp"})
			}
		}
	case hosts.Gemini:
		if isOff(filepath.Join(h.Dir, "mcp-server-enablement.json"), agent.ServerName, "enabled") {
			found = append(found, obstacle{"ct is registered but turned off", "gemini mcp enable " + agent.ServerName})
		}
	}
	return found
}

func isOff(file string, key ...string) bool {
	on := setting[*bool](file, key...)
	return on != nil && !*on
}

func matches(pattern, name string) bool {
	matched, _ := path.Match(pattern, name) // A malformed pattern matches nothing.
	return matched
}

func claudeDenials(file string) (keys []string) {
	const server = "mcp__" + agent.ServerName
	if slices.ContainsFunc(setting[[]string](file, "permissions", "deny"), func(rule string) bool {
		return rule == server || matches(rule, server+"__"+recordTool)
	}) {
		keys = append(keys, "permissions.deny")
	}
	type named struct{ ServerName string }
	if slices.Contains(setting[[]named](file, "deniedMcpServers"), named{agent.ServerName}) {
		keys = append(keys, "deniedMcpServers")
	}
	return keys
}

// listDenials checks a name against a list of what is denied, and against a list of all that is allowed if there is one.
func listDenials(file string, table settings.Key, denied, allowed, name string) (keys []string) {
	if slices.Contains(setting[[]string](file, table.With(denied)...), name) {
		keys = append(keys, table.With(denied).String())
	}
	if list := setting[[]string](file, table.With(allowed)...); len(list) > 0 && !slices.Contains(list, name) {
		keys = append(keys, table.With(allowed).String())
	}
	return keys
}

func codexDenials(file string) []string {
	server := settings.Key{"mcp_servers", agent.ServerName}
	keys := listDenials(file, server, "disabled_tools", "enabled_tools", recordTool)
	if isOff(file, server.With("enabled")...) {
		keys = append(keys, server.With("enabled").String())
	}
	return keys
}

func geminiDenials(file string) []string {
	return append(listDenials(file, settings.Key{"mcp"}, "excluded", "allowed", agent.ServerName),
		listDenials(file, settings.Key{"mcpServers", agent.ServerName}, "excludeTools", "includeTools", recordTool)...)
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

// skippedHooks lists the reasons why a host does not run hooks of ct's that are installed.
func (x *exam) skippedHooks(h hosts.Host, state hosts.State) []obstacle {
	var found []obstacle
	off := func(file, key string) {
		found = append(found, obstacle{fmt.Sprintf("%s in %s turns its hooks off", key, file), "remove that setting"})
	}
	for _, file := range x.settingsFiles(h) {
		switch {
		case h.Name == hosts.Claude && setting[bool](file, "disableAllHooks"):
			off(file, "disableAllHooks")
		case h.Name == hosts.Codex && isOff(file, "features", "hooks"):
			off(file, "features.hooks")
		case h.Name == hosts.Codex && isOff(file, "features", "codex_hooks"):
			off(file, "features.codex_hooks")
		case h.Name == hosts.Gemini && isOff(file, "hooksConfig", "enabled"):
			off(file, "hooksConfig.enabled")
		case h.Name == hosts.Gemini && slices.ContainsFunc(setting[[]string](file, "hooksConfig", "disabled"), func(command string) bool {
			return runsHook(command, state)
		}):
			off(file, "hooksConfig.disabled")
		}
	}
	if h.Name == hosts.Codex {
		found = append(found, codexTrust(h, state)...)
	}
	return found
}
