package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"code-timeline/cmd/bench/sandbox"
)

// server is a running ct mcp.
type server struct{ sandbox.Server }

func (b *bench) serve(entries int) (server, error) {
	s, err := b.project(entries)
	if err != nil {
		return server{}, err
	}
	running, err := s.Serve(b.ct)
	return server{running}, err
}

// call fails unless the reply holds want, so that no error or empty answer is timed.
func (s server) call(tool string, args sandbox.Arguments, want string) error {
	reply, err := s.Call(tool, args)
	if err == nil && !strings.Contains(reply, want) {
		return fmt.Errorf("%s did not answer with %q: %s", tool, want, reply)
	}
	return err
}

func (b *bench) gitStatus() error {
	_, err := b.repo.Run("git", "status", "--porcelain")
	return err
}

// recorder edits one more line of a file for each sample, and times recording it.
func (b *bench) recorder(s server, file string, original []string) sampler {
	lines, n := slices.Clone(original), 0
	return func() (float64, error) {
		n++
		lines[n*29%len(lines)] = fmt.Sprintf("// Edit %d.\n", n)
		if err := b.write(file, lines); err != nil {
			return 0, err
		}
		args := sandbox.Arguments{"title": fmt.Sprintf("Edit %d", n), "explanation": "One more line.", "files": []sandbox.Arguments{{"file": file}}}
		return timed(func() error { return s.call("add_change", args, `"id"`) })()
	}
}

// fileOf500Lines returns the tracked Go file that is nearest to that length.
func (b *bench) fileOf500Lines() (string, error) {
	counts, err := b.repo.Run("git", "grep", "-c", "", "--", "text/*.go", "net/*.go", "os/*.go")
	best, bestOff := "", 500
	for counted := range strings.Lines(counts) {
		file, count, _ := strings.Cut(counted, ":")
		var lines int
		if _, err := fmt.Sscan(count, &lines); err == nil && max(lines-500, 500-lines) < bestOff {
			best, bestOff = file, max(lines-500, 500-lines)
		}
	}
	return best, err
}

func (b *bench) record() (rows []row, err error) {
	file, err := b.fileOf500Lines()
	if err != nil {
		return nil, err
	}
	original, err := b.read(file)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, b.write(file, original)) }()
	// The two servers take turns with one file, and each finds just its own edits in it.
	samplers := []sampler{timed(b.gitStatus)}
	for _, entries := range []int{few, many} {
		s, err := b.serve(entries)
		if err != nil {
			return nil, err
		}
		defer s.Close()
		samplers = append(samplers, b.recorder(s, file, original))
	}
	m, err := medians(b.runs, samplers...)
	if err != nil {
		return nil, err
	}
	return []row{
		{"add_change, one 500-line file", m[1], m[0], "ms", "git status", 1},
		{"The same with 10,000 entries", m[2], m[1], "ms", "with 10", 1.5},
	}, nil
}

func (b *bench) query() ([]row, error) {
	s, err := b.serve(many)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	ask := func(tool string, args sandbox.Arguments, want string) sampler {
		return timed(func() error { return s.call(tool, args, want) })
	}
	m, err := medians(b.runs, timed(b.gitStatus),
		ask("status", sandbox.Arguments{}, "fortieth"),
		ask("search", sandbox.Arguments{"query": "rounding callers"}, "Handle rounding"),
		ask("why", sandbox.Arguments{"file": explainedFile}, "Handle retry"))
	if err != nil {
		return nil, err
	}
	var rows []row
	for i, tool := range []string{"status", "search", "why"} {
		rows = append(rows, row{tool + " with 10,000 entries", m[i+1], m[0], "ms", "git status", 3})
	}
	return rows, nil
}
