package cli

import (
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
