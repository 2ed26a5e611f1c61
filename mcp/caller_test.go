package mcp

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"code-timeline/capture/repo/repotest"
	"code-timeline/mcp/hosts/hook"
	"code-timeline/store"
)

func TestAddChangeFollowsItsConversationIntoAWorktree(t *testing.T) {
	s := newShop(t)
	dir := filepath.Join(t.TempDir(), "side")
	s.repo.Git("worktree", "add", "-q", dir)
	send := func(answer hook.Func, tool, input string) {
		event := fmt.Sprintf(`{"session_id":"s1","model":"m","cwd":%q,"tool_name":%q,"tool_use_id":"1","tool_input":%s}`, dir, tool, input)
		ev, err := hook.ReadEvent(t.Context(), strings.NewReader(event), "claude")
		if err == nil {
			_, err = answer(t.Context(), s.w.Store, ev)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	s.edit(3)
	send(hook.BeforeTool, "Bash", `{}`)
	repotest.At(t, dir).Replace("cart/total.go", "line 9\n", "nine\n")
	send(hook.AfterTool, "Bash", `{}`)

	const call = `{"title":"Nine","explanation":"It reads better."}`
	s.refused("add_change", call, "files: missing")
	send(hook.BeforeTool, "mcp__code-timeline__add_change", call)
	id := s.id("add_change", call)
	if e := s.stored(id); e.Agent != (store.Agent{Host: "claude", Model: "m", Conversation: "s1"}) || e.Files[0].LineStart != 9 {
		t.Errorf("got %+v", e)
	}
	s.call("add_change", call, id)
	s.call("get_change", on(id), `"agent":{"host":"claude","model":"m","conversation":"s1"}`)
}
