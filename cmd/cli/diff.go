package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"code-timeline/advisor/netdiff"
	"code-timeline/capture"
	"code-timeline/mcp/jsonout"
	"code-timeline/store"
	"code-timeline/tui/text"
)

func newDiffCmd(app *App) *cobra.Command {
	var opts scopeOptions
	var patch bool
	cmd := &cobra.Command{
		Use:   "diff [RANGE] [-- FILE...]",
		Short: "Show a net diff, with the reasons behind each hunk",
		Long: `Show what a branch, a topic or a range of commits changes in the end, and beside
each hunk the entries whose edits survive in it. Lines that were committed with
no entry are shown with their commit messages.

RANGE is A..B or A...B, which both mean what B has changed since it left A, or
one commit. With none, the diff goes from the branch's base to the working tree.
The repository need not be linked, and the range need not be checked out.`,
		Example: "  ct diff\n  ct diff --unread\n  ct diff --topic 3f1a\n  ct diff main..origin/feature -- cart\n  ct diff --patch > branch.patch",
		RunE: func(cmd *cobra.Command, _ []string) error {
			w, d, err := app.openScope(cmd.Context(), opts)
			switch {
			case err != nil:
				return err
			case patch:
				return app.printNetPatch(cmd.Context(), d)
			}
			return app.printNetDiff(cmd.Context(), w, d)
		},
	}
	opts.declare(app, cmd)
	cmd.Flags().BoolVar(&opts.unread, "unread", false, "only what you have not read in its present form")
	cmd.Flags().BoolVar(&patch, "patch", false, "print only the diff, as git apply takes it")
	app.jsonFlag(cmd)
	cmd.MarkFlagsMutuallyExclusive("patch", "json")
	return cmd
}

// printNetPatch writes exact bytes to a file or a pipe, and inert text to a terminal.
func (a *App) printNetPatch(ctx context.Context, d *netdiff.Diff) error {
	var held strings.Builder
	out := a.Out
	if isTerminal(a.Out) {
		out = &held
	}
	withheld, err := d.Patch(ctx, out)
	if held.Len() > 0 {
		a.Printf("%s", held.String())
	}
	for _, path := range withheld {
		a.Notef("warning: the patch holds no lines of %s, a secret file in a version that git does not have", text.Line(path))
	}
	return err
}

// printNetDiff prints text file by file, so that a large range starts at once. JSON comes at the end.
func (a *App) printNetDiff(ctx context.Context, w *capture.Workspace, d *netdiff.Diff) error {
	states, err := d.Progress(ctx)
	if err != nil {
		return err
	}
	result := jsonout.NetDiff{Title: d.Title, From: d.From, To: d.To, Files: []jsonout.NetFile{}}
	p := reasonPrinter{App: a, w: w, told: map[string]bool{}}
	if !a.json && len(d.Files) > 0 {
		a.Printf("%s  %s\n", a.paint(styleBold, d.Title), a.paint(styleFaint, progressLine(d, states)))
	}
	for i, f := range d.Files {
		c, err := d.Load(ctx, f)
		if err != nil {
			return err
		}
		reasons, err := d.Reasons(ctx, c)
		if err != nil {
			return err
		}
		if a.json {
			result.Files = append(result.Files, jsonout.NewNetFile(c, reasons, states[i]))
		} else if p.printFile(ctx, c, reasons, states[i], len(d.Scope.Paths) > 0); a.outErr != nil {
			return a.outErr
		}
	}
	return a.Report(result, func() {
		if len(d.Files) == 0 {
			a.Notef("%s", nothingIn(d))
		}
	})
}

func progressLine(d *netdiff.Diff, states []netdiff.State) string {
	files, read := text.Count(len(states), "file"), 0
	for _, state := range states {
		if state == netdiff.Read {
			read++
		}
	}
	if d.Scope.Unread {
		return "unread in " + files
	}
	return fmt.Sprintf("%s, %d read", files, read)
}

func nothingIn(d *netdiff.Diff) string {
	where := text.Line(d.Title)
	if len(d.Scope.Paths) > 0 {
		where += ", " + text.Line(strings.Join(d.Scope.Paths, ", "))
	}
	if d.Scope.Unread {
		return "Nothing is unread (" + where + ")."
	}
	return "Nothing has changed (" + where + ")."
}

// reasonPrinter gives each reason in full where it first appears, and by its title after that.
type reasonPrinter struct {
	*App
	w    *capture.Workspace
	told map[string]bool
}

// printFile leaves out the lines of a generated file, unless files were asked for by name.
func (p reasonPrinter) printFile(ctx context.Context, c *netdiff.Content, reasons *netdiff.Reasons, state netdiff.State, named bool) {
	facts := strings.Replace(fileFacts(&c.Delta), "recorded by name only", "content not shown", 1)
	if c.File.Generated {
		facts += ", generated"
	}
	facts += map[netdiff.State]string{netdiff.Read: ", read", netdiff.PartlyRead: ", not all read"}[state]
	p.Printf("\n%s  %s\n", p.paint(styleBold, c.File.Path), text.Line(facts))
	if c.ChangesWhole() {
		p.printReasons(reasons.File)
	}
	if c.File.Generated && !named && len(c.Delta.Hunks) > 0 {
		p.printReasons(netdiff.Join(reasons.Hunks))
		p.Printf("  %s\n", p.paint(styleFaint, "Its lines are left out; name the file after -- to see them."))
		return
	}
	for i, hunk := range p.w.FileToShow(ctx, c.Delta).Hunks {
		if i > 0 || c.ChangesWhole() {
			p.Printf("\n")
		}
		p.printReasons(reasons.Hunks[i])
		p.printHunk(hunk, nil, nil)
	}
}

func (p reasonPrinter) printReasons(h netdiff.Hunk) {
	for _, e := range h.Entries {
		p.Printf("  %s  %s\n", p.shortID(e.ID), p.paint(styleCyan, e.Title))
		p.printOnce(e.ID, e.Explanation)
	}
	for _, c := range h.Commits {
		p.Printf("  %s  %s  %s\n", p.paint(styleFaint, store.ShortID(c.ID)), p.paint(styleCyan, c.Subject), p.paint(styleFaint, "(commit message, "+c.Author+")"))
		p.printOnce(c.ID, c.Body)
	}
	if h.TakenBack {
		p.Printf("  %s\n", p.paint(styleYellow, "taken back since you read it"))
	}
	switch {
	case !h.Unexplained && len(h.Entries) == 0:
		p.Printf("  %s\n", p.paint(styleFaint, "merged by git"))
	case !h.NoReason:
	case len(h.Entries)+len(h.Commits) > 0:
		p.Printf("  %s\n", p.paint(styleYellow, "partly unexplained"))
	default:
		p.Printf("  %s\n", p.paint(styleYellow, "unexplained"))
	}
}

func (p reasonPrinter) printOnce(id, reason string) {
	if reason = strings.TrimSpace(reason); reason != "" && !p.told[id] {
		for line := range strings.SplitSeq(text.Block(reason), "\n") {
			p.Printf("%s\n", strings.TrimRight("            "+line, " "))
		}
	}
	p.told[id] = true
}
