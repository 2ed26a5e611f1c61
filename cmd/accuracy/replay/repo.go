package replay

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"code-timeline/cmd/bench/sandbox"
)

// Repo is a working tree with a home and a store of its own, and the ct to run in it.
type Repo struct {
	sandbox.Sandbox
	CT string
}

// At returns the repository that Init makes in a folder.
func At(folder, ct string) Repo {
	return Repo{CT: ct, Sandbox: sandbox.Sandbox{Home: folder, Dir: filepath.Join(folder, "repo"), Data: filepath.Join(folder, "data")}}
}

// Init makes the repository, empty and on the branch main. The arguments go to git init.
func (r Repo) Init(args ...string) error {
	if err := os.MkdirAll(r.Dir, 0o755); err != nil {
		return err
	}
	return r.GitEach(append([]string{"init", "-q", "-b", "main"}, args...),
		[]string{"config", "gc.auto", "0"}, []string{"config", "maintenance.auto", "false"})
}

// Git runs git and returns its output, less the final newline.
func (r Repo) Git(args ...string) (string, error) {
	out, err := output(r.Command("git", args...))
	return strings.TrimSuffix(out, "\n"), err
}

// GitEach runs git once with each list of arguments, until one fails.
func (r Repo) GitEach(commands ...[]string) error {
	for _, args := range commands {
		if _, err := r.Git(args...); err != nil {
			return err
		}
	}
	return nil
}

// GitWithIndex runs git with the given input on an index of that name, which leaves the repository's own alone.
func (r Repo) GitWithIndex(name, input string, args ...string) (string, error) {
	cmd := r.Command("git", args...)
	cmd.Env = append(cmd.Env, "GIT_INDEX_FILE="+filepath.Join(r.Home, name+".index"))
	cmd.Stdin = strings.NewReader(input)
	out, err := output(cmd)
	return strings.TrimSuffix(out, "\n"), err
}

// CommitAll commits the whole working tree, ignored files included, and returns the commit.
func (r Repo) CommitAll(subject string) (string, error) {
	if err := r.GitEach([]string{"add", "-A", "-f"}, []string{"commit", "-q", "--allow-empty", "-m", subject}); err != nil {
		return "", err
	}
	return r.Git("rev-parse", "HEAD")
}

// Changed returns the files that differ between two trees or commits. Submodules are left out, as no replay holds them.
func (r Repo) Changed(from, to string) ([]string, error) {
	out, err := r.Git("diff", "--name-only", "--no-renames", "--ignore-submodules", "-z", from, to, "--")
	return SplitNul(out), err
}

// Text runs ct and returns its standard output.
func (r Repo) Text(args ...string) (string, error) { return output(r.Command(r.CT, args...)) }

// JSON runs a command of ct with --json and decodes what it prints. Exit code 1 with a result is no error, since that is
// how ct reports a shut gate or a commit that it skipped.
func (r Repo) JSON(result any, command string, args ...string) error {
	out, err := r.Text(slices.Concat([]string{command, "--json"}, args)...)
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1 || out == "") {
		return err
	}
	if err := json.Unmarshal([]byte(out), result); err != nil {
		return fmt.Errorf("read the result of ct %s: %w", command, err)
	}
	return nil
}

// SplitNul splits a list that git wrote with -z.
func SplitNul(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == 0 })
}

// output returns a command's standard output, also when it fails. The error holds its standard error.
func output(cmd *exec.Cmd) (string, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s %s: %w: %s", filepath.Base(cmd.Path), strings.Join(cmd.Args[1:], " "), err, bytes.TrimSpace(stderr.Bytes()))
	}
	return string(out), err
}
