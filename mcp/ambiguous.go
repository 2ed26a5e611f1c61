package mcp

import (
	"context"
	"fmt"
	"slices"

	"code-timeline/capture"
)

// ambiguousName is a relative file name with the two paths that it could mean: from the repository's
// root, and from the agent's folder.
type ambiguousName struct {
	name, fromRoot, fromDir string
}

// checkUnambiguous refuses a name that could mean either of two files with
// unexplained changes. Names count from the root, but an agent that was started
// in a subfolder often counts from there, and its reason would go to the wrong file.
func (p place) checkUnambiguous(ctx context.Context, files []capture.FileRequest) error {
	ambiguous, err := p.ambiguousNames(ctx, files)
	if len(ambiguous) == 0 || err != nil {
		return err
	}
	survey, err := p.Survey(ctx)
	if err != nil {
		return err
	}
	edited := func(path string) bool {
		return slices.ContainsFunc(survey.Unexplained, func(u capture.Unexplained) bool { return u.Path == path })
	}
	for _, d := range ambiguous {
		if edited(d.fromRoot) && edited(d.fromDir) {
			return fmt.Errorf("%s could be %s or %s, and both have unexplained changes; call again with the absolute path of the one you mean",
				d.name, p.Repo.Abs(d.fromRoot), p.Repo.Abs(d.fromDir))
		}
	}
	return nil
}

// ambiguousNames returns the names that also fit a file under the agent's folder, on disk or in HEAD.
// It leaves out a name if the call names that other file as well.
func (p place) ambiguousNames(ctx context.Context, files []capture.FileRequest) ([]ambiguousName, error) {
	var ambiguous []ambiguousName
	named := map[string]bool{}
	for _, f := range files {
		// Recording reports a name that cannot be resolved.
		fromRoot, err := p.RelPath(f.Path, "")
		if err != nil {
			continue
		}
		named[fromRoot] = true
		if fromDir, err := p.RelPath(f.Path, p.dir); err == nil && fromDir != fromRoot {
			ambiguous = append(ambiguous, ambiguousName{f.Path, fromRoot, fromDir})
		}
	}
	if len(ambiguous) == 0 {
		return nil, nil
	}
	head, err := p.Repo.Head(ctx)
	if err != nil {
		return nil, err
	}
	committed := p.Repo.HeadTree(head)
	return slices.DeleteFunc(ambiguous, func(d ambiguousName) bool {
		id, err := committed.ID(d.fromDir)
		absent := err == nil && id == "" && !p.Repo.Stat(d.fromDir).Exists()
		return absent || named[d.fromDir]
	}), nil
}
