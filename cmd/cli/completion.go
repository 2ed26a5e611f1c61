package cli

import "github.com/spf13/cobra"

// addCompletionCmd adds cobra's own command, made to refuse an unknown shell.
func addCompletionCmd(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	cmd, _, err := root.Find([]string{"completion"})
	// The command was added by the line above.
	cobra.CheckErr(err)
	cmd.Use = "completion bash|zsh|fish|powershell"
	cmd.Short = "Print a shell's completion script"
	cmd.Long = "Print a shell's completion script. 'ct completion SHELL --help' says where to put it."
	cmd.Example = "  source <(ct completion bash)\n  ct completion fish > ~/.config/fish/completions/ct.fish"
	cmd.RunE = func(*cobra.Command, []string) error { return usagef("missing the shell") }
}
