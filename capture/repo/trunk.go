package repo

import (
	"context"
	"slices"
	"strings"
)

const (
	localPrefix  = "refs/heads/"
	remotePrefix = "refs/remotes/"
)

var (
	usualTrunks  = []string{"main", "master", "trunk"}
	usualRemotes = []string{"origin", "upstream"}
)

// Trunk is the repository's main branch.
type Trunk struct {
	// Name is empty if no branch looks like the main one.
	Name string
	// Refs holds, by full name, every ref that a branch can have been started
	// from: each remote's main branch, and then the local ones of those names.
	Refs []string
	// LocalBranches names every local branch.
	LocalBranches []string
}

// branchRef is a local or remote branch. Its fields hold full names.
type branchRef struct {
	// target is set for a remote's HEAD, and upstream for a local branch that follows another.
	target, upstream string
}

type branchRefs map[string]branchRef

// Trunk finds the main branch: the default one of origin or upstream, else the first of the usual names.
func (r *Repo) Trunk(ctx context.Context) (Trunk, error) {
	s, err := r.config(ctx)
	if err != nil {
		return Trunk{}, err
	}
	out, err := r.Git(ctx, "for-each-ref", "--format=%(refname) %(symref) %(upstream)", remotePrefix, localPrefix)
	if err != nil {
		return Trunk{}, err
	}
	var trunk Trunk
	refs := branchRefs{}
	for line := range strings.Lines(string(out)) {
		name, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		target, upstream, _ := strings.Cut(rest, " ")
		refs[name] = branchRef{target, upstream}
		if branch, ok := strings.CutPrefix(name, localPrefix); ok {
			trunk.LocalBranches = append(trunk.LocalBranches, branch)
		}
	}
	primary, others := splitRemotes(s.remotes)
	if trunk.Name = refs.trunkName(primary, others); trunk.Name == "" {
		return trunk, nil
	}
	add := func(ref string) {
		if _, ok := refs[ref]; ok && !slices.Contains(trunk.Refs, ref) {
			trunk.Refs = append(trunk.Refs, ref)
		}
	}
	names, candidates := []string{trunk.Name}, append([]string{trunk.Name}, usualTrunks...)
	for _, remote := range primary {
		if name := refs.first(remotePrefix+remote+"/", append([]string{refs.defaultOf(remote)}, candidates...)); name != "" {
			add(remotePrefix + remote + "/" + name)
			names = append(names, name)
		}
	}
	if followed := refs[localPrefix+trunk.Name].upstream; strings.HasPrefix(followed, remotePrefix) {
		add(followed)
	}
	for _, remote := range others {
		prefix := remotePrefix + remote + "/"
		if name := refs.first(prefix, candidates); name != "" {
			pushed, err := r.pushedFromHere(ctx, prefix+name)
			if err != nil {
				return Trunk{}, err
			}
			if !pushed {
				add(prefix + name)
			}
		}
	}
	for _, name := range names {
		add(localPrefix + name)
	}
	return trunk, nil
}

// splitRemotes tells the remotes whose default branch is the project's from the
// others, which may be a colleague's clone or a server to deploy to.
func splitRemotes(remotes []string) (primary, others []string) {
	others = slices.DeleteFunc(slices.Clone(remotes), func(name string) bool { return slices.Contains(usualRemotes, name) })
	if len(others) == len(remotes) && len(others) > 0 {
		return append(slices.Clone(usualRemotes), others[0]), others[1:]
	}
	return usualRemotes, others
}

func (refs branchRefs) trunkName(primary, others []string) string {
	for _, remote := range primary {
		if name := refs.defaultOf(remote); name != "" {
			return name
		}
	}
	for _, name := range usualTrunks {
		onRemote := func(remote string) bool { return refs.first(remotePrefix+remote+"/", []string{name}) != "" }
		if refs.first(localPrefix, []string{name}) != "" || slices.ContainsFunc(slices.Concat(primary, others), onRemote) {
			return name
		}
	}
	return ""
}

// defaultOf returns the branch that a remote's HEAD names, or "".
func (refs branchRefs) defaultOf(remote string) string {
	prefix := remotePrefix + remote + "/"
	if name, ok := strings.CutPrefix(refs[prefix+"HEAD"].target, prefix); ok {
		return name
	}
	return ""
}

// first returns the first of the names that is a branch under prefix, or "".
func (refs branchRefs) first(prefix string, names []string) string {
	for _, name := range names {
		if _, ok := refs[prefix+name]; ok {
			return name
		}
	}
	return ""
}

// pushedFromHere reports whether a remote's branch was last moved by this
// clone. After `git push heroku topic:main` it holds the topic, and is not its base.
func (r *Repo) pushedFromHere(ctx context.Context, ref string) (bool, error) {
	out, err := r.Git(ctx, "log", "--walk-reflogs", "--no-show-signature", "--no-color", "--format=%gs", "-n1", ref, "--")
	return strings.HasPrefix(string(out), "update by push"), err
}
