package capture

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"code-timeline/capture/repo"
	"code-timeline/store"
	"code-timeline/store/exchange"
)

// ImportRequest says what to import, and into which project.
type ImportRequest struct {
	// Path is an export or a .code-timeline folder. In, if set, is read instead.
	Path string
	In   io.Reader
	// Merge names a project to merge into, as Open takes it.
	Merge string
	// Repo is the repository that the history belongs to, and is used only without Merge. It defaults to the one that
	// the export names, or else to the one that holds Cwd.
	Repo string
	// ByAgent keeps the import from changing the review marks of entries that are already here.
	ByAgent bool
	// Cwd is where relative paths start.
	Cwd      string
	Progress exchange.Progress
}

// Import validates history from elsewhere and merges it in, all or nothing.
// A repository that has no project yet gets a private one.
func Import(ctx context.Context, st *store.Store, req ImportRequest) (exchange.Imported, error) {
	result, err := req.run(ctx, st)
	if err != nil {
		return result, err
	}
	w, err := Open(st, result.ProjectID, req.Cwd)
	if err != nil {
		return result, err
	}
	if err := errors.Join(w.NeedRepo(), w.SharedHistory().PublishAll(ctx, req.Progress)); err != nil {
		result.Notices = append(result.Notices, err.Error())
	}
	return result, nil
}

func (req ImportRequest) run(ctx context.Context, st *store.Store) (exchange.Imported, error) {
	var none exchange.Imported
	if req.Merge != "" {
		w, err := Open(st, req.Merge, req.Cwd)
		if err != nil {
			return none, err
		}
		archive, err := req.read(ctx)
		if err != nil {
			return none, err
		}
		return archive.MergeInto(ctx, st, w.Project, req.Progress)
	}
	if req.Repo != "" && !isDir(req.abs(req.Repo)) {
		return none, fmt.Errorf("%s is not a folder; give the path of the repository", req.abs(req.Repo))
	}
	archive, err := req.read(ctx)
	if err != nil {
		return none, err
	}
	path := archive.Project.RepoPath
	if req.Repo != "" {
		path = req.abs(req.Repo)
	}
	named := filepath.IsAbs(path)
	if !named {
		path = req.Cwd
	}
	if r, err := repo.Discover(path); err == nil && isDir(path) {
		path = r.MainRoot()
	} else if !named {
		return none, errors.New("this history does not say where its repository is; give that with --repo, or a project with --merge")
	}
	return archive.Restore(ctx, st, path, req.Progress)
}

func (req ImportRequest) read(ctx context.Context) (archive *exchange.Archive, err error) {
	switch {
	case req.In != nil:
		archive, err = exchange.Read(ctx, req.In, req.Progress)
	case req.Path == "":
		err = errors.New("no file was named; give one that `ct export` wrote")
	default:
		archive, err = exchange.ReadPath(ctx, req.abs(req.Path), req.Progress)
	}
	if err != nil {
		return nil, fmt.Errorf("nothing was imported: %w", err)
	}
	archive.KeepReviews = req.ByAgent
	return archive, nil
}

func (req ImportRequest) abs(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(req.Cwd, path)
}
