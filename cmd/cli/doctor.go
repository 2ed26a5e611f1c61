package cli

import (
	"github.com/spf13/cobra"

	"code-timeline/mcp/doctor"
	"code-timeline/mcp/hosts"
	"code-timeline/store"
)

func newDoctorCmd(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the data folder, the projects and the agents, and say how to fix them",
		Long: `Check the data folder, git, each project's repository, damaged files and
leftovers, and each agent's registration and hooks. The registered server is
started for a real handshake. Exit 1 on a problem; warnings alone exit 0.`,
		Example: `  ct doctor
  ct doctor --json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			dir, why, err := store.DefaultDir()
			if err != nil {
				return err
			}
			setup, err := hosts.NewSetup(store.Open(dir))
			if err != nil {
				return err
			}
			report := doctor.Examine(cmd.Context(), setup, why)
			if err := cmd.Context().Err(); err != nil {
				return err
			}
			if err := app.Report(report, func() { printChecks(app, report.Checks) }); err != nil || report.Healthy {
				return err
			}
			return errReported
		},
	}
	app.jsonFlag(cmd)
	return cmd
}

func printChecks(app *App, checks []doctor.Check) {
	for _, check := range checks {
		app.Printf("%-8s %-12s %s\n", string(check.Level), check.Subject, check.Detail)
		if check.Fix != "" {
			app.Printf("%21s fix: %s\n", "", check.Fix)
		}
	}
}
