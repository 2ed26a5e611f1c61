package cli

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"code-timeline/mcp/cost"
	"code-timeline/tui/text"
)

// costRows is how many entries are listed without --detail.
const costRows = 10

func newCostCmd(app *App) *cobra.Command {
	var (
		since  string
		detail bool
	)
	cmd := &cobra.Command{
		Use:   "cost",
		Short: "Measure the share of your agents' output that recording takes",
		Long: `Read your Claude Code and Codex transcripts, for all repositories, and report
what share of the output tokens went to ct's MCP tools, overall and per entry.`,
		Example: `  ct cost
  ct cost --since 2026-01-31 --detail`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var from time.Time
			if since != "" {
				var err error
				if from, err = time.ParseInLocation(time.DateOnly, since, time.Local); err != nil {
					return usagef("--since takes a date as YYYY-MM-DD, not %q", since)
				}
			}
			report, err := cost.Measure(cmd.Context(), from)
			if err != nil {
				return err
			}
			for _, warning := range report.Warnings {
				app.Notef("ct: %s", warning)
			}
			return app.Report(report, func() { printCost(app, report, detail) })
		},
	}
	cmd.Flags().StringVar(&since, "since", "", "count only from this `date`, as YYYY-MM-DD")
	cmd.Flags().BoolVar(&detail, "detail", false, "list every entry and every tool")
	flagAliases(cmd, map[string]string{"detalle": "detail"})
	app.jsonFlag(cmd)
	return cmd
}

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

func printCost(app *App, r *cost.Report, detail bool) {
	if r.Total.Conversations == 0 {
		app.Printf("No transcripts were found in %s or %s. Run this again once an agent has worked.\n", r.Hosts[0].Dir, r.Hosts[1].Dir)
		return
	}
	app.Printf("ct calls took %s of the output: %d of %d tokens.\n\n", percent(r.Total.Share), r.Total.Sum(), r.Total.Output)
	const row = "%-20s %13v %12v %7v %10v %10v %7s\n"
	app.Printf(row, "", "conversations", "output", "calls", "counted", "estimated", "share")
	tally := func(name string, t cost.Tally) {
		app.Printf(row, name, t.Conversations, t.Output, t.Calls, t.Counted, t.Estimated, percent(t.Share))
	}
	for _, host := range r.Hosts {
		tally(string(host.Host), host.Tally)
	}
	tally("where ct was called", r.Recording)

	printEntryCosts(app, r, detail)
	if detail && len(r.Tools) > 0 {
		app.Printf("\nBy tool:\n")
		for _, tool := range r.Tools {
			app.Printf("%8d  %s × %d\n", tool.Sum(), tool.Tool, tool.Calls)
		}
	}
	app.Printf(`
Counted:   as the agent reported them, for responses that held only ct calls.
Estimated: the calls' part, by size, of responses that also held text or other calls.
Left out:  input tokens (tool definitions and ct's replies), and ct run from a shell.
`)
	if r.Unfinished > 0 {
		app.Printf("Responses with no final usage, which count for less than they cost: %d.\n", r.Unfinished)
	}
}

func printEntryCosts(app *App, r *cost.Report, all bool) {
	if len(r.Entries) == 0 {
		return
	}
	app.Printf("\nEntries: %d, at %d tokens each on average. Most costly first:\n", len(r.Entries), r.TokensPerEntry)
	for i, e := range r.Entries {
		if i == costRows && !all {
			app.Printf("%8s  and %d more (--detail lists them)\n", "", len(r.Entries)-i)
			break
		}
		app.Printf("%8d  %6s  %-8s  %.70s\n", e.Sum(), percent(e.Share), text.Line(e.ID), text.Line(e.Title))
	}
}
