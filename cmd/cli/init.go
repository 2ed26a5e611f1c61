package cli

import (
	"github.com/spf13/cobra"
)

func newInitCmd(app *App) *cobra.Command {
	var (
		opts      setupOptions
		versioned bool
		commands  bool
	)
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Link this repository and connect your agents to it",
		Long: `Link this repository, register ct's MCP server and hooks with the agents found,
and keep a short block of instructions in AGENTS.md, CLAUDE.md or GEMINI.md.
The plan is shown first. A second run changes nothing.`,
		Example: `  ct init
  ct init --dry-run
  ct init --agent claude,cursor --versioned --yes`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			setup, selected, err := opts.open(app)
			if err != nil {
				return err
			}
			setup.HookCommands = commands
			cwd, err := workingDir()
			if err != nil {
				return err
			}
			plan, err := setup.PlanInit(app.repo, cwd, selected, versioned)
			if err != nil {
				return err
			}
			done := "Ready. Let an agent work here, then run ct to review what it did."
			if len(selected) == 0 {
				done = "The repository is linked, but no agent is connected. Until one is, ct add records a change and ct reviews it."
			}
			return opts.carryOut(cmd.Context(), app, plan, done)
		},
	}
	cmd.Flags().BoolVar(&versioned, "versioned", false, "share the history through .code-timeline/ in the repository")
	cmd.Flags().BoolVar(&commands, "hook-commands", false, "install every hook as a command; use this if you turn the MCP server off in some projects")
	opts.declare(app, cmd)
	return cmd
}
