package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	fencedBlock = regexp.MustCompile("(?s)```(\\w+)\n(.*?)```")
	shortID     = regexp.MustCompile(`\b[0-9a-f]{8}\b`)
)

// pageIDs maps each id that the page shows to the one that the commands really printed in its place.
type pageIDs map[string]string

func (ids pageIDs) real(text string) string {
	return shortID.ReplaceAllStringFunc(text, func(shown string) string {
		if id, known := ids[shown]; known {
			return id
		}
		return shown
	})
}

// find looks for a line of the page in some output, learns the ids in it, and returns the output after it.
func (ids pageIDs) find(shown, output string) (rest string, found bool) {
	var unknown []string
	pattern := shortID.ReplaceAllStringFunc(regexp.QuoteMeta(shown), func(id string) string {
		if printed, known := ids[id]; known {
			return printed
		}
		unknown = append(unknown, id)
		return "([0-9a-f]{8})"
	})
	match := regexp.MustCompile("(?m)^" + pattern + "$").FindStringSubmatchIndex(output)
	if match == nil {
		return output, false
	}
	for i, id := range unknown {
		ids[id] = output[match[2*i+2]:match[2*i+3]]
	}
	return output[match[1]:], true
}

// TestTheWorkingDayRunsAsWritten runs the commands of docs/working-day.md, and looks for each line that it shows under them.
func TestTheWorkingDayRunsAsWritten(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile(filepath.Join("..", "..", "docs", "working-day.md"))
	if err != nil {
		t.Fatal(err)
	}
	dir, bin := t.TempDir(), t.TempDir()
	env, err := isolatedEnv(dir)
	if err != nil {
		t.Fatal(err)
	}
	// Only these programs are on the PATH, so that ct init cannot start an agent that is installed here.
	for _, program := range []string{"ct", "git", "perl", "sh"} {
		path, err := exec.LookPath(program)
		if err == nil {
			err = os.Symlink(path, filepath.Join(bin, program))
		}
		if err != nil {
			t.Skipf("the page's commands need %s: %v", program, err)
		}
	}
	shop := t.TempDir()
	run := func(command string) string {
		cmd := exec.CommandContext(t.Context(), "sh", "-c", command)
		cmd.Dir, cmd.Env = shop, append([]string{"PATH=" + bin}, env...)
		output, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", command, err, output)
		}
		return string(output)
	}
	ids, command, output := pageIDs{}, "", ""
	for _, block := range fencedBlock.FindAllStringSubmatch(string(page), -1) {
		if block[1] == "python" {
			if err := os.WriteFile(filepath.Join(shop, "prices.py"), []byte(block[2]), 0o600); err != nil {
				t.Fatal(err)
			}
			run("git init -q && git add -A && git commit -qm Start")
			continue
		}
		for line := range strings.SplitSeq(strings.TrimSpace(block[2]), "\n") {
			var found bool
			if typed, isCommand := strings.CutPrefix(line, "$ "); isCommand {
				command, output = typed, run(ids.real(typed))
			} else if output, found = ids.find(line, output); !found {
				t.Fatalf("%s did not print %q in:\n%s", command, line, output)
			}
		}
	}
	if !strings.HasPrefix(command, "ct why") {
		t.Fatalf("the page ended at %q, before its last command", command)
	}
}
