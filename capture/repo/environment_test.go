package repo

import (
	"os"
	"strings"
	"testing"
	"time"
)

func TestExportedVariablesMakeNoDifference(t *testing.T) {
	for _, setting := range []string{
		"GIT_LITERAL_PATHSPECS=1", "GIT_GLOB_PATHSPECS=1", "GIT_NOGLOB_PATHSPECS=1", "GIT_ICASE_PATHSPECS=1",
		"GIT_INDEX_FILE=.git/other-index", "GIT_OBJECT_DIRECTORY=.git/refs", "GIT_QUARANTINE_PATH=.git/refs", "GIT_COMMON_DIR=.git/refs",
		"GIT_CONFIG=" + os.DevNull, "GIT_REFLOG_ACTION=rebase", "GIT_EXTERNAL_DIFF=false", "GIT_DIFF_OPTS=-u0",
	} {
		t.Run(setting, func(t *testing.T) {
			r := started(t)
			r.Write(".git/info/exclude", "*.log\n")
			name, value, _ := strings.Cut(setting, "=")
			t.Setenv(name, value)
			worksAt(t, r.Dir, r.Dir)

			opened, ctx := open(t, r), t.Context()
			if ignored, err := opened.Worktree(opened.Tree("")).Ignored(ctx, []string{"x.log", "x.go"}); err != nil || len(ignored) != 1 || !ignored["x.log"] {
				t.Errorf("ignored are %v (%v)", ignored, err)
			}
			if listed, err := opened.Git(ctx, "ls-files", "--", "*.txt", "A.TXT"); err != nil || len(listed) > 0 {
				t.Errorf("names were read as patterns, and matched %q (%v)", listed, err)
			}
			if made, err := opened.MadeHere(ctx, time.Now().Add(-time.Hour)); err != nil || len(made) != 1 {
				t.Errorf("the commits made here are %v (%v)", made, err)
			}
			if patch, err := opened.Git(ctx, "diff", "HEAD~"); err != nil || !strings.HasSuffix(string(patch), "\n a\n+more\n") {
				t.Errorf("the patch is %q (%v)", patch, err)
			}
			if who, err := opened.Identity(ctx); err != nil || !strings.HasPrefix(who, "Tester") {
				t.Errorf("the user is %q (%v)", who, err)
			}
		})
	}
}

func TestAMessageSurvivesTheRepositorysEncodings(t *testing.T) {
	t.Parallel()
	for _, setting := range [][]string{{"i18n.commitEncoding", "ISO-8859-1"}, {"i18n.logOutputEncoding", "UTF-16"}} {
		r := started(t)
		r.Git("config", setting[0], setting[1])
		opened := open(t, r)
		const subject = "Café, 店"
		made, err := commitFile(t, opened, "a.txt", "b\n", subject)
		succeeds(t, err)
		if got := r.Git("log", "-1", "--encoding=UTF-8", "--format=%s"); got != subject {
			t.Errorf("with %s, git reads the subject as %q", setting[0], got)
		}
		if got, err := opened.Subjects(t.Context(), made.ID, 1); err != nil || len(got) != 1 || got[0] != subject {
			t.Errorf("with %s, ct reads the subject as %q (%v)", setting[0], got, err)
		}
	}
}
