package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// arguments are a tool call's, as a client writes them.
type arguments map[string]any

// server is a running ct mcp.
type server struct{ *mcp.ClientSession }

func (b *bench) serve(entries int) (server, error) {
	s, err := b.project(entries)
	if err != nil {
		return server{}, err
	}
	client := mcp.NewClient(&mcp.Implementation{Name: "bench", Version: "1"}, nil)
	session, err := client.Connect(context.Background(), &mcp.CommandTransport{Command: s.Command(b.ct, "mcp")}, nil)
	return server{session}, err
}

// call fails unless the reply holds want, so that no error or empty answer is timed.
func (s server) call(tool string, args arguments, want string) error {
	result, err := s.CallTool(context.Background(), &mcp.CallToolParams{Name: tool, Arguments: args})
	if err != nil {
		return fmt.Errorf("%s: %w", tool, err)
	}
	var reply string
	for _, content := range result.Content {
		if text, ok := content.(*mcp.TextContent); ok {
			reply += text.Text
		}
	}
	if result.IsError || !strings.Contains(reply, want) {
		return fmt.Errorf("%s did not answer with %q: %s", tool, want, reply)
	}
	return nil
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
		args := arguments{"title": fmt.Sprintf("Edit %d", n), "explanation": "One more line.", "files": []arguments{{"file": file}}}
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
	ask := func(tool string, args arguments, want string) sampler {
		return timed(func() error { return s.call(tool, args, want) })
	}
	m, err := medians(b.runs, timed(b.gitStatus),
		ask("status", arguments{}, "fortieth"),
		ask("search", arguments{"query": "rounding callers"}, "Handle rounding"),
		ask("why", arguments{"file": explainedFile}, "Handle retry"))
	if err != nil {
		return nil, err
	}
	var rows []row
	for i, tool := range []string{"status", "search", "why"} {
		rows = append(rows, row{tool + " with 10,000 entries", m[i+1], m[0], "ms", "git status", 3})
	}
	return rows, nil
}
