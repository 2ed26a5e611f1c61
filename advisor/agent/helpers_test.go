package agent_test

import (
	"fmt"
	"strings"
	"testing"

	"code-timeline/advisor/agent/agenttest"
	"code-timeline/capture"
	"code-timeline/capture/repo/repotest"
	"code-timeline/store"
)

// scene is a linked repository with one file, on a machine without agents.
type scene struct {
	*agenttest.Machine
	repo *repotest.Repo
	w    *capture.Workspace
}

func newScene(t *testing.T) scene {
	t.Helper()
	s := scene{Machine: agenttest.New(t), repo: repotest.New(t)}
	s.repo.Write("a.txt", "one\ntwo\nthree\n")
	s.repo.Commit("Start")
	var err error
	s.w, err = capture.Link(t.Context(), store.Open(t.TempDir()), store.Project{RepoPath: s.repo.Dir})
	must(t, err)
	return s
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func claudeSays(answer string) string {
	return agenttest.Say(fmt.Sprintf(`{"type":"result","subtype":"success","is_error":false,"result":%q,"total_cost_usd":0.04,`+
		`"usage":{"input_tokens":9,"cache_creation_input_tokens":900,"cache_read_input_tokens":7000,"output_tokens":200}}`, answer))
}

func codexSays(answer string) string {
	return agenttest.Say(
		`{"type":"thread.started","thread_id":"t1"}`,
		`{"type":"error","message":"Reconnecting"}`,
		fmt.Sprintf(`{"type":"item.completed","item":{"type":"agent_message","text":%q}}`, answer),
		`{"type":"turn.completed","usage":{"input_tokens":8000,"cached_input_tokens":7000,"output_tokens":200}}`)
}
