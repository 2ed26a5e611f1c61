package repo

import (
	"strings"
	"testing"

	"code-timeline/capture/repo/repotest"
)

func TestEachOperationUnderWayIsNamed(t *testing.T) {
	t.Parallel()
	for format, initArgs := range map[string][]string{"files": nil, "reftable": {"--ref-format=reftable"}} {
		t.Run(format, func(t *testing.T) {
			if _, err := repotest.At(t, t.TempDir()).Try("", append([]string{"init"}, initArgs...)...); err != nil {
				t.Skip("needs git 2.45 or later")
			}
			r := started(t, initArgs...)
			r.Git("switch", "-qc", "topic")
			for _, text := range []string{"one\n", "two\n"} {
				r.Write("a.txt", text)
				r.Commit("Topic")
			}
			r.Git("switch", "-q", "main")
			r.Write("a.txt", "main\n")
			r.Git("tag", "start", r.Commit("Main"))
			patch, opened := r.Git("format-patch", "--stdout", "-1", "topic")+"\n", open(t, r)

			for _, c := range []struct{ start, want, end string }{
				{"am", OperationAm, "am --abort"},
				{"rebase --apply topic", "rebase", "rebase --abort"},
				{"rebase --merge topic", "rebase", "rebase --abort"},
				{"merge topic", "merge", "merge --abort"},
				{"cherry-pick topic", "cherry-pick", "cherry-pick --abort"},
				{"revert topic", "revert", "revert --abort"},
				{"cherry-pick topic~ topic; commit -am Resolved", "cherry-pick", "cherry-pick --quit"},
				{"revert topic topic~; commit -am Resolved", "revert", "revert --quit"},
				{"bisect start", "bisect", "bisect reset"},
			} {
				for command := range strings.SplitSeq(c.start, ";") {
					_, _ = r.Try(patch, strings.Fields(command)...) // Most of them stop at a conflict.
				}
				if status, err := opened.Status(t.Context()); err != nil || status.Operation != c.want {
					t.Errorf("after git %s, the operation is %q (%v)", c.start, status.Operation, err)
				}
				r.Git(strings.Fields(c.end)...)
				if got := opened.Operation(); got != "" {
					t.Errorf("after git %s, the operation is %q", c.end, got)
				}
				r.Git("reset", "-q", "--hard", "start")
			}
		})
	}
}
