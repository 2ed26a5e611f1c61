//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestRevertIsAllOrNothingWhenKilled kills ct as it stages the files, as it moves them into place, and before it has written the entry.
func TestRevertIsAllOrNothingWhenKilled(t *testing.T) {
	t.Parallel()
	binary, err := exec.LookPath("ct")
	if err != nil {
		t.Fatal(err)
	}
	m := newMachine(t, binary)
	var paths []string
	for i := range 60 {
		paths = append(paths, fmt.Sprintf("many/%03d.txt", i))
		m.repo.Write(paths[i], "before\n")
	}
	m.repo.Pull("Add many files")
	for _, path := range paths {
		m.repo.Write(path, "after\n")
	}
	id := parse[struct{ ID string }](t, m.run(append([]string{"add", "--json", "--title", "Edit many", "--why", "Because."}, paths...)...)).ID
	isReverted := func(path string) bool { return m.repo.Read(path) == "before\n" }
	staging := m.repo.Path(".git/ct-revert")
	isStaging := func() bool {
		_, err := os.Stat(staging)
		return err == nil
	}

	for _, moment := range []struct {
		name    string
		reached func() bool
	}{
		{"while staging", isStaging},
		{"after the first file", func() bool { return isReverted(paths[0]) }},
		{"after the last file", func() bool { return isReverted(paths[len(paths)-1]) }},
	} {
		m.killWhen(moment.reached, "revert", id, "--yes")
		left := 0
		for _, path := range paths {
			if isReverted(path) {
				left++
			}
		}
		t.Logf("killed %s, with %d of %d files written", moment.name, left, len(paths))

		out, err := m.command("status", "--json").Output()
		status := parse[struct{ Unexplained, Drifted []struct{} }](t, string(out))
		if err != nil || len(status.Unexplained)+len(status.Drifted) > 0 || isStaging() {
			t.Fatalf("killed %s: the next run leaves something behind: %v\n%s", moment.name, err, out)
		}
		rejected := parse[struct{ Status string }](t, m.run("entry", id, "--json")).Status == "rejected"
		for _, path := range paths {
			if isReverted(path) != rejected {
				t.Fatalf("killed %s: %s holds %q, though rejected is %v", moment.name, path, m.repo.Read(path), rejected)
			}
		}
		if rejected {
			m.run("revert", id, "--undo", "--yes")
		}
		if changed := strings.Count(m.repo.Git("status", "--porcelain", "--ignored")+"\n", " many/"); changed != len(paths) {
			t.Fatalf("killed %s: git sees %d changed files in the end", moment.name, changed)
		}
	}
}

// killWhen runs ct, and kills it as soon as a condition holds.
func (m *machine) killWhen(reached func() bool, args ...string) {
	m.t.Helper()
	cmd := m.command(args...)
	log, err := os.Create(filepath.Join(m.temp, "killed.log"))
	if cmd.Stderr = log; err != nil || cmd.Start() != nil {
		m.t.Fatalf("ct %v did not start: %v", args, err)
	}
	defer log.Close()
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	for !reached() {
		select {
		case err := <-ended:
			if said, _ := os.ReadFile(log.Name()); err != nil {
				m.t.Fatalf("ct %v: %v\n%s", args, err, said)
			}
			return
		default:
		}
	}
	_ = cmd.Process.Kill() // It may just have ended by itself.
	<-ended
}

func TestAnAgentLearnsOfARevert(t *testing.T) {
	t.Parallel()
	binary, err := exec.LookPath("ct")
	if err != nil {
		t.Fatal(err)
	}
	m := newMachine(t, binary)
	a := m.connect(m.command("mcp"))
	const reason = "Rates change at run time."
	write := func(title string) string {
		m.repo.Replace("cart/tax.go", "parseEveryTime", "parseOnce")
		return a.call("add_change", `{"title":"`+title+`","explanation":"It is slow.","files":[{"file":"cart/tax.go"}]}`)
	}
	wantReason := func(what, reply string) {
		t.Helper()
		if !strings.Contains(reply, reason) {
			t.Errorf("%s lacks the reason: %s", what, reply)
		}
	}
	for _, committed := range []bool{false, true} {
		id := parse[struct{ ID string }](t, write(fmt.Sprint("Cache the table ", committed))).ID
		if committed {
			m.repo.Commit("Cache")
			m.run("forget", parse[[]struct{ ID string }](t, m.run("proposals", "--rejected", "--json"))[0].ID, "--yes")
		}
		m.run("revert", id, "--note", reason, "--yes")
		wantReason("status", a.call("status", `{}`))
		wantReason("search", a.call("search", `{"query":"run time"}`))
		wantReason("a like proposal", a.call("propose_change", `{"title":"Go faster","explanation":"Why not.","files":[{"file":"cart/tax.go","before":"parseEveryTime","after":"parseOnce"}]}`))
	}
	wantReason("the same code under another title", write("Speed up"))
	m.repo.Write("cart/tax.go", m.repo.Read("cart/tax.go")+"\nvar currency = euro\n")
	if reply := a.call("add_change", `{"title":"Name the currency","explanation":"For receipts.","files":[{"file":"cart/tax.go"}]}`); strings.Contains(reply, reason) {
		t.Errorf("another change to the same file is answered with the reason: %s", reply)
	}
}
