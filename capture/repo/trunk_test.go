package repo

import (
	"strings"
	"testing"
)

func TestTheTrunkListsEveryRefThatCanBeTheBase(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		// remotes holds branches as REMOTE/BRANCH, with a * before the remote's default one.
		remotes, command, name, refs string
	}{
		"no remote":                  {"", "", "main", "heads/main"},
		"no usual name":              {"", "branch -m work", "", ""},
		"a tag called main":          {"origin/main", "tag main", "main", "remotes/origin/main heads/main"},
		"a fork":                     {"*origin/main upstream/main", "", "main", "remotes/origin/main remotes/upstream/main heads/main"},
		"upstream renamed its own":   {"*origin/master *upstream/main upstream/master", "", "master", "remotes/origin/master remotes/upstream/main heads/main"},
		"one remote of another name": {"*company/develop company/main", "", "develop", "remotes/company/develop"},
		"a fork of another name":     {"*origin/main canonical/main", "", "main", "remotes/origin/main remotes/canonical/main heads/main"},
		"a colleague on a topic":     {"origin/main *ana/topic", "", "main", "remotes/origin/main heads/main"},
		"main follows another name":  {"origin/mainline", "branch -u origin/mainline", "main", "remotes/origin/mainline heads/main"},
		"a server to deploy to":      {"origin/main heroku/other", "push heroku HEAD:refs/heads/main", "main", "remotes/origin/main heads/main"},
	} {
		t.Run(name, func(t *testing.T) {
			r := started(t)
			r.Git("init", "-q", "--bare", "../remote.git")
			for branch := range strings.FieldsSeq(c.remotes) {
				branch, isDefault := strings.CutPrefix(branch, "*")
				remote, _, _ := strings.Cut(branch, "/")
				r.Git("config", "remote."+remote+".url", "../remote.git")
				r.Git("config", "remote."+remote+".fetch", "+refs/heads/*:refs/remotes/"+remote+"/*")
				r.Git("update-ref", "refs/remotes/"+branch, "HEAD")
				if isDefault {
					r.Git("symbolic-ref", "refs/remotes/"+remote+"/HEAD", "refs/remotes/"+branch)
				}
			}
			if c.command != "" {
				r.Git(strings.Fields(c.command)...)
			}
			trunk, err := open(t, r).Trunk(t.Context())
			succeeds(t, err)
			var want []string
			for ref := range strings.FieldsSeq(c.refs) {
				want = append(want, "refs/"+ref)
			}
			if trunk.Name != c.name || strings.Join(trunk.Refs, " ") != strings.Join(want, " ") {
				t.Errorf("the trunk is %q with %v, want %q with %v", trunk.Name, trunk.Refs, c.name, want)
			}
		})
	}
}
