package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"code-timeline/mcp/hosts"
	"code-timeline/store/process"
)

// setupOptions is what init, install and uninstall have in common.
type setupOptions struct {
	agents []string
	dryRun bool
	// unasked skips the question about the plan. Replacing another program's server is still asked about.
	unasked bool
}

func (o *setupOptions) declare(app *App, cmd *cobra.Command) {
	cmd.Flags().StringSliceVar(&o.agents, "agent", nil, "act on these `agents` instead of those found: "+strings.Join(hosts.Choices(), ", "))
	// Registering fails only for a flag that is missing or already has a completion.
	_ = cmd.RegisterFlagCompletionFunc("agent", cobra.FixedCompletions(hosts.Choices(), cobra.ShellCompDirectiveNoFileComp))
	cmd.Flags().BoolVar(&o.dryRun, "dry-run", false, "show the plan and change nothing")
	flagAliases(cmd, map[string]string{"agente": "agent", "versionado": "versioned"})
	app.yesFlag(cmd)
	app.jsonFlag(cmd)
}

func (o *setupOptions) open(app *App) (hosts.Setup, []hosts.Host, error) {
	names, err := hosts.ParseNames(o.agents)
	if err != nil {
		return hosts.Setup{}, nil, usageError{err}
	}
	st, err := app.Store()
	if err != nil {
		return hosts.Setup{}, nil, err
	}
	setup, setupErr := hosts.NewSetup(st)
	selected, err := hosts.Select(names)
	return setup, selected, errors.Join(setupErr, err)
}

// carryOut shows the plan, asks, runs it and reports. done is the last line to print if every step succeeded.
func (o *setupOptions) carryOut(ctx context.Context, app *App, plan *hosts.Plan, done string) error {
	if !app.json {
		printPlan(app, plan)
	}
	if len(plan.Steps) > 0 && !o.dryRun {
		if err := o.consent(ctx, app, plan); err != nil {
			return err
		}
		if err := plan.Run(ctx); err != nil {
			return err
		}
	}
	err := app.Report(plan, func() {
		for _, note := range plan.Notes {
			app.Printf("%s\n", note)
		}
		for _, problem := range plan.Problems {
			app.Notef("ct: %s", problem)
		}
		switch {
		case len(plan.Problems) > 0:
		case len(plan.Steps) == 0:
			app.Printf("Nothing to change.\n")
		case o.dryRun:
			app.Printf("This was a dry run: nothing was changed.\n")
		default:
			app.Printf("%s\n", done)
		}
	})
	if err == nil && len(plan.Problems) > 0 {
		return errReported
	}
	return err
}

func (o *setupOptions) consent(ctx context.Context, app *App, plan *hosts.Plan) error {
	if !o.unasked {
		if err := app.Confirm(ctx, "Go ahead?"); err != nil {
			return err
		}
	}
	for _, step := range slices.Clone(plan.Steps) {
		if step.Replaces == "" {
			continue
		}
		err := app.Confirm(ctx, fmt.Sprintf("Replace %q in %s with ct?", step.Replaces, step.Host))
		if errors.Is(err, errDeclined) {
			plan.Decline(step)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func printPlan(app *App, plan *hosts.Plan) {
	for i, step := range plan.Steps {
		if i == 0 {
			app.Printf("ct will:\n")
		}
		app.Printf("%3d. %s\n     %s\n", i+1, step.Action, step.File)
		if step.Replaces != "" {
			app.Printf("     which now runs: %s\n", step.Replaces)
		}
		if step.Command != nil {
			app.Printf("     $ %s\n", shellLine(step.Command))
		}
	}
	if len(plan.Steps) > 0 {
		app.Printf("\n")
	}
}

func shellLine(command []string) string {
	words := make([]string, len(command))
	for i, word := range command {
		words[i] = process.Quote(word)
	}
	return strings.Join(words, " ")
}
