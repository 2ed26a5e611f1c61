package cli

import (
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"code-timeline/store"
	"code-timeline/tui/text"
)

// completeProject completes [P] with the ids of the linked projects. Completion
// has nowhere to show an error, so a store that cannot be read offers nothing.
func (a *App) completeProject(_ *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	st, err := a.Store()
	if err != nil || len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	projects, _ := st.Projects()
	var offers []cobra.Completion
	for _, p := range projects {
		if strings.HasPrefix(p.ID, typed) {
			offers = append(offers, cobra.CompletionWithDesc(text.Line(p.ID), text.Line(p.RepoPath)))
		}
	}
	return offers, cobra.ShellCompDirectiveDefault
}

// completeEntry completes "[P] ID" with the newest entries, or with projects
// where the current directory is in none.
func (a *App) completeEntry(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	const mostOffers = 50
	ref, _ := splitProject(args, 0)
	w, err := a.Workspace(ref)
	if err != nil || len(args) > 1 {
		return a.completeProject(cmd, args, typed)
	}
	index, err := w.Timeline.Index()
	if err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	var offers []cobra.Completion
	for _, e := range slices.Backward(index.All()) {
		if strings.HasPrefix(e.ID, typed) && len(offers) < mostOffers {
			offers = append(offers, cobra.CompletionWithDesc(text.Line(store.ShortID(e.ID)), text.Line(e.Title)))
		}
	}
	return offers, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}

// completeRange completes either end of a range with the branches, and anything after it with files.
func (a *App) completeRange(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) > 0 || slices.Contains(os.Args, "--") && typed != "--" {
		return nil, cobra.ShellCompDirectiveDefault
	}
	start := ""
	if dots := strings.LastIndex(typed, ".."); dots >= 0 {
		start = typed[:dots+2]
	}
	offers, directive := a.completeBranch(cmd, args, typed[len(start):])
	for i := range offers {
		offers[i] = start + offers[i]
	}
	return offers, directive
}

func (a *App) completeBranch(cmd *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	w, err := a.workspaceOrBrowse("")
	if err != nil || w.Repo == nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	names, _ := w.Repo.BranchNames(cmd.Context())
	var offers []cobra.Completion
	for _, name := range names {
		if strings.HasPrefix(name, typed) {
			offers = append(offers, text.Line(name))
		}
	}
	return offers, cobra.ShellCompDirectiveNoFileComp
}

// completeTopic offers the first entry of each uncommitted topic, with the topic's name.
func (a *App) completeTopic(cmd *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	w, err := a.Workspace("")
	if err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	survey, err := w.SurveyKnown(cmd.Context())
	if err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	var offers []cobra.Completion
	for _, topic := range survey.Topics() {
		if first := topic.Entries[0]; strings.HasPrefix(first.ID, typed) {
			offers = append(offers, cobra.CompletionWithDesc(text.Line(store.ShortID(first.ID)), text.Line(topic.Name)))
		}
	}
	return offers, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}
