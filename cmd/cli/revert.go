package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"code-timeline/capture"
	"code-timeline/capture/diff"
	"code-timeline/capture/revert"
	"code-timeline/mcp/jsonout"
	"code-timeline/store"
	"code-timeline/tui/text"
)

type revertOptions struct {
	at                           []string
	note                         string
	withDependents, undo, dryRun bool
}

// revertResult is what ct revert did or, in a dry run, would do.
type revertResult struct {
	// ID is what --undo takes. It is empty in a dry run and after an undo.
	ID         string          `json:"id,omitempty"`
	DryRun     bool            `json:"dryRun"`
	Files      []string        `json:"files"`
	Patch      string          `json:"patch"`
	Dependents []jsonout.Entry `json:"dependents"`
	Rejected   []jsonout.Entry `json:"rejected"`
	Restored   []jsonout.Entry `json:"restored"`
	// Committed says that commits hold the code. Change is the new change that undoes it, once that is made.
	Committed bool           `json:"committed"`
	Change    *jsonout.Entry `json:"change,omitempty"`
	Staged    []string       `json:"staged,omitempty"`
}

func newRevertCmd(app *App) *cobra.Command {
	var opts revertOptions
	cmd := &cobra.Command{
		Use:   "revert [P] [ID]",
		Short: "Take written code back out, and keep why",
		Long: `Take a change's code back out of the working tree, and keep all later work. The
entry moves to the rejected ones with your reason, and its agent is told. If a
commit holds the code, a new change undoes it: ct never rewrites git's history.

--at reverts only the edits at those lines, as the file has them today. With no
ID it reverts the unexplained edits there.`,
		Example: `  ct revert 3f1a --dry-run
  ct revert 3f1a --note "Prices stay in cents."
  ct revert 3f1a --at cart/total.go:15-17
  ct revert --at cart/tax.go:40
  ct revert 3f1a --undo`,
		Args:              opts.checkArgs,
		ValidArgsFunction: app.completeEntry,
		RunE: func(cmd *cobra.Command, args []string) error {
			w, req, err := opts.request(cmd.Context(), app, args)
			switch {
			case err != nil:
				return err
			case opts.undo:
				return runRestore(cmd.Context(), app, w, req.ID, opts.dryRun)
			}
			return runRevert(cmd.Context(), app, w, req, opts)
		},
	}
	cmd.Flags().StringArrayVar(&opts.at, "at", nil, "revert only the edits at `FILE[:A-B]`; may be repeated")
	cmd.Flags().StringVar(&opts.note, "note", "", "the `reason`, which agents see before writing the like again")
	cmd.Flags().BoolVar(&opts.withDependents, "with-dependents", false, "also revert the entries that build on those lines")
	cmd.Flags().BoolVar(&opts.undo, "undo", false, "bring reverted code back")
	cmd.Flags().BoolVar(&opts.dryRun, "dry-run", false, "show what would be written, and stop")
	app.yesFlag(cmd)
	app.jsonFlag(cmd)
	return cmd
}

func (o *revertOptions) checkArgs(cmd *cobra.Command, args []string) error {
	switch {
	case o.undo && (len(o.at) > 0 || o.note != ""):
		return usagef("--undo brings back all that one revert took out, and takes neither --at nor --note")
	case len(args) == 0 && len(o.at) > 0:
		return nil
	}
	return projectAnd("ID")(cmd, args)
}

func (o *revertOptions) request(ctx context.Context, app *App, args []string) (w *capture.Workspace, req revert.Request, err error) {
	if len(args) == 0 {
		w, _, err = app.Refreshed(ctx, "")
	} else {
		var e *store.Entry
		if w, e, err = app.entry(ctx, args); err == nil {
			req.ID = e.ID
		}
	}
	for i := 0; i < len(o.at) && err == nil; i++ {
		var span capture.Span
		span, err = locate(w, o.at[i])
		req.At = append(req.At, span)
	}
	req.WithDependents = o.withDependents
	return w, req, err
}

func runRevert(ctx context.Context, app *App, w *capture.Workspace, req revert.Request, opts revertOptions) error {
	plan, err := revert.Prepare(ctx, w, req)
	if err != nil {
		return withRevertHint(err, req)
	}
	result := app.previewRewrite(ctx, w, plan.Files, opts.dryRun)
	result.Committed, result.Staged = plan.Committed, plan.Staged
	for _, e := range plan.Dependents {
		result.Dependents = append(result.Dependents, jsonout.NewSummary(e, jsonout.FullID))
	}
	if !app.json {
		app.printRevertEffects(plan)
	}
	if opts.dryRun {
		return app.Report(result, func() { app.Printf("This was a dry run: nothing was written.\n") })
	}
	if err := app.Confirm(ctx, "Revert this?"); err != nil {
		return err
	}
	done, err := revert.Apply(ctx, w, plan, opts.note)
	if err != nil {
		return err
	}
	result.ID = done.ID
	for _, e := range done.Rejected {
		result.Rejected = append(result.Rejected, jsonout.NewSummary(e.Summary(), jsonout.FullID))
	}
	if done.Change != nil {
		result.Change = new(jsonout.NewSummary(done.Change.Summary(), jsonout.FullID))
	}
	return app.Report(result, func() {
		for _, e := range done.Rejected {
			app.Printf("Reverted %s  %s\n", app.shortID(e.ID), text.Line(e.Title))
		}
		if done.Change != nil {
			app.Printf("Recorded %s  %s\n", app.shortID(done.Change.ID), text.Line(done.Change.Title))
		}
		app.Notef("To bring the code back: ct revert %s --undo", store.ShortID(done.ID))
	})
}

// withRevertHint adds to a refusal the flag that gets past it.
func withRevertHint(err error, req revert.Request) error {
	if _, has := errors.AsType[*revert.DependentsError](err); has {
		return fmt.Errorf("%w; nothing was written; pass --with-dependents to revert that work too", err)
	}
	if _, has := errors.AsType[*revert.OutOfReachError](err); has && req.ID != "" && len(req.At) == 0 {
		return fmt.Errorf("%w; to revert the entry's other files, name each with --at", err)
	}
	return err
}

// previewRewrite prints the files as they would change, and starts the result.
func (a *App) previewRewrite(ctx context.Context, w *capture.Workspace, files []store.File, dryRun bool) revertResult {
	result := revertResult{DryRun: dryRun, Patch: diff.Patch(files), Files: []string{}, Dependents: []jsonout.Entry{}, Rejected: []jsonout.Entry{}, Restored: []jsonout.Entry{}}
	for i := range files {
		if result.Files = append(result.Files, files[i].Path); !a.json {
			a.printFile(ctx, w, &files[i])
		}
	}
	if !a.json {
		a.Printf("\n")
	}
	return result
}

func (a *App) printRevertEffects(plan *revert.Plan) {
	if len(plan.Files) == 0 {
		a.Printf("These edits cancel out, so no file changes.\n")
	}
	if len(plan.Dependents) > 0 {
		a.Printf("These entries build on those lines, and go too:\n")
		for _, e := range plan.Dependents {
			a.printRow(e)
		}
	}
	if plan.Partial {
		a.Printf("The rest of %s stays.\n", a.shortID(plan.Entry.ID))
	}
	if plan.Committed {
		a.Printf("The code is committed, so a new change will undo it. No commit is rewritten.\n")
	} else if plan.NewChange {
		a.Printf("Later work has touched some of those lines, so the entry stays and a new change will undo it.\n")
	}
	if len(plan.Staged) > 0 {
		a.Notef("warning: git's index, which ct leaves alone, still has the code in %s; run git add on that afterwards", strings.Join(plan.Staged, ", "))
	}
}

func runRestore(ctx context.Context, app *App, w *capture.Workspace, id string, dryRun bool) error {
	plan, err := revert.PrepareRestore(ctx, w, id)
	if err != nil {
		return err
	}
	result := app.previewRewrite(ctx, w, plan.Files, dryRun)
	if result.Committed = plan.Committed; plan.Committed && !app.json {
		app.Printf("The revert is committed, so a new change will undo it. No commit is rewritten.\n")
	}
	if dryRun {
		return app.Report(result, func() { app.Printf("This was a dry run: nothing was written.\n") })
	}
	if err := app.Confirm(ctx, "Bring this back?"); err != nil {
		return err
	}
	if _, err := revert.Restore(ctx, w, plan); err != nil {
		return err
	}
	index, err := w.Timeline.Index()
	if err != nil {
		return err
	}
	for _, e := range plan.Entries {
		if now := index.Find(e.ID); now != nil {
			result.Restored = append(result.Restored, jsonout.NewSummary(now, jsonout.FullID))
		}
	}
	return app.Report(result, func() {
		for _, e := range plan.Entries {
			app.Printf("Restored %s  %s\n", app.shortID(e.ID), text.Line(e.Title))
		}
		if len(plan.Entries) == 0 {
			app.Printf("The code is back.\n")
		}
	})
}
