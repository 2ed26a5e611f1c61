package advisor_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"code-timeline/advisor"
	"code-timeline/capture"
	"code-timeline/capture/repo/repotest"
	"code-timeline/store"
	"code-timeline/store/exchange"
)

var recordSeeds = flag.Int("records.seeds", 2, "how many random teams TestSharedRecordsAreFewAndLoseNothing plays")

// teammate is a clone with a data folder of its own.
type teammate struct {
	*repotest.Repo
	t *testing.T
	w *capture.Workspace
	// staged says that git add has run since the last commit.
	staged bool
}

func (m *teammate) ok(_ any, err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatal(err)
	}
}

func cloneOf(t *testing.T, r *repotest.Repo) *teammate {
	dir := filepath.Join(t.TempDir(), "clone")
	r.Git("clone", "-q", ".", dir)
	m := &teammate{Repo: repotest.At(t, dir), t: t}
	m.Git("config", "user.name", "Reviewer")
	m.Git("config", "user.email", "reviewer@example.invalid")
	w, err := capture.Open(store.Open(t.TempDir()), "", dir)
	m.ok(w, err)
	m.w = w
	return m
}

func (m *teammate) entries() []*store.Summary {
	index, err := m.w.Refresh(m.t.Context())
	m.ok(index, err)
	return index.All()
}

// commit runs meanwhile between ct's plan and its commit, and checks that no record is repeated, changed or removed.
func (m *teammate) commit(withCt bool, meanwhile func()) {
	if m.Git("status", "--porcelain") == "" {
		return
	}
	before := m.Git("rev-parse", "HEAD")
	if withCt {
		plan, err := advisor.PlanCommits(m.t.Context(), m.w, nil, advisor.CommitChoice{All: true})
		m.ok(plan, err)
		meanwhile()
		m.ok(advisor.Commit(m.t.Context(), m.w, plan, nil))
	} else {
		m.Commit("Work")
	}
	seen := map[string]bool{}
	for line := range strings.Lines(m.Git("diff", "--name-status", "--no-renames", before, "HEAD", "--", exchange.SharedHistoryDir)) {
		status, path, _ := strings.Cut(strings.TrimSpace(line), "\t")
		id := exchange.RecordOwner(path)
		if status != "A" || seen[id] && (withCt || !m.staged) {
			m.t.Fatalf("the commit has %s", line)
		}
		seen[id] = true
	}
	m.staged = false
}

func TestSharedRecordsAreFewAndLoseNothing(t *testing.T) {
	for seed := range *recordSeeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random, origin := rand.New(rand.NewPCG(uint64(seed), 4)), repotest.New(t)
			if _, err := capture.Link(t.Context(), store.Open(t.TempDir()), store.Project{RepoPath: origin.Dir, StorageMode: store.StorageVersioned}); err != nil {
				t.Fatal(err)
			}
			origin.Commit("Share the timeline")
			team := []*teammate{cloneOf(t, origin), cloneOf(t, origin)}
			var said []string
			comment := func(m *teammate) {
				if entries := m.entries(); len(entries) > 0 {
					said = append(said, fmt.Sprintf("Remark %d.", len(said)))
					m.ok(m.w.Comment(t.Context(), capture.CommentRequest{EntryID: entries[random.IntN(len(entries))].ID, Text: said[len(said)-1]}))
				}
			}
			for step := range 30 {
				n := random.IntN(2)
				switch m, action := team[n], random.IntN(10); {
				case action < 2 || step == 0:
					path := fmt.Sprint("file", step)
					m.Write(path, path+"\n")
					m.ok(m.w.Record(t.Context(), capture.Request{Title: path, Explanation: "Needed.", Files: []capture.FileRequest{{Path: path}}}))
				case action < 7:
					comment(m)
				case action == 7:
					m.Git("add", "-A")
					m.staged = true
				case action == 8:
					m.commit(true, func() { comment(m) })
				default:
					m.commit(false, nil)
					m.Git("pull", "-q", "--no-edit", []string{"--rebase", "--no-rebase"}[random.IntN(2)], team[1-n].Dir, "main")
				}
			}
			team[0].commit(true, func() {})
			team[1].commit(false, nil)
			team[0].Git("pull", "-q", "--no-edit", "--no-rebase", team[1].Dir, "main")
			var comments string
			for _, e := range cloneOf(t, team[0].Repo).entries() {
				comments += e.Comments
			}
			for _, remark := range said {
				if !strings.Contains(comments, remark) {
					t.Errorf("a fresh clone lacks %q", remark)
				}
			}
		})
	}
}
