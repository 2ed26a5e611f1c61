package act

import (
	"context"
	"errors"
	"slices"

	"code-timeline/capture"
	"code-timeline/capture/proposal"
	"code-timeline/store"
	"code-timeline/tui/dialog"
	"code-timeline/tui/editor"
	"code-timeline/tui/pane"
)

// EditProposal opens the user's editor on the code that a proposal would write to the cursor's file, or to its first.
func EditProposal(env *pane.Env, f Focus, e Entry) pane.Effect {
	file := max(f.fileOf(f.At.Delta), 0)
	return pane.Prepare("Opening the editor", func(ctx context.Context) ([]proposal.Text, error) {
		texts, err := proposal.Code(ctx, f.Workspace, e.ID)
		if err == nil && file >= len(texts) {
			err = errors.New("this proposal has no code to edit")
		}
		return texts, err
	}, func(texts []proposal.Text) pane.Effect {
		return editProposedText(env, e, texts, file, texts[file].Text)
	})
}

// editProposedText opens the editor on the text from. If the edited code cannot be saved, it offers to open the editor
// on it again.
func editProposedText(env *pane.Env, e Entry, texts []proposal.Text, file int, from string) pane.Handover {
	return func(_ context.Context, terminal pane.Terminal) (pane.Saved, error) {
		saved, err := editor.Edit(texts[file].Path, from, terminal.In, terminal.Out)
		if err != nil {
			return pane.Saved{}, err
		}
		if saved == texts[file].Text {
			return pane.Saved{After: pane.Say("The proposal is unchanged.")}, nil
		}
		edited := slices.Clone(texts)
		edited[file].Text = saved
		save := revise("Edited the code of "+quoted(e), func(ctx context.Context, w *capture.Workspace) (store.Revision, error) {
			return proposal.Edit(ctx, w, e.ID, edited)
		})
		save.Else = pane.Call(func() pane.Effect {
			return dialog.Confirm(env, "Edit it again?", "Your edit was not saved. The editor can open on it as you left it.", "", "edit", editProposedText(env, e, texts, file, saved))
		})
		return pane.Saved{After: save}, nil
	}
}
