package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"reflect"
	"strings"

	"github.com/spf13/cobra"

	"code-timeline/capture"
	"code-timeline/capture/proposal"
	"code-timeline/mcp/jsonout"
	"code-timeline/store"
	"code-timeline/tui/editor"
	"code-timeline/tui/text"
)

type amendOptions struct {
	capture.Amendment
	edit bool
}

func newAmendCmd(app *App) *cobra.Command {
	var opts amendOptions
	cmd := &cobra.Command{
		Use:   "amend [P] ID",
		Short: "Reword an entry, move it to a topic, or edit a proposal's code",
		Long: `Correct an entry. It keeps its id and its review marks, and 'ct entry' still
shows the earlier wording. A topic name that is not known makes a new topic.

--edit opens each piece of a proposal's code in VISUAL or EDITOR. The agent is
told that you changed it.`,
		Example: `  ct amend 3f1a --title "Add a TOML config loader"
  ct amend 3f1a --topic "Round once"
  ct amend 9c02 --edit`,
		Args:              projectAnd("ID"),
		ValidArgsFunction: app.completeEntry,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := refuseBlank(cmd, "title", "why", "topic"); err != nil {
				return err
			}
			if opts == (amendOptions{}) {
				return usagef("say what to change: --title, --why, --topic or --edit")
			}
			return runAmend(cmd.Context(), app, args, opts)
		},
	}
	wordingFlags(cmd, &opts.Title, &opts.Why)
	cmd.Flags().StringVar(&opts.Topic, "topic", "", "move it to this `topic`: a name, or the id of an entry in it")
	cmd.Flags().BoolVar(&opts.edit, "edit", false, "edit the proposal's code in your editor")
	app.jsonFlag(cmd)
	return cmd
}

func wordingFlags(cmd *cobra.Command, title, why *string) {
	cmd.Flags().StringVar(title, "title", "", "the new `title`: what changed, in one line")
	cmd.Flags().StringVar(why, "why", "", "the new `reason`")
	flagAliases(cmd, map[string]string{"explanation": "why"})
}

// refuseBlank makes giving any of the flags with no text a usage mistake.
func refuseBlank(cmd *cobra.Command, flags ...string) error {
	for _, name := range flags {
		if flag := cmd.Flags().Lookup(name); flag.Changed && strings.TrimSpace(flag.Value.String()) == "" {
			return usagef("--%s is empty; give it a text or leave it out", name)
		}
	}
	return nil
}

func runAmend(ctx context.Context, app *App, args []string, opts amendOptions) error {
	w, e, err := app.entry(ctx, args)
	if err != nil {
		return err
	}
	before := e
	if opts.edit {
		if err := editProposal(ctx, app, w, e.ID); err != nil {
			return err
		}
	}
	amended, err := w.Amend(ctx, e.ID, opts.Amendment)
	if err != nil && opts.edit {
		return fmt.Errorf("the edited code was saved, but the other changes were not: %w", err)
	} else if err != nil {
		return err
	}
	e = amended.After
	changed := !reflect.DeepEqual(before.Summary(), e.Summary()) || !reflect.DeepEqual(before.Files, e.Files)
	shown := summaryWithTopic(w, e)
	return app.Report(shown, func() {
		app.Printf("%s %s  %s\n", map[bool]string{true: "Amended", false: "Nothing changed in"}[changed], app.shortID(e.ID), text.Line(e.Title))
		if opts.Topic != "" {
			app.Printf("Its topic is %s\n", text.Line(shown.Topic))
		}
	})
}

// editProposal opens each piece of a proposal's code in turn, and saves them together.
func editProposal(ctx context.Context, app *App, w *capture.Workspace, id string) error {
	texts, err := proposal.Code(ctx, w, id)
	if err != nil {
		return err
	}
	// The editor draws on standard error, because with --json standard output must hold only the result.
	for i, t := range texts {
		if texts[i].Text, err = editor.Edit(path.Base(t.Path), t.Text, app.In, app.Err); err != nil {
			return err
		}
	}
	if _, err := proposal.Edit(ctx, w, id, texts); err != nil {
		return errors.Join(err, keepRefused(texts))
	}
	return nil
}

// keepRefused saves edits that were refused into a temporary file, and returns an error that names the file.
func keepRefused(texts []proposal.Text) error {
	var all []string
	for _, t := range texts {
		all = append(all, t.Text)
	}
	typed := strings.Join(all, "\n")
	if strings.TrimSpace(typed) == "" {
		return nil
	}
	f, err := os.CreateTemp("", "ct-proposal-*.txt")
	if err != nil {
		return err
	}
	_, err = f.WriteString(typed)
	return errors.Join(err, f.Close(), fmt.Errorf("what you wrote is kept in %s", f.Name()))
}

func summaryWithTopic(w *capture.Workspace, e *store.Entry) jsonout.Entry {
	shown := jsonout.NewSummary(e.Summary(), jsonout.FullID)
	shown.Topic = jsonout.TopicName(w.Timeline, e.ID)
	return shown
}
