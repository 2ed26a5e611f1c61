package cli

import (
	"context"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"code-timeline/advisor"
	"code-timeline/store"
)

type adviceOptions struct {
	project     string
	acknowledge []string
}

func newAdviceCmd(app *App) *cobra.Command {
	var opts adviceOptions
	cmd := &cobra.Command{
		Use:     "advice [P]",
		Aliases: []string{"consejo"},
		Short:   "Say what to do next in git",
		Long: `Say what to do next in git: commit, split, branch, stamp or push, and what is
failing, unreviewed, unexplained or has drifted. Each item has a command to copy.
Warnings do not change the exit code; use ct check to fail a hook or a CI job.`,
		Example:           "  ct advice\n  ct advice --acknowledge 3f1a\n  ct advice --json | jq -r '.items[].command'",
		Args:              projectAnd(),
		ValidArgsFunction: app.completeProject,
		RunE: func(cmd *cobra.Command, args []string) error {
			opts.project, _ = splitProject(args, 0)
			return runAdvice(cmd.Context(), app, opts)
		},
	}
	cmd.Flags().StringArrayVar(&opts.acknowledge, "acknowledge", nil, "stop warning about the present drift of the entry with this `ID`")
	app.jsonFlag(cmd)
	return cmd
}

func runAdvice(ctx context.Context, app *App, opts adviceOptions) error {
	w, err := app.Workspace(opts.project)
	if err != nil {
		return err
	}
	for _, id := range opts.acknowledge {
		drift, err := advisor.Acknowledge(ctx, w, id)
		if err != nil {
			return err
		}
		app.Notef("Acknowledged the drift of %s.", store.ShortID(drift.Entry.ID))
	}
	advice, err := advisor.Advise(ctx, w, nil)
	if err != nil {
		return err
	}
	return app.Report(advice, func() {
		if len(advice.Items) == 0 {
			app.Printf("Nothing to do.\n")
		}
		for i, item := range advice.Items {
			if i > 0 {
				app.Printf("\n")
			}
			printItem(app, item)
		}
		if len(advice.Items) > 0 && !isCurrentFolder(w.Repo.Root) {
			app.Notef("Run these commands in %s.", w.Repo.Root)
		}
	})
}

func isCurrentFolder(path string) bool {
	here, hereErr := os.Stat(".")
	there, thereErr := os.Stat(path)
	return hereErr == nil && thereErr == nil && os.SameFile(here, there)
}

func printItem(app *App, item advisor.Item) {
	if item.Level == advisor.LevelWarning {
		app.Printf("%s\n", app.paint(styleYellow, "! "+item.Title))
	} else {
		app.Printf("%s\n", app.paint(styleBold, "• "+item.Title))
	}
	printBlock(app, "  ", item.Detail)
	printBlock(app, "  │ ", item.Message)
	// The command is not painted, because paint would shorten runs of spaces inside its quotes.
	app.Printf("  $ %s\n", item.Command)
}

// printBlock prints each line of text after a prefix.
func printBlock(app *App, prefix, text string) {
	for line := range strings.Lines(text) {
		app.Printf("%s\n", strings.TrimRight(prefix+line, " \n"))
	}
}
