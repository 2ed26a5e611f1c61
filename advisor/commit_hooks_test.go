package advisor_test

import (
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"code-timeline/advisor"
	"code-timeline/capture/repo"
)

// untouched returns a check that HEAD, the index, the working tree and the entry are as they are now.
func (s *site) untouched(id string) func() {
	head, index, tree := s.Git("rev-parse", "HEAD"), s.Read(".git/index"), s.tree()
	return func() {
		s.t.Helper()
		same(s.t, "index is as it was", s.Read(".git/index") == index, true)
		same(s.t, "HEAD", s.Git("rev-parse", "HEAD"), head)
		same(s.t, "working tree", s.tree(), tree)
		same(s.t, "stamp", s.stampOf(id), "")
	}
}

func TestAFailureAtAnyStepChangesNothing(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		breaks, mends func(s *site)
		says          string
	}{
		"scratch folder": {func(s *site) { s.Write(".git/ct-commit", "a file") }, func(s *site) { s.Remove(".git/ct-commit") }, "prepare the commit"},
		"index lock":     {func(s *site) { s.Write(".git/index.lock", "") }, func(s *site) { s.Remove(".git/index.lock") }, "index.lock"},
		"object store": {
			func(s *site) { s.Write(".git/objects/"+s.Git("hash-object", "a.txt")[:2], "not a folder") },
			func(s *site) { s.Remove(".git/objects/" + s.Git("hash-object", "a.txt")[:2]) }, "hash-object",
		},
		"pre-commit": {
			func(s *site) { s.hook(".git/hooks/pre-commit", "echo lint failed; exit 1") },
			func(s *site) { s.Remove(".git/hooks/pre-commit") }, "lint failed",
		},
		"commit-msg in core.hooksPath": {
			func(s *site) {
				s.hook(".git/elsewhere/commit-msg", `echo "no ticket in $(head -1 "$1")" >&2; exit 1`)
				s.Git("config", "core.hooksPath", ".git/elsewhere")
			}, func(s *site) { s.Remove(".git/elsewhere/commit-msg") }, "no ticket in Entry",
		},
		"signing": {
			func(s *site) { s.Git("config", "commit.gpgSign", "true"); s.Git("config", "gpg.program", "false") },
			func(s *site) { s.Git("config", "commit.gpgSign", "false") }, "sign",
		},
		"branch lock": {func(s *site) { s.Write(".git/refs/heads/main.lock", "") }, func(s *site) { s.Remove(".git/refs/heads/main.lock") }, "main.lock"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSite(t)
			s.rewrite("b.txt", 1, "mine")
			s.Git("add", "b.txt")
			id := s.change("Entry", "a.txt", 3)
			test.breaks(s)
			check := s.untouched(id)

			_, err := s.tryCommit()

			if refused := new(repo.RefusedError); errors.As(err, &refused) {
				mentions(t, refused.Output, test.says)
			} else {
				mentions(t, err, test.says)
			}
			check()
			test.mends(s)
			same(t, "stamp", s.commitAll().Commits[0].Commit, s.stampOf(id))
		})
	}
}

func TestCancellingDuringAHookChangesNothing(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	id := s.change("Entry", "a.txt", 3)
	s.hook(".git/hooks/pre-commit", "echo started; exec >/dev/null 2>&1; while kill -0 $PPID; do sleep 0.05; done")
	check := s.untouched(id)
	ctx, cancel := context.WithCancel(t.Context())
	_, err := advisor.Commit(ctx, s.w, s.plan(true), func(string) { cancel() })
	same(t, "cancelled", errors.Is(err, context.Canceled), true)
	check()
}

func TestAnIndexLeftBehindIsRepairedByTheNextCommit(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	id := s.change("Entry", "a.txt", 3)
	s.hook(".git/hooks/post-commit", "touch .git/index.lock")
	done, err := s.tryCommit()
	mentions(t, err, "run `ct commit` again")
	same(t, "stamp", s.stampOf(id), done.Commits[0].Commit)

	s.Remove(".git/index.lock")
	s.advised(advisor.ItemInterrupted)
	s.commitAll()
	same(t, "status", s.Git("status", "--short"), "")
	s.advised()
}

func TestHooksSeeOnlyTheGroupAndTheUsersIdentityApplies(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.change("Entry", "a.txt", 3)
	s.change("Jump", "b.txt", 3)
	s.hook(".git/hooks/pre-commit", "git diff --cached --name-only")
	s.hook(".git/hooks/commit-msg", `printf '\nTicket: 7\n' >> "$1"`)
	var output []string
	_, err := advisor.Commit(t.Context(), s.w, s.plan(true), func(line string) { output = append(output, line) })
	noError(t, err)
	same(t, "what the hook saw", output, []string{"a.txt", "b.txt"})
	mentions(t, s.Git("log", "-1", "--format=%an %B"), "Tester Jump", "Ticket: 7")
}

func TestCommitsAreSigned(t *testing.T) {
	t.Parallel()
	key := filepath.Join(t.TempDir(), "key")
	if err := exec.Command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key).Run(); err != nil {
		t.Skip("needs ssh-keygen:", err)
	}
	s := newSite(t)
	s.Git("config", "gpg.format", "ssh")
	s.Git("config", "user.signingKey", key)
	s.Git("config", "commit.gpgSign", "true")
	s.change("Entry", "a.txt", 3)
	same(t, "plan says signed", s.plan(true).Signed, true)
	s.commitAll()
	mentions(t, s.Git("cat-file", "commit", "HEAD"), "SSH SIGNATURE")
}

func TestWhatAHookChangesIsReported(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.change("Entry", "a.txt", 3)
	s.change("Jump", "a.txt", 9)
	s.hook(".git/hooks/pre-commit", "echo built >> version; git add version; echo x >> b.txt; touch a.txt")
	notices := s.commitAll().Notices
	mentions(t, notices[0], "holds: version.")
	mentions(t, notices[len(notices)-1], "working tree during the commit: b.txt, version.")
	same(t, "status", s.Git("status", "--short"), " M b.txt")
}

func TestARefusingHookThatRewroteAFileIsReported(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.change("Entry", "a.txt", 3)
	s.hook(".git/hooks/pre-commit", "echo fixed >> a.txt; exit 1")
	done, err := s.tryCommit()
	mentions(t, err, "refused")
	mentions(t, done.Notices, "a.txt")
}

func TestASeriesStopsRatherThanUndoAHooksEdit(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.change("Entry", "a.txt", 3)
	s.change("Jump", "a.txt", 9)
	s.hook(".git/hooks/pre-commit", "echo formatted >> a.txt; git add a.txt")
	done, err := s.tryCommit()
	mentions(t, err, "stopped", "a.txt")
	same(t, "commits", len(done.Commits), 1)
	same(t, "the hook's line is kept", strings.HasSuffix(s.Git("show", "HEAD:a.txt"), "formatted"), true)
	same(t, "status", s.Git("status", "--short"), "")
}

func TestAfterAHookOnlyTheEntriesThatItLeftInAreStamped(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	restyled, left := s.change("Restyled", "a.txt", 3), s.change("Left", "b.txt", 3)
	s.hook(".git/hooks/pre-commit", "tr R r < a.txt > a.new; mv a.new a.txt; git add a.txt; git reset -q HEAD b.txt")
	done := s.commitAll()
	same(t, "stamps", []string{s.stampOf(restyled), s.stampOf(left)}, []string{done.Commits[0].Commit, ""})
}

func TestOnlyOneCommitRunsAtATime(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.change("Entry", "a.txt", 3)
	first, err := s.w.Repo.Committer(t.Context())
	noError(t, err)
	defer first.Close()
	_, err = s.tryCommit()
	mentions(t, err, "another ct is committing")
}
