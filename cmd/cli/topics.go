package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"code-timeline/advisor"
	"code-timeline/advisor/netdiff"
	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/tui/text"
)

type topicsOptions struct {
	project, base, rename, to string
	join                      []string
	uncommitted               bool
}

type topicResult struct {
	Name    string   `json:"name"`
	Entries []string `json:"entries"`
	// Commits lists the commits that hold some of the entries.
	Commits []string `json:"commits,omitempty"`
	// Needs names the uncommitted topics that it builds on.
	Needs []string `json:"needs,omitempty"`
}

func newTopicsCmd(app *App) *cobra.Command {
	var opts topicsOptions
	cmd := &cobra.Command{
		Use:   "topics [P]",
		Short: "List the branch's topics, or rename or join them",
		Long: `List the branch's topics: the committed ones, then the others in the order in
which they would be committed. A topic is a set of entries that becomes one
commit. Until you name it, it has its first entry's title. The id of any of its
entries can be given in place of the name. ct amend --topic moves one entry.`,
		Example: `  ct topics
  ct topics --rename 3f1a --to "Read the configuration from TOML"
  ct topics --join "Round once" --join 9c02`,
		Args:              projectAnd(),
		ValidArgsFunction: app.completeProject,
		RunE: func(cmd *cobra.Command, args []string) error {
			renames, hasName := cmd.Flags().Changed("rename"), cmd.Flags().Changed("to")
			switch {
			case renames && !hasName:
				return usagef("--rename needs the new name, as --to NAME")
			case hasName && !renames && opts.join == nil:
				return usagef("--to needs --rename TOPIC, or --join for each of several topics")
			case len(opts.join) == 1:
				return usagef("give --join once for each topic, and at least twice")
			}
			opts.project, _ = splitProject(args, 0)
			w, _, err := app.Refreshed(cmd.Context(), opts.project)
			switch {
			case err != nil:
				return err
			case renames || opts.join != nil:
				return editTopics(cmd.Context(), app, w, opts)
			}
			return listTopics(cmd.Context(), app, w, opts)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.base, "base", "", "the `branch` that this one left (default: the main branch)")
	flags.BoolVar(&opts.uncommitted, "uncommitted", false, "list only what is not committed")
	flags.StringVar(&opts.rename, "rename", "", "give this `topic` the name in --to")
	flags.StringArrayVar(&opts.join, "join", nil, "make one topic of this `topic` and those of the other --join flags")
	flags.StringVar(&opts.to, "to", "", "the new `name`")
	cmd.MarkFlagsMutuallyExclusive("base", "uncommitted", "rename", "join")
	_ = cmd.RegisterFlagCompletionFunc("rename", app.completeTopic)
	_ = cmd.RegisterFlagCompletionFunc("join", app.completeTopic)
	app.jsonFlag(cmd)
	return cmd
}

func listTopics(ctx context.Context, app *App, w *capture.Workspace, opts topicsOptions) (err error) {
	var topics []advisor.BranchTopic
	if !opts.uncommitted {
		topics, err = advisor.BranchTopics(ctx, w, opts.base)
	}
	if errors.Is(err, netdiff.ErrNoBase) && opts.base == "" {
		app.Notef("warning: only uncommitted topics are listed, because %v", err)
		opts.uncommitted = true
	}
	if opts.uncommitted {
		topics, err = advisor.UncommittedTopics(ctx, w)
	}
	if err != nil {
		return err
	}
	results := make([]topicResult, len(topics))
	for i, t := range topics {
		results[i] = topicResult{Name: t.Name, Entries: t.EntryIDs(), Commits: t.Commits}
		for _, needed := range t.Needs {
			results[i].Needs = append(results[i].Needs, needed.Name)
		}
	}
	return app.Report(results, func() {
		if len(topics) == 0 {
			app.Notef("No topics here. Recording a change starts one, and 'ct changes' lists the whole history.")
		}
		for i, t := range topics {
			if i > 0 {
				app.Printf("\n")
			}
			app.Printf("%s  %s\n", app.paint(styleCyan, t.Name), app.paint(styleFaint, topicFacts(t)))
			for _, e := range t.Entries {
				app.Printf("  %s  %s\n", app.shortID(e.ID), text.Line(e.Title))
			}
		}
	})
}

func topicFacts(t advisor.BranchTopic) string {
	var facts []string
	for _, commit := range t.Commits {
		facts = append(facts, "in "+store.ShortID(commit))
	}
	if t.Uncommitted > 0 && len(facts) > 0 {
		facts = append(facts, "partly uncommitted")
	} else if len(facts) == 0 {
		facts = append(facts, "uncommitted")
	}
	for _, needed := range t.Needs {
		facts = append(facts, "builds on “"+needed.Name+"”")
	}
	return "(" + strings.Join(facts, ", ") + ")"
}

func editTopics(ctx context.Context, app *App, w *capture.Workspace, opts topicsOptions) (err error) {
	var edit store.TopicEdit
	did := "Renamed the topic to"
	if opts.join != nil {
		did = "Joined the topics as"
		edit, err = w.JoinTopics(ctx, opts.join, opts.to)
	} else {
		edit, err = w.RenameTopic(ctx, opts.rename, opts.to)
	}
	if err != nil {
		return err
	}
	return app.Report(topicResult{Name: edit.Topic.Name, Entries: edit.Topic.EntryIDs()}, func() {
		app.Printf("%s “%s”\n", did, text.Line(edit.Topic.Name))
	})
}

// printByTopic prints entries under their topics' names if a person is reading. A script gets them in their own order, with no headings.
func (a *App) printByTopic(index *store.Index, entries []*store.Summary, indent string, printEntry func(*store.Summary)) {
	if !isTerminal(a.Out) || len(entries) == 0 || entries[0].Status != store.StatusChange {
		for _, e := range entries {
			printEntry(e)
		}
		return
	}
	for _, t := range index.Topics().Among(entries) {
		a.Printf("%s%s\n", indent, a.paint(styleCyan, index.Topics().NameOf(t.Entries[0].ID)))
		for _, e := range t.Entries {
			a.Printf("  ")
			printEntry(e)
		}
	}
}
