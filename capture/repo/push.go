package repo

import (
	"cmp"
	"context"
	"os/exec"
	"slices"
	"strconv"
	"strings"
)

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

// Push is a git push of one branch. It never forces.
type Push struct {
	Branch string
	To     Destination
	// SetUpstream makes the branch follow its destination from then on.
	SetUpstream bool
}

// Args returns the arguments that git is run with.
func (p Push) Args() []string {
	args := []string{"push"}
	if p.SetUpstream {
		args = append(args, "-u")
	}
	// Naming both sides keeps a forcing refspec in git's configuration from applying. The
	// full names keep a tag from being taken for the branch, and a leading + or - for anything else.
	return append(args, p.To.Remote, "refs/heads/"+p.Branch+":refs/heads/"+p.To.Branch)
}

// PushCommand returns the push ready to start. Give it the terminal, where it may ask for credentials.
func (r *Repo) PushCommand(ctx context.Context, p Push) *exec.Cmd { return r.command(ctx, p.Args()...) }
