package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"code-timeline/advisor"
	"code-timeline/capture"
	"code-timeline/capture/diff"
	"code-timeline/mcp/jsonout"
	"code-timeline/store"
	"code-timeline/tui/text"
)

type commitOptions struct {
	project             string
	choice              advisor.CommitChoice
	edit, dryRun, patch bool
	message             string
	hasMessage          bool
}

// commitResult lists the planned commits; those that were made have their id.
type commitResult struct {
	DryRun  bool          `json:"dryRun"`
	Commits []topicCommit `json:"commits"`
	// Later counts the topics that were not asked for.
	Later   int      `json:"later"`
	Notices []string `json:"notices"`
}

type topicCommit struct {
	Commit    *string        `json:"commit"`
	Topic     string         `json:"topic,omitempty"`
	Subject   string         `json:"subject"`
	Message   string         `json:"message"`
	Entries   []string       `json:"entries"`
	Files     []jsonout.File `json:"files"`
	Records   int            `json:"records,omitempty"`
	Obstacles []string       `json:"obstacles,omitempty"`
	Warnings  []string       `json:"warnings,omitempty"`
	Differs   []jsonout.Span `json:"differs,omitempty"`
	Patch     string         `json:"patch,omitempty"`
}

func newCommitCmd(app *App) *cobra.Command {
	var opts commitOptions
	cmd := &cobra.Command{
		Use:   "commit [P]",
		Short: "Commit a topic, with a message written from its entries' reasons",
		Long: `Commit the first uncommitted topic, those named with --topic in that order, or
with --all every topic, each after those that it builds on. A commit holds exactly
its topic's lines, also in a file that another topic changed. Unexplained edits,
untracked files and staged work stay as they are. It goes through git, so hooks
and signing apply.`,
		Example: `  ct commit --all --dry-run --patch
  ct commit --edit
  ct commit --topic "Log the order id" --topic 3f1a
  ct commit --all --yes`,
		Args:              projectAnd(),
		ValidArgsFunction: app.completeProject,
		RunE: func(cmd *cobra.Command, args []string) error {
			opts.project, _ = splitProject(args, 0)
			if opts.hasMessage = cmd.Flags().Changed("message"); opts.hasMessage && (opts.choice.All || len(opts.choice.Topics) > 1) {
				return usagef("--message is for one commit; leave out --all and give one --topic at most, or use --edit")
			}
			return runCommit(cmd.Context(), app, opts)
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&opts.choice.All, "all", false, "commit every topic, each on its own")
	flags.StringArrayVar(&opts.choice.Topics, "topic", nil, "commit this `topic`; repeat it to choose an order")
	flags.BoolVar(&opts.choice.Join, "join", false, "if a --topic builds on other uncommitted topics, put those in its commit too")
	flags.BoolVarP(&opts.edit, "edit", "e", false, "edit each message in $EDITOR before committing")
	flags.BoolVarP(&opts.dryRun, "dry-run", "n", false, "show the commits and make none")
	flags.BoolVarP(&opts.patch, "patch", "p", false, "show each commit's diff too")
	flags.StringVarP(&opts.message, "message", "m", "", "use this `text` as the message")
	cmd.MarkFlagsMutuallyExclusive("edit", "dry-run")
	_ = cmd.RegisterFlagCompletionFunc("topic", app.completeTopic)
	app.yesFlag(cmd)
	app.jsonFlag(cmd)
	return cmd
}

func runCommit(ctx context.Context, app *App, opts commitOptions) error {
	w, err := app.Workspace(opts.project)
	if err != nil {
		return err
	}
	plan, err := planOrOfferToJoin(ctx, app, w, opts)
	if err != nil {
		return err
	}
	if opts.hasMessage && len(plan.Commits) > 0 {
		plan.Commits[0].SetMessage(opts.message)
	}
	if !app.json {
		printCommitPlan(ctx, app, w, plan, opts.patch)
	}
	if opts.dryRun || plan.Ready() == 0 && !plan.Interrupted {
		return errors.Join(app.Report(newCommitResult(plan, advisor.Committed{}, opts), func() {}), plan.Blocked())
	}
	if err := app.Confirm(ctx, commitQuestion(plan)); err != nil {
		return err
	}
	var edited []*advisor.PlannedCommit
	if opts.edit {
		if edited, err = editMessages(app, plan); err != nil {
			printUnusedMessages(app, edited, advisor.Committed{})
			return err
		}
	}
	done, failure := advisor.Commit(ctx, w, plan, func(line string) { app.Notef("%s", line) })
	if failure != nil {
		printUnusedMessages(app, edited, done)
	}
	for _, notice := range done.Notices {
		app.Notef("%s", notice)
	}
	return errors.Join(failure, app.Report(newCommitResult(plan, done, opts), func() {
		for _, c := range done.Commits {
			app.Printf("Committed %s  %s\n", app.shortID(c.Commit), text.Line(c.Subject))
		}
	}))
}

func commitQuestion(plan *advisor.CommitPlan) string {
	commits := fmt.Sprintf("these %d commits", plan.Ready())
	if plan.Ready() == 1 {
		commits = "this commit"
	}
	switch {
	case plan.Ready() == 0:
		return "Finish the commit that was interrupted?"
	case len(plan.Inseparable) > 0:
		return "Make " + commits + ", with the topics joined as shown?"
	}
	return "Make " + commits + "?"
}

func printCommitPlan(ctx context.Context, app *App, w *capture.Workspace, plan *advisor.CommitPlan, patch bool) {
	for i, c := range plan.Commits {
		heading, colour := fmt.Sprintf("Commit %d of %d", i+1, len(plan.Commits)+plan.Later), styleBold
		if len(c.Obstacles) > 0 {
			heading, colour = heading+": cannot be separated from other edits", styleRed
		}
		app.Printf("%s\n", app.paint(colour, heading))
		printBlock(app, "  │ ", c.Message)
		for f := range c.Files {
			app.Printf("  %s  %s\n", text.Line(c.Files[f].Path), text.Line(fileFacts(&c.Files[f])))
		}
		if c.Records > 0 {
			app.Printf("  .code-timeline/  shared records: %d\n", c.Records)
		}
		for _, warning := range c.Warnings {
			app.Printf("  %s\n", app.paint(styleYellow, "! "+warning))
		}
		if patch {
			var shown []store.File
			for _, f := range c.Files {
				shown = append(shown, w.FileToShow(ctx, f))
			}
			app.Printf("\n%s", diff.Patch(shown))
		}
		app.Printf("\n")
	}
	if plan.Later > 0 {
		app.Notef("The other topics stay uncommitted; --all takes each in turn.")
	}
	if plan.Head.Branch == "" {
		app.Notef("warning: HEAD is detached, so commits made here are on no branch")
	}
}

func newCommitResult(plan *advisor.CommitPlan, done advisor.Committed, opts commitOptions) commitResult {
	result := commitResult{DryRun: opts.dryRun, Commits: []topicCommit{}, Later: plan.Later, Notices: append([]string{}, done.Notices...)}
	made := done.Commits
	for _, c := range plan.Commits {
		shown := topicCommit{
			Topic: c.Topic, Subject: c.Subject(), Message: c.Message, Entries: []string{}, Files: []jsonout.File{},
			Records: c.Records, Obstacles: c.Obstacles, Warnings: c.Warnings,
		}
		for _, e := range c.Entries {
			shown.Entries = append(shown.Entries, e.ID)
		}
		for _, span := range c.Differs {
			shown.Differs = append(shown.Differs, jsonout.Span{File: span.Path, LineStart: span.LineStart, LineEnd: span.LineEnd})
		}
		for _, f := range c.Files {
			shown.Files = append(shown.Files, jsonout.File{
				File: f.Path, OldFile: f.OldPath, Kind: f.Kind, Content: f.Content,
				Added: f.Added, Removed: f.Removed, LineStart: f.LineStart, LineEnd: f.LineEnd,
			})
		}
		if opts.patch {
			shown.Patch = diff.Patch(c.Files)
		}
		if len(c.Obstacles) == 0 && len(made) > 0 {
			shown.Commit, made = &made[0].Commit, made[1:]
		}
		result.Commits = append(result.Commits, shown)
	}
	return result
}
