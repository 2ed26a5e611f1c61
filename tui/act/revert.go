package act

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"code-timeline/capture"
	"code-timeline/capture/journal"
	"code-timeline/capture/revert"
	"code-timeline/store"
	"code-timeline/tui/code"
	"code-timeline/tui/dialog"
	"code-timeline/tui/keys"
	"code-timeline/tui/pane"
	"code-timeline/tui/session"
	"code-timeline/tui/text"
	"code-timeline/tui/theme"
)

// Reversal is code that the reviewer wants taken back out.
type Reversal struct {
	Workspace *capture.Workspace
	Request   revert.Request
	// Of names the entry or the unexplained edit. Part names the lines of it, and is empty for all of it.
	Of, Part string
}

func revertFocused(env *pane.Env, f Focus) pane.Effect {
	r := Reversal{Workspace: f.Workspace, Of: f.quoted(), Request: revert.Request{Unexplained: f.Change}}
	switch {
	case f.Entry != nil && f.Entry.Reverted():
		return pane.Say("This is already reverted. %s restores its code.", env.Keys.Press(keys.Reopen))
	case isProposal(f):
		return pane.Say("A proposal is not written, so there is nothing to revert. %s rejects it.", env.Keys.Press(keys.Reject))
	case f.Entry == nil && f.Change == nil:
		return pane.Say("Only a change or an unexplained edit can be reverted, and none is selected.")
	case f.At.Selecting && f.Edits == nil:
		return pane.Say("None of the selected lines is changed here.")
	case f.Entry != nil:
		r.Request.ID = f.Entry.ID
	default:
		r.Of = "the unexplained edit " + f.quoted()
	}
	switch e := f.Edits; {
	case e == nil:
	case f.Entry != nil:
		r.Part, r.Request.InDiff = editsLabel(e), f.diffLines()
	case e.Whole || f.Change.Commit != nil || f.Change.Staged:
		// The lines of a commit or of the index are not numbered as today's are, so these go a file at a time.
		r.Part, r.Request.At = text.Line(e.Path), []capture.Span{{Path: e.Path}}
	default:
		r.Part, r.Request.At = editsLabel(e), []capture.Span{ShownSpan(e)}
	}
	return r.Preview(env)
}

// ShownSpan returns the lines of some edits as they are numbered on screen.
func ShownSpan(e *code.Edits) capture.Span {
	return capture.Span{Path: e.Path, LineStart: e.Shown.First, LineEnd: e.Shown.Last}
}

func editsLabel(e *code.Edits) string { return SpanLabel(ShownSpan(e)) }

// fileOf returns the place of a delta among the entry's files, or -1.
func (f Focus) fileOf(delta *store.File) int {
	for i := range f.Files {
		if &f.Files[i] == delta {
			return i
		}
	}
	return -1
}

// diffLines returns the focus's edits as lines of its entry's own diff.
func (f Focus) diffLines() []journal.DiffLines {
	e, file := f.Edits, f.fileOf(f.Edits.Delta)
	if e.Whole {
		return []journal.DiffLines{{File: file}}
	}
	return slices.DeleteFunc([]journal.DiffLines{
		{File: file, Side: store.SideBefore, LineStart: e.Removed.First, LineEnd: e.Removed.Last},
		{File: file, Side: store.SideAfter, LineStart: e.Added.First, LineEnd: e.Added.Last},
	}, func(lines journal.DiffLines) bool { return lines.LineStart == 0 })
}

// Preview shows what the revert would write, and then asks for the reason. If later entries built on the lines, it first asks about those.
func (r Reversal) Preview(env *pane.Env) pane.Effect {
	return pane.Wait{Label: "Planning the revert", Do: func(ctx context.Context) pane.Effect {
		plan, err := revert.Prepare(ctx, r.Workspace, r.Request)
		if built, ok := errors.AsType[*revert.DependentsError](err); ok {
			return pane.Call(func() pane.Effect { return r.askAbout(env, built.Dependents) })
		}
		if err != nil {
			return pane.Fail(err)
		}
		what := r.Of
		if plan.Partial && r.Part != "" {
			what = r.Part + " of " + r.Of
		}
		page := code.Prepare(code.Document{Header: describeRevert(plan), Files: Files(plan.Files)})
		return pane.Call(func() pane.Effect {
			choices := []dialog.Choice{{Key: "y", Label: "revert…", Effect: pane.Call(func() pane.Effect { return r.askWhy(env, plan, what) })}}
			if plan.Partial && plan.Entry != nil {
				all := Reversal{Workspace: r.Workspace, Of: r.Of, Request: revert.Request{ID: r.Request.ID}}
				choices = append(choices, dialog.Choice{Key: "a", Label: "all of the entry", Effect: all.Preview(env)})
			}
			return dialog.Review(env, "Revert "+what+"?", page, append(choices, dialog.Choice{Key: "n", Label: "no"})...)
		})
	}}
}

func (r Reversal) askAbout(env *pane.Env, dependents []*store.Summary) pane.Effect {
	r.Request.WithDependents = true
	return dialog.Tell(env, dialog.Sheet{
		Title: "Later work builds on this", Width: 84,
		Rows: func(width int, th *theme.Theme) []string {
			intro := fmt.Sprintf("The code of %s cannot be taken out alone, because %s built on it:", r.Of, text.Entries(len(dependents)))
			return slices.Concat(pane.Paragraph(th.Text, intro, width), []string{""}, entryRows(dependents, width, th))
		},
		// Enter takes the first choice, and must not widen a revert.
		Choices: []dialog.Choice{{Key: "n", Label: "leave it"}, {Key: "d", Label: "revert these too…", Effect: r.Preview(env)}},
	})
}

// entryRows lists entries by id and title.
func entryRows(entries []*store.Summary, width int, th *theme.Theme) []string {
	var rows []string
	for _, e := range entries {
		id := "  " + th.Muted.Render(text.Line(store.ShortID(e.ID))) + "  "
		rows = append(rows, pane.Indent(id, pane.Paragraph(th.Strong, e.Title, width-text.Width(id)))...)
	}
	return rows
}

func describeRevert(plan *revert.Plan) code.Rows {
	outcome := "The code is kept under Rejected with your reason, and the agent is told."
	switch {
	case plan.Committed:
		outcome = "The code is committed, so a new change takes it out and says why. Git's history is not touched."
	case plan.NewChange:
		outcome = "Later work has already changed some of it, so a new change takes out the rest and says why."
	}
	return func(width int, th *theme.Theme) []string {
		rows := pane.Paragraph(th.Muted, "This is written to your files, and all other work stays. "+outcome, width)
		if len(plan.Dependents) > 0 {
			also := pane.Notice{Level: pane.Warning, Text: "It also reverts " + text.Entries(len(plan.Dependents)) + " that built on it:"}
			rows = slices.Concat(rows, also.Rows(th, width), entryRows(plan.Dependents, width, th))
		}
		if len(plan.Staged) > 0 {
			staged := pane.Notice{Level: pane.Warning, Text: "What is staged stays as it is, and still holds this code: " + strings.Join(plan.Staged, ", ")}
			rows = append(rows, staged.Rows(th, width)...)
		}
		return append(rows, "")
	}
}

// askWhy takes the reason and reverts. If that fails the reason stays a draft, since the plan may be out of date.
func (r Reversal) askWhy(env *pane.Env, plan *revert.Plan, what string) pane.Effect {
	draft := session.Target{Purpose: session.ForRevert, Label: r.Of, EntryID: r.Request.ID}
	if len(plan.Dependents) > 0 {
		what += " and " + nameEntries(plan.Dependents)
	}
	return dialog.Ask(env, dialog.Question{
		Title: "Revert " + what, Placeholder: "Why? The agent reads this, and is reminded of it if it writes the like again.", Verb: "revert", Draft: draft,
		Submit: func(reason string, _ pane.Effect) pane.Effect {
			return pane.Save{Survey: true, Then: dropDraft(env, draft), Do: func(ctx context.Context, w *capture.Workspace) (pane.Saved, error) {
				reverted, err := revert.Apply(ctx, w, plan, reason)
				return pane.Saved{Text: "Reverted " + what, Undo: func() error { return revert.Undo(context.Background(), w, reverted.ID) }}, err
			}}
		},
	})
}

// isReverted reports whether the focus is an entry whose code was taken back out.
func (f Focus) isReverted() bool {
	return f.Entry != nil && (f.Entry.Reverted() || f.RevertedBy != nil)
}

func restore(env *pane.Env, f Focus) pane.Effect {
	if !f.isReverted() {
		return pane.Say("Only reverted code can be restored. %s lists it.", env.Keys.Press(keys.ShowRejected))
	}
	return pane.Wait{Label: "Fitting the code", Do: func(ctx context.Context) pane.Effect {
		plan, err := revert.PrepareRestore(ctx, f.Workspace, f.Entry.ID)
		if err != nil {
			return pane.Fail(err)
		}
		page := code.Prepare(code.Document{Files: Files(plan.Files), Header: func(width int, th *theme.Theme) []string {
			rows := pane.Paragraph(th.Muted, "This is written to your files, and brings back:", width)
			return slices.Concat(rows, entryRows(plan.Entries, width, th), []string{""})
		}})
		save := pane.Save{Survey: true, Do: func(ctx context.Context, w *capture.Workspace) (pane.Saved, error) {
			undo, err := revert.Restore(ctx, w, plan)
			return pane.Saved{Text: "Restored " + nameEntries(plan.Entries), Undo: func() error { return undo(context.Background()) }}, err
		}}
		return pane.Call(func() pane.Effect {
			return dialog.Review(env, "Restore "+f.quoted()+"?", page, dialog.Choice{Key: "y", Label: "restore", Effect: save}, dialog.Choice{Key: "n", Label: "no"})
		})
	}}
}
