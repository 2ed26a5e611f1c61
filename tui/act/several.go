package act

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/tui/keys"
	"code-timeline/tui/pane"
	"code-timeline/tui/text"
)

// outcomes holds the words that report each kind of mark after several rows were marked, in the order of the report.
var outcomes = []struct {
	meaning markMeaning
	words   string
}{
	{markReviewed, "reviewed"}, {markUnreviewed, "no longer reviewed"}, {markResolve, "resolved"},
	{markAcknowledge, "acknowledged"}, {markKeep, "kept"}, {markDismiss, "dismissed"},
}

// MarkAll does to each row what the mark key would, as one write that one undo takes back. It clears marks only if
// every row is reviewed. If the write succeeds, the effect then is carried out.
func MarkAll(env *pane.Env, rows []Focus, then pane.Effect) pane.Effect {
	meanings, planned, counts := make([]markMeaning, len(rows)), make([]pane.Save, len(rows)), map[markMeaning]int{}
	for i, f := range rows {
		meanings[i], planned[i] = planMark(env, f)
		counts[meanings[i]]++
	}
	if counts[markUnreviewed] < len(rows) {
		delete(counts, markUnreviewed)
	}
	delete(counts, markNothing)
	var saves []pane.Save
	for i, save := range planned {
		if counts[meanings[i]] > 0 {
			saves = append(saves, save)
		}
	}
	if len(saves) == 0 {
		return pane.Say("None of these rows can be marked. %s accepts the proposals among them.", env.Keys.Press(keys.Accept))
	}
	var told []string
	for _, o := range outcomes {
		if n := counts[o.meaning]; n > 0 {
			told = append(told, fmt.Sprint(n, " ", o.words))
		}
	}
	if left := len(rows) - len(saves); left > 0 {
		told = append(told, fmt.Sprint(left, " left alone"))
	}
	return together(text.Count(len(rows), "row")+": "+strings.Join(told, ", "), saves, then)
}

// AcceptAll accepts the proposals among the rows, as one write.
func AcceptAll(env *pane.Env, rows []Focus, then pane.Effect) pane.Effect {
	var saves []pane.Save
	for _, f := range rows {
		if e, ok := f.Subject.(Entry); ok && e.isProposal() && e.Status != store.StatusAccepted {
			saves = append(saves, acceptance(e))
		}
	}
	if len(saves) == 0 {
		return pane.Say("None of these rows is a proposal to accept. %s marks them.", env.Keys.Press(keys.Mark))
	}
	return together("Accepted "+text.Count(len(saves), "proposal"), saves, then)
}

// together combines writes into one. If any of them fails, it undoes those that were already made.
func together(done string, saves []pane.Save, then pane.Effect) pane.Save {
	survey := slices.ContainsFunc(saves, func(s pane.Save) bool { return s.Survey })
	return pane.Save{Survey: survey, Then: then, Do: func(ctx context.Context, w *capture.Workspace) (pane.Saved, error) {
		var undos []func() error
		undo := func() (err error) {
			for _, each := range slices.Backward(undos) {
				err = errors.Join(err, each())
			}
			return err
		}
		// Identical hunks in a file are told apart by counting from the top. Marking the lower ones first keeps the
		// count right for the others.
		for _, save := range slices.Backward(saves) {
			saved, err := save.Do(ctx, w)
			if err != nil {
				if undoErr := undo(); undoErr != nil {
					return pane.Saved{}, fmt.Errorf("%w; some of the other rows stay marked: %w", err, undoErr)
				}
				return pane.Saved{}, fmt.Errorf("nothing was marked: %w", err)
			}
			undos = append(undos, saved.Undo)
		}
		return pane.Saved{Text: done, Undo: undo}, nil
	}}
}
