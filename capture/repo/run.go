package repo

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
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

// exitedWith reports whether git ran and exited with the given code.
func exitedWith(err error, code int) bool {
	var failure *Error
	return errors.As(err, &failure) && failure.ExitCode == code
}

// command prepares git in this working tree, as the user would run it.
func (r *Repo) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = r.Root
	cmd.Env = r.environment()
	return cmd
}

// local prepares a git command that may write, but fetches nothing.
func (r *Repo) local(ctx context.Context, args ...string) *exec.Cmd {
	cmd := r.command(ctx, args...)
	cmd.Env = append(cmd.Env, offline...)
	return cmd
}

// reader prepares a git command that takes no lock, fetches nothing, reads paths literally and prints UTF-8.
func (r *Repo) reader(ctx context.Context, args ...string) *exec.Cmd {
	cmd := r.local(ctx, append([]string{"-c", "i18n.logOutputEncoding=UTF-8"}, args...)...)
	cmd.Env = append(cmd.Env, "GIT_OPTIONAL_LOCKS=0", "GIT_LITERAL_PATHSPECS=1")
	return cmd
}

// Git runs a git command that only reads, and returns its output. If the command needs an object that a partial clone
// lacks, the error is an *AbsentError. Outside this package, only tests and the maintainers' programs may call it.
func (r *Repo) Git(ctx context.Context, args ...string) ([]byte, error) {
	return r.GitInput(ctx, "", args...)
}

// GitInput is Git with input.
func (r *Repo) GitInput(ctx context.Context, input string, args ...string) ([]byte, error) {
	return r.run(ctx, r.reader(ctx, args...), input)
}

// run is like output, but finds the cause of a failure: an old git, a repository that git refuses, or an absent object.
func (r *Repo) run(ctx context.Context, cmd *exec.Cmd, input string) ([]byte, error) {
	run := execute(ctx, cmd, input)
	wanted := run.objectsNamed()
	if len(wanted) == 0 && !run.fatal() {
		return run.out, run.err
	}
	s, err := r.config(ctx)
	if err != nil {
		return nil, err
	}
	if s.promisor == "" {
		return run.out, run.err
	}
	absent := r.absentAmong(ctx, append(r.treesOfCommitsIn(ctx, run.stderr), wanted...))
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case len(absent) > 0:
		return nil, &AbsentError{Objects: absent, Remote: s.promisor, Root: r.Root, cause: run.err}
	}
	return run.out, run.err
}

// output runs a git command. A failure of git itself is an *Error.
func output(ctx context.Context, cmd *exec.Cmd) ([]byte, error) {
	run := execute(ctx, cmd, "")
	return run.out, run.err
}

// finished is a git command that has been run.
type finished struct {
	args          []string
	input, stderr string
	out           []byte
	err           error
}

// fatal reports whether git failed outright. Many commands exit with 1 only to answer no.
func (run finished) fatal() bool { return exitedWith(run.err, 128) || exitedWith(run.err, 129) }

func execute(ctx context.Context, cmd *exec.Cmd, input string) finished {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	if input != "" {
		cmd.Stdin = strings.NewReader(input)
	}
	out, err := cmd.Output()
	run := finished{args: cmd.Args[1:], input: input, stderr: strings.TrimSpace(stderr.String())}
	var exit *exec.ExitError
	switch {
	case err == nil:
		run.out = out
	case ctx.Err() != nil:
		run.err = ctx.Err()
	case errors.As(err, &exit):
		run.out, run.err = out, &Error{Command: subcommand(run.args), ExitCode: exit.ExitCode(), Stderr: run.stderr}
	case errors.Is(err, exec.ErrNotFound):
		run.err = errors.New("git was not found on PATH; install it and try again")
	default:
		run.err = fmt.Errorf("run git in %s: %w", cmd.Dir, err)
	}
	return run
}

// subcommand returns the first of git's arguments that is not a setting.
func subcommand(args []string) string {
	for len(args) > 2 && args[0] == "-c" {
		args = args[2:]
	}
	return args[0]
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
