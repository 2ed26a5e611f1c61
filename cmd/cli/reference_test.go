package cli

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

var update = flag.Bool("update", false, "rewrite docs/commands.md")

// listedCommands gives the commands that help shows, in its order.
func listedCommands(root *cobra.Command) []*cobra.Command {
	var listed []*cobra.Command
	for _, group := range root.Groups() {
		for _, cmd := range root.Commands() {
			if cmd.GroupID != group.ID || !cmd.IsAvailableCommand() {
				continue
			}
			listed = append(listed, cmd)
			if cmd.Name() != "completion" {
				listed = append(listed, slices.DeleteFunc(slices.Clone(cmd.Commands()), func(sub *cobra.Command) bool { return sub.Hidden })...)
			}
		}
	}
	return listed
}

func reference(root *cobra.Command) string {
	var index, body strings.Builder
	index.WriteString("# Commands\n\n<!-- Generated from the code by `just docs`. -->\n\n" +
		"Exit codes and the `--json` shapes are in [scripting.md](scripting.md).\n\n| Command | Job |\n|---|---|\n")
	describe(&body, "##", root)
	group := ""
	for _, cmd := range listedCommands(root) {
		if cmd.GroupID != "" && cmd.GroupID != group {
			group = cmd.GroupID
			fmt.Fprintf(&body, "\n## %s\n", group)
		}
		fmt.Fprintf(&index, "| [`%s`](#%s) | %s |\n", cmd.CommandPath(), strings.ReplaceAll(cmd.CommandPath(), " ", "-"), cmd.Short)
		describe(&body, "###", cmd)
	}
	return index.String() + body.String()
}

func describe(page *strings.Builder, heading string, cmd *cobra.Command) {
	about := strings.NewReplacer("<", `\<`, "*", `\*`).Replace(strings.TrimSpace(cmp.Or(cmd.Long, cmd.Short+".")))
	fmt.Fprintf(page, "\n%s %s\n\n%s\n\n```text\n%s\n", heading, cmd.CommandPath(), about, cmd.UseLine())
	if flags := cmd.LocalFlags().FlagUsages(); flags != "" {
		fmt.Fprintf(page, "\n%s", flags)
	}
	page.WriteString("```\n")
	if cmd.Example != "" {
		fmt.Fprintf(page, "\n```sh\n%s\n```\n", strings.TrimSpace(strings.ReplaceAll(cmd.Example, "\n  ", "\n")))
	}
}

func TestReferenceIsCurrent(t *testing.T) {
	path, want := filepath.Join("..", "..", "docs", "commands.md"), reference(newRootCmd(&App{}, "ct"))
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(path); string(got) != want {
		t.Errorf("docs/commands.md is stale (%v); run just docs", err)
	}
}

func TestEveryCommandHasAnExampleAndReportsAsJSON(t *testing.T) {
	// These show a screen, speak a protocol or serve pages; they have no report.
	unreporting := []string{"review", "mcp", "serve", "hook"}
	for _, cmd := range listedCommands(newRootCmd(&App{}, "ct")) {
		if cmd.Name() == "completion" || cmd.Parent().HasParent() {
			continue
		}
		if cmd.Short == "" || !strings.Contains(cmd.Example, cmd.CommandPath()) {
			t.Errorf("%s needs a summary and an example of itself", cmd.CommandPath())
		}
		if cmd.Flags().Lookup("json") == nil && !slices.Contains(unreporting, cmd.Name()) {
			t.Errorf("%s has no --json", cmd.CommandPath())
		}
	}
}

func TestNoCommandIsListedTwice(t *testing.T) {
	listed := map[string]bool{}
	for _, cmd := range listedCommands(newRootCmd(&App{}, "ct")) {
		if listed[cmd.CommandPath()] {
			t.Errorf("the help lists %s twice", cmd.CommandPath())
		}
		listed[cmd.CommandPath()] = true
	}
}
