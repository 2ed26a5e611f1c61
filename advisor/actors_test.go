package advisor_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"code-timeline/capture"
	"code-timeline/store"
)

var actorSeeds = flag.Int("actors.seeds", 4, "how many random runs TestEveryLineKeepsItsActor plays")

// Two conversations and a person add, rewrite and remove lines in an old file and in new ones, use git, and record in any order.
// Each line names its writer, so the files themselves say what ct why must answer.
func TestEveryLineKeepsItsActor(t *testing.T) {
	for seed := range uint64(*actorSeeds) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			r := actorRun{newSite(t), rand.New(rand.NewPCG(seed, 12)), []string{"a.txt", "new.txt", "dir/other.txt"}, map[string]bool{}}
			for _, id := range []string{"one", "two"} {
				_, err := r.w.Timeline.UpdateConversation(id, func(c *store.Conversation) { c.Host, c.Worktree, c.Watched = id, r.w.Repo.Root, true })
				noError(t, err)
			}
			for n := range 24 {
				writer := []string{"one", "one", "two", "two", "person"}[r.random.IntN(5)]
				if r.edit(writer, n); writer != "person" && r.random.IntN(5) == 0 {
					r.recordOwn(writer, n)
				}
				if r.random.IntN(8) == 0 {
					r.useGit()
				}
			}
			r.Git("reset", "-q")
			noError(t, r.w.BeginTurn(t.Context(), "one"))
			r.recordOwn("two", 24)
			r.recordOwn("one", 25)
			r.explainTheRest()
			r.checkWriters("before the commits")

			r.commitAll()
			same(t, "what is left to commit", r.Git("status", "--short"), "")
			r.checkWriters("after the commits")
		})
	}
}

type actorRun struct {
	*site
	random *rand.Rand
	paths  []string
	// removedByHand marks the files from which the person removed a conversation's line, which may be drift.
	removedByHand map[string]bool
}

func (r actorRun) lines(path string) []string {
	data, _ := os.ReadFile(r.Path(path)) // A missing file has no lines.
	return slices.Collect(strings.Lines(string(data)))
}

// edit adds, rewrites or removes a line, inside an edit call, a shell command or neither.
func (r actorRun) edit(writer string, n int) {
	path := r.paths[r.random.IntN(len(r.paths))]
	call := capture.ToolCall{Agent: store.Agent{Host: writer, Conversation: writer}, ID: "call"}
	if r.random.IntN(4) > 0 {
		call.Paths = []string{path}
	}
	lines := r.lines(path)
	at := r.random.IntN(min(len(lines), 6) + 1)
	end := min(at+r.random.IntN(2), len(lines))
	added := []string{fmt.Sprintf("%s wrote %d\n", writer, n)}
	if end > at && len(lines) > 1 && r.random.IntN(3) == 0 {
		added = nil
		r.removedByHand[path] = r.removedByHand[path] || writer == "person" && strings.Contains(lines[at], " wrote ")
	}
	r.t.Logf("%d: %s writes %q at %s:%d over %q", n, writer, added, path, at+1, lines[at:end])
	if writer != "person" {
		noError(r.t, r.w.BeginCall(r.t.Context(), call))
		defer func() { noError(r.t, r.w.EndCall(r.t.Context(), call)) }()
	}
	r.Write(path, strings.Join(slices.Replace(lines, at, end, added...), ""))
}

// useGit runs commands in a conversation's shell that leave the files as they were.
func (r actorRun) useGit() {
	commands := [][]string{{"add -A"}, {"reset -q"}, {"stash -qu", "stash pop -q"}, {"switch -qc other", "switch -q -", "branch -qD other"}}[r.random.IntN(4)]
	r.t.Log(commands)
	call := capture.ToolCall{Agent: store.Agent{Host: "one", Conversation: "one"}, ID: "git"}
	noError(r.t, r.w.BeginCall(r.t.Context(), call))
	for _, command := range commands {
		r.Git(strings.Fields(command)...)
	}
	noError(r.t, r.w.EndCall(r.t.Context(), call))
}

func (r actorRun) recordOwn(writer string, n int) {
	r.t.Logf("%d: %s records", n, writer)
	agent := store.Agent{Host: writer, Conversation: writer}
	if _, err := r.w.Record(r.t.Context(), capture.Request{Title: fmt.Sprint(writer, " ", n), Explanation: "Needed.", Agent: agent}); err != nil {
		mentions(r.t, err, "nothing to record")
	}
}

// explainTheRest gives each of the person's edits a reason, and acknowledges their undoings, as the reviewer would.
func (r actorRun) explainTheRest() {
	for n := range 30 {
		survey, err := r.w.Survey(r.t.Context())
		noError(r.t, err)
		if len(survey.Unexplained) == 0 {
			for _, d := range survey.Drifted {
				same(r.t, "the person took back a line of "+d.Entry.Title, r.removedByHand[d.Spans[0].Path], true)
				_, err := r.w.AcknowledgeDrift(r.t.Context(), d)
				noError(r.t, err)
			}
			return
		}
		u := survey.Unexplained[0]
		same(r.t, "who made "+u.String(), u.Attribution().String(), "person")
		req := u.Request()
		req.Title, req.Explanation = fmt.Sprint("person ", n), "Typed by hand."
		_, err = r.w.Record(r.t.Context(), req)
		noError(r.t, err)
	}
	r.t.Error("an edit stays unexplained after it was given a reason")
}

func (r actorRun) checkWriters(when string) {
	for _, path := range r.paths {
		lines := r.lines(path)
		if len(lines) == 0 {
			continue
		}
		want, got := make([]string, len(lines)), make([]string, len(lines))
		for i, line := range lines {
			if writer, _, written := strings.Cut(line, " wrote "); written {
				want[i] = writer
			}
		}
		origins, err := r.w.Why(r.t.Context(), path, 0)
		noError(r.t, err)
		for _, o := range origins {
			for line := o.LineStart; line <= o.LineEnd; line++ {
				got[line-1] = strings.Fields(o.Entry.Title)[0]
			}
		}
		same(r.t, "the writers of "+path+" "+when, got, want)
	}
}
