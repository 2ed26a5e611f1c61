package demo_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"code-timeline/advisor"
	"code-timeline/advisor/netdiff"
	"code-timeline/capture"
	"code-timeline/capture/fold"
	"code-timeline/capture/proposal"
	"code-timeline/cmd/cli/demo"
	"code-timeline/store"
)

// hostileConfig would stop or change the demo if git were allowed to read it.
const hostileConfig = `[commit]
	gpgSign = true
[gpg]
	program = false
[core]
	autocrlf = true
[init]
	defaultBranch = trunk
[user]
	useConfigOnly = true
`

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

func titles(entries []*store.Summary) []string {
	var list []string
	for _, e := range entries {
		list = append(list, e.Title)
	}
	return list
}

func TestDemoTellsItsStoryWhateverTheUsersGitConfig(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", filepath.Join(home, ".config"))
	write(t, filepath.Join(home, ".gitconfig"), hostileConfig)
	write(t, filepath.Join(home, ".config", "git", "ignore"), "*.csv\n*_test.go\n")

	dir := filepath.Join(t.TempDir(), "new folder")
	w, err := demo.Build(t.Context(), dir, time.Now())
	if err != nil {
		t.Fatal(err)
	}
	pending, err := advisor.LoadPending(t.Context(), w)
	if err != nil {
		t.Fatal(err)
	}
	got := map[string][]string{
		"proposals": titles(pending.Proposals), "accepted": titles(pending.Accepted), "unreviewed": titles(pending.Unreviewed),
		"failing": titles(pending.Failing), "answered": titles(pending.Answered),
	}
	for _, u := range pending.Unexplained {
		got["unexplained"] = append(got["unexplained"], u.Path)
	}
	for _, d := range pending.Drifted {
		got["drifted"] = append(got["drifted"], d.Entry.Title)
	}
	for _, e := range pending.Survey.Index.All() {
		if e.Commit != "" {
			got["committed"] = append(got["committed"], e.Title)
		}
		for _, f := range e.Files {
			if f.Added+f.Removed == 0 {
				t.Errorf("%q holds no lines of %s (%s)", e.Title, f.Path, f.Content)
			}
		}
	}
	want := map[string][]string{
		"proposals": {"Cache the tax table"},
		"accepted":  {"Reject negative quantities"},
		"unreviewed": {
			"Round once, on the total", "Print the sum, to debug vouchers", "Take the discount off before tax", "Remove the debug print",
			"Log the order id at checkout", "Document the log fields", "Name the products on the receipt",
		},
		"failing":     {"Log the order id at checkout"},
		"answered":    {"Round once, on the total"},
		"unexplained": {"cart/tax.go"},
		"committed": {
			"Merge repeated items into one line", "Read the tax rates from a table",
			"Give the receipt a file of its own", "Pin the runner of the browser tests",
		},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("the story differs (-want +got):\n%s", diff)
	}
	if branch := pending.Survey.Git.Branch; branch != "invoices" {
		t.Errorf("on the branch %s, want invoices", branch)
	}
	if _, err := proposal.Prepare(t.Context(), w, pending.Accepted[0].ID); err != nil {
		t.Errorf("the accepted proposal does not fit: %v", err)
	}
	checkNetDiff(t, w)

	again, err := demo.Build(t.Context(), dir, time.Now())
	if err != nil {
		t.Fatal(err)
	}
	if _, err := again.Timeline.Get(pending.Accepted[0].ID); err != nil {
		t.Errorf("a second run did not open the same demo: %v", err)
	}
}

// checkNetDiff fails unless the branch has one of each thing that the Diff tab can show.
func checkNetDiff(t *testing.T, w *capture.Workspace) {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	d, err := netdiff.Open(t.Context(), w, netdiff.Scope{Base: "main"})
	must(err)
	progress, err := d.Progress(t.Context())
	must(err)
	got := map[string][]string{}
	note := func(what string, f *netdiff.File, holds bool) {
		if holds && !slices.Contains(got[what], f.Path) {
			got[what] = append(got[what], f.Path)
		}
	}
	var sources []fold.Source
	for i, f := range d.Files {
		content, err := d.Load(t.Context(), f)
		must(err)
		reasons, err := d.Reasons(t.Context(), content)
		must(err)
		sources = append(sources, fold.Source{Delta: &content.Delta, Before: content.Before, After: content.After})
		note("generated", f, f.Generated)
		note("read", f, progress[i] == netdiff.Read)
		note("partly read", f, progress[i] == netdiff.PartlyRead)
		for _, h := range reasons.Hunks {
			note("several reasons", f, len(h.Entries) > 1)
			note("no reason", f, h.Unexplained)
			note("debug print", f, strings.Contains(strings.Join(titles(h.Entries), ""), "debug"))
		}
	}
	folds, err := fold.Find(t.Context(), len(sources), func(i int) (fold.Source, error) { return sources[i], nil })
	must(err)
	for i, found := range folds {
		if found == nil {
			continue
		}
		for _, p := range found.Parts {
			note("white space", d.Files[i], p.Kind == fold.Spacing)
			note("moved away", d.Files[i], p.Kind == fold.MovedAway)
			note("changed in a move", d.Files[i], p.Kind == fold.ChangedInMove)
		}
	}
	want := map[string][]string{
		"generated": {"e2e/package-lock.json"}, "read": {"e2e/package.json", "e2e/package-lock.json"},
		"partly read": {"cart/receipt.go", "cart/total.go"}, "several reasons": {"cart/receipt.go", "cart/total.go"}, "no reason": {"cart/tax.go"},
		"white space": {"cart/cart.go"}, "moved away": {"cart/total.go"}, "changed in a move": {"cart/receipt.go"},
	}
	if diff := cmp.Diff(want, got, cmpopts.SortSlices(strings.Compare)); diff != "" {
		t.Errorf("the net diff differs (-want +got):\n%s", diff)
	}
}

func TestDemoLeavesAFolderInUseAlone(t *testing.T) {
	dir := t.TempDir()
	mine := filepath.Join(dir, "shop", "go.mod")
	write(t, mine, "mine")
	if _, err := demo.Build(t.Context(), dir, time.Now()); err == nil || !strings.Contains(err.Error(), "not empty") {
		t.Errorf("Build() = %v, want a refusal", err)
	}
	if content, _ := os.ReadFile(mine); string(content) != "mine" {
		t.Errorf("the user's file now holds %q", content)
	}
}

func TestFailedDemoLeavesTheFolderEmptyForTheNextTry(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	if _, err := demo.Build(t.Context(), dir, time.Now()); err == nil || !strings.Contains(err.Error(), "git is not on PATH") {
		t.Errorf("Build() = %v, want it to name git", err)
	}
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}
