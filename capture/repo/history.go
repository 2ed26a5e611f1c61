package repo

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	// maxElsewhere bounds the branches, and the stashes, searched for a parked entry.
	maxElsewhere = 50
	// maxRenameCommits bounds the history searched for a file's new name.
	maxRenameCommits = 2000
)

// Commit is a commit and its first parent, which is empty for a root.
type Commit struct{ ID, Parent string }

// Resolve returns the commit that a revision, which is untrusted, names.
func (r *Repo) Resolve(ctx context.Context, revision string) (Commit, error) {
	unknown := fmt.Errorf("commit %q %w; git log lists the ones that are", revision, ErrMissing)
	if revision == "" || strings.Contains(revision, "..") || strings.ContainsAny(revision, "\n\x00") || strings.ContainsAny(revision[:1], "-^") {
		return Commit{}, unknown
	}
	out, err := r.Git(ctx, "rev-list", "--parents", "-n1", "--no-walk", revision+"^{commit}", "--")
	ids := strings.Fields(string(out))
	switch {
	case exitedWith(err, 128) || err == nil && len(ids) == 0:
		return Commit{}, unknown
	case err != nil:
		return Commit{}, err
	}
	return Commit{ID: ids[0], Parent: append(ids, "")[1]}, nil
}

// Reachable returns those of the commit ids, whole or shortened, that name head or one of its ancestors.
func (r *Repo) Reachable(ctx context.Context, head string, commits []string) (map[string]bool, error) {
	reachable := map[string]bool{}
	commits = slices.DeleteFunc(slices.Clone(commits), func(s string) bool { return !IsObjectID(s) })
	if head == "" || len(commits) == 0 {
		return reachable, nil
	}
	out, err := r.GitInput(ctx, strings.Join(commits, "\n")+"\n", "cat-file", "--batch-check=%(objecttype) %(objectname)")
	if err != nil {
		return nil, err
	}
	whole := map[string]string{}
	walk := "^" + head + "\n"
	for i, line := range strings.Split(strings.TrimSpace(string(out)), "\n") {
		if id, ok := strings.CutPrefix(line, "commit "); ok && i < len(commits) {
			whole[commits[i]] = id
			walk += id + "\n"
		}
	}
	// The walk lists what head lacks, and so stops at the oldest of the commits.
	if out, err = r.GitInput(ctx, walk, "rev-list", "--stdin"); err != nil {
		return nil, err
	}
	for commit, id := range whole {
		reachable[commit] = !strings.Contains(string(out), id)
	}
	return reachable, nil
}

// ParkedCommits returns the commits that hold work put aside: the tips of the
// newest local branches, and each stash with its untracked files.
func (r *Repo) ParkedCommits(ctx context.Context) ([]string, error) {
	out, err := r.Git(ctx, "for-each-ref", "--sort=-committerdate", "--format=%(objectname) %(refname)", "refs/heads", "refs/stash")
	if err != nil {
		return nil, err
	}
	var commits []string
	for line := range strings.Lines(string(out)) {
		if id, name, _ := strings.Cut(line, " "); name != "refs/stash\n" && len(commits) < maxElsewhere {
			commits = append(commits, id)
		}
	}
	if !strings.Contains(string(out), " refs/stash\n") {
		return commits, nil
	}
	out, err = r.Git(ctx, "rev-list", "--walk-reflogs", "--format=%H %P", "-n", strconv.Itoa(maxElsewhere), "refs/stash", "--")
	for line := range strings.Lines(string(out)) {
		// A stash's parents are HEAD, the index and, with --include-untracked, those files.
		if ids := strings.Fields(line); len(ids) > 2 {
			commits = append(append(commits, ids[0]), ids[3:]...)
		}
	}
	return commits, err
}

// Touching returns up to limit commits after base and up to head that changed any of the paths, newest first.
func (r *Repo) Touching(ctx context.Context, base, head string, limit int, paths []string) ([]string, error) {
	if head == "" {
		return nil, nil
	}
	out, err := r.GitInput(ctx, revisionRange(base, head)+"--\n"+pathLines(paths),
		"rev-list", "--ignore-missing", "-n", strconv.Itoa(limit), "--stdin")
	return strings.Fields(string(out)), readingSince(base, err)
}

func revisionRange(base, head string) string {
	if IsObjectID(base) {
		return head + "\n^" + base + "\n"
	}
	return head + "\n"
}

func pathLines(paths []string) string {
	var lines strings.Builder
	for _, p := range paths {
		if wellFormed(p) && !strings.Contains(p, "\n") {
			lines.WriteString(p + "\n")
		}
	}
	return lines.String()
}

// Rename is a file's change of name.
type Rename struct{ From, To string }

// Renames returns the renames made after base and up to head, oldest first.
func (r *Repo) Renames(ctx context.Context, base, head string) ([]Rename, error) {
	if head == "" {
		return nil, nil
	}
	commits, err := r.GitInput(ctx, revisionRange(base, head),
		"rev-list", "--ignore-missing", "--no-merges", "--reverse", "-n", strconv.Itoa(maxRenameCommits), "--stdin")
	if err != nil || len(commits) == 0 {
		return nil, err
	}
	out, err := r.GitInput(ctx, string(commits), "diff-tree", "--stdin", "--no-commit-id", "-r", "-z", "-M", "--diff-filter=R", "--name-status")
	var renames []Rename
	for fields := records(out); len(fields) >= 3; fields = fields[3:] {
		renames = append(renames, Rename{From: fields[1], To: fields[2]})
	}
	return renames, readingSince(base, err)
}

// Changes lists what a commit changed from another; from may be empty, for a root.
func (r *Repo) Changes(ctx context.Context, from, to string) ([]Change, error) {
	args := []string{"diff-tree", "-r", "-z", "--no-renames", "--no-commit-id", "--name-status", from, to}
	if from == "" {
		args[len(args)-2] = "--root"
	}
	out, err := r.Git(ctx, args...)
	var changes []Change
	for fields := records(out); len(fields) >= 2; fields = fields[2:] {
		changes = append(changes, Change{Path: fields[1], New: fields[0] == "A", Missing: fields[0] == "D"})
	}
	return changes, readingSince(from, err)
}

// MadeHere returns the commits under HEAD, newest first, that git commit made
// in this working tree since the given time and that no remote is known to hold.
func (r *Repo) MadeHere(ctx context.Context, since time.Time) ([]Commit, error) {
	const most = "50"
	log, err := r.Git(ctx, "log", "--walk-reflogs", "--no-show-signature", "--no-color", "--format=%H %gs", "-n", "200", "HEAD", "--")
	if err != nil {
		return nil, err
	}
	out, err := r.Git(ctx, "rev-list", "--first-parent", "--timestamp", "--parents", "-n", most, "HEAD", "--not", "--remotes", "--")
	var commits []Commit
	for line := range strings.Lines(string(out)) {
		fields := strings.Fields(line)
		if len(fields) < 2 || len(fields) > 3 {
			continue
		}
		seconds, _ := strconv.ParseInt(fields[0], 10, 64)
		if seconds >= since.Unix() && strings.Contains("\n"+string(log), "\n"+fields[1]+" commit") {
			commits = append(commits, Commit{ID: fields[1], Parent: append(fields, "")[2]})
		}
	}
	return commits, err
}
