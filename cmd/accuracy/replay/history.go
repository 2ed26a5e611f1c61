// Package replay plays a repository's commits again as an agent's work: it puts each commit's files on disk and records
// them with the real ct over MCP. The repository that the commits come from is only read.
package replay

import (
	"errors"
	"fmt"
	"os/exec"
	"strings"
)

// History is a run of first-parent commits.
type History struct {
	// Start is the commit that a replay begins on, and Commits are those it plays, oldest first.
	Start   string
	Commits []string

	objects, shallow, objectFormat string
}

// Load returns the newest count commits up to tip of the repository in dir, or all but the first if it has fewer.
func Load(dir, tip string, count int) (History, error) {
	// This runs in the user's own environment, whose settings say which repositories git may open.
	git := func(args ...string) ([]string, error) {
		out, err := output(exec.Command("git", append([]string{"-C", dir}, args...)...))
		return strings.Split(strings.TrimSpace(out), "\n"), err
	}
	about, err := git("rev-parse", "--path-format=absolute", "--git-path", "objects", "--git-path", "shallow", "--show-object-format")
	if err != nil {
		return History{}, err
	}
	commits, err := git("rev-list", "--first-parent", "--reverse", fmt.Sprintf("--max-count=%d", count+1), "--end-of-options", tip, "--")
	if err != nil {
		return History{}, err
	}
	if len(commits) < 2 {
		return History{}, errors.New("a replay needs a history of at least two commits")
	}
	return History{Start: commits[0], Commits: commits[1:], objects: about[0], shallow: about[1], objectFormat: about[2]}, nil
}

// Tip returns the last commit.
func (h History) Tip() string { return h.Commits[len(h.Commits)-1] }

// First returns the history cut to its oldest count commits.
func (h History) First(count int) History {
	h.Commits = h.Commits[:count]
	return h
}
