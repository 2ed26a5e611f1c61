// Package proposal does what a person asks of a proposal's code: it edits that code, and writes it into the working
// tree. Package capture records a proposal, and records that an agent has written one.
package proposal

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"code-timeline/capture"
	"code-timeline/capture/diff"
	"code-timeline/capture/fit"
	"code-timeline/capture/journal"
	"code-timeline/capture/repo"
	"code-timeline/store"
	"code-timeline/store/atomicfile"
)

// Plan is what applying an accepted proposal would do to the files as they are now.
type Plan struct {
	Entry *store.Entry
	// Files is the preview: what would change in each file.
	Files  []store.File
	writes []write
	// done names the files that already hold their code, as after an apply that was killed.
	done []capture.FileRequest
}

// write is a file as it was when the plan was made, and its new content.
type write struct {
	fit.File
	after string
}

// Prepare works out what applying an accepted proposal would do. It changes nothing.
func Prepare(ctx context.Context, w *capture.Workspace, id string) (*Plan, error) {
	e, err := w.Accepted(id)
	if err != nil {
		return nil, err
	}
	l, err := w.LookIn(ctx, e.Origin.Worktree)
	if err != nil {
		return nil, err
	}
	plan := &Plan{Entry: e}
	var written error
	for i, f := range e.Files {
		if slices.ContainsFunc(e.Files[:i], func(earlier store.File) bool { return earlier.Path == f.Path }) {
			continue
		}
		d, splices, err := fit.Proposal(l.Repo, e, f.Path)
		if errors.Is(err, fit.ErrAlreadyWritten) {
			written, plan.done = err, append(plan.done, capture.FileRequest{Path: f.Path})
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("the proposal no longer fits, and nothing was changed: %w", err)
		}
		preview := store.File{Path: d.Path, Kind: store.FileModified, Content: store.ContentText, Hunks: d.Hunks(splices...)}
		if !d.Exists {
			preview.Kind = store.FileAdded
		}
		preview.Added, preview.Removed = diff.Count(preview.Hunks)
		plan.Files, plan.writes = append(plan.Files, preview), append(plan.writes, write{d, d.With(splices...)})
	}
	if len(plan.writes) == 0 && written != nil {
		return nil, written
	}
	return plan, nil
}

// Apply writes a plan's files and moves the entry to History. If any step
// fails, or a file has changed since the plan, every file is left as it was.
func Apply(ctx context.Context, w *capture.Workspace, plan *Plan) (store.Revision, error) {
	var revision store.Revision
	err := w.Exclusively(ctx, plan.Entry.Origin.Worktree, func(l *journal.Look) error {
		e, err := w.Accepted(plan.Entry.ID)
		if err != nil {
			return err
		}
		for _, planned := range plan.writes {
			if now, err := fit.Read(l.Repo, planned.Path); err != nil || now != planned.File {
				return errors.Join(err, fmt.Errorf("%s changed after the preview, and nothing was written; apply again", planned.Path))
			}
		}
		done := 0
		for ; done < len(plan.writes) && err == nil; done++ {
			err = replaceFile(l.Repo, plan.writes[done].Path, plan.writes[done].after)
		}
		if err == nil {
			// Once the files are written, stopping half way would be worse than finishing.
			revision, err = w.MarkAppliedIn(context.WithoutCancel(ctx), l, e, capture.Applied{Files: plan.written()})
		}
		if err != nil {
			return errors.Join(fmt.Errorf("the proposal was not applied: %w", err), restore(l.Repo, plan.writes[:done]))
		}
		return nil
	})
	return revision, err
}

// written names the lines that the plan writes, so that other unrecorded edits in its files stay out of the entry.
func (p *Plan) written() []capture.FileRequest {
	files := slices.Clone(p.done)
	for _, w := range p.writes {
		after := diff.Lines(w.after)
		spans := capture.SpansOf(w.Path, diff.Edits(diff.Lines(w.Content), after), len(after))
		if len(spans) == 0 {
			spans = []capture.Span{{Path: w.Path}}
		}
		for _, s := range spans {
			files = append(files, capture.FileRequest{Path: s.Path, LineStart: s.LineStart, LineEnd: s.LineEnd})
		}
	}
	return files
}

// applyTemp is the name of the temporary file. It is always the same, so that the next apply clears away what a killed
// one left.
const applyTemp = ".ct-apply" + atomicfile.TempSuffix

func replaceFile(r *repo.Repo, path, content string) error {
	perm := fs.FileMode(0o644)
	if stat := r.Stat(path); stat.Exists() {
		perm = stat.Mode.Perm()
	}
	if err := os.MkdirAll(filepath.Dir(r.Abs(path)), 0o755); err != nil {
		return err
	}
	var files atomicfile.Writer
	temp := filepath.Join(filepath.Dir(r.Abs(path)), applyTemp)
	_ = os.Remove(temp) // An apply that was killed may have left it.
	defer os.Remove(temp)
	if err := files.Stage(temp, []byte(content), perm); err != nil {
		return err
	}
	_ = os.Chmod(temp, perm) // Some file systems have no modes.
	if err := files.SyncFiles([]string{temp}); err != nil {
		return err
	}
	if err := files.Rename(temp, r.Abs(path)); err != nil {
		return err
	}
	return files.SyncDir(filepath.Dir(temp))
}

func restore(r *repo.Repo, writes []write) error {
	var failures []error
	for _, w := range writes {
		if now, err := fit.Read(r, w.Path); err != nil || now == w.File {
			continue
		}
		var err error
		if w.Exists {
			err = replaceFile(r, w.Path, w.Content)
		} else {
			err = os.Remove(r.Abs(w.Path))
		}
		if err != nil {
			failures = append(failures, fmt.Errorf("%s could not be put back and holds the proposed code: %w", w.Path, err))
		}
	}
	return errors.Join(failures...)
}
