package repo

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
)

// Subjects returns the subjects of the newest n commits under head that are not merges.
func (r *Repo) Subjects(ctx context.Context, head string, n int) ([]string, error) {
	if head == "" {
		return nil, nil
	}
	out, err := r.Git(ctx, "log", "-z", "--no-merges", "--no-show-signature", "--no-color", "--format=%s", "-n", strconv.Itoa(n), head, "--")
	return records(out), err
}

// MergeBase returns the newest commit that head shares with any of the others, or "" if there is none.
// All are whole ids or full ref names.
func (r *Repo) MergeBase(ctx context.Context, head string, others ...string) (string, error) {
	out, err := r.Git(ctx, append([]string{"merge-base", head}, others...)...)
	if exitedWith(err, 1) {
		return "", nil
	}
	return strings.TrimSpace(string(out)), err
}

// FirstCommit returns the commit that head's own line of history starts from.
func (r *Repo) FirstCommit(ctx context.Context, head string) (string, error) {
	out, err := r.Git(ctx, "rev-list", "--first-parent", "--max-parents=0", head, "--")
	return strings.TrimSpace(string(out)), err
}

// CommitsSince returns the commits under head that base lacks. Both are whole ids, or empty before the first commit.
func (r *Repo) CommitsSince(ctx context.Context, base, head string) ([]string, error) {
	if base == head {
		return nil, nil
	}
	out, err := r.Git(ctx, "rev-list", head, "^"+base, "--")
	return strings.Fields(string(out)), err
}

// Destination is where a branch is pushed.
type Destination struct {
	// Remote is empty if the repository has none, or several and no setting that chooses.
	Remote, Branch string
	// Followed says that the local branch has this one as its upstream.
	Followed bool
}

// Destination reads git's configuration for where a branch goes. That is the
// branch of the same name unless push.default says upstream, so that work
// started from origin/main is not sent onto it.
func (r *Repo) Destination(ctx context.Context, branch string) (Destination, error) {
	out, err := r.Git(ctx, "config", "-z", "--get-regexp", `^(remote|branch|push)\.`)
	if exitedWith(err, 1) {
		return Destination{}, nil
	}
	return parseDestination(out, branch), err
}

func parseDestination(config []byte, branch string) Destination {
	values := map[string]string{}
	var remotes []string
	for _, record := range records(config) {
		key, value, _ := strings.Cut(record, "\n")
		values[key] = value
		if remote, ok := namedSetting(key, "remote", "url"); ok {
			remotes = append(remotes, remote)
		}
	}
	followed, merge := values["branch."+branch+".remote"], strings.TrimPrefix(values["branch."+branch+".merge"], "refs/heads/")
	if followed == "." {
		followed = "" // The upstream is another local branch.
	}
	d := Destination{Branch: branch, Remote: cmp.Or(values["branch."+branch+".pushremote"], values["remote.pushdefault"], followed)}
	switch remotes = slices.Compact(remotes); {
	case d.Remote != "":
	case slices.Contains(remotes, "origin"):
		d.Remote = "origin"
	case len(remotes) == 1:
		d.Remote = remotes[0]
	default:
		return Destination{}
	}
	if d.Remote == followed && merge != "" && values["push.default"] == "upstream" {
		d.Branch = merge
	}
	d.Followed = d.Remote == followed && d.Branch == merge
	return d
}

// Unpushed counts the commits under head that no remote is known to hold, up to limit.
func (r *Repo) Unpushed(ctx context.Context, head string, limit int) (int, error) {
	out, err := r.Git(ctx, "rev-list", "-n", strconv.Itoa(limit), head, "--not", "--remotes", "--")
	return len(strings.Fields(string(out))), err
}

// Signs reports whether git signs commits here, and so may ask for a passphrase on the terminal.
func (r *Repo) Signs(ctx context.Context) bool {
	out, err := r.Git(ctx, "config", "--type=bool", "commit.gpgSign")
	return err == nil && strings.TrimSpace(string(out)) == "true"
}
