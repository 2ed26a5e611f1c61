package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"code-timeline/advisor/agent"
	"code-timeline/capture"
	"code-timeline/capture/diff"
	"code-timeline/capture/proposal"
	"code-timeline/mcp/jsonout"
	"code-timeline/store"
	"code-timeline/tui/text"
)

// defaultAgent stands for the agent that CODE_TIMELINE_AGENT names.
const defaultAgent = "default"

type applyOptions struct {
	agent         string
	order, dryRun bool
	timeout       time.Duration
}

// applyResult is the entry as it now stands, with what was or would be done to it.
type applyResult struct {
	jsonout.Entry
	Patch   string      `json:"patch,omitempty"`
	Command []string    `json:"command,omitempty"`
	Order   string      `json:"order,omitempty"`
	Report  string      `json:"report,omitempty"`
	Usage   store.Usage `json:"usage,omitzero"`
}

func newApplyCmd(app *App) *cobra.Command {
	var opts applyOptions
	cmd := &cobra.Command{
		Use:   "apply [P] ID",
		Short: "Write an accepted proposal, directly or through an agent",
		Long: `Write an accepted proposal and move it to the history. Without --agent the
proposed code is shown and written as it is, in all its files or in none. An
agent can also adapt it to files that have changed; "default" is the agent that
CODE_TIMELINE_AGENT names, else claude.`,
		Example: `  ct apply 3f1a --dry-run
  ct apply 3f1a
  ct apply 3f1a --agent codex
  ct apply 3f1a --order`,
		Args:              projectAnd("ID"),
		ValidArgsFunction: app.completeEntry,
		RunE: func(cmd *cobra.Command, args []string) error {
			if opts.timeout <= 0 {
				return usagef("--timeout must be above zero")
			}
			w, e, err := app.entry(cmd.Context(), args)
			switch {
			case err != nil:
				return err
			case opts.order:
				return printOrder(app, e)
			case opts.agent != "":
				return applyThroughAgent(cmd.Context(), app, w, e, opts)
			}
			return applyDirectly(cmd.Context(), app, w, e, opts.dryRun)
		},
	}
	choiceFlag(cmd, &opts.agent, "agent", "have this agent write it", string(agent.Claude), string(agent.Codex), defaultAgent)
	cmd.Flags().BoolVar(&opts.order, "order", false, "only print the prompt, to paste into a running agent")
	cmd.Flags().BoolVar(&opts.dryRun, "dry-run", false, "show what would be written or run, and stop")
	cmd.Flags().DurationVar(&opts.timeout, "timeout", agent.ApplyTimeout, "stop the agent after this long")
	cmd.MarkFlagsMutuallyExclusive("agent", "order")
	// Accepting the proposal was the consent, so nothing is asked; scripts that pass --yes everywhere still work.
	app.yesFlag(cmd)
	cmd.Flags().Lookup("yes").Hidden = true
	app.jsonFlag(cmd)
	return cmd
}

func printOrder(app *App, e *store.Entry) error {
	order, err := agent.Order(e)
	if err != nil {
		return err
	}
	// The order has no control characters, and its tabs must stay tabs.
	return app.Report(applyResult{Entry: jsonout.NewEntry(e, jsonout.FullID), Order: order}, func() { fmt.Fprint(app.Out, order) })
}

func applyDirectly(ctx context.Context, app *App, w *capture.Workspace, e *store.Entry, dryRun bool) error {
	plan, err := proposal.Prepare(ctx, w, e.ID)
	if err != nil {
		return err
	}
	if !app.json {
		for i := range plan.Files {
			app.printFile(ctx, w, &plan.Files[i])
		}
		app.Printf("\n")
	}
	if dryRun {
		return app.Report(applyResult{Entry: jsonout.NewEntry(e, jsonout.FullID), Patch: diff.Patch(plan.Files)}, func() {
			app.Printf("This was a dry run: nothing was written.\n")
		})
	}
	revision, err := proposal.Apply(ctx, w, plan)
	if err != nil {
		return err
	}
	return app.reportChanged(w, "Applied", revision.After)
}

func applyThroughAgent(ctx context.Context, app *App, w *capture.Workspace, e *store.Entry, opts applyOptions) (err error) {
	engine := agent.Engine(opts.agent)
	if opts.agent == defaultAgent {
		if engine, err = agent.DefaultEngine(); err != nil {
			return err
		}
	}
	job, err := agent.NewJob(w, e.ID, engine)
	if err != nil {
		return err
	}
	if opts.dryRun {
		return app.Report(applyResult{Entry: jsonout.NewEntry(e, jsonout.FullID), Command: job.Command, Order: job.Prompt}, func() {
			app.Printf("In %s, ct would run:\n  %s\nwith this input:\n\n%s", job.Dir, shellLine(job.Command), job.Prompt)
		})
	}
	var paths []string
	for _, f := range e.Files {
		paths = append(paths, text.Line(f.Path))
	}
	app.Notef("%s is writing %s in %s. Ctrl+C stops it.", engine.Title(), strings.Join(paths, ", "), job.Dir)
	job.Timeout = opts.timeout
	ctx, release := cancelOnAnySignal(ctx)
	defer release()
	applied, err := job.Run(ctx, func(line string) { app.Notef("  %s", line) })
	noteUsage(app, applied.Usage)
	if errors.Is(err, context.Canceled) {
		// The message names the files already edited, which a bare "interrupted" would hide.
		return errors.New(err.Error())
	} else if err != nil {
		return err
	}
	if !app.json {
		return app.reportChanged(w, "Applied", applied.Entry)
	}
	return app.Report(applyResult{Entry: jsonout.NewEntry(applied.Entry, jsonout.FullID), Report: applied.Report, Usage: applied.Usage}, nil)
}

// cancelOnAnySignal turns every signal into a cancellation, also a second ctrl+c or a closed terminal.
// The agent runs in a process session of its own, and would go on working if ct died before stopping it.
func cancelOnAnySignal(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}

func noteUsage(app *App, usage store.Usage) {
	if cost := agent.FormatUsage(usage); cost != "" {
		app.Notef("Used %s.", cost)
	}
}
