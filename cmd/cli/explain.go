package cli

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"code-timeline/advisor/agent"
	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/tui/text"
)

type explainResult struct {
	ID   string     `json:"id"`
	Side store.Side `json:"side"`
	agent.Choice
	Files   []agent.ExplainedFile `json:"files"`
	Skipped []string              `json:"skipped"`
	Usage   store.Usage           `json:"usage"`
}

func newExplainCmd(app *App) *cobra.Command {
	req := agent.ExplainRequest{Side: store.SideAfter}
	cmd := &cobra.Command{
		Use:   "explain [P] ID",
		Short: "Have an agent explain an entry's code line by line",
		Long: `Generate per-line explanations and save them with the entry, in place of any it
has. The agent is sent the code and the reason, and is given no tools. The
level, agent and model are remembered; at first they are normal, claude and sonnet.`,
		Example: `  ct explain 3f1a
  ct explain 3f1a --level concise --model haiku
  ct explain 3f1a --side before --file cart/total.go --agent codex`,
		Args:              projectAnd("ID"),
		ValidArgsFunction: app.completeEntry,
		RunE:              func(cmd *cobra.Command, args []string) error { return runExplain(cmd.Context(), app, args, req) },
	}
	choiceFlag(cmd, &req.Level, "level", "how much to say", agent.Levels()...)
	choiceFlag(cmd, &req.Engine, "agent", "who explains", agent.Claude, agent.Codex)
	choiceFlag(cmd, &req.Side, "side", "which side of the change to explain", store.SideBefore, store.SideAfter)
	cmd.Flags().StringVar(&req.Model, "model", "", "the `model`: "+strings.Join(agent.Models(agent.Claude), ", ")+", or any other that the agent knows")
	cmd.Flags().StringVar(&req.Path, "file", "", "explain just this `file` of the entry")
	cmd.Flags().DurationVar(&req.Timeout, "timeout", agent.ExplainTimeout, "stop the agent after this long on one file")
	app.jsonFlag(cmd)
	return cmd
}

func runExplain(ctx context.Context, app *App, args []string, req agent.ExplainRequest) error {
	if req.Timeout <= 0 {
		return usagef("--timeout must be above zero")
	}
	w, e, err := app.entry(ctx, args)
	if err == nil && req.Path != "" {
		var file capture.Span
		file, err = locate(w, req.Path)
		req.Path = file.Path
	}
	if err != nil {
		return err
	}
	req.EntryID, req.Progress = e.ID, func(line string) { app.Notef("%s", text.Line(line)) }
	ctx, release := cancelOnAnySignal(ctx)
	defer release()
	done, err := agent.Explain(ctx, w, req)
	if len(done.Files) == 0 {
		noteUsage(app, done.Usage)
		return err
	}
	result := explainResult{e.ID, req.Side, done.Choice, done.Files, append([]string{}, done.Skipped...), done.Usage}
	return errors.Join(err, app.Report(result, func() { printExplained(app, done) }))
}

func printExplained(app *App, done agent.Explained) {
	for _, f := range done.Files {
		app.Printf("%s  %s\n", app.paint(styleBold, f.Path), text.Line(f.Summary))
		for _, note := range f.Lines {
			app.Printf("%6d  %s\n", note.Line, text.Line(note.Text))
		}
		app.Printf("\n")
	}
	for _, skipped := range done.Skipped {
		app.Printf("Skipped: %s.\n", text.Line(skipped))
	}
	app.Printf("Saved. %s (%s), %s: %s.\n", done.Engine.Title(), cmp.Or(done.Model, "its default model"), done.Level,
		cmp.Or(agent.FormatUsage(done.Usage), "no usage reported"))
}
