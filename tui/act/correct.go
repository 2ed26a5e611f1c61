package act

import (
	"context"
	"slices"
	"strings"

	"code-timeline/capture"
	"code-timeline/capture/regroup"
	"code-timeline/store"
	"code-timeline/tui/dialog"
	"code-timeline/tui/keys"
	"code-timeline/tui/pane"
	"code-timeline/tui/session"
	"code-timeline/tui/text"
	"code-timeline/tui/theme"
)

const titleThenReason = "The first line is the title; further lines are the reason."

// cutTitle takes the first line as the title and the rest, which may be empty, as the reason.
func cutTitle(answer string) (title, reason string) {
	title, reason, _ = strings.Cut(answer, "\n")
	return strings.TrimSpace(title), strings.TrimSpace(reason)
}

// Reword asks for an entry's new title and reason, starting from those that it has.
func Reword(env *pane.Env, _ Focus, e Entry) pane.Effect {
	return write(env, session.Target{Purpose: session.ForWording, Label: quoted(e), EntryID: e.ID}, e.Title+"\n\n"+e.Explanation)
}

// saveWording keeps the reason if only a title was given.
func saveWording(t session.Target, answer string) pane.Save {
	title, reason := cutTitle(answer)
	return revise("Reworded "+Quote(title), func(ctx context.Context, w *capture.Workspace) (store.Revision, error) {
		return w.Amend(ctx, t.EntryID, capture.Amendment{Title: title, Why: reason})
	})
}

// EarlierWording lists every title and reason that an entry has had, newest first.
func EarlierWording(env *pane.Env, f Focus, e Entry) pane.Effect {
	return pane.Prepare("Reading the entry", func(context.Context) (*store.Entry, error) {
		return f.Workspace.Timeline.Get(e.ID)
	}, func(entry *store.Entry) pane.Effect {
		earlier, present := entry.WordingHistory()
		if len(earlier) == 0 {
			return pane.Say("This entry was never reworded. On a line of code, %s gives the line's history.", env.Keys.Press(keys.Why))
		}
		return dialog.Tell(env, dialog.Text{Title: "Wording, newest first", Width: 90, Rows: func(width int, _ *theme.Theme) []string {
			rows := wordingRows(env, present, width)
			for _, wording := range slices.Backward(earlier) {
				rows = append(append(rows, ""), wordingRows(env, wording, width)...)
			}
			return rows
		}})
	})
}

func wordingRows(env *pane.Env, w store.Wording, width int) []string {
	th := env.Theme
	facts := []string{w.Date.In(env.Now().Location()).Format(dateLayout), capture.AttributionOf(w.Agent).Label(), withoutMail(w.By)}
	return slices.Concat(pane.Paragraph(th.Strong, w.Title, width), factRows(facts, width, th), pane.Paragraph(th.Text, w.Explanation, width))
}

// Squash asks for a title and a reason, and squashes the changes among the rows into one entry. If that succeeds, the
// effect then is carried out.
func Squash(env *pane.Env, rows []Focus, then pane.Effect) pane.Effect {
	entries := changesAmong(rows)
	if len(entries) < 2 {
		return pane.Say("Squashing takes two or more changes. In the list, %s starts a selection.", env.Keys.Press(keys.Select))
	}
	slices.SortStableFunc(entries, func(a, b *store.Summary) int { return a.Date.Compare(b.Date) })
	wording := []string{entries[0].Title}
	for i, e := range entries {
		if !slices.ContainsFunc(entries[:i], func(earlier *store.Summary) bool { return earlier.Explanation == e.Explanation }) {
			wording = append(wording, e.Explanation)
		}
	}
	ids, what := idsOf(entries), text.Entries(len(entries))
	draft := session.Target{Purpose: session.ForSquash, Label: what, EntryID: strings.Join(ids, " ")}
	return askWording(env, "Squash "+what+" into one", "squash", strings.Join(wording, "\n\n"), draft, func(answer string) pane.Save {
		title, reason := cutTitle(answer)
		save := saveRegrouping("Squashed "+what+" into "+Quote(title), func(ctx context.Context, w *capture.Workspace) (regroup.Result, error) {
			return regroup.Squash(ctx, w, ids, title, reason)
		})
		save.Then = then
		return save
	})
}

// splitOff shows the edits at the cursor, and asks for the wording of the new entry that takes them.
func splitOff(env *pane.Env, f Focus, e Entry) pane.Effect {
	if f.Edits == nil {
		return pane.Say("Move onto the hunk or the file to split off, or select its lines. %s goes to the next hunk.", env.Keys.Press(keys.NextHunk))
	}
	what, request := editsLabel(f.Edits), regroup.SplitRequest{ID: e.ID, InDiff: f.diffLines()}
	return pane.Wait{Label: "Planning the split", Do: func(ctx context.Context) pane.Effect {
		plan, err := regroup.PrepareSplit(ctx, f.Workspace, request)
		if err != nil {
			return pane.Fail(err)
		}
		header := func(width int, th *theme.Theme) []string {
			return append(pane.Paragraph(th.Muted, "This becomes a new entry, and the rest stays in "+quoted(e)+". Your files are not touched.", width), "")
		}
		page := PreparePreview(ctx, f.Workspace, header, plan.Moved)
		draft := session.Target{Purpose: session.ForSplit, Label: what, EntryID: e.ID}
		ask := pane.Call(func() pane.Effect {
			return askWording(env, "New entry for "+what, "split off", "", draft, func(answer string) pane.Save {
				title, reason := titleAndReason(answer)
				return saveRegrouping("Split off "+Quote(title), func(ctx context.Context, w *capture.Workspace) (regroup.Result, error) {
					return regroup.Split(ctx, w, plan, title, reason)
				})
			})
		})
		return pane.Call(func() pane.Effect {
			return dialog.Review(env, "Split off "+what+"?", page, dialog.Choice{Key: "y", Label: "give it a title…", Effect: ask}, dialog.Choice{Key: "n", Label: "no"})
		})
	}}
}

func askWording(env *pane.Env, title, verb, initial string, draft session.Target, save func(answer string) pane.Save) pane.Effect {
	return dialog.Ask(env, dialog.Question{
		Title: title, Placeholder: titleThenReason, Titled: true, Verb: verb, Initial: initial, Draft: draft, Required: true,
		Submit: func(answer string, reopen pane.Effect) pane.Effect {
			s := save(answer)
			s.Then, s.Else = pane.All{s.Then, dropDraft(env, draft)}, reopen
			return s
		},
	})
}

// saveRegrouping saves a squash or a split, and goes to the entry that it made.
func saveRegrouping(done string, change func(context.Context, *capture.Workspace) (regroup.Result, error)) pane.Save {
	return pane.Save{Survey: true, Do: func(ctx context.Context, w *capture.Workspace) (pane.Saved, error) {
		made, err := change(ctx, w)
		if err != nil {
			return pane.Saved{}, err
		}
		return pane.Saved{Text: done, After: pane.Reveal{Key: made.Entry.ID}, Undo: func() error {
			_, err := regroup.Undo(context.Background(), w, made.Entry.ID)
			return err
		}}, nil
	}}
}
