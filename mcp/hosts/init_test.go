package hosts_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"code-timeline/capture"
	"code-timeline/capture/repo/repotest"
	"code-timeline/mcp/hosts"
)

func (s scene) planInit(r *repotest.Repo, names ...hosts.Name) *hosts.Plan {
	plan, err := s.PlanInit("", r.Dir, s.named(names...), false)
	must(s.t, err)
	return plan
}

func (s scene) unexplained(r *repotest.Repo) []capture.Span {
	w, err := capture.Open(s.Store, "", r.Dir)
	must(s.t, err)
	survey, err := w.Survey(s.t.Context())
	must(s.t, err)
	var spans []capture.Span
	for _, u := range survey.Unexplained {
		spans = append(spans, u.Span)
	}
	return spans
}

func TestHooksJoinTheUsersOwnAndLeaveThem(t *testing.T) {
	s, r := newScene(t), repotest.New(t)
	claude := s.host(hosts.Claude)
	s.write(claude.HooksFile, `{"permissions":{"allow":[]},"hooks":{"Stop":[{"hooks":[{"type":"command","command":"make lint && ct hook stop"}]}]}}`)
	before := s.files(s.Home)

	s.run(s.planInit(r, hosts.Claude, hosts.Codex))
	s.holds(s.host(hosts.Codex).HooksFile, `"SessionStart"`, `'/opt/it'\\''s here/ct' hook start`)
	s.Binary.Path = "/new/ct"
	s.run(s.planInit(r))
	equal(t, slices.Repeat([]string{"/new/ct"}, 6), s.Inspect(claude).HookPrograms)
	equal(t, 0, len(s.planInit(r).Steps))

	s.run(s.PlanUninstall(s.named()))
	equal(t, before, s.files(s.Home))
}

func TestEachHostReadsTheInstructionsOnce(t *testing.T) {
	const block, imports, none = "add_change", "@AGENTS.md", ""
	for name, c := range map[string]struct {
		files          map[string]string
		hosts          []hosts.Name
		agents, claude string
	}{
		"no host":               {nil, nil, block, none},
		"Claude alone":          {nil, []hosts.Name{hosts.Claude}, none, block},
		"Claude with AGENTS.md": {map[string]string{"AGENTS.md": "# Mine\r\n"}, []hosts.Name{hosts.Claude}, block, imports},
		"both with CLAUDE.md":   {map[string]string{"CLAUDE.md": "# Mine"}, []hosts.Name{hosts.Claude, hosts.Codex}, block, block},
		"both with an import":   {map[string]string{"CLAUDE.md": "See @AGENTS.md\n"}, []hosts.Name{hosts.Claude, hosts.Codex}, block, imports},
	} {
		t.Run(name, func(t *testing.T) {
			s, r := newScene(t), repotest.New(t)
			r.Write("a.txt", "a\n")
			for path, content := range c.files {
				r.Write(path, content)
			}
			r.Commit("Start")
			before := s.files(r.Dir)

			s.run(s.planInit(r, c.hosts...))
			files := s.files(r.Dir)
			for path, want := range map[string]string{"AGENTS.md": c.agents, "CLAUDE.md": c.claude} {
				if !strings.Contains(files[path], want) || want != block && strings.Contains(files[path], block) {
					t.Errorf("%s should hold %q:\n%s", path, want, files[path])
				}
			}
			equal(t, nil, s.unexplained(r))
			equal(t, 0, len(s.planInit(r, c.hosts...).Steps))

			plan := s.PlanUninstall(s.named())
			must(t, s.PlanRemoveInstructions(plan, "", r.Dir))
			s.run(plan)
			equal(t, before, s.files(r.Dir))
			equal(t, nil, s.unexplained(r))
		})
	}
}

func TestInitDoesNotHideTheUsersEditsToTheSameFile(t *testing.T) {
	s, r := newScene(t), repotest.New(t)
	r.Write("AGENTS.md", "one\ntwo\nthree\n")
	r.Commit("Start")
	r.Write("AGENTS.md", "ONE\ntwo\nthree\n")
	s.run(s.planInit(r))
	equal(t, []capture.Span{{Path: "AGENTS.md", LineStart: 1, LineEnd: 1}}, s.unexplained(r))
}

func TestInstructionsFollowLinksOnlyInsideTheRepository(t *testing.T) {
	s, r := newScene(t), repotest.New(t)
	outside := filepath.Join(t.TempDir(), "profile")
	s.write(outside, "mine\n")
	must(t, os.Symlink(outside, filepath.Join(r.Dir, "AGENTS.md")))
	must(t, os.Symlink("AGENTS.md", filepath.Join(r.Dir, "CLAUDE.md")))
	plan := s.planInit(r, hosts.Claude)
	must(t, plan.Run(t.Context()))
	equal(t, 1, len(plan.Problems))
	equal(t, map[string]string{"profile": "mine\n"}, s.files(filepath.Dir(outside)))

	must(t, os.Remove(filepath.Join(r.Dir, "AGENTS.md")))
	s.run(s.planInit(r, hosts.Claude))
	equal(t, 1, strings.Count(r.Read("AGENTS.md"), "code-timeline:start"))
	_, err := os.Readlink(filepath.Join(r.Dir, "CLAUDE.md"))
	must(t, err)
}
