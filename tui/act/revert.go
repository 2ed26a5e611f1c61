package act

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"code-timeline/capture"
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

// Revert is code that the reviewer wants taken back out.
type Revert struct {
	Workspace *capture.Workspace
	Request   revert.Request
	// Of names the entry or the unexplained edit. Part names the lines to revert, and is empty if they are all of it.
	Of, Part string
}

var noChangedLine = pane.Say("None of the selected lines is changed here.")

func revertFocused(env *pane.Env, f Focus) pane.Effect {
	switch s := f.Subject.(type) {
	case Entry:
		return revertEntry(env, f, s)
	case Unexplained:
		return revertUnexplained(env, f, s)
	}
	return pane.Say("Only a change or an unexplained edit can be reverted, and none is selected.")
}

func revertEntry(env *pane.Env, f Focus, e Entry) pane.Effect {
	switch {
	case e.Reverted():
		return pane.Say("This is already reverted. %s restores its code.", env.Keys.Press(keys.Reopen))
	case e.isProposal():
		return pane.Say("A proposal is not written, so there is nothing to revert. %s rejects it.", env.Keys.Press(keys.Reject))
	case f.At.Selecting && f.Edits == nil:
		return noChangedLine
	}
	r := Revert{Workspace: f.Workspace, Of: quoted(e), Request: revert.Request{ID: e.ID}}
	if f.Edits != nil {
		r.Part, r.Request.InDiff = editsLabel(f.Edits), f.diffLines()
	}
	return r.Preview(env)
}

func revertUnexplained(env *pane.Env, f Focus, u Unexplained) pane.Effect {
	r := Revert{Workspace: f.Workspace, Of: "the unexplained edit " + quoted(u), Request: revert.Request{Unexplained: u.Unexplained}}
	switch edits := f.Edits; {
	case edits == nil && f.At.Selecting:
		return noChangedLine
	case edits == nil:
	case edits.Whole || u.Commit != nil || u.Staged:
		// Line numbers in a commit or in the index are not those of today's file, so such edits are reverted a file at a time.
		r.Part, r.Request.At = text.Line(edits.Path), []capture.Span{{Path: edits.Path}}
	default:
		r.Part, r.Request.At = editsLabel(edits), []capture.Span{ShownSpan(edits)}
	}
	return r.Preview(env)
}

// ShownSpan returns the lines of some edits as they are numbered on screen.
func ShownSpan(e *code.Edits) capture.Span {
	return capture.Span{Path: e.Path, LineStart: e.Shown.First, LineEnd: e.Shown.Last}
}

func editsLabel(e *code.Edits) string { return SpanLabel(ShownSpan(e)) }

// Preview shows what the revert would write, and then asks for the reason. If later entries built on the lines, it first asks about those.
func (r Revert) Preview(env *pane.Env) pane.Effect {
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
		page := PreparePreview(ctx, r.Workspace, describeRevert(plan), plan.Files)
		return pane.Call(func() pane.Effect {
			choices := []dialog.Choice{{Key: "y", Label: "revert…", Effect: pane.Call(func() pane.Effect { return r.askWhy(env, plan, what) })}}
			if plan.Partial && plan.Entry != nil {
				all := Revert{Workspace: r.Workspace, Of: r.Of, Request: revert.Request{ID: r.Request.ID}}
				choices = append(choices, dialog.Choice{Key: "a", Label: "all of the entry", Effect: all.Preview(env)})
			}
			return dialog.Review(env, "Revert "+what+"?", page, append(choices, dialog.Choice{Key: "n", Label: "no"})...)
		})
	}}
}

func (r Revert) askAbout(env *pane.Env, dependents []*store.Summary) pane.Effect {
	r.Request.WithDependents = true
	return dialog.Tell(env, dialog.Text{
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

// askWhy asks for the reason, and then reverts. If that fails, the reason is kept as a draft but the prompt does not
// reopen, since the plan may be out of date.
func (r Revert) askWhy(env *pane.Env, plan *revert.Plan, what string) pane.Effect {
	draft := session.Target{Purpose: session.ForRevert, Label: r.Of, EntryID: r.Request.ID}
	if len(plan.Dependents) > 0 {
		what += " and " + nameEntries(plan.Dependents)
	}
	return dialog.Ask(env, dialog.Question{
		Title: "Revert " + what, Placeholder: "Why? The agent reads this, and is reminded of it if it writes similar code again.", Verb: "revert", Draft: draft,
		Submit: func(reason string, _ pane.Effect) pane.Effect {
			return pane.Save{Survey: true, Then: dropDraft(env, draft), Do: func(ctx context.Context, w *capture.Workspace) (pane.Saved, error) {
				reverted, err := revert.Apply(ctx, w, plan, reason)
				return pane.Saved{Text: "Reverted " + what, Undo: func() error { return revert.Undo(context.Background(), w, reverted.ID) }}, err
			}}
		},
	})
}

func restore(env *pane.Env, f Focus) pane.Effect {
	e, ok := f.Subject.(Entry)
	if !ok || !f.isReverted(e) {
		return pane.Say("Only reverted code can be restored. %s lists it.", env.Keys.Press(keys.ShowRejected))
	}
	return pane.Wait{Label: "Preparing the preview", Do: func(ctx context.Context) pane.Effect {
		plan, err := revert.PrepareRestore(ctx, f.Workspace, e.ID)
		if err != nil {
			return pane.Fail(err)
		}
		header := func(width int, th *theme.Theme) []string {
			rows := pane.Paragraph(th.Muted, "This is written to your files, and brings back:", width)
			return slices.Concat(rows, entryRows(plan.Entries, width, th), []string{""})
		}
		page := PreparePreview(ctx, f.Workspace, header, plan.Files)
		save := pane.Save{Survey: true, Do: func(ctx context.Context, w *capture.Workspace) (pane.Saved, error) {
			undo, err := revert.Restore(ctx, w, plan)
			return pane.Saved{Text: "Restored " + nameEntries(plan.Entries), Undo: func() error { return undo(context.Background()) }}, err
		}}
		return pane.Call(func() pane.Effect {
			return dialog.Review(env, "Restore "+quoted(e)+"?", page, dialog.Choice{Key: "y", Label: "restore", Effect: save}, dialog.Choice{Key: "n", Label: "no"})
		})
	}}
}
