package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// projectAnd accepts an optional [P] followed by the named arguments.
func projectAnd(names ...string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		switch {
		case len(args) < len(names):
			return usagef("missing %s", strings.Join(names[len(args):], " and "))
		case len(args) > len(names)+1:
			return usagef("unexpected argument %q", args[len(names)+1])
		}
		return nil
	}
}

// splitProject separates the optional [P] from the n arguments that follow it.
func splitProject(args []string, n int) (project string, rest []string) {
	if len(args) > n {
		return args[0], args[1:]
	}
	return "", args
}

// flagAliases lets a command's flags be spelled in other, unlisted ways. The
// map goes from the alias to the flag's real name.
func flagAliases(cmd *cobra.Command, aliases map[string]string) {
	cmd.Flags().SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		if listed, ok := aliases[name]; ok {
			name = listed
		}
		return pflag.NormalizedName(name)
	})
}

// choiceFlag declares a flag that takes one of a few words and completes them.
// The value that target holds is the default.
func choiceFlag[T ~string](cmd *cobra.Command, target *T, name, usage string, choices ...T) {
	value := choice[T]{target: target}
	for _, c := range choices {
		value.words = append(value.words, string(c))
	}
	cmd.Flags().Var(value, name, usage)
	// Registering fails only for a flag that is missing or already has a completion.
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(value.words, cobra.ShellCompDirectiveNoFileComp))
}

type choice[T ~string] struct {
	target *T
	words  []string
}

func (c choice[T]) String() string { return string(*c.target) }
func (c choice[T]) Type() string   { return strings.Join(c.words, "|") }

func (c choice[T]) Set(word string) error {
	if !slices.Contains(c.words, word) {
		return usagef("choose one of %s", strings.Join(c.words, ", "))
	}
	*c.target = T(word)
	return nil
}

// noArgs accepts no argument.
func noArgs(_ *cobra.Command, args []string) error {
	if len(args) > 0 {
		return usagef("unexpected argument %q", args[0])
	}
	return nil
}

// atLeastOne accepts one or more of the named argument.
func atLeastOne(name string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) == 0 {
			return usagef("missing %s", name)
		}
		return nil
	}
}

// requireFlags makes leaving out any of the named flags a usage mistake.
func requireFlags(cmd *cobra.Command, names ...string) {
	for _, name := range names {
		// Marking fails only for a flag that was never declared.
		cobra.CheckErr(cmd.MarkFlagRequired(name))
	}
}
