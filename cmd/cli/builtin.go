package cli

import "github.com/spf13/cobra"

// addCompletionCmd adds cobra's own command, made to refuse an unknown shell.
func addCompletionCmd(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	cmd := builtin(root, "completion")
	cmd.Use = "completion bash|zsh|fish|powershell"
	cmd.Short = "Print a shell's completion script"
	cmd.Long = "Print a shell's completion script. 'ct completion SHELL --help' says where to put it."
	cmd.Example = "  source <(ct completion bash)\n  ct completion fish > ~/.config/fish/completions/ct.fish"
	cmd.RunE = func(*cobra.Command, []string) error { return usagef("missing the shell") }
}

// addHelpCmd adds cobra's own command, made to refuse an unknown topic.
func addHelpCmd(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	builtin(root, "help").Args = func(_ *cobra.Command, args []string) error {
		if topic, _, _ := root.Find(args); topic != root {
			return nil
		}
		return knownCommand(root, args)
	}
}

func builtin(root *cobra.Command, name string) *cobra.Command {
	// Find fails only when the root checks no arguments of its own.
	cmd, _, _ := root.Find([]string{name})
	return cmd
}
