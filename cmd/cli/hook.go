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
	"code-timeline/store"
)

const (
	// hookTimeout is below the one that hosts are given, so that ct ends by itself.
	hookTimeout      = 25 * time.Second
	hookInputTimeout = 3 * time.Second
)

type hookFunc func(context.Context, *store.Store, hook.Input) (hook.Output, error)

func newHookCmd(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "hook",
		Short: "Answer an agent's session hooks (ct init sets them up)",
		Long: `Claude Code and Codex run these with an event on standard input. They exit 0
whatever happens, and print nothing outside a linked repository.`,
		Example: `  echo '{"session_id":"s1"}' | ct hook stop`,
		RunE:    func(*cobra.Command, []string) error { return usagef("choose start or stop") },
	}
	subcommand := func(name, short string, answer hookFunc) *cobra.Command {
		return &cobra.Command{
			Use: name, Short: short, Example: `  echo '{"session_id":"s1"}' | ct hook ` + name, Args: cobra.NoArgs,
			RunE: func(cmd *cobra.Command, _ []string) error { return runHook(cmd.Context(), app, answer) },
		}
	}
	cmd.AddCommand(
		subcommand("start", "Tell the agent what waits for it, and set earlier edits aside", hook.Start),
		subcommand("stop", "Ask the agent to record what it left unexplained, and show the git advice", hook.Stop),
	)
	neverFails(cmd)
	return cmd
}

func runHook(ctx context.Context, app *App, answer hookFunc) error {
	// A host that has stopped listening must not end the hook with a signal.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, cancel := context.WithTimeout(ctx, hookTimeout)
	defer cancel()
	in, err := readHookInput(ctx, app)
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

func readHookInput(ctx context.Context, app *App) (in hook.Input, err error) {
	if !isTerminal(app.In) {
		ctx, cancel := context.WithTimeout(ctx, hookInputTimeout)
		defer cancel()
		in, err = hook.ReadInput(ctx, app.In)
	}
	if err == nil {
		in.Cwd, err = filepath.Abs(cmp.Or(app.repo, in.Cwd, "."))
	}
	return in, err
}
