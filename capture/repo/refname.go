package repo

import (
	"context"
	"strings"
)

// Ref is the name of a branch, or of another ref that can move.
type Ref struct {
	// Name is as a person writes it: "feature", "origin/feature" or "pull/7/head".
	Name string
	// Branch is true for a local or a remote branch.
	Branch bool
}

func refOf(full string) Ref {
	for _, prefix := range []string{localPrefix, remotePrefix} {
		if name, ok := strings.CutPrefix(full, prefix); ok {
			return Ref{name, true}
		}
	}
	if strings.HasPrefix(full, "refs/tags/") {
		return Ref{}
	}
	return Ref{Name: strings.TrimPrefix(full, "refs/")}
}

// RefNamed returns the ref that a revision names. The revision must be one that Resolve has accepted. The result is
// zero for an id, a tag or an expression such as HEAD~2.
func (r *Repo) RefNamed(ctx context.Context, revision string) (Ref, error) {
	out, err := r.Git(ctx, "rev-parse", "--verify", "--quiet", "--symbolic-full-name", revision)
	if exitedWith(err, 1) {
		return Ref{}, nil
	}
	return refOf(strings.TrimSpace(string(out))), err
}

// BranchAt returns a branch whose tip is the commit, a local one first, or the zero Ref.
func (r *Repo) BranchAt(ctx context.Context, commit string) (Ref, error) {
	out, err := r.Git(ctx, "for-each-ref", "--count=1", "--format=%(refname)", "--points-at", commit, localPrefix, remotePrefix)
	return refOf(strings.TrimSpace(string(out))), err
}

// BranchNames lists the local branches, and then the remote ones.
func (r *Repo) BranchNames(ctx context.Context) ([]string, error) {
	out, err := r.Git(ctx, "for-each-ref", "--format=%(refname)", localPrefix, remotePrefix)
	var names []string
	for full := range strings.Lines(string(out)) {
		names = append(names, refOf(strings.TrimSuffix(full, "\n")).Name)
	}
	return names, err
}
