package advisor

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"code-timeline/capture"
	"code-timeline/capture/repo"
	"code-timeline/store/process"
)

// maxUnpushed bounds the count of commits on a branch that has never been pushed.
const maxUnpushed = 1000

// ErrNothingToPush reports a branch with no commits to send, or nowhere to send them.
var ErrNothingToPush = errors.New("nothing to push")

// Push is a git push that is ready to be shown and run. It never forces.
type Push struct {
	// Commits counts the commits that would be sent. Behind counts those that the remote is known to have
	// and this branch lacks.
	Commits, Behind int
	// Target is the remote's branch, such as origin/main.
	Target string
	// Line is the command as a shell would take it.
	Line string

	repo *repo.Repo
	push repo.Push
}

// PlanPush works out how the current branch would be pushed. With a nil survey it makes its own.
func PlanPush(ctx context.Context, w *capture.Workspace, s *capture.Survey) (*Push, error) {
	s, err := surveyed(ctx, w, s)
	if err != nil {
		return nil, err
	}
	status := s.Git
	switch {
	case status.Commit == "":
		return nil, fmt.Errorf("%w: there are no commits yet", ErrNothingToPush)
	case status.Branch == "":
		return nil, fmt.Errorf("%w: HEAD is detached; start a branch with `git switch -c NAME`", ErrNothingToPush)
	}
	to, err := w.Repo.Destination(ctx, status.Branch)
	if err != nil {
		return nil, err
	}
	if to.Remote == "" || strings.HasPrefix(to.Remote, "-") {
		return nil, fmt.Errorf("%w to: add a remote with `git remote add origin URL`, or choose one with `git config remote.pushDefault NAME`", ErrNothingToPush)
	}
	p := &Push{Commits: status.Ahead, Behind: status.Behind, Target: to.Remote + "/" + to.Branch, repo: w.Repo, push: repo.Push{Branch: status.Branch, To: to}}
	if !to.Followed {
		if p.Commits, err = w.Repo.Unpushed(ctx, status.Commit, maxUnpushed); err != nil {
			return nil, err
		}
		p.Behind, p.push.SetUpstream = 0, status.Upstream == ""
	}
	if p.Commits == 0 {
		return nil, fmt.Errorf("%w: %s has every commit of %s", ErrNothingToPush, to.Remote, status.Branch)
	}
	p.Line = shellLine("git", p.push.Args()...)
	return p, nil
}

// Command returns git ready to start. Give it the terminal, where it may ask for credentials.
func (p *Push) Command(ctx context.Context) *exec.Cmd { return p.repo.PushCommand(ctx, p.push) }

func shellLine(program string, args ...string) string {
	for _, arg := range args {
		program += " " + process.Quote(arg)
	}
	return program
}
