// Package repotest builds real git repositories for tests.
package repotest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Repo is a repository in a temporary folder, on branch main.
type Repo struct {
	Dir string
	// Date is given to the commits that Git makes; empty means now. It starts
	// in the past, so that a fixture's commits never look like an agent's.
	Date string
	t    testing.TB
}

// New creates a repository with no commits; initArgs go to git init.
func New(t testing.TB, initArgs ...string) *Repo {
	t.Helper()
	// The code under test runs git with this process's environment. The values
	// never differ between tests, so setting them is safe in parallel ones.
	// A git before 2.32 ignores the first, and needs a HOME without settings.
	for name, value := range map[string]string{"GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1"} {
		if err := os.Setenv(name, value); err != nil {
			t.Fatal(err)
		}
	}
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	r := At(t, filepath.Join(dir, "shop"))
	if err := os.Mkdir(r.Dir, 0o755); err != nil {
		t.Fatal(err)
	}
	r.Git(append([]string{"init", "-q", "-b", "main", "--template="}, initArgs...)...)
	r.Write(".git/config", r.Read(".git/config")+
		"[user]\n\tname = Tester\n\temail = tester@example.invalid\n[gc]\n\tauto = 0\n[maintenance]\n\tauto = false\n")
	return r
}

// At wraps an existing working tree, such as a clone or a linked worktree.
func At(t testing.TB, dir string) *Repo {
	return &Repo{Dir: dir, Date: "2020-01-02T03:04:05Z", t: t}
}

// Path returns the absolute path of a file in the working tree.
func (r *Repo) Path(path string) string {
	return filepath.Join(r.Dir, filepath.FromSlash(path))
}

// Write creates or replaces a file, and its folders.
func (r *Repo) Write(path, content string) {
	r.t.Helper()
	if err := os.MkdirAll(filepath.Dir(r.Path(path)), 0o755); err != nil {
		r.t.Fatal(err)
	}
	if err := os.WriteFile(r.Path(path), []byte(content), 0o644); err != nil {
		r.t.Fatal(err)
	}
}

// Read returns a file's content.
func (r *Repo) Read(path string) string {
	r.t.Helper()
	content, err := os.ReadFile(r.Path(path))
	if err != nil {
		r.t.Fatal(err)
	}
	return string(content)
}

// Replace changes the first occurrence of old in a file.
func (r *Repo) Replace(path, old, replacement string) {
	r.t.Helper()
	content := r.Read(path)
	if !strings.Contains(content, old) {
		r.t.Fatalf("%s does not hold %q", path, old)
	}
	r.Write(path, strings.Replace(content, old, replacement, 1))
}

// Remove deletes a file.
func (r *Repo) Remove(path string) {
	r.t.Helper()
	if err := os.Remove(r.Path(path)); err != nil {
		r.t.Fatal(err)
	}
}

// Try runs git with the given input and returns all that it printed.
func (r *Repo) Try(input string, args ...string) (string, error) {
	cmd := exec.Command("git", args...)
	cmd.Dir = r.Dir
	cmd.Stdin = strings.NewReader(input)
	cmd.Env = append(os.Environ(), "GIT_EDITOR=true",
		"GIT_AUTHOR_NAME=Tester", "GIT_AUTHOR_EMAIL=tester@example.invalid",
		"GIT_COMMITTER_NAME=Tester", "GIT_COMMITTER_EMAIL=tester@example.invalid")
	if r.Date != "" {
		cmd.Env = append(cmd.Env, "GIT_AUTHOR_DATE="+r.Date, "GIT_COMMITTER_DATE="+r.Date)
	}
	out, err := cmd.CombinedOutput()
	return string(out), err
}

// Git runs git, fails the test if git fails, and returns its output less the final newline.
func (r *Repo) Git(args ...string) string {
	r.t.Helper()
	out, err := r.Try("", args...)
	if err != nil {
		r.t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return strings.TrimSuffix(out, "\n")
}

// Commit commits the whole working tree and returns the commit's id.
func (r *Repo) Commit(message string) string {
	r.t.Helper()
	r.Git("add", "-A")
	r.Git("commit", "-q", "--allow-empty", "-m", message)
	return r.Git("rev-parse", "HEAD")
}

// Pull is Commit for a commit that the reflog says came from elsewhere.
func (r *Repo) Pull(message string) string {
	r.t.Helper()
	r.Git("add", "-A")
	id := r.Git("commit-tree", "-p", "HEAD", "-m", message, r.Git("write-tree"))
	r.Git("update-ref", "-m", "pull: Fast-forward", "HEAD", id)
	return id
}
