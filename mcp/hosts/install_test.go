package hosts_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"code-timeline/mcp/hosts"
)

func TestEachHostGetsItsShapeOnceAndLosesOnlyThat(t *testing.T) {
	for _, c := range []struct {
		host   hosts.Name
		before string
		want   []string
	}{
		{hosts.Claude, `{"account":{"n":12345678901234567890},"mcpServers":{}}`, []string{`"type": "stdio"`}},
		{hosts.Codex, "# mine\r\n[mcp_servers.other]\r\ncommand = 'x' # why\r\n", []string{"[mcp_servers.code-timeline]\r\n", `env_vars = ["CODE_TIMELINE_DATA"`, `default_tools_approval_mode = "approve"`}},
		{hosts.Cursor, "\ufeff{}\n", []string{`"mcpServers"`, `"CODE_TIMELINE_DATA": "/data"`}},
		{hosts.Gemini, "{\n  // mine\n  \"theme\": \"dark\"\n}\n", []string{`"trust": true`, "// mine"}},
		{hosts.VSCode, "{\n\t\"servers\": {\n\t\t\"other\": {},\n\t},\n}", []string{"\t\t\"code-timeline\": {\n\t\t\t\"type\": \"stdio\""}},
		{hosts.OpenCode, "{\n  \"model\": \"m\"\n}", []string{`"type": "local"`, "\"/opt/it's here/ct\",\n        \"mcp\""}},
		{hosts.OpenCode, "{\n  \"mcp\": {\n    \"servers\": {}\n  }\n}", []string{"\"servers\": {\n      \"code-timeline\""}},
	} {
		t.Run(string(c.host), func(t *testing.T) {
			s := newScene(t)
			h := s.host(c.host)
			s.write(h.File, c.before)
			before := s.files(s.Home)
			plan := s.PlanInstall(s.named())
			equal(t, before, s.files(s.Home))

			s.run(plan)
			s.holds(h.File, append(c.want, `"/opt/it's here/ct"`)...)
			equal(t, true, s.Inspect(h).Complete)
			equal(t, 0, len(s.PlanInstall(s.named()).Steps))

			s.run(s.PlanUninstall(s.named()))
			equal(t, before, s.files(s.Home))
			equal(t, 0, len(s.PlanUninstall(s.named()).Steps))
		})
	}
}

func TestHostsOwnCommandsAreUsed(t *testing.T) {
	s := newScene(t)
	s.Binary.Path = "/bin/ct"
	want := map[string]string{
		"claude": "mcp add --scope user code-timeline -- /bin/ct mcp",
		"codex":  "mcp add code-timeline -- /bin/ct mcp",
		"gemini": "mcp add -s user code-timeline /bin/ct mcp",
		"code":   `--add-mcp {"name":"code-timeline","type":"stdio","command":"/bin/ct","args":["mcp"]}`,
	}
	calls := map[string]func() []string{}
	for name := range want {
		calls[name] = s.Install(name, "").Calls
	}
	s.run(s.PlanInstall(s.named()))
	s.run(s.PlanInstall(s.named()))
	for name, args := range want {
		equal(t, []string{args}, calls[name]())
	}
	s.holds(s.host(hosts.Claude).HooksFile, `"mcp__code-timeline__*"`)
}

func TestWhatAHostsCommandDropsIsPutBack(t *testing.T) {
	s := newScene(t)
	h := s.host(hosts.Codex)
	s.write(h.File, "[mcp_servers.other] # mine\n")
	must(t, os.Chmod(h.File, 0o640))
	s.Install("codex", `printf '[mcp_servers.other]\n[mcp_servers.code-timeline]\ncommand = "ct"\nargs = ["mcp"]\n' >"$HOME/.codex/config.toml"`)
	s.run(s.PlanInstall(s.named()))
	s.holds(h.File, "# mine", "approve")
	info, err := os.Stat(h.File)
	must(t, err)
	equal(t, 0o640, info.Mode().Perm())
}

func TestOneHostsTroubleIsNamedAndStopsNoOther(t *testing.T) {
	s := newScene(t)
	s.Install("claude", "echo 'Blocked by policy' >&2; exit 1")
	codex := s.Install("codex", "")
	s.write(s.host(hosts.Codex).File, "model = \n")
	s.write(s.host(hosts.Gemini).File, `{"mcpServers": []}`)
	before := s.files(s.Home)

	plan := s.PlanInstall(s.named(hosts.Claude, hosts.Codex, hosts.Gemini, hosts.Cursor))
	must(t, plan.Run(t.Context()))
	for i, part := range []string{"config.toml does not parse (line 1", "settings.json: mcpServers is not an object", "Blocked by policy"} {
		if len(plan.Problems) != 3 || !strings.Contains(plan.Problems[i], part) {
			t.Fatalf("%q is not in %q", part, plan.Problems)
		}
	}
	after := s.files(s.Home)
	s.holds(s.host(hosts.Cursor).File, "code-timeline")
	delete(after, ".cursor/mcp.json")
	equal(t, before, after)
	equal(t, 0, len(codex.Calls()))
}

func TestAnotherServerOfTheNameGoesOnlyWithConsent(t *testing.T) {
	s := newScene(t)
	h := s.host(hosts.Claude)
	s.write(h.File, `{"mcpServers":{"code-timeline":{"command":"node","args":["/x/server.mjs"],"timeout":1}}}`)
	s.write(h.HooksFile, `{"permissions":{"allow":["mcp__code-timeline__*"]}}`)
	before := s.files(s.Home)

	s.run(s.PlanUninstall(s.named()))
	plan := s.PlanInstall(s.named())
	equal(t, "node /x/server.mjs", plan.Steps[0].Replaces)
	plan.Decline(plan.Steps[0])
	s.run(plan)
	equal(t, before, s.files(s.Home))

	s.run(s.PlanInstall(s.named()))
	equal(t, []string{s.Binary.Path, "mcp"}, s.Inspect(h).Registration.Command)
	s.run(s.PlanUninstall(s.named()))
	s.holds(h.HooksFile, "mcp__code-timeline__*") // The rule was the user's.
}

func TestAMovedBinaryKeepsWhatTheUserAdded(t *testing.T) {
	s := newScene(t)
	codex, h := s.Install("codex", ""), s.host(hosts.Codex)
	s.write(h.File, "[mcp_servers.code-timeline]\ncommand = '/old/ct'\nargs = ['mcp', '--tools', 'core']\nenv_vars = ['MINE']\ndefault_tools_approval_mode = 'prompt'\n")
	s.run(s.PlanInstall(s.named()))
	s.holds(h.File, s.Binary.Path, "'core'", `["MINE","CODE_TIMELINE_DATA"`, "'prompt'")
	equal(t, 0, len(codex.Calls()))
}

func TestTheRegisteredPathLasts(t *testing.T) {
	s := newScene(t)
	dir := t.TempDir()
	for _, temporary := range []string{"go-build123/b001/exe/ct", "cache/ab/" + strings.Repeat("ab", 32) + "-d/ct"} {
		s.write(filepath.Join(dir, temporary), temporary)
		var err error
		s.Binary, err = hosts.LastingBinary(filepath.Join(dir, temporary), s.Store.Dir())
		must(t, err)
		s.run(s.PlanInstall(s.named(hosts.Cursor)))
		kept := filepath.Join(s.Store.Dir(), "bin", "ct")
		s.holds(kept, temporary)
		s.holds(s.host(hosts.Cursor).File, kept)
		equal(t, 0, len(s.PlanInstall(s.named(hosts.Cursor)).Steps))
	}

	versioned, link := s.Install("ct-1.2", "").Path, filepath.Join(os.Getenv("PATH"), "ct")
	must(t, os.Symlink(versioned, link))
	binary, err := hosts.LastingBinary(versioned, dir)
	must(t, err)
	equal(t, hosts.Binary{Path: link}, binary)
}
