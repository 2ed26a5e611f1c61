package act

import (
	"slices"
	"strings"

	"code-timeline/store"
	"code-timeline/tui/bar"
	"code-timeline/tui/dialog"
	"code-timeline/tui/pane"
	"code-timeline/tui/text"
	"code-timeline/tui/theme"
)

// ShowRuns lists the QA runs, newest first.
func ShowRuns(env *pane.Env, runs []store.Run) pane.Effect {
	if len(runs) == 0 {
		return pane.Say("No QA runs yet. A harness reports one with ct qa --result pass|fail.")
	}
	return dialog.Tell(env, dialog.Text{Title: "QA runs", Width: 100, Rows: func(width int, th *theme.Theme) []string {
		var rows []string
		for _, run := range slices.Backward(runs) {
			what := strings.TrimSpace(text.Line(run.Environment) + "  " + text.Line(run.Command))
			rows = append(rows, text.Spread(bar.RunSign(env, run)+" "+string(run.Result)+"  "+th.Text.Render(what), " "+th.Muted.Render(pane.Ago(env.Now(), run.At)), width))
			if run.Detail != "" {
				rows = append(rows, pane.Indent("  ", pane.Paragraph(th.Muted, run.Detail, width-2))...)
			}
		}
		return rows
	}})
}
