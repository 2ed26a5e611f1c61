package hosts_test

import (
	"encoding/json"
	"os"
	"testing"

	"code-timeline/capture/repo/repotest"
	"code-timeline/mcp/hosts"
)

// commandsOf lists the commands of each group of an event.
func (s scene) commandsOf(h hosts.Host, event string) [][]string {
	var file struct {
		Hooks map[string][]struct {
			Hooks []struct{ Command, Server string }
		}
	}
	data, err := os.ReadFile(h.HooksFile)
	must(s.t, err)
	must(s.t, json.Unmarshal(data, &file))
	var groups [][]string
	for _, group := range file.Hooks[event] {
		commands := []string{}
		for _, handler := range group.Hooks {
			commands = append(commands, handler.Command+handler.Server)
		}
		groups = append(groups, commands)
	}
	return groups
}

func TestCodexHooksKeepTheirPlacesAndTheirText(t *testing.T) {
	s, r := newScene(t), repotest.New(t)
	s.Binary.Path = "/bin/ct"
	codex := s.host(hosts.Codex)
	s.write(codex.HooksFile, `{"hooks":{
		"SessionStart":[{"hooks":[{"type":"command","command":"/bin/ct hook start","timeout":30},{"type":"command","command":"greet"}]}],
		"Stop":[{"hooks":[{"type":"command","command":"/bin/ct hook stop","timeout":30}]},{"hooks":[{"type":"command","command":"lint"}]}],
		"PreToolUse":[{"hooks":[{"type":"command","command":"guard"}]}]}}`)
	s.run(s.planInit(r, hosts.Codex))
	equal(t, [][]string{{"/bin/ct hook start", "greet"}}, s.commandsOf(codex, "SessionStart"))
	equal(t, [][]string{{"/bin/ct hook stop"}, {"lint"}}, s.commandsOf(codex, "Stop"))
	equal(t, [][]string{{"guard"}, {"code-timeline"}}, s.commandsOf(codex, "PreToolUse"))

	s.run(s.PlanUninstall(s.named(hosts.Codex)))
	equal(t, [][]string{{"exit 0", "greet"}}, s.commandsOf(codex, "SessionStart"))
	equal(t, [][]string{{}, {"lint"}}, s.commandsOf(codex, "Stop"))
	equal(t, [][]string{{"guard"}}, s.commandsOf(codex, "PreToolUse"))

	s.run(s.planInit(r, hosts.Codex))
	equal(t, [][]string{{"/bin/ct hook stop"}, {"lint"}}, s.commandsOf(codex, "Stop"))
}

func TestEveryHostGetsHooksAndLosesThemWithoutATrace(t *testing.T) {
	s, r := newScene(t), repotest.New(t)
	names := []hosts.Name{hosts.Claude, hosts.Codex, hosts.Cursor, hosts.Gemini, hosts.VSCode, hosts.OpenCode}
	before := s.files(s.Home)
	s.run(s.planInit(r, names...))
	for _, h := range s.named(names...) {
		state := s.Inspect(h)
		if state.Err != nil || len(state.MissingHooks) > 0 || len(state.HookPrograms) == 0 || state.HookPrograms[0] != s.Binary.Path {
			t.Errorf("%s has %+v", h.Title, state)
		}
	}
	equal(t, 0, len(s.planInit(r, names...).Steps))
	s.run(s.PlanUninstall(s.named(names...)))
	equal(t, before, s.files(s.Home))
}

func TestHookCommandsTakeThePlaceOfServerCallsAndStay(t *testing.T) {
	s, r := newScene(t), repotest.New(t)
	s.Binary.Path = "/bin/ct"
	claude := s.host(hosts.Claude)
	for _, step := range []struct {
		commands bool
		want     string
	}{{false, "code-timeline"}, {true, "/bin/ct hook after --host claude"}, {false, "/bin/ct hook after --host claude"}} {
		s.HookCommands = step.commands
		s.run(s.planInit(r, hosts.Claude))
		equal(t, [][]string{{step.want}}, s.commandsOf(claude, "PostToolUse"))
	}
}
