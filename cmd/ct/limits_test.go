//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"code-timeline/mcp"
	"code-timeline/mcp/jsonout"
	"code-timeline/store"
)

// capped runs ct with 256 MiB for its data: half of the largest file below.
func (m *machine) capped(args ...string) *exec.Cmd {
	cmd := exec.Command("sh", append([]string{"-c", `ulimit -d 262144 && exec "$0" "$@"`, m.binary}, args...)...)
	cmd.Dir, cmd.Env = m.repo.Dir, m.env
	return cmd
}

// grow writes a file that opens with text and takes no room on disk after that.
func (m *machine) grow(path, text string, size int64) {
	m.repo.Write(path, text)
	if err := os.Truncate(m.repo.Path(path), size); err != nil {
		m.t.Fatal(err)
	}
}

func testLimits(t *testing.T, m *machine) {
	a := m.connect(m.capped("mcp"))
	change := func(title, reason, files string) string {
		return fmt.Sprintf(`{"title":%q,"explanation":%q,"files":[%s]}`, title, reason, files)
	}
	m.repo.Write("cart/total.go", "package cart\n")
	title, reason := strings.Repeat("é", store.MaxTitle), strings.Repeat("x", store.MaxText)
	var many []string
	for i := range store.MaxFiles + 1 {
		many = append(many, fmt.Sprintf(`"file%d"`, i))
	}
	refused := func(limit, tool, arguments string) {
		t.Helper()
		if _, err := a.try(tool, arguments); err == nil || !strings.Contains(err.Error(), limit) {
			t.Errorf("%s just past %s: %.300v", tool, limit, err)
		}
	}
	refused("300", "add_change", change(title+"é", "Why", `"cart/total.go"`))
	refused("64 KiB", "add_change", change("Title", reason+"x", `"cart/total.go"`))
	refused("2,000", "add_change", change("Title", "Why", strings.Join(many, ",")))
	refused("16 MiB", "add_change", change("Title", strings.Repeat("x", mcp.MaxMessageBytes), `"cart/total.go"`))
	if list := a.call("list_changes", `{}`); list != "[]" {
		t.Fatalf("a refused call was recorded: %.300s", list)
	}

	id := parse[jsonout.Ref](t, a.call("add_change", change(title, reason, `"cart/total.go"`))).ID
	refused("64 KiB", "set_test", fmt.Sprintf(`{"changeId":%q,"status":"manual","note":"%sx"}`, id, reason))
	if reply := a.call("get_change", `{"changeId":"`+id+`"}`); len(reply) > mcp.MaxReplyBytes || !strings.Contains(reply, "page=2") {
		t.Errorf("a long entry came as %d bytes with no way on", len(reply))
	}

	line := strings.Repeat("x", 1023) + "\n"
	full := strings.Repeat(line, store.MaxFileBytes/len(line))
	m.repo.Write("full.txt", full)
	m.repo.Write("over.txt", full+"x")
	m.grow("huge.log", strings.Repeat(line, 64), 512<<20+1)
	files := parse[jsonout.Entry](t, a.call("add_change", change("Large files", "Why", `"full.txt","over.txt"`))).Files
	if files[0].Added != store.MaxFileBytes/len(line) || files[1].Content != store.ContentLarge {
		t.Errorf("at and past 5 MiB: %+v", files)
	}
	if status := a.call("status", `{}`); !strings.Contains(status, "huge.log") {
		t.Errorf("the status lacks the huge file: %s", status)
	}

	for limit, args := range map[string][]string{
		"64 KiB":  {"comment", id, "--text", reason + "x"},
		"512 MiB": {"import", "huge.log"},
	} {
		cmd := m.capped(args...)
		if out, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != 1 || !strings.Contains(string(out), limit) {
			t.Errorf("ct %s just past %s: %v: %.300s", args[0], limit, cmd.ProcessState, out)
		}
	}
}
