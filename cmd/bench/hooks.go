package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"code-timeline/cmd/bench/sandbox"
)

// hookAllowance is how many times the cost of ct version a hook around an edit may take.
// One around a shell command may take as many times the cost of git status on top.
const hookAllowance = 1.5

// hook times one hook of Claude Code's. Anything that it prints is a failure, since there is no news.
func (b *bench) hook(s sandbox.Sandbox, subcommand, tool string, input map[string]string) sampler {
	return timed(func() error {
		event, err := json.Marshal(map[string]any{"session_id": "bench", "cwd": s.Dir, "tool_name": tool, "tool_use_id": tool, "tool_input": input})
		if err != nil {
			return err
		}
		cmd := s.Command(b.ct, "hook", subcommand, "--host", "claude")
		cmd.Stdin = strings.NewReader(string(event))
		if out, err := cmd.CombinedOutput(); err != nil || len(out) > 0 {
			return errors.Join(err, fmt.Errorf("ct hook %s printed %q", subcommand, out))
		}
		return nil
	})
}

// hooks measures the hooks around an edit and around a shell command, each of which changes one more line of a file.
func (b *bench) hooks() (rows []row, err error) {
	s, err := b.project(some)
	if err != nil {
		return nil, err
	}
	file, err := b.fileOf500Lines()
	if err != nil {
		return nil, err
	}
	original, err := b.read(file)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, b.write(file, original)) }()
	lines, n := slices.Clone(original), 0
	afterEditing := func(hook sampler) sampler {
		return func() (float64, error) {
			n++
			lines[n*29%len(lines)] = fmt.Sprintf("// Edit %d.\n", n)
			if err := b.write(file, lines); err != nil {
				return 0, err
			}
			return hook()
		}
	}
	unlinked := s
	if unlinked.Dir, err = os.MkdirTemp(b.scratch, "unlinked-"); err != nil {
		return nil, err
	}
	if _, err := unlinked.Run("git", "init", "-q"); err != nil {
		return nil, err
	}
	edit, shell := map[string]string{"file_path": filepath.Join(s.Dir, file)}, map[string]string{"command": "make"}
	created := filepath.Join(s.Dir, "created-by-the-benchmark.go")
	afterCreating := func() (float64, error) {
		// The hook has seen no file of this name.
		n++
		name := fmt.Sprint(created, n)
		defer os.Remove(name)
		write := map[string]string{"file_path": name}
		if _, err := b.hook(s, "before", "Write", write)(); err != nil {
			return 0, err
		}
		if err := os.WriteFile(name, []byte(strings.Join(original, "")), 0o644); err != nil {
			return 0, err
		}
		return b.hook(s, "after", "Write", write)()
	}
	m, err := medians(b.runs,
		timed(func() error { _, err := s.Run(b.ct, "version"); return err }), timed(b.gitStatus),
		b.hook(s, "before", "Edit", edit), afterEditing(b.hook(s, "after", "Edit", edit)),
		b.hook(s, "before", "Bash", shell), afterEditing(b.hook(s, "after", "Bash", shell)),
		b.hook(unlinked, "before", "Bash", shell))
	if err != nil {
		return nil, err
	}
	creating, err := medians(b.runs, timed(func() error { _, err := s.Run(b.ct, "version"); return err }), afterCreating)
	if err != nil {
		return nil, err
	}
	if out, err := s.Run(b.ct, "status", "--by", "claude"); err != nil || !strings.Contains(out, file) {
		return nil, errors.Join(err, fmt.Errorf("the hooks did not give the edits to their conversation: %s", out))
	}
	version, both := m[0], m[0]+m[1]
	return []row{
		{"Hook before an edit", m[2], version, "ms", "ct version", hookAllowance},
		{"Hook after an edit", m[3], version, "ms", "ct version", hookAllowance},
		{"Hook after creating a file", creating[1], creating[0], "ms", "ct version", hookAllowance},
		{"Hook before a shell command", m[4], both, "ms", "ct version and git status", hookAllowance},
		{"Hook after a shell command", m[5], both, "ms", "ct version and git status", hookAllowance},
		{"Hook in an unlinked repository", m[6], version, "ms", "ct version", hookAllowance},
	}, nil
}
