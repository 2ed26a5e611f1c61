package cli

import (
	"errors"
	"fmt"
	"strings"
	"syscall"
	"testing"
)

func TestARefusedWriteInCodexPointsToTheTool(t *testing.T) {
	add, readOnly := newAddCmd(&App{}), fmt.Errorf("lock the data folder: %w", syscall.EROFS)
	for _, name := range []string{"CODEX_THREAD_ID", "CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED"} {
		t.Setenv(name, "")
	}
	if hint := sandboxHint(add, readOnly); hint != "" {
		t.Errorf("outside Codex it says %q", hint)
	}
	t.Setenv("CODEX_THREAD_ID", "t1")
	if hint := sandboxHint(add, readOnly); !strings.Contains(hint, "MCP tool add_change") {
		t.Errorf("in Codex it says %q", hint)
	}
	if hint := sandboxHint(add, errors.New("a.go is unchanged")); hint != "" {
		t.Errorf("for another error it says %q", hint)
	}
}
