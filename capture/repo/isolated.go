package repo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// Isolated builds a new repository that must be the same on every machine, such as the demo's. It runs git without
// the user's configuration, and without the variables by which a hook or a shell could point git at another repository.
type Isolated struct {
	Dir string
	// Time is the date that git gives to commits and to entries in the reflog.
	Time time.Time
}

// Init makes the folder a repository, on the branch main.
func (r Isolated) Init(ctx context.Context) error {
	return r.git(ctx, "init", "--template=", "--initial-branch=main")
}

// CommitAll commits every file in the folder.
func (r Isolated) CommitAll(ctx context.Context, subject string) error {
	if err := r.git(ctx, "add", "--all"); err != nil {
		return err
	}
	return r.git(ctx, "commit", "--message", subject)
}

// StartBranch makes a branch at HEAD and switches to it.
func (r Isolated) StartBranch(ctx context.Context, name string) error {
	return r.git(ctx, "switch", "--create", name)
}

// CreateOrigin makes a bare repository at a path and pushes main to it. The remote origin must already name that path.
func (r Isolated) CreateOrigin(ctx context.Context, path string) error {
	if err := r.git(ctx, "init", "--bare", "--template=", "--initial-branch=main", path); err != nil {
		return err
	}
	return r.git(ctx, "push", "--set-upstream", "origin", "main")
}

func (r Isolated) git(ctx context.Context, args ...string) error {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = r.Dir
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") }),
		"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL="+os.DevNull,
		"GIT_AUTHOR_DATE="+r.Time.Format(time.RFC3339), "GIT_COMMITTER_DATE="+r.Time.Format(time.RFC3339))
	out, err := cmd.CombinedOutput()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return errors.New("git is not on PATH; install it and try again")
	case err != nil:
		if _, old := GitVersion(ctx); errors.Is(old, ErrOldGit) {
			return old
		}
		return fmt.Errorf("git %s: %w: %s", args[0], err, strings.TrimSpace(string(out)))
	}
	return nil
}
