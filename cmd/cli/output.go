package cli

import (
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"
)

// jsonFlag gives a command --json, which Report obeys.
func (a *App) jsonFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&a.json, "json", false, "print the result as JSON")
}

// Report prints a command's result: as JSON under --json, else by calling forPeople.
func (a *App) Report(result any, forPeople func()) error {
	if !a.json {
		forPeople()
		return nil
	}
	enc := json.NewEncoder(a.Out)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	return enc.Encode(result)
}

// Printf writes part of a result to standard output.
func (a *App) Printf(format string, args ...any) {
	fmt.Fprintf(a.Out, format, args...)
}

// Notef writes one line of progress, advice or warning to standard error.
func (a *App) Notef(format string, args ...any) {
	fmt.Fprintf(a.Err, format+"\n", args...)
}
