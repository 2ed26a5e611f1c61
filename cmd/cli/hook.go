package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"code-timeline/mcp/hosts/hook"
)

const hookInputTimeout = 3 * time.Second

func newHookCmd(app *App) *cobra.Command {
	var host string
	cmd := &cobra.Command{
		Use:   "hook",
		Short: "Answer an agent's hooks (ct init sets them up)",
		Long: `An agent's host runs these with an event on standard input. Except for wait, they
exit 0 whatever happens. They print nothing outside a linked repository.`,
		Example: `  echo '{"session_id":"s1"}' | ct hook stop`,
		RunE: func(*cobra.Command, []string) error {
			return usagef("choose start, prompt, before, after, stop, wait or end")
		},
	}
	subcommand := func(name, short string, answer hook.Func) *cobra.Command {
		return &cobra.Command{
			Use: name, Short: short, Example: `  echo '{"session_id":"s1"}' | ct hook ` + name, Args: cobra.NoArgs,
			RunE: func(cmd *cobra.Command, _ []string) error { return runHook(cmd.Context(), app, host, answer) },
		}
	}
	cmd.AddCommand(
		subcommand("start", "Tell the agent what waits for it, and note the edits that were there before it", hook.Start),
		subcommand("prompt", "Note the edits made since the last turn as the person's", hook.Prompt),
		subcommand("before", "Note that a tool call begins", hook.BeforeTool),
		subcommand("after", "Note what a tool call changed, and which conversation made the call", hook.AfterTool),
		subcommand("stop", "Ask the agent to record what it left unexplained, and show the git advice", hook.Stop),
		subcommand("end", "Note that a conversation has ended", hook.End),
		newHookWaitCmd(app, &host),
	)
	cmd.PersistentFlags().StringVar(&host, "host", "", "the `agent` that sends the event, as --agent spells it")
	neverFails(cmd)
	return cmd
}

func runHook(ctx context.Context, app *App, host string, answer hook.Func) error {
	// A host that has stopped listening must not end the hook with a signal.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, cancel := context.WithTimeout(ctx, hook.Timeout)
	defer cancel()
	in, err := readHookEvent(ctx, app, host)
	if err != nil {
		return err
	}
	st, err := app.Store()
	if err != nil {
		return err
	}
	out, err := answer(ctx, st, in)
	if out != (hook.Output{}) {
		err = errors.Join(err, json.NewEncoder(app.Out).Encode(out))
	}
	return err
}

func readHookEvent(ctx context.Context, app *App, host string) (in hook.Event, err error) {
	if !isTerminal(app.In) {
		ctx, cancel := context.WithTimeout(ctx, hookInputTimeout)
		defer cancel()
		in, err = hook.ReadEvent(ctx, app.In, host)
	}
	if err == nil {
		in.Cwd, err = filepath.Abs(cmp.Or(app.repo, in.Cwd, "."))
	}
	return in, err
}
