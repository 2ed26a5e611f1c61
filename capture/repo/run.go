package repo

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// Error is a git command that failed.
type Error struct {
	Command  string
	ExitCode int
	Stderr   string
}

func (e *Error) Error() string {
	return fmt.Sprintf("git %s failed (exit %d): %s", e.Command, e.ExitCode, e.Stderr)
}

// exitedWith reports whether git ran and left with the given code.
func exitedWith(err error, code int) bool {
	var failure *Error
	return errors.As(err, &failure) && failure.ExitCode == code
}

// Command prepares git in this working tree, as the user would run it.
func (r *Repo) Command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = r.Root
	// A git hook that runs ct exports these, and they would point git elsewhere.
	redirections := []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"}
	cmd.Env = slices.DeleteFunc(os.Environ(), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return slices.Contains(redirections, name)
	})
	return cmd
}

// reader prepares a git command that takes no lock, fetches nothing and reads paths literally.
func (r *Repo) reader(ctx context.Context, args ...string) *exec.Cmd {
	cmd := r.Command(ctx, args...)
	cmd.Env = append(cmd.Env, "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_LITERAL_PATHSPECS=1", "GIT_TERMINAL_PROMPT=0")
	return cmd
}

// Git runs a git command that only reads, and returns its output.
func (r *Repo) Git(ctx context.Context, args ...string) ([]byte, error) {
	return Output(ctx, r.reader(ctx, args...))
}

// GitInput is Git with input.
func (r *Repo) GitInput(ctx context.Context, input string, args ...string) ([]byte, error) {
	cmd := r.reader(ctx, args...)
	cmd.Stdin = strings.NewReader(input)
	return Output(ctx, cmd)
}

// Output runs a command made by Command. A failure of git itself is an *Error.
func Output(ctx context.Context, cmd *exec.Cmd) ([]byte, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	var exit *exec.ExitError
	switch {
	case err == nil:
		return out, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.As(err, &exit):
		return out, &Error{Command: cmd.Args[1], ExitCode: exit.ExitCode(), Stderr: strings.TrimSpace(stderr.String())}
	case errors.Is(err, exec.ErrNotFound):
		return nil, errors.New("git was not found on PATH; install it and try again")
	}
	return nil, fmt.Errorf("run git in %s: %w", cmd.Dir, err)
}

// records splits output whose items each end with a NUL.
func records(out []byte) []string {
	if len(out) == 0 {
		return nil
	}
	return strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00")
}

// IsObjectID reports whether s is a whole or shortened object id, and so safe to give to git.
func IsObjectID(s string) bool {
	return len(s) >= 4 && len(s) <= 64 && strings.Trim(s, "0123456789abcdef") == ""
}
