package cli

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	"github.com/spf13/cobra"

	"code-timeline/advisor/agent"
)

// toolFor names the MCP tool that does the work of a command that writes.
var toolFor = map[string]string{"add": "add_change", "applied": "mark_applied", "test": "set_test"}

// sandboxHint is the next step for an agent whose command could not write to the data folder.
// Codex runs its shell in a sandbox, and MCP servers outside it.
func sandboxHint(cmd *cobra.Command, err error) string {
	inCodex := os.Getenv("CODEX_THREAD_ID")+os.Getenv("CODEX_SANDBOX")+os.Getenv("CODEX_SANDBOX_NETWORK_DISABLED") != ""
	refused := errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS)
	if tool := toolFor[cmd.Name()]; tool != "" && inCodex && refused {
		return "\nCodex's sandbox does not let a command write to ct's data folder. Call the " + agent.ServerName + " MCP tool " + tool + " instead."
	}
	return ""
}
