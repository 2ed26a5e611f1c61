package repo

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// refusedByAdd tries git add on a copy of the index, in the two kinds of repository where it has reasons of its own
// to refuse a file: a sparse checkout, and one where core.safecrlf guards the line endings.
func (r *Repo) refusedByAdd(ctx context.Context, paths []string) ([]Objection, error) {
	s, err := r.config(ctx)
	if err != nil || len(paths) == 0 || !s.sparse && !s.safeCRLF {
		return nil, err
	}
	scratch, err := r.scratchObjects()
	if err != nil {
		return nil, err
	}
	defer scratch.remove()
	if err := copyWithTime(filepath.Join(r.GitDir, "index"), scratch.index()); err != nil && !errors.Is(err, os.ErrNotExist) {
		return nil, err
	}
	if refusal, err := scratch.tryAdd(ctx, paths...); refusal == nil {
		return nil, err
	}
	var objections []Objection
	for _, path := range paths {
		switch refusal, err := scratch.tryAdd(ctx, path); {
		case err != nil:
			return nil, err
		case refusal == nil:
		case s.sparse && refusal.ExitCode == 1:
			objections = append(objections, Objection{path, "it lies outside the sparse checkout; to commit it, run `git add --sparse -- " + shellWord(path) + "`"})
		default:
			objections = append(objections, Objection{path, "git add refuses it (" + strings.TrimPrefix(refusal.Stderr, "fatal: ") +
				"); give it the line endings that git expects and record it again, or set core.safecrlf to warn"})
		}
	}
	return objections, nil
}

func (s scratchObjects) index() string { return filepath.Join(s.dir, "index") }

// tryAdd runs git add on the scratch folder's index, and returns git's failure if it refuses. It runs no hook.
func (s scratchObjects) tryAdd(ctx context.Context, paths ...string) (*Error, error) {
	cmd := s.command(ctx, strings.NewReader(strings.Join(paths, "\x00")),
		"-c", "core.splitIndex=false", "-c", "core.hooksPath="+os.DevNull, "add", "--pathspec-from-file=-", "--pathspec-file-nul")
	cmd.Env = append(cmd.Env, "GIT_INDEX_FILE="+s.index())
	_, err := output(ctx, cmd)
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal, nil
	}
	return nil, err
}
