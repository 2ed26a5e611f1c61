package act

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"code-timeline/advisor/agent"
	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/tui/dialog"
	"code-timeline/tui/pane"
	"code-timeline/tui/text"
)

// explainer is the menu that generates per-line explanations, with the choices made in it so far.
type explainer struct {
	env   *pane.Env
	entry Entry
	// side is the side of the diff that the cursor is on, which the menu starts at.
	side    store.Side
	request agent.ExplainRequest
}

func explainMenu(env *pane.Env, f Focus, entry Entry) pane.Effect {
	e := explainer{env: env, entry: entry, side: f.At.Side, request: agent.ExplainRequest{EntryID: entry.ID}}
	if f.At.Delta != nil && len(entry.Files) > 1 {
		e.request.Path = f.At.Delta.Path
	}
	return pane.Wait{Label: "Reading your settings for explanations", Do: func(context.Context) pane.Effect {
		choice, chosen, err := agent.Remembered(f.Workspace.Store)
		if e.request.Choice = choice; err != nil {
			return pane.Fail(err)
		}
		if !chosen {
			return pane.Call(e.levels)
		}
		return pane.Call(e.menu)
	}}
}

func (e explainer) menu() pane.Effect {
	what := cmp.Or(e.request.Path, text.Count(len(e.entry.Files), "file"))
	start := 0
	if e.side == store.SideBefore {
		start = 1
	}
	return dialog.Choose(e.env, "Explain "+quoted(e.entry), start,
		dialog.Choice{Key: "a", Label: "Explain the code after the change", Aside: what, Effect: e.job(store.SideAfter)},
		dialog.Choice{Key: "b", Label: "Explain the code before it", Aside: what, Effect: e.job(store.SideBefore)},
		dialog.Choice{Key: "l", Label: "Level…", Aside: string(e.request.Level), Effect: pane.Call(e.levels)},
		dialog.Choice{Key: "m", Label: "Agent and model…", Aside: modelName(e.request.Engine, e.request.Model), Effect: pane.Call(e.models)},
	)
}

func (e explainer) levels() pane.Effect {
	about := map[store.Level]string{
		store.LevelConcise: "only the hard lines", store.LevelNormal: "each line that is not trivial", store.LevelExtended: "every line, with edge cases",
	}
	var choices []dialog.Choice
	for _, level := range agent.Levels() {
		next := e
		next.request.Level = level
		choices = append(choices, dialog.Choice{Key: string(level[:1]), Label: string(level), Aside: about[level], Effect: pane.Call(next.menu)})
	}
	return dialog.Choose(e.env, "How much should explanations say? (remembered)", slices.Index(agent.Levels(), e.request.Level), choices...)
}

func (e explainer) models() pane.Effect {
	var choices []dialog.Choice
	start := 0
	for _, offered := range engines {
		for _, model := range agent.Models(offered.engine) {
			next := e
			if next.request.Engine, next.request.Model = offered.engine, model; next.request.Choice == e.request.Choice {
				start = len(choices)
			}
			choices = append(choices, dialog.Choice{Label: modelName(offered.engine, model), Effect: pane.Call(next.menu)})
		}
	}
	return dialog.Choose(e.env, "Explain with (remembered)", start, choices...)
}

func modelName(engine agent.Engine, model string) string {
	return engine.Title() + ", " + cmp.Or(model, "its own model")
}

func (e explainer) job(side store.Side) pane.Effect {
	request, title := e.request, quoted(e.entry)
	request.Side = side
	reveal := pane.Call(func() pane.Effect {
		e.env.Session.SetExplained(request.EntryID, true)
		return nil
	})
	return pane.Job{Title: request.Engine.Title() + " explains " + title, Do: func(ctx context.Context, w *capture.Workspace, output io.Writer) (pane.Saved, error) {
		request.Progress = Lines(output)
		explained, err := agent.Explain(ctx, w, request)
		for _, skipped := range explained.Skipped {
			fmt.Fprintln(output, "Skipped", skipped)
		}
		if cost := agent.FormatUsage(explained.Usage); err != nil && cost != "" {
			err = fmt.Errorf("%w (%s)", err, cost)
		}
		if err != nil {
			return pane.Saved{}, err
		}
		lines := 0
		for _, f := range explained.Files {
			lines += len(f.Lines)
		}
		return pane.Saved{Text: withUsage("Explained "+text.Count(lines, "line"), explained.Usage), After: reveal}, nil
	}}
}
