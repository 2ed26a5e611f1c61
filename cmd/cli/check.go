package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"code-timeline/advisor"
	"code-timeline/advisor/github"
	"code-timeline/capture"
	"code-timeline/mcp/jsonout"
	"code-timeline/store"
	"code-timeline/tui/text"
)

type checkFormat string

const (
	checkAsText    checkFormat = "text"
	checkForGitHub checkFormat = "github"
)

type checkOptions struct {
	project, base string
	require       []advisor.Requirement
	format        checkFormat
}

type checkResult struct {
	OK bool `json:"ok"`
	// Base is left out when only the working tree was checked.
	Base        string         `json:"base,omitempty"`
	Entries     int            `json:"entries"`
	Unexplained []jsonout.Span `json:"unexplained"`
	Failing     []jsonout.Ref  `json:"failing"`
	// Each of these is left out unless it was required.
	Unread     []jsonout.Span      `json:"unread,omitzero"`
	Unreviewed []jsonout.Ref       `json:"unreviewed,omitzero"`
	Comments   []jsonout.Comment   `json:"comments,omitzero"`
	Untested   []jsonout.Ref       `json:"untested,omitzero"`
	Stale      []jsonout.StaleTest `json:"stale,omitzero"`
}

func newCheckCmd(app *App) *cobra.Command {
	opts := checkOptions{format: checkAsText}
	var required []string
	cmd := &cobra.Command{
		Use:   "check [P]",
		Short: "Exit 1 on unexplained lines or failing tests",
		Long: `A gate for hooks and CI. Exit 1, naming the lines, if a change has no entry or
an entry's tests are failing. It looks at the uncommitted work, or with --base at
all that this branch has changed.

--require adds conditions, which cover the whole branch even without --base.
"reviewed" means that somebody has read every line in its present form, and
"resolved" that no thread is open. "tested" means that every entry has a passing
test, and that its files have not changed since.`,
		Example:           "  ct check\n  ct check --base origin/main\n  ct check --require reviewed,resolved,tested --format github",
		Args:              projectAnd(),
		ValidArgsFunction: app.completeProject,
		RunE: func(cmd *cobra.Command, args []string) error {
			opts.project, _ = splitProject(args, 0)
			if cmd.Flags().Changed("base") && opts.base == "" {
				// An unset variable in a script must not turn the gate into one that passes.
				return usagef("--base is empty; name a branch or a commit")
			}
			if cmd.Flags().Changed("require") {
				var err error
				if opts.require, err = advisor.ParseRequirements(required); err != nil {
					return usagef("--require: %v", err)
				}
			}
			if app.json && opts.format != checkAsText {
				return usagef("--json and --format %s each choose the output; leave one out", opts.format)
			}
			return runCheck(cmd.Context(), app, opts)
		},
	}
	cmd.Flags().StringVar(&opts.base, "base", "", "check everything since this `branch` or commit (default: $GITHUB_BASE_REF, if set)")
	cmd.Flags().StringSliceVar(&required, "require", nil, "also ask for a `list` of: reviewed, resolved, tested")
	choiceFlag(cmd, &opts.format, "format", "github prints annotations for GitHub Actions", checkAsText, checkForGitHub)
	app.jsonFlag(cmd)
	return cmd
}

func runCheck(ctx context.Context, app *App, opts checkOptions) error {
	w, err := app.Workspace(opts.project)
	if err != nil {
		return err
	}
	checked, err := advisor.Check(ctx, w, opts.base)
	if err != nil {
		return err
	}
	if err := checked.Require(ctx, w, opts.require...); err != nil {
		return err
	}
	if opts.format == checkForGitHub {
		err = app.printAnnotations(ctx, w, checked)
	} else {
		err = app.Report(newCheckResult(checked, jsonout.FullID), func() { app.printChecked(checked) })
	}
	if err == nil && !checked.Passed() {
		return errReported
	}
	return err
}

func newCheckResult(c *advisor.Checked, form jsonout.IDForm) checkResult {
	status := jsonout.NewStatus(&advisor.Pending{Failing: c.Failing, Unexplained: c.Unexplained}, form)
	result := checkResult{OK: c.Passed(), Base: c.Base.Name, Entries: len(c.Entries), Unexplained: status.Unexplained, Failing: status.Failing}
	for _, required := range c.Required {
		switch required {
		case advisor.RequireReviewed:
			result.Unread, result.Unreviewed = jsonout.NewSpans(c.Unread), jsonout.NewRefs(c.Unreviewed, form)
		case advisor.RequireResolved:
			result.Comments = jsonout.NewComments(c.Open, form)
		case advisor.RequireTested:
			result.Untested, result.Stale = jsonout.NewRefs(c.Untested, form), jsonout.NewStaleTests(c.Stale, form)
		}
	}
	return result
}

func (a *App) printChecked(c *advisor.Checked) {
	result := newCheckResult(c, store.ShortID)
	a.Printf("%s\n", c.Summary())
	a.printUnexplained(c.Unexplained)
	a.printRefs("Failing", styleRed, result.Failing)
	a.printHeading("Unread", styleBold, len(c.Unread))
	for _, span := range c.Unread {
		a.Printf("  %s\n", text.Line(span.String()))
	}
	a.printRefs("To review", styleBold, result.Unreviewed)
	a.printOpenComments(result.Comments)
	a.printRefs("Untested", styleBold, result.Untested)
	a.printHeading("Changed since the test", styleBold, len(result.Stale))
	for _, t := range result.Stale {
		a.Printf("  %s  %s  %s\n", a.shortID(t.ID), text.Line(t.Title), a.paint(styleFaint, strings.Join(t.Changed, ", ")))
	}
}

func (a *App) printAnnotations(ctx context.Context, w *capture.Workspace, c *advisor.Checked) error {
	lines, err := github.Annotations(ctx, w, c)
	for _, line := range lines {
		a.Printf("%s\n", line)
	}
	return err
}
