package hosts_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"code-timeline/capture/repo/repotest"
	"code-timeline/mcp/hosts"
)

func TestGeminiGetsTheInstructionsInAFileThatItReads(t *testing.T) {
	named := func(names string) map[string]string {
		return map[string]string{".gemini/settings.json": `{"context":{"fileName":` + names + `}}`}
	}
	for name, c := range map[string]struct {
		files map[string]string
		also  []hosts.Name
		want  []string
	}{
		"alone":                    {nil, nil, []string{"GEMINI.md"}},
		"beside Codex":             {nil, []hosts.Name{hosts.Codex}, []string{"AGENTS.md", "GEMINI.md"}},
		"with an import":           {map[string]string{"GEMINI.md": "@./AGENTS.md\n"}, nil, []string{"AGENTS.md"}},
		"told to read AGENTS.md":   {named(`["GEMINI.md","AGENTS.md"]`), []hosts.Name{hosts.Codex}, []string{"AGENTS.md"}},
		"told to read another":     {named(`"CONTEXT.md"`), nil, []string{"CONTEXT.md"}},
		"told to read no document": {named(`"Makefile"`), nil, []string{"GEMINI.md"}},
	} {
		t.Run(name, func(t *testing.T) {
			s, r := newScene(t), repotest.New(t)
			for path, content := range c.files {
				r.Write(path, content)
			}
			before := s.files(r.Dir)
			s.run(s.planInit(r, append(c.also, hosts.Gemini)...))
			files := s.files(r.Dir)
			maps.DeleteFunc(files, func(_, text string) bool { return !strings.Contains(text, "add_change") })
			equal(t, c.want, slices.Sorted(maps.Keys(files)))

			plan := s.PlanUninstall(s.named())
			must(t, s.PlanRemoveInstructions(plan, "", r.Dir))
			s.run(plan)
			equal(t, before, s.files(r.Dir))
		})
	}
}
