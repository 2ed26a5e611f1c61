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

// Checked is what the gate found.
type Checked struct {
	// Base is zero if only the working tree was checked.
	Base        netdiff.Base
	Entries     []*store.Summary
	Failing     []*store.Summary
	Unexplained []capture.Unexplained

	// Required lists what Require has looked for, and the fields below hold what it found.
	Required []Requirement
	// Since and Covered are the Base and the Entries of the requirements, which can reach further back.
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

// problems counts each kind of thing that shuts the gate, in words.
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

// Check is the gate for hooks and CI. It looks at the uncommitted work, or
// given a base, or in a pull request's CI, at all that the branch has changed.
func Check(ctx context.Context, w *capture.Workspace, base string) (*Checked, error) {
	if base != "" || os.Getenv(netdiff.BaseVariable) != "" {
		return CheckBranch(ctx, w, base)
	}
	s, err := w.Survey(ctx)
	if err != nil {
		return nil, err
	}
	return checked(netdiff.Base{}, s, []string{s.Git.Commit}), nil
}

// CheckBranch accounts for all that has changed since a base, named as for netdiff.FindBase, uncommitted work included.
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
	return checked(found, s, append(commits, found.Commit)), nil
}

// checked takes the live entries, and those that git cannot see if they were recorded on this branch at one of the commits.
func checked(base netdiff.Base, s *capture.Survey, commits []string) *Checked {
	live := map[string]bool{}
	for _, e := range s.Live {
		live[e.ID] = true
	}
	entries := where(s.Index.All(), func(e *store.Summary) bool {
		return live[e.ID] || outsideGit(e) && e.Origin.Branch == s.Git.Branch && slices.Contains(commits, e.Origin.Base)
	})
	return &Checked{Base: base, Entries: entries, Failing: where(entries, isFailing), Unexplained: s.Unexplained}
}

// outsideGit reports a change that no commit will hold, such as one to a stored procedure or an ignored file.
func outsideGit(e *store.Summary) bool {
	return e.Status == store.StatusChange && e.Commit == "" && !slices.ContainsFunc(e.Files, func(f store.FileSummary) bool {
		return f.Content != store.ContentTyped && f.Content != store.ContentIgnored && f.Content != store.ContentSecret
	})
}
