package repo

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Node is a commit with its parents and the time at which it was committed.
type Node struct {
	ID      string
	Parents []string
	Time    int64
}

// Walk returns the commits under the tips that are under none of the excluded ones, parents first.
// Each is a whole id or a full ref name, and one that the repository lacks is passed over.
func (r *Repo) Walk(ctx context.Context, tips, excluded []string) ([]Node, error) {
	return r.walk(ctx, tips, excluded)
}

// WalkSince is Walk without the commits that were made before a time.
func (r *Repo) WalkSince(ctx context.Context, tips, excluded []string, since time.Time) ([]Node, error) {
	return r.walk(ctx, tips, excluded, fmt.Sprint("--max-age=", since.Unix()))
}

// WalkNewest is Walk for only the newest n commits.
func (r *Repo) WalkNewest(ctx context.Context, tips, excluded []string, n int) ([]Node, error) {
	return r.walk(ctx, tips, excluded, fmt.Sprint("--max-count=", n))
}

// WalkUnpushed is Walk without the commits that a remote is known to have.
func (r *Repo) WalkUnpushed(ctx context.Context, tips, excluded []string) ([]Node, error) {
	return r.walk(ctx, tips, excluded, "--not", "--remotes")
}

func (r *Repo) walk(ctx context.Context, tips, excluded []string, options ...string) ([]Node, error) {
	var input strings.Builder
	for _, tip := range tips {
		input.WriteString(tip + "\n")
	}
	for _, id := range excluded {
		input.WriteString("^" + id + "\n")
	}
	args := append([]string{"rev-list", "--ignore-missing", "--topo-order", "--reverse", "--timestamp", "--parents", "--stdin"}, options...)
	out, err := r.GitInput(ctx, input.String(), args...)
	var nodes []Node
	for line := range strings.Lines(string(out)) {
		if fields := strings.Fields(line); len(fields) >= 2 {
			seconds, _ := strconv.ParseInt(fields[0], 10, 64)
			nodes = append(nodes, Node{ID: fields[1], Parents: fields[2:], Time: seconds})
		}
	}
	return nodes, err
}

// Existing returns, in order, those of the whole ids, which are untrusted, that name a commit here.
func (r *Repo) Existing(ctx context.Context, ids []string) ([]string, error) {
	ids = slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return !IsObjectID(id) })
	if len(ids) == 0 {
		return nil, nil
	}
	out, err := r.GitInput(ctx, strings.Join(ids, "\n")+"\n", "rev-list", "--ignore-missing", "--no-walk=unsorted", "--stdin")
	found := map[string]bool{}
	for id := range strings.FieldsSeq(string(out)) {
		found[id] = true
	}
	return slices.DeleteFunc(ids, func(id string) bool { return !found[id] }), err
}

// CommonAncestor returns a commit that is under all the given ones, or "" if there is none.
func (r *Repo) CommonAncestor(ctx context.Context, commits []string) (string, error) {
	out, err := r.Git(ctx, append([]string{"merge-base", "--octopus"}, commits...)...)
	if exitedWith(err, 1) {
		return "", nil
	}
	return strings.TrimSpace(string(out)), err
}

// Depth returns the stat of the file that marks a shallow clone. It changes when the clone is deepened.
func (r *Repo) Depth() Stat { return statOf(filepath.Join(r.CommonDir, "shallow")) }

// Changed is what a commit changed from its first parent.
type Changed struct {
	Paths []string
	// Submodules lists those of the paths that are submodules.
	Submodules []string
	Renames    []Rename
}

// ChangedBy returns what each of the commits changed, by id.
func (r *Repo) ChangedBy(ctx context.Context, commits []Node) (map[string]*Changed, error) {
	changed := make(map[string]*Changed, len(commits))
	for _, c := range commits {
		changed[c.ID] = &Changed{}
	}
	added, deleted := map[string]bool{}, map[string]bool{}
	err := r.diffEach(ctx, commits, []string{"--no-renames"}, func(commit, header string, paths []string) {
		c := changed[commit]
		if c.Paths = append(c.Paths, paths[0]); strings.Contains(header[:len(":100644 100644")], ModeSubmodule) {
			c.Submodules = append(c.Submodules, paths[0])
		}
		added[commit], deleted[commit] = added[commit] || strings.HasSuffix(header, "A"), deleted[commit] || strings.HasSuffix(header, "D")
	})
	if err != nil {
		return nil, err
	}
	// Finding renames reads files, so only the commits that can have one are asked.
	commits = slices.DeleteFunc(slices.Clone(commits), func(c Node) bool { return !added[c.ID] || !deleted[c.ID] })
	return changed, r.diffEach(ctx, commits, []string{"-M", "--diff-filter=R"}, func(commit, _ string, paths []string) {
		changed[commit].Renames = append(changed[commit].Renames, Rename{From: paths[0], To: paths[1]})
	})
}

// diffEach compares each commit with its first parent, and passes on each line of git's raw format.
func (r *Repo) diffEach(ctx context.Context, commits []Node, options []string, each func(commit, header string, paths []string)) error {
	if len(commits) == 0 {
		return nil
	}
	var input strings.Builder
	for _, c := range commits {
		input.WriteString(strings.Join(append([]string{c.ID}, c.Parents[:min(len(c.Parents), 1)]...), " ") + "\n")
	}
	out, err := r.GitInput(ctx, input.String(), append([]string{"diff-tree", "--stdin", "--root", "--raw", "-r", "-z", "--ignore-submodules=none"}, options...)...)
	if err != nil {
		return err
	}
	commit := ""
	for fields := records(out); len(fields) > 0; {
		header, names := fields[0], 1
		switch {
		case !strings.HasPrefix(header, ":"):
			commit, fields = header, fields[1:]
			continue
		case strings.Contains(header, " R"):
			names = 2
		}
		each(commit, header, fields[1:1+names])
		fields = fields[1+names:]
	}
	return nil
}

// Parents returns the parents of a commit, given by its whole id.
func (r *Repo) Parents(commit string) ([]string, error) {
	found, err := r.objects.read(commit, math.MaxInt32)
	var parents []string
	for line := range strings.Lines(string(found.data)) {
		if line == "\n" {
			break
		}
		if id, ok := strings.CutPrefix(line, "parent "); ok {
			parents = append(parents, strings.TrimSpace(id))
		}
	}
	return parents, err
}

// SubjectsOf returns the first line of each commit's message, by id.
func (r *Repo) SubjectsOf(ctx context.Context, commits []string) (map[string]string, error) {
	subjects := map[string]string{}
	if len(commits) == 0 {
		return subjects, nil
	}
	out, err := r.GitInput(ctx, strings.Join(commits, "\n")+"\n", "log", "-z", "--no-walk", "--stdin", "--no-show-signature", "--no-color", "--encoding=UTF-8", "--format=%H %s")
	for _, record := range records(out) {
		id, subject, _ := strings.Cut(record, " ")
		subjects[id] = subject
	}
	return subjects, err
}

// OnSomeBranch reports whether a local or a remote branch has a commit.
func (r *Repo) OnSomeBranch(ctx context.Context, commit string) (bool, error) {
	if known, err := r.Existing(ctx, []string{commit}); err != nil || len(known) == 0 {
		return false, err
	}
	alone, err := r.walk(ctx, []string{commit}, nil, "--not", "--branches", "--remotes")
	return len(alone) == 0, err
}
