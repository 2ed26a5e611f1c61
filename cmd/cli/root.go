package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
)

// secondName is the name of the Node tool, ct's predecessor. QA harnesses and scripts written for it
// call ct by this name.
const secondName = "code-timeline"

// Main runs the command line of this process and returns its exit code.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// The first signal asks the command to stop; a second one ends the process.
	context.AfterFunc(ctx, stop)

	name := "ct"
	if strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe") == secondName {
		name = secondName
	}
	app := &App{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}
	return app.run(ctx, newRootCmd(app, name), os.Args[1:])
}

func (a *App) run(ctx context.Context, root *cobra.Command, args []string) (code int) {
	// Left alone, a panic would exit 2, which means a usage mistake.
	defer func() {
		if p := recover(); p != nil {
			cmd, _, _ := root.Find(args)
			code = a.exitCode(cmd, fmt.Errorf("internal error: %v\n%s", p, debug.Stack()))
		}
	}()
	started := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		started = err == nil
		return err
	}
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	a.printWarnings()
	if err != nil && !started {
		cmd, err = intendedCommand(cmd, args), usageError{err}
	}
	return a.exitCode(cmd, cmp.Or(err, a.outErr))
}

// intendedCommand finds the command that a mistaken call was for, so that its usage can be shown. Cobra
// takes the word after an unknown leading flag for the flag's value, and so reports the root command.
func intendedCommand(blamed *cobra.Command, args []string) *cobra.Command {
	first := slices.IndexFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "-") })
	if blamed.HasParent() || first < 0 {
		return blamed
	}
	cmd, _, _ := blamed.Find(args[first:])
	return cmd
}

func newRootCmd(app *App, name string) *cobra.Command {
	root := &cobra.Command{
		Use:   name,
		Short: "Review what coding agents changed, with the reason beside each diff",
		Long: `Coding agents record each change and its reason over MCP, ct captures the code
from git, and you review it in the terminal. With no command, ct opens the
reviewer, or prints the status when its output is not a terminal.

[P] is a project id or any path inside its repository. It defaults to --repo,
then to the current directory. ID is an entry id or its first 4 or more characters.`,
		Example: `  ct demo     # look around an example project
  ct init     # link this repository and connect your agents
  ct          # review`,
		Args:                       knownCommand,
		RunE:                       func(cmd *cobra.Command, _ []string) error { return runPlain(cmd.Context(), app) },
		Version:                    readBuildInfo().Version,
		SilenceErrors:              true,
		SilenceUsage:               true,
		SuggestionsMinimumDistance: 2,
	}
	app.jsonFlag(root)
	root.SetVersionTemplate("{{.Name}} {{.Version}}\n")
	root.SetIn(app.In)
	root.SetOut(app.Out)
	root.SetErr(app.Err)
	root.SetUsageTemplate(usageTemplate)
	root.PersistentFlags().StringVar(&app.repo, "repo", "", "act on the project at this `path` instead of the current directory")

	addCommands(root, app)
	return root
}

func knownCommand(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if similar := root.SuggestionsFor(args[0]); len(similar) > 0 {
		return usagef("unknown command %q; did you mean %s?", args[0], strings.Join(similar, " or "))
	}
	return usagef("unknown command %q", args[0])
}

// usageTemplate leaves out a command's aliases, which are accepted but unlisted.
const usageTemplate = `Usage:
  {{if .HasAvailableSubCommands}}{{.CommandPath}} [command]{{else}}{{.UseLine}}{{end}}
{{- if .HasExample}}

Examples:
{{.Example}}{{end}}
{{- $commands := .Commands}}
{{- range $group := .Groups}}

{{.Title}}{{range $commands}}{{if and (eq .GroupID $group.ID) .IsAvailableCommand}}
  {{rpad .Name .NamePadding}} {{.Short}}{{end}}{{end}}{{end}}
{{- if and .HasAvailableSubCommands (not .Groups)}}

Commands:{{range $commands}}{{if .IsAvailableCommand}}
  {{rpad .Name .NamePadding}} {{.Short}}{{end}}{{end}}{{end}}
{{- if .HasAvailableLocalFlags}}

Flags:
{{.LocalFlags.FlagUsages | trimTrailingWhitespaces}}{{end}}
{{- if .HasAvailableInheritedFlags}}

Global flags:
{{.InheritedFlags.FlagUsages | trimTrailingWhitespaces}}{{end}}
{{- if .HasAvailableSubCommands}}

Run '{{.CommandPath}} [command] --help' for more about a command.{{end}}
`
