package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"code-timeline/mcp/hosts/hook"
)

// errWake ends a waiting hook with the exit code that makes Claude Code start a turn.
var errWake = errors.New("wake the agent")

func newHookWaitCmd(app *App, host *string) *cobra.Command {
	return &cobra.Command{
		Use:   "wait",
		Short: "Wait after a turn, and wake Claude Code when the reviewer sends something",
		Long: `Claude Code runs this in the background after each turn. When the reviewer sends
something, it writes that to standard error and exits 2, which starts a turn.
Otherwise it exits 0, at the latest when Claude Code does.`,
		Example: `  echo '{"session_id":"s1"}' | ct hook wait --host claude`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ev, err := readHookEvent(cmd.Context(), app, *host)
			if err != nil {
				return err
			}
			st, err := app.Store()
			if err != nil {
				return err
			}
			text, err := hook.Wait(cmd.Context(), st, ev)
			if text == "" {
				return err
			}
			if _, err := fmt.Fprintln(app.Err, text); err != nil {
				return err
			}
			return errWake
		},
	}
}
