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

func applyMenu(env *pane.Env, f Focus) pane.Effect {
	if refusal := unlessAccepted(env, f); refusal != nil {
		return refusal
	}
	var through []dialog.Choice
	for _, e := range engines {
		through = append(through, dialog.Choice{Key: e.key, Label: "Have " + e.engine.Title() + " write it…", Aside: "in the background", Effect: applyThrough(env, f, e.engine)})
	}
	if preferred, err := agent.DefaultEngine(); err == nil && preferred == agent.Codex {
		slices.Reverse(through)
	}
	return dialog.Choose(env, "Apply "+f.quoted(), 0, slices.Concat(
		[]dialog.Choice{{Key: "d", Label: "Write it directly…", Aside: "no agent, no tokens", Effect: applyDirectly(env, f)}},
		through,
		[]dialog.Choice{{Key: "y", Label: "Copy the order", Aside: "for a running agent", Effect: CopyOrder(f)}},
	)...)
}

// Irreversible is the undo of a write to the repository: it stops u from reaching past it unnoticed.
func Irreversible(what string) func() error {
	return func() error { return errors.New(what + "; take that back with git") }
}

// Files prepares deltas for a preview.
func Files(deltas []store.File) []code.File {
	files := make([]code.File, len(deltas))
	for i := range deltas {
		files[i].Delta = &deltas[i]
	}
	return files
}

func applyDirectly(env *pane.Env, f Focus) pane.Effect {
	return pane.Wait{Label: "Fitting the proposal", Do: func(ctx context.Context) pane.Effect {
		plan, err := proposal.Prepare(ctx, f.Workspace, f.Entry.ID)
		if err != nil {
			return pane.Fail(err)
		}
		page := code.Prepare(code.Document{Files: Files(plan.Files)})
		save := pane.Save{Survey: true, Do: func(ctx context.Context, w *capture.Workspace) (pane.Saved, error) {
			_, err := proposal.Apply(ctx, w, plan)
			return pane.Saved{Text: "Wrote " + f.quoted() + "; it now waits for review", Undo: Irreversible("applying " + f.quoted() + " wrote to your files")}, err
		}}
		return pane.Call(func() pane.Effect {
			return dialog.Review(env, "Write this to "+text.Count(len(plan.Files), "file")+"?", page,
				dialog.Choice{Key: "y", Label: "write", Effect: save}, dialog.Choice{Key: "n", Label: "no"})
		})
	}}
}

func applyThrough(env *pane.Env, f Focus, engine agent.Engine) pane.Effect {
	return pane.Prepare("Looking for "+engine.Title(), func(context.Context) (*agent.Job, error) {
		return agent.NewJob(f.Workspace, f.Entry.ID, engine)
	}, func(job *agent.Job) pane.Effect {
		run := pane.Job{Title: engine.Title() + " writes " + f.quoted(), Do: func(ctx context.Context, _ *capture.Workspace, output io.Writer) (pane.Saved, error) {
			applied, err := job.Run(ctx, Lines(output))
			if err != nil {
				return pane.Saved{}, err
			}
			fmt.Fprintln(output, applied.Report)
			return pane.Saved{
				Text: withUsage(engine.Title()+" wrote "+f.quoted()+"; it now waits for review", applied.Usage),
				Undo: Irreversible(engine.Title() + " wrote to your files"),
			}, nil
		}}
		return dialog.Tell(env, dialog.Sheet{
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
func CopyOrder(f Focus) pane.Effect {
	return pane.Prepare("Composing the order", func(context.Context) (string, error) {
		entry, err := f.Workspace.Timeline.Get(f.Entry.ID)
		if err != nil {
			return "", err
		}
		return agent.Order(entry)
	}, func(order string) pane.Effect {
		return pane.Copy{Text: order, What: "the order; paste it into your agent"}
	})
}
