package act

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"code-timeline/advisor/agent"
	"code-timeline/capture"
	"code-timeline/capture/proposal"
	"code-timeline/store"
	"code-timeline/store/process"
	"code-timeline/tui/code"
	"code-timeline/tui/dialog"
	"code-timeline/tui/keys"
	"code-timeline/tui/pane"
	"code-timeline/tui/text"
	"code-timeline/tui/theme"
)

// engines are the agents on offer, with the letters that pick them.
var engines = []struct {
	key    string
	engine agent.Engine
}{{"c", agent.Claude}, {"x", agent.Codex}}

func applyMenu(env *pane.Env, f Focus, e Entry) pane.Effect {
	var through []dialog.Choice
	for _, offered := range engines {
		through = append(through, dialog.Choice{Key: offered.key, Label: "Have " + offered.engine.Title() + " write it…", Aside: "in the background", Effect: applyThrough(env, f.Workspace, e, offered.engine)})
	}
	if preferred, err := agent.DefaultEngine(); err == nil && preferred == agent.Codex {
		slices.Reverse(through)
	}
	return dialog.Choose(env, "Apply "+quoted(e), 0, slices.Concat(
		[]dialog.Choice{{Key: "d", Label: "Write it directly…", Aside: "no agent, no tokens", Effect: applyDirectly(env, f.Workspace, e)}},
		through,
		[]dialog.Choice{{Key: "y", Label: "Copy the order", Aside: "for a running agent", Effect: CopyOrder(f.Workspace, e)}},
	)...)
}

// Irreversible returns the Undo for a write to the repository. It always fails, so that u does not skip that write
// unnoticed and undo an earlier one. The error says what was written, and how else to take it back.
func Irreversible(what, remedy string) func() error {
	return func() error { return errors.New(what + "; " + remedy) }
}

func applyDirectly(env *pane.Env, w *capture.Workspace, e Entry) pane.Effect {
	return pane.Wait{Label: "Preparing the preview", Do: func(ctx context.Context) pane.Effect {
		plan, err := proposal.Prepare(ctx, w, e.ID)
		if err != nil {
			return pane.Fail(err)
		}
		page := PreparePreview(ctx, w, nil, plan.Files)
		save := pane.Save{Survey: true, Do: func(ctx context.Context, w *capture.Workspace) (pane.Saved, error) {
			_, err := proposal.Apply(ctx, w, plan)
			return pane.Saved{Text: "Wrote " + quoted(e) + "; it now waits for review", Undo: Irreversible("applying "+quoted(e)+" wrote to your files", env.Keys.Press(keys.Reject)+" on the entry reverts it")}, err
		}}
		return pane.Call(func() pane.Effect {
			return dialog.Review(env, "Write this to "+text.Count(len(plan.Files), "file")+"?", page,
				dialog.Choice{Key: "y", Label: "write", Effect: save}, dialog.Choice{Key: "n", Label: "no"})
		})
	}}
}

func applyThrough(env *pane.Env, w *capture.Workspace, e Entry, engine agent.Engine) pane.Effect {
	return pane.Prepare("Looking for "+engine.Title(), func(context.Context) (*agent.Job, error) {
		return agent.NewJob(w, e.ID, engine)
	}, func(job *agent.Job) pane.Effect {
		run := pane.Job{Title: engine.Title() + " writes " + quoted(e), Do: func(ctx context.Context, _ *capture.Workspace, output io.Writer) (pane.Saved, error) {
			applied, err := job.Run(ctx, Lines(output))
			if err != nil {
				return pane.Saved{}, err
			}
			fmt.Fprintln(output, applied.Report)
			return pane.Saved{
				Text: withUsage(engine.Title()+" wrote "+quoted(e)+"; it now waits for review", applied.Usage),
				Undo: Irreversible(engine.Title()+" wrote to your files", env.Keys.Press(keys.Reject)+" on the entry reverts it"),
			}, nil
		}}
		return dialog.Tell(env, dialog.Text{
			Title: "Start " + engine.Title() + "?", Width: 100, Rows: describeJob(job, env.Keys.Press(keys.Jobs)),
			Choices: []dialog.Choice{{Key: "y", Label: "start", Effect: run}, {Key: "n", Label: "no"}},
		})
	})
}

func describeJob(job *agent.Job, watchKey string) code.Rows {
	words := make([]string, len(job.Command))
	for i, word := range job.Command {
		words[i] = process.Quote(word)
	}
	intro := fmt.Sprintf("This runs in %s for at most %.0f minutes, and spends your tokens. %s shows or cancels it.", job.Dir, job.Timeout.Minutes(), watchKey)
	return func(width int, th *theme.Theme) []string {
		return slices.Concat(
			pane.Paragraph(th.Text, intro, width), []string{""},
			pane.Indent(th.Muted.Render("$ "), pane.Paragraph(th.Accent, strings.Join(words, " "), width-2)),
			[]string{"", th.Heading.Render("Its order")}, pane.Paragraph(th.Muted, job.Prompt, width),
		)
	}
}

// Lines returns a progress callback that writes to a job's output.
func Lines(output io.Writer) func(line string) {
	return func(line string) { fmt.Fprintln(output, line) }
}

func withUsage(sentence string, usage store.Usage) string {
	if cost := agent.FormatUsage(usage); cost != "" {
		return sentence + " (" + cost + ")"
	}
	return sentence
}

// CopyOrder copies the instruction to write an accepted proposal.
func CopyOrder(w *capture.Workspace, e Entry) pane.Effect {
	return pane.Prepare("Composing the order", func(context.Context) (string, error) {
		entry, err := w.Timeline.Get(e.ID)
		if err != nil {
			return "", err
		}
		return agent.Order(entry)
	}, func(order string) pane.Effect {
		return pane.Copy{Text: order, What: "the order; paste it into your agent"}
	})
}
