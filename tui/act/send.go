package act

import (
	"context"
	"strings"

	"code-timeline/advisor/delivery"
	"code-timeline/capture"
	"code-timeline/tui/dialog"
	"code-timeline/tui/pane"
)

// Send delivers what waits to the agents now, and offers a copy of what none can take.
func Send(env *pane.Env, w *capture.Workspace) pane.Effect {
	if !w.Linked() {
		return pane.Say("No comment or decision is waiting to be sent.")
	}
	return pane.Save{Survey: true, Do: func(ctx context.Context, w *capture.Workspace) (pane.Saved, error) {
		report, err := delivery.Send(ctx, w)
		said := strings.Join(report.Sentences(), " ")
		if report.Unsent.Copy == "" {
			return pane.Saved{Text: said}, err
		}
		offer := pane.Call(func() pane.Effect {
			return dialog.Confirm(env, "Copy it instead?", said+" The next conversation here gets it, or you can paste it into one.", "", "copy",
				pane.Copy{Text: report.Unsent.Copy, What: "what could not be delivered"})
		})
		return pane.Saved{After: offer}, err
	}}
}
