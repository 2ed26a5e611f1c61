package advisor

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"code-timeline/advisor/markup"
	"code-timeline/advisor/netdiff"
	"code-timeline/capture"
	"code-timeline/store"
)

// Checked is the result of ct check, the gate for hooks and CI.
type Checked struct {
	// Base is zero if only the working tree was checked.
	Base        netdiff.Base
	Entries     []*store.Summary
	Failing     []*store.Summary
	Unexplained []capture.Unexplained

	// Required lists what Require has looked for, and the fields below hold what it found.
	Required []Requirement
	// Since is the base that the requirements were checked from, and Covered lists the entries since then. They
	// can reach further back than Base and Entries, because the requirements always cover the whole branch.
	Since   netdiff.Base
	Covered []*store.Summary
	// Unread is the lines that nobody has read in their present form.
	Unread []capture.Span
	// Unreviewed lists the entries that nobody has reviewed and that have no lines for git to show.
	Unreviewed []*store.Summary
	Open       []capture.PlacedThread
	Untested   []*store.Summary
	Stale      []StaleTest
}

// problems returns a phrase such as "2 open threads" for each kind of finding that fails the check.
func (c *Checked) problems() []string {
	return slices.DeleteFunc([]string{
		markup.Count(len(c.Unexplained), "unexplained change", "unexplained changes"),
		markup.Count(len(c.Failing), "entry", "entries") + " with failing tests",
		markup.Count(len(c.Unread)+len(c.Unreviewed), "unread change", "unread changes"),
		markup.Count(len(c.Open), "open thread", "open threads"),
		markup.Count(len(c.Untested), "untested entry", "untested entries"),
		markup.Count(len(c.Stale), "stale test", "stale tests"),
	}, func(s string) bool { return strings.HasPrefix(s, "0 ") })
}

// Passed reports whether every line is explained, no test fails, and all that was required holds.
func (c *Checked) Passed() bool { return len(c.problems()) == 0 }

// Summary says what was found in a sentence or two.
func (c *Checked) Summary() string {
	scope := func(base netdiff.Base) string {
		if base.Name == "" {
			return "in the working tree"
		}
		return "since " + base.Name
	}
	if !c.Passed() {
		return inWords(c.problems()) + " " + scope(cmp.Or(c.Since, c.Base)) + "."
	}
	summary := fmt.Sprintf("Every change %s is explained (%s), and no test is failing.", scope(c.Base), markup.Count(len(c.Entries), "entry", "entries"))
	if len(c.Required) > 0 {
		summary += " Everything " + scope(c.Since) + " is " + inWords(c.Required) + "."
	}
	return summary
}

// inWords joins a list as a sentence does.
func inWords[T ~string](list []T) string {
	var words strings.Builder
	for i, item := range list {
		switch {
		case i == 0:
		case i == len(list)-1:
			words.WriteString(" and ")
		default:
			words.WriteString(", ")
		}
		words.WriteString(string(item))
	}
	return words.String()
}

// Check looks for unexplained lines and failing tests in the uncommitted work. If it is given a base,
// or runs in a pull request's CI, it looks at all that the branch has changed.
func Check(ctx context.Context, w *capture.Workspace, base string) (*Checked, error) {
	if base != "" || os.Getenv(netdiff.BaseVariable) != "" {
		return CheckBranch(ctx, w, base)
	}
	s, err := w.Survey(ctx)
	if err != nil {
		return nil, err
	}
	return newChecked(netdiff.Base{}, s, []string{s.Git.Commit}), nil
}

// CheckBranch checks all that has changed since a base, uncommitted work included. netdiff.FindBase
// describes how to name the base.
func CheckBranch(ctx context.Context, w *capture.Workspace, base string) (*Checked, error) {
	found, err := netdiff.FindBase(ctx, w, base)
	if err != nil {
		return nil, err
	}
	s, err := w.SurveySince(ctx, found.Commit)
	if err != nil {
		return nil, err
	}
	commits, err := w.Repo.CommitsSince(ctx, found.Commit, s.Git.Commit)
	if err != nil {
		return nil, err
	}
	return newChecked(found, s, append(commits, found.Commit)), nil
}

// newChecked collects the entries to check. They are the survey's live entries, and the entries
// outside git that were recorded on this branch while HEAD was at one of the commits.
func newChecked(base netdiff.Base, s *capture.Survey, commits []string) *Checked {
	live := map[string]bool{}
	for _, e := range s.Live {
		live[e.ID] = true
	}
	entries := where(s.Index.All(), func(e *store.Summary) bool {
		return live[e.ID] || outsideGit(e) && e.Origin.Branch == s.Git.Branch && slices.Contains(commits, e.Origin.Base)
	})
	return &Checked{Base: base, Entries: entries, Failing: where(entries, isFailing), Unexplained: s.Unexplained}
}

// outsideGit reports whether no commit will ever hold a change, such as one to a stored procedure or an ignored file.
func outsideGit(e *store.Summary) bool {
	return e.Status == store.StatusChange && e.Commit == "" && !slices.ContainsFunc(e.Files, func(f store.FileSummary) bool {
		return f.Content != store.ContentTyped && f.Content != store.ContentIgnored && f.Content != store.ContentSecret
	})
}
