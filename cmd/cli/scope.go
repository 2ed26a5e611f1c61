package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"code-timeline/advisor/netdiff"
	"code-timeline/capture"
	"code-timeline/capture/repo"
	"code-timeline/store"
)

// scopeOptions holds the arguments and flags that tell ct diff and ct read what to compare.
type scopeOptions struct {
	base, topic         string
	uncommitted, unread bool
	// words holds the arguments before "--", and files those after it.
	words, files []string
}

func (o *scopeOptions) declare(app *App, cmd *cobra.Command) {
	cmd.Flags().StringVar(&o.base, "base", "", "the `branch` or commit to compare with (default: $GITHUB_BASE_REF, else the main branch)")
	cmd.Flags().StringVar(&o.topic, "topic", "", "one `topic`, by its name or the id of any entry in it")
	cmd.Flags().BoolVar(&o.uncommitted, "uncommitted", false, "only the uncommitted work")
	cmd.MarkFlagsMutuallyExclusive("base", "topic", "uncommitted")
	cmd.ValidArgsFunction = app.completeRange
	// Registering fails only for a flag that is missing or already has a completion.
	_ = cmd.RegisterFlagCompletionFunc("base", app.completeBranch)
	_ = cmd.RegisterFlagCompletionFunc("topic", app.completeTopic)
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if o.words = args; cmd.ArgsLenAtDash() >= 0 {
			o.words, o.files = args[:cmd.ArgsLenAtDash()], args[cmd.ArgsLenAtDash():]
		}
		for _, name := range []string{"base", "topic"} {
			if flag := cmd.Flags().Lookup(name); flag.Changed && strings.TrimSpace(flag.Value.String()) == "" {
				return usagef("--%s is empty; give it a name, or leave it out", name)
			}
		}
		return nil
	}
}

// namesProject reports whether an argument is a project's id, or the top folder of a working tree.
func (a *App) namesProject(arg string) bool {
	if st, err := a.Store(); err == nil && store.ValidID(arg) {
		if _, err := st.Project(arg); err == nil {
			return true
		}
	}
	_, err := os.Lstat(filepath.Join(arg, ".git"))
	return err == nil && arg != ""
}

// openScope opens the project and the net diff that a command's arguments name.
func (a *App) openScope(ctx context.Context, o scopeOptions) (*capture.Workspace, *netdiff.Diff, error) {
	project := ""
	if len(o.words) > 0 && a.namesProject(o.words[0]) {
		project, o.words = o.words[0], o.words[1:]
	}
	w, err := a.workspaceOrBrowse(project)
	if err != nil {
		return nil, nil, err
	}
	if _, err := w.Refresh(ctx); err != nil {
		return nil, nil, err
	}
	scope, err := o.scope(w)
	if err != nil {
		return nil, nil, err
	}
	d, err := netdiff.Open(ctx, w, scope)
	if errors.Is(err, repo.ErrMissing) && scope.Kind == netdiff.Range {
		if _, statErr := os.Lstat(scope.Range); statErr == nil {
			return nil, nil, usagef("%q is a file or a folder, and not a range; put it after --", scope.Range)
		}
	}
	if err != nil {
		return nil, nil, err
	}
	for _, path := range scope.Paths {
		if path != "." && !d.Changes(path) && !w.Repo.Stat(path).Exists() {
			return nil, nil, fmt.Errorf("%s is neither in this diff nor in the working tree; check the path", path)
		}
	}
	return w, d, nil
}

func (o scopeOptions) scope(w *capture.Workspace) (netdiff.Scope, error) {
	scope := netdiff.Scope{Base: o.base, Topic: o.topic, Unread: o.unread}
	switch {
	case len(o.words) > 1:
		return scope, usagef("unexpected argument %q; write a range as A..B, and put files after --", o.words[1])
	case len(o.words) == 1 && (o.base != "" || o.topic != "" || o.uncommitted):
		return scope, usagef("%q is a scope of its own, so leave out --base, --topic and --uncommitted; files go after --", o.words[0])
	case len(o.words) == 1:
		scope.Kind, scope.Range = netdiff.Range, o.words[0]
	case o.topic != "":
		scope.Kind = netdiff.Topic
	case o.uncommitted:
		scope.Kind = netdiff.Uncommitted
	}
	cwd, err := workingDir()
	for _, name := range o.files {
		path := ""
		if err == nil {
			path, err = folderOrFile(w, name, cwd)
		}
		scope.Paths = append(scope.Paths, path)
	}
	return scope, err
}

// folderOrFile returns a path from the repository's root, as Workspace.RelPath does. It also accepts
// the root itself, and returns "." for it.
func folderOrFile(w *capture.Workspace, name, cwd string) (string, error) {
	if inside, err := w.RelPath(filepath.Join(name, "file"), cwd); err == nil && inside == "file" && name != "" {
		return ".", nil
	}
	return w.RelPath(name, cwd)
}
