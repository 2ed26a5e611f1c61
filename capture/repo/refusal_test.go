package repo

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"code-timeline/capture/repo/repotest"
)

// everyReadFails checks that no way of reading turns git's refusal into an answer.
func everyReadFails(t *testing.T, r *repotest.Repo, parts ...string) {
	t.Helper()
	opened, ctx := open(t, r), t.Context()
	errorNames(t, opened.Usable(ctx), parts...)
	_, err := opened.Worktree(opened.Tree("")).Read(ctx, "a.txt")
	errorNames(t, err, parts...)
	_, err = opened.Identity(ctx)
	errorNames(t, err, parts...)
	_, err = opened.Status(ctx)
	errorNames(t, err, parts...)
	_, err = opened.Resolve(ctx, "HEAD")
	errorNames(t, err, parts...)
}

func TestSettingsThatGitRefusesAreAnError(t *testing.T) {
	t.Parallel()
	for says, settings := range map[string]string{
		"bad config line": "[core\n",
		"core.autocrlf":   "[core]\nautocrlf = sometimes\n",
		"found 7":         "[core]\nrepositoryformatversion = 7\n",
		"fromthefuture":   "[core]\nrepositoryformatversion = 1\n[extensions]\nfromthefuture = true\n",
	} {
		t.Run(says, func(t *testing.T) {
			r := started(t)
			r.Write(".git/config", r.Read(".git/config")+settings)
			everyReadFails(t, r, "git refuses", says)
		})
	}
}

func TestARepositoryOfDubiousOwnershipIsRefused(t *testing.T) {
	r := started(t)
	t.Setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
	if _, err := r.Try("", "status"); err == nil {
		t.Skip("this git does not check who owns a repository")
	}
	everyReadFails(t, r, "git refuses", "safe.directory")

	trusted := filepath.Join(t.TempDir(), "gitconfig")
	succeeds(t, os.WriteFile(trusted, []byte("[safe]\ndirectory = "+filepath.ToSlash(r.Dir)+"\n"), 0o600))
	t.Setenv("GIT_CONFIG_GLOBAL", trusted)
	worksAt(t, r.Dir, r.Dir)
}

func TestAnOldGitIsCalledThat(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in is a shell script")
	}
	r := started(t)
	git, err := exec.LookPath("git")
	succeeds(t, err)
	bin := repotest.At(t, t.TempDir())
	bin.Write("git", `#!/bin/sh
case "$*" in
version) echo "git version 2.17.1" ;;
*contents:size*) echo "fatal: unrecognized %(contents) argument: size" >&2; exit 128 ;;
*--no-renames*) echo "error: unknown option no-renames" >&2; exit 129 ;;
*) exec `+shellWord(git)+` "$@" ;;
esac
`)
	succeeds(t, os.Chmod(bin.Path("git"), 0o755))
	t.Setenv("PATH", bin.Dir)
	_, statusErr := open(t, r).Status(t.Context())
	_, versionErr := GitVersion(t.Context())
	for _, err := range []error{open(t, r).Usable(t.Context()), statusErr, versionErr} {
		if errorNames(t, err, "2.17.1", OldestGit); !errors.Is(err, ErrOldGit) {
			t.Errorf("%v is not ErrOldGit", err)
		}
	}
}

func TestVersionsAreComparedAsNumbers(t *testing.T) {
	for version, want := range map[string]bool{
		"1.99.0": true, "2.9.5": true, "2.28.0": true, "2.29.0": false, "2.100.0": false, "3.0.0": false,
		"2.24.3 (Apple Git-128)": true, "2.45.1.windows.1": false, "unknown": false,
	} {
		if got := tooOld("git version " + version); got != want {
			t.Errorf("%s: too old is %v", version, got)
		}
	}
}
