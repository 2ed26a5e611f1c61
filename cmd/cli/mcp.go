package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"code-timeline/mcp"
)

func newMCPCmd(app *App) *cobra.Command {
	tools := "all"
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve the tools that agents record with, over MCP on stdio",
		Long: `Serve the tools that agents record with, over MCP on standard input and output.
An agent's host starts this command; 'ct init' registers it.`,
		Example:           "  ct mcp\n  ct mcp --tools core",
		Args:              noArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return runMCP(cmd.Context(), app, tools == "core")
		},
	}
	choiceFlag(cmd, &tools, "tools", "core offers only the eight tools that recording needs, which costs fewer tokens", "all", "core")
	return cmd
}

func runMCP(ctx context.Context, app *App, coreOnly bool) error {
	st, err := app.Store()
	if err != nil {
		return err
	}
	cwd, err := workingDir()
	if err != nil {
		return err
	}
	if isTerminal(app.In) {
		app.Notef("Waiting for MCP messages. An agent's host runs this command; 'ct init' sets that up. Press ctrl+c to stop.")
	}
	err = mcp.Serve(ctx, app.In, app.Out, mcp.Options{
		Store: st, Dir: cwd, Project: app.repo, CoreOnly: coreOnly, Version: readBuildInfo().Version,
		Warn: func(message string) { app.Notef("warning: %s", message) },
	})
	// A signal is how some hosts end a session.
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}
