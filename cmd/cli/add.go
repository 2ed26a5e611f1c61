package cli

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"code-timeline/capture"
	"code-timeline/mcp/hosts/hook"
	"code-timeline/mcp/jsonout"
	"code-timeline/store"
	"code-timeline/tui/text"
)

func newAddCmd(app *App) *cobra.Command {
	var request capture.Request
	cmd := &cobra.Command{
		Use:   "add --title T --why W FILE[:A-B]...",
		Short: "Record a change and its reason from a shell",
		Long: `Record a change and its reason. The code is captured from git: each file gives
the edits that no earlier entry holds, or only those within a range of its lines.
It continues the topic of the entry before it, unless --jump starts another, or
--topic or --fixes returns to one.`,
		Example: `  ct add --title "Round once" --why "Rounding each line lost cents." cart/total.go
  ct add --title "Log the order id" --why "Support needs it." --jump "On to logging" order.go:40-52
  ct add --title "Round half to even" --why "The bank does." --fixes 3f1a cart/total.go`,
		Args: atLeastOne("FILE"),
		RunE: func(cmd *cobra.Command, files []string) error {
			if cmd.Flags().Changed("jump") {
				request.Relation.Type = store.RelationJump
			}
			return runAdd(cmd.Context(), app, request, files)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&request.Title, "title", "", "what changed, in one `line`")
	flags.StringVar(&request.Explanation, "why", "", "the `reason`, in Markdown")
	flags.StringVar(&request.Relation.Note, "jump", "", "start a new topic, with a `note` that says why")
	flags.StringVar(&request.Topic, "topic", "", "record into this `topic`; a name that no topic has starts one")
	flags.StringVar(&request.Fixes, "fixes", "", "the `ID` of the comment that this answers or of the entry that it fixes; the new entry joins that topic")
	_ = cmd.RegisterFlagCompletionFunc("topic", app.completeTopic)
	flags.StringVar(&request.Commit, "commit", "", "take the code from this `commit`")
	flags.StringVar(&request.Unit.Type, "unit-type", "", "the `kind` of code changed, such as func")
	flags.StringVar(&request.Unit.Name, "unit-name", "", "the `name` of the code changed")
	flags.BoolVar(&request.ByReviewer, "claim", false, "also take edits that were dismissed, or there before an agent began")
	requireFlags(cmd, "title", "why")
	app.jsonFlag(cmd)
	return cmd
}

func runAdd(ctx context.Context, app *App, request capture.Request, files []string) error {
	w, err := app.Workspace("")
	if err != nil {
		return err
	}
	for _, file := range files {
		span, err := locate(w, file)
		if err != nil {
			return err
		}
		request.Files = append(request.Files, capture.FileRequest{Path: span.Path, LineStart: span.LineStart, LineEnd: span.LineEnd})
	}
	// The environment may name a conversation that works in another project. Use it only if hooks have
	// seen it in this one.
	agent := hook.ConversationOfShell(os.Getenv)
	if claim, _ := w.ClaimOf(agent.Conversation, ""); claim.Watched() {
		request.Agent = w.KnownAgent(agent)
	}
	recorded, err := w.Record(ctx, request)
	if err != nil {
		return err
	}
	e, did := recorded.Entry, "Recorded"
	if recorded.Repeated {
		did = "Already recorded as"
	}
	shown := jsonout.NewSummary(e.Summary(), jsonout.FullID)
	if app.json || request.Topic+request.Fixes != "" {
		shown.Topic = jsonout.TopicName(w.Timeline, e.ID)
	}
	err = app.Report(shown, func() {
		app.Printf("%s %s  %s\n", did, app.shortID(e.ID), text.Line(e.Title))
		for i := range e.Files {
			app.Printf("  %s  %s\n", text.Line(e.Files[i].Path), text.Line(fileFacts(&e.Files[i])))
		}
		if shown.Topic != "" {
			app.Printf("  in the topic “%s”\n", text.Line(shown.Topic))
		}
	})
	for _, like := range recorded.Similar {
		app.Notef("This is like %s “%s”, which the reviewer turned down. %s", store.ShortID(like.ID), text.Line(like.Title), text.Line(like.DecisionNote))
	}
	for _, span := range recorded.Remaining {
		app.Notef("Still unexplained: %s", text.Line(span.String()))
	}
	return err
}
