package hosts_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"code-timeline/advisor/agent/agenttest"
	"code-timeline/mcp/hosts"
)

// The hash is one that Codex 0.177.3 accepted for this hook.
const (
	stopHook    = `{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"make lint"}]},{"hooks":[{"type":"command","command":"/mnt/bin/ct hook stop","timeout":30}]}]}}`
	stopState   = "[hooks.state.'HOOKS:stop:1:0']\n"
	stopTrusted = stopState + "trusted_hash = 'sha256:b40bf8f290bb27859083c4bb3dace4754ec886c9d20cbd26e732a1db0af1f608'\n"
)

func TestSettingsThatKeepAHostFromUsingCTAreNamed(t *testing.T) {
	const claude, codex, gemini = ".claude/settings.json", ".codex/config.toml", ".gemini/settings.json"
	for name, c := range map[string]struct {
		host             hosts.Name
		file, text, want string
	}{
		"another server denied": {hosts.Claude, claude, `{"permissions":{"deny":["mcp__other","mcp__code-timeline__web"]}}`, ""},
		"server denied":         {hosts.Claude, claude, `{"permissions":{"deny":["mcp__code-timeline"]}}`, "permissions.deny"},
		"denied in one project": {hosts.Claude, "repo/.claude/settings.local.json", `{"permissions":{"deny":["mcp__code-timeline__*"]}}`, "settings.local.json denies"},
		"server on a deny list": {hosts.Claude, claude, `{"deniedMcpServers":[{"serverName":"code-timeline"}]}`, "deniedMcpServers"},
		"all hooks off":         {hosts.Claude, claude, `{"disableAllHooks":true}`, "disableAllHooks"},
		"trusted":               {hosts.Codex, codex, stopTrusted, ""},
		"never trusted":         {hosts.Codex, codex, "", "not trusted, so Codex skips them: Stop"},
		"changed since":         {hosts.Codex, codex, stopState + "trusted_hash = 'sha256:00'", "not trusted"},
		"one hook off":          {hosts.Codex, codex, stopTrusted + "enabled = false", "turned off: Stop"},
		"the feature off":       {hosts.Codex, codex, "features.hooks = false\n" + stopTrusted, "features.hooks"},
		"recording off":         {hosts.Codex, codex, stopTrusted + "[mcp_servers.code-timeline]\nenabled_tools = ['status']", "enabled_tools"},
		"excluded":              {hosts.Gemini, gemini, `{"mcp":{"excluded":["code-timeline"]}}`, "mcp.excluded"},
		"tools off":             {hosts.OpenCode, "repo/opencode.json", `{"tools":{"code-timeline_*":false}}`, "tools.code-timeline_*"},
	} {
		t.Run(name, func(t *testing.T) {
			home := agenttest.New(t).Home
			selected, err := hosts.Select([]hosts.Name{c.host})
			if err != nil {
				t.Fatal(err)
			}
			h := selected[0]
			for file, text := range map[string]string{".codex/hooks.json": stopHook, c.file: strings.ReplaceAll(c.text, "HOOKS", h.HooksFile)} {
				path := filepath.Join(home, file)
				if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
					t.Fatal(err)
				}
				if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			roots := []string{filepath.Join(home, "repo")}
			found := append(h.Denials(roots), h.SkippedHooks(roots, hosts.State{HookPrograms: []string{"/mnt/bin/ct"}})...)
			if c.want == "" && len(found) > 0 || c.want != "" && (len(found) != 1 || !strings.Contains(found[0].Detail, c.want)) {
				t.Errorf("found %q, want %q", found, c.want)
			}
		})
	}
}
