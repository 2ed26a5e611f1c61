package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"code-timeline/store/process"
)

// The ways a run goes wrong, for errors.Is. A cancelled run gives context.Canceled.
var (
	ErrMissing   = errors.New("was not found")
	ErrLoggedOut = errors.New("is not logged in")
	ErrTimeout   = errors.New("was stopped at the time limit")
	ErrFailed    = errors.New("failed")
)

const (
	maxProgressRunes = 200
	maxReasonRunes   = 600
)

// stopped is a run that its caller ended.
type stopped struct {
	engine Engine
	cause  error
}

func (s stopped) Error() string { return s.engine.Title() + " was stopped" }
func (s stopped) Unwrap() error { return s.cause }

// run is one headless start of an engine.
type run struct {
	engine   Engine
	command  []string
	dir      string
	env      []string
	prompt   string
	timeout  time.Duration
	progress func(line string)
}

// locate gives the engine's absolute path, since runs start in other folders.
func (e Engine) locate() (string, error) {
	path, err := exec.LookPath(e.Program())
	if err != nil {
		return "", fmt.Errorf("%s %w as %q: install it, or set %s to its path", e.Title(), ErrMissing, e.Program(), e.programVariable())
	}
	return filepath.Abs(path)
}

// wait runs the engine to its end. The outcome has the tokens used even if there is an error.
func (r run) wait(ctx context.Context) (outcome, error) {
	limited, cancel := context.WithTimeout(ctx, r.timeout)
	defer cancel()
	var (
		o             outcome
		stderr, noise tailWriter
	)
	stdout := &lineWriter{each: func(line []byte) {
		if line[0] != '{' {
			_, _ = noise.Write(line) // It never fails.
		}
		r.report(o.read(r.engine, line))
	}}
	cmd := process.Command(limited, r.command[0], r.command[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = r.dir, strings.NewReader(r.prompt), stdout, &stderr
	// Claude Code may refuse to start inside another of its sessions.
	cmd.Env = append(slices.DeleteFunc(cmd.Environ(), func(v string) bool { return strings.HasPrefix(v, "CLAUDECODE=") }), r.env...)
	err := cmd.Run()
	stdout.flush()
	if errors.Is(err, exec.ErrWaitDelay) {
		err = nil // The engine ended well, and left behind a process that holds its output open.
	}

	switch {
	case err == nil && o.finished && o.failure == "":
		return o, nil
	case ctx.Err() != nil:
		return o, stopped{r.engine, ctx.Err()}
	case limited.Err() != nil:
		return o, fmt.Errorf("%s %w of %s", r.engine.Title(), ErrTimeout, r.timeout)
	}
	said := cmp.Or(o.failure, stderr.lastLines(), noise.lastLines())
	if err == nil && o.failure == "" {
		said = strings.TrimSuffix("it ended without a result: "+said, ": ")
	}
	return o, r.engine.failure(cmp.Or(said, fmt.Sprint(err)))
}

func (r run) report(lines []string) {
	for _, line := range lines {
		line = clip(strings.ReplaceAll(line, r.dir+string(os.PathSeparator), ""), maxProgressRunes)
		if line != "" && r.progress != nil {
			r.progress(line)
		}
	}
}

// failure turns what the engine said into an error. It is ErrLoggedOut if the words suggest a missing
// login, and otherwise ErrFailed.
func (e Engine) failure(said string) error {
	signs := []string{
		"not logged in", "/login", "codex login", "log in again", "sign in again", "invalid api key", "incorrect api key",
		"unauthorized", "authentication_error", "failed to authenticate", "status 401", "error: 401",
	}
	lower := strings.ToLower(said)
	said = clip(said, maxReasonRunes)
	if !slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(lower, sign) }) {
		return fmt.Errorf("%s %w: %s", e.Title(), ErrFailed, said)
	}
	login := "run claude and type /login"
	if e == Codex {
		login = "run codex login"
	}
	return fmt.Errorf("%s %w: %s, then try again (it said: %s)", e.Title(), ErrLoggedOut, login, said)
}

// clip makes one line of at most limit characters.
func clip(text string, limit int) string {
	return cut(strings.Join(strings.Fields(text), " "), limit)
}

func cut(text string, limit int) string {
	if short := fmt.Sprintf("%.*s", limit, text); len(short) < len(text) {
		return short + "…"
	}
	return text
}
