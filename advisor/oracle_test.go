package advisor_test

import (
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"code-timeline/advisor"
	"code-timeline/capture"
	"code-timeline/capture/repo/repotest"
)

var oracleSeeds = flag.Int("oracle.seeds", 5, "how many random repositories TestCommitDoesWhatGitWould tries")

// The subject is the file that is recorded, and the bystander one that only the index knows about.
const subject, bystander = "dir/subject.txt", "dir/bystander.txt"

// gitRule is something that a user does to the index or to git's rules for a file.
type gitRule struct {
	name string
	do   func(r *repotest.Repo, path string)
	// uncovers says that git add may afterwards see an edit on disk which it did not see before.
	uncovers bool
}

// gitMay runs a command that git is free to refuse, such as setting a flag on an untracked file.
func gitMay(args ...string) func(*repotest.Repo, string) {
	return func(r *repotest.Repo, path string) { _, _ = r.Try("", append(args, "--", path)...) }
}

func setsRule(file, rule string) func(*repotest.Repo, string) {
	return func(r *repotest.Repo, path string) { r.Write(".git/info/"+file, "/"+path+rule+"\n") }
}

func setsConfig(key, value string) func(*repotest.Repo, string) {
	return func(r *repotest.Repo, _ string) { r.Git("config", key, value) }
}

var indexRules = []gitRule{
	{"skip-worktree", gitMay("update-index", "--skip-worktree"), false},
	{"assume-unchanged", gitMay("update-index", "--assume-unchanged"), false},
	{"intent to add", gitMay("add", "-f", "-N"), false},
	{"add", gitMay("add", "-f"), false},
	{"rm --cached", gitMay("rm", "-q", "-f", "--cached"), true},
	{"executable in the index", gitMay("update-index", "--chmod=+x"), false},
}

var allRules = append([]gitRule{
	{"ignore", setsRule("exclude", ""), false},
	{"strip filter", setsRule("attributes", " filter=strip"), true},
	{"cipher filter", setsRule("attributes", " filter=cipher"), true},
	{"text", setsRule("attributes", " text"), true},
	{"no attributes", setsRule("attributes", " -text"), true},
	{"no flags", func(r *repotest.Repo, path string) {
		gitMay("update-index", "--no-skip-worktree")(r, path)
		gitMay("update-index", "--no-assume-unchanged")(r, path)
	}, true},
	{"not ignored", func(r *repotest.Repo, _ string) { r.Write(".git/info/exclude", "") }, true},
	{"modes off", setsConfig("core.fileMode", "false"), false},
	{"autocrlf", setsConfig("core.autocrlf", "input"), false},
	{"safecrlf", func(r *repotest.Repo, _ string) {
		r.Git("config", "core.autocrlf", "input")
		r.Git("config", "core.safecrlf", "true")
	}, false},
	{"reset", gitMay("reset", "-q"), false},
}, indexRules...)

// oracleRun is one random repository.
type oracleRun struct {
	*site
	random *rand.Rand
}

// follow applies up to most random rules to a file, and returns them.
func (o oracleRun) follow(when string, rules []gitRule, path string, most int) (done []gitRule) {
	for range o.random.IntN(most + 1) {
		rule := rules[o.random.IntN(len(rules))]
		o.t.Logf("%s: %s, %s", when, path, rule.name)
		rule.do(o.Repo, path)
		done = append(done, rule)
	}
	return done
}

func (o oracleRun) edit(text string) {
	edit := o.random.IntN(8)
	o.t.Logf("edit %d", edit)
	switch edit {
	case 0:
		_ = os.Remove(o.Path(subject)) // A new file is then never made.
	case 1:
		o.Write(subject, text)
		noError(o.t, os.Chmod(o.Path(subject), 0o755))
	case 2:
		o.Write(subject, text+"only staged\n")
		gitMay("add", "-f")(o.Repo, subject)
		o.Write(subject, text)
	case 3:
		o.Write(subject, strings.Replace(text, "line 2;", "windows\r", 1))
	case 4:
		o.Write(subject, strings.Replace(text, "s line 4;\n", "", 1))
	default:
		o.Write(subject, strings.Replace(text, "line 2;", "edited;\nlocal note", 1))
	}
}

// byGit returns the subject as git commit would hold it in a copy of the repository, after git add if add is set.
func (o oracleRun) byGit(add bool) string {
	twin := repotest.At(o.t, filepath.Join(o.t.TempDir(), "twin"))
	noError(o.t, os.CopyFS(twin.Dir, os.DirFS(o.Dir)))
	if info, err := os.Stat(o.Path(subject)); err == nil {
		noError(o.t, os.Chmod(twin.Path(subject), info.Mode()&fs.ModePerm))
	}
	if add {
		gitMay("add")(twin, subject)
	}
	twin.Git("commit", "-q", "--allow-empty", "-m", "By git")
	return twin.Git("ls-tree", "HEAD", "--", subject)
}

// restOfIndex lists all that the index says but for the subject's content, and the subject's flags.
func (o oracleRun) restOfIndex() []string {
	rest := strings.Split(o.Git("ls-files", "-v", "--stage"), "\n")
	for i, line := range rest {
		if strings.HasSuffix(line, subject) {
			rest[i] = strings.TrimPrefix(line[:1], "H")
		}
	}
	return append(slices.DeleteFunc(rest, func(line string) bool { return line == "" }), o.Git("diff", "--name-only", "--diff-filter=A", "--", bystander))
}

// commit runs ct commit, with a rule perhaps changed after the preview. It returns all that ct said.
func (o oracleRun) commit() (said string, differs bool, late []gitRule, want string, index []string) {
	plan, err := advisor.PlanCommits(o.t.Context(), o.w, nil, advisor.CommitChoice{All: true})
	if o.random.IntN(4) == 0 {
		late = o.follow("after the preview", []gitRule{allRules[0], allRules[1], allRules[2], indexRules[0], indexRules[1]}, subject, 1)
	}
	entries, indexErr := o.w.Timeline.Index()
	noError(o.t, indexErr)
	e, getErr := o.w.Timeline.Get(entries.All()[0].ID)
	noError(o.t, getErr)
	want, index = o.byGit(!e.Files[0].Staged), o.restOfIndex()
	if err == nil {
		for _, c := range plan.Commits {
			said, differs = said+fmt.Sprintln(c.Warnings), differs || len(c.Differs) > 0
		}
		var done advisor.Committed
		done, err = advisor.Commit(o.t.Context(), o.w, plan, nil)
		if notices := fmt.Sprint(done.Notices); strings.Contains(notices, "hook") {
			o.t.Errorf("there is no hook, but ct says %s", notices)
		}
	}
	return fmt.Sprint(said, err), differs, late, want, index
}

func newOracleRun(t *testing.T, seed uint64) (o oracleRun, text string) {
	r, random := repotest.New(t), rand.New(rand.NewPCG(seed, 11))
	r.Write(".git/config", r.Read(".git/config")+
		"[filter \"strip\"]\n\tclean = sed /^local/d\n[filter \"cipher\"]\n\tclean = base64\n\tsmudge = base64 -d\n\trequired = true\n")
	text = numberedLines("s", 9)
	r.Write("dir/other.txt", "other\n")
	for _, path := range []string{subject, bystander} {
		if random.IntN(3) > 0 {
			r.Write(path, text)
		}
	}
	r.Commit("Start")
	r.Write(bystander, text+"more\n")
	return oracleRun{linkSite(t, r), random}, text
}

// What ct commit does with a file is what git add and git commit would do, or a refusal that names the file.
// The one other result is the recorded content, where a later rule uncovered more edits and the preview said that they stay out.
func TestCommitDoesWhatGitWould(t *testing.T) {
	for seed := range uint64(*oracleSeeds) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			o, text := newOracleRun(t, seed)
			inHead := o.Git("ls-tree", "HEAD", "--", subject)
			o.follow("at first", indexRules, bystander, 2)
			o.follow("before the edit", allRules, subject, 2)
			o.edit(text)
			o.follow("after the edit", allRules, subject, 1)

			recorded, err := o.w.Record(t.Context(), capture.Request{Title: "Edit", Explanation: "Needed.", Files: []capture.FileRequest{{Path: subject}}})
			if err != nil {
				mentions(t, err, "nothing to record")
				same(t, "what git commits of a file with nothing to record", o.byGit(true), inHead)
				return
			}
			then := o.byGit(!recorded.Entry.Files[0].Staged)
			changed := o.follow("after recording", allRules, subject, 2)
			said, differs, late, want, index := o.commit()
			changed = append(changed, late...)
			t.Log(said)

			got := o.Git("ls-tree", "HEAD", "--", subject)
			switch uncovered := slices.ContainsFunc(changed, func(r gitRule) bool { return r.uncovers }); {
			case got == want:
				t.Log("result: as git")
			case got == inHead && len(changed) > 0 && strings.Contains(said, subject):
				t.Log("result: refused")
			case got == then && uncovered && differs && want != inHead:
				t.Log("result: as recorded")
			default:
				t.Errorf("ct committed %q, and git would commit %q; HEAD had %q, and git took %q when it was recorded", got, want, inHead, then)
			}
			same(t, "the other files of the commit", o.Git("diff", "--name-only", o.Git("rev-list", "--max-parents=0", "HEAD"), "HEAD", "--", ":!"+subject), "")
			same(t, "the rest of the index", o.restOfIndex(), index)
		})
	}
}
