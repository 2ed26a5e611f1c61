package repo

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"code-timeline/capture/repo/repotest"
)

// partialClone returns a clone that lacks the files of the first commit, whose id is also returned.
func partialClone(t *testing.T, filter string) (clone *repotest.Repo, first string) {
	t.Helper()
	origin := repotest.New(t)
	origin.Git("config", "uploadpack.allowFilter", "true")
	origin.Git("config", "uploadpack.allowAnySHA1InWant", "true")
	text := strings.Repeat("a line\n", 50)
	origin.Write("old.txt", text)
	origin.Write("dir/other.txt", "one\n")
	first = origin.Commit("Start")
	origin.Remove("old.txt")
	origin.Write("new.txt", text+"more\n")
	origin.Write("dir/other.txt", "two\n")
	origin.Commit("Rename")
	origin.Git("clone", "-q", "--filter="+filter, "--origin=source", "file://"+origin.Dir, "../clone")
	return repotest.At(t, origin.Path("../clone")), first
}

// advisedCommands returns the arguments of each git command that an error quotes.
func advisedCommands(err error) (commands [][]string) {
	for i, part := range strings.Split(err.Error(), "`") {
		if i%2 == 1 {
			commands = append(commands, strings.Fields(part)[1:])
		}
	}
	return commands
}

func TestAnAbsentObjectIsNamedAndNeverFetched(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	readFile := func(r *Repo, first string) error {
		_, err := r.Tree(first).Read(ctx, "old.txt")
		return err
	}
	git := func(input string, args ...string) func(*Repo, string) error {
		return func(r *Repo, _ string) error {
			_, err := r.GitInput(ctx, input, args...)
			return err
		}
	}
	for name, c := range map[string]struct {
		filter, object string
		read           func(r *Repo, first string) error
	}{
		"a file":   {"blob:none", "HEAD~:old.txt", readFile},
		"a folder": {"tree:0", "HEAD~^{tree}", func(r *Repo, first string) error { _, err := r.Tree(first).ID("old.txt"); return err }},
		"renames":  {"blob:none", "HEAD~:old.txt", func(r *Repo, first string) error { _, err := r.Renames(ctx, first, "HEAD"); return err }},
		"changes":  {"tree:0", "HEAD~^{tree}", func(r *Repo, first string) error { _, err := r.Changes(ctx, first, "HEAD"); return err }},
		"diff":     {"blob:none", "HEAD~:old.txt", git("", "diff", "HEAD~", "HEAD", "--", "old.txt")},
		"show":     {"blob:none", "HEAD~:old.txt", git("", "show", "HEAD~:old.txt")},
		"blame":    {"blob:none", "HEAD~:dir/other.txt", git("", "blame", "dir/other.txt")},
		"grep":     {"blob:none", "HEAD~:old.txt", git("", "grep", "line", "HEAD~", "--", "old.txt")},
		"cat-file": {"blob:none", "HEAD~:old.txt", git("", "cat-file", "-s", "HEAD~:old.txt")},
		"batch":    {"blob:none", "HEAD~:old.txt", git("HEAD:new.txt\nHEAD~:old.txt\n", "cat-file", "--batch")},
		"check":    {"blob:none", "HEAD~:old.txt", git("HEAD~:old.txt\n", "cat-file", "--batch-check")},
	} {
		t.Run(name, func(t *testing.T) {
			clone, first := partialClone(t, c.filter)
			want, held := clone.Git("-C", "../shop", "rev-parse", c.object), clone.Git("count-objects", "-v")
			r := open(t, clone)
			err := c.read(r, first)
			var absent *AbsentError
			if !errors.As(err, &absent) || errors.Is(err, ErrMissing) || !slices.Equal(absent.Objects, []string{want}) {
				t.Fatalf("got %v, want an error for the absent object %s", err, want)
			}
			if now := clone.Git("count-objects", "-v"); now != held {
				t.Fatalf("objects were fetched:\n%s", now)
			}
			clone.Git(advisedCommands(err)[0]...)
			succeeds(t, c.read(r, first))
		})
	}
}

func TestOneCommandFetchesAllThatChangedSinceACommit(t *testing.T) {
	t.Parallel()
	for _, filter := range []string{"blob:none", "tree:0"} {
		clone, first := partialClone(t, filter)
		r := open(t, clone)
		_, err := r.Tree(first).Read(t.Context(), "old.txt")
		errorNames(t, err, "git log")
		clone.Git(advisedCommands(err)[1]...)
		for _, path := range []string{"old.txt", "dir/other.txt"} {
			if blob, err := r.Tree(first).Read(t.Context(), path); err != nil || blob.Size == 0 {
				t.Errorf("with %s, %s is %+v (%v)", filter, path, blob, err)
			}
		}
	}
}

func TestWhatNeverExistedIsStillAnAnswerInAPartialClone(t *testing.T) {
	t.Parallel()
	clone, first := partialClone(t, "blob:none")
	r, ctx, pruned := open(t, clone), t.Context(), strings.Repeat("1", 40)
	head := clone.Git("rev-parse", "HEAD")
	if _, err := r.Resolve(ctx, pruned); !errors.Is(err, ErrMissing) {
		t.Errorf("resolving a pruned commit gave %v", err)
	}
	if _, err := r.Tree(pruned).ID("old.txt"); !errors.Is(err, ErrMissing) {
		t.Errorf("reading a pruned commit gave %v", err)
	}
	if found, err := r.Reachable(ctx, head, []string{pruned, first}); err != nil || found[pruned] || !found[first] {
		t.Errorf("reachable are %v (%v)", found, err)
	}
	if commits, err := r.Touching(ctx, pruned, head, 5, []string{"new.txt"}); err != nil || !slices.Equal(commits, []string{head}) {
		t.Errorf("the commits since a pruned one are %v (%v)", commits, err)
	}
	if out, err := r.GitInput(ctx, "HEAD:never.txt\n", "cat-file", "--batch"); err != nil || !strings.HasSuffix(string(out), " missing\n") {
		t.Errorf("a file that no commit has gave %q (%v)", out, err)
	}
}

func TestAnObjectLostFromAWholeCloneIsDamage(t *testing.T) {
	t.Parallel()
	r := started(t)
	id := r.Git("rev-parse", "HEAD:a.txt")
	succeeds(t, os.Remove(r.Path(".git/objects/"+id[:2]+"/"+id[2:])))
	_, err := open(t, r).Tree(r.Git("rev-parse", "HEAD")).Read(t.Context(), "a.txt")
	if errorNames(t, err, id, "git fsck"); errors.Is(err, ErrMissing) {
		t.Error("a lost file was taken for an unknown commit")
	}
}

func TestASparsePartialCloneCommitsWithoutFetching(t *testing.T) {
	t.Parallel()
	origin := started(t)
	origin.Git("config", "uploadpack.allowFilter", "true")
	origin.Git("config", "uploadpack.allowAnySHA1InWant", "true")
	origin.Write("far/away.txt", "far\n")
	origin.Commit("More")
	origin.Git("clone", "-q", "--sparse", "--filter=blob:none", "-c", "user.name=Tester", "-c", "user.email=tester@example.invalid", "file://"+origin.Dir, "../clone")
	clone := repotest.At(t, origin.Path("../clone"))
	worksAt(t, clone.Dir, clone.Dir)
	if open(t, clone).holds(t.Context(), clone.Git("rev-parse", "HEAD:far/away.txt")) {
		t.Error("a file outside the checkout was fetched")
	}
}
