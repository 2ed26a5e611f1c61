package capture

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"code-timeline/capture/diff"
	"code-timeline/capture/journal"
	"code-timeline/capture/repo"
	"code-timeline/store"
	"code-timeline/store/atomicfile"
)

// ApplyPlan is an accepted proposal fitted to the files as they are.
type ApplyPlan struct {
	Entry *store.Entry
	// Files is the preview: what would change in each file.
	Files  []store.File
	writes []write
	// done names the files that already hold their code, as after an apply that was killed.
	done []FileRequest
}

// write replaces one file, and can put it back.
type write struct {
	draft
	after string
}

// PlanApply fits an accepted proposal to the working tree. It changes nothing.
func (w *Workspace) PlanApply(ctx context.Context, id string) (*ApplyPlan, error) {
	e, err := w.accepted(id)
	if err != nil {
		return nil, err
	}
	m, err := w.look(ctx, e.Origin.Worktree)
	if err != nil {
		return nil, err
	}
	plan := &ApplyPlan{Entry: e}
	var written error
	for i, f := range e.Files {
		if slices.ContainsFunc(e.Files[:i], func(earlier store.File) bool { return earlier.Path == f.Path }) {
			continue
		}
		d, splices, err := fitFile(m.Repo, e, f.Path)
		if errors.Is(err, errAlreadyWritten) {
			written, plan.done = err, append(plan.done, FileRequest{Path: f.Path})
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("the proposal no longer fits, and nothing was changed: %w", err)
		}
		preview := store.File{Path: d.path, Kind: store.FileModified, Content: store.ContentText, Hunks: d.hunks(splices...)}
		if !d.exists {
			preview.Kind = store.FileAdded
		}
		preview.Added, preview.Removed = diff.Count(preview.Hunks)
		plan.Files, plan.writes = append(plan.Files, preview), append(plan.writes, write{d, d.with(splices...)})
	}
	if len(plan.writes) == 0 && written != nil {
		return nil, written
	}
	return plan, nil
}

// fitFile fits all of a proposal's code for one path.
func fitFile(r *repo.Repo, e *store.Entry, path string) (draft, []splice, error) {
	d, err := readDraft(r, path)
	if err != nil {
		return d, nil, err
	}
	var splices []splice
	var written error
	for i := range e.Files {
		if e.Files[i].Path != path {
			continue
		}
		switch s, err := d.fitProposed(&e.Files[i]); {
		case errors.Is(err, errAlreadyWritten):
			written = err
		case err != nil:
			return d, nil, err
		default:
			splices = append(splices, s)
		}
	}
	switch {
	case written != nil && len(splices) > 0:
		return d, nil, fmt.Errorf("%s holds some of the proposed code and not the rest", path)
	case written != nil:
		return d, nil, written
	}
	return d, splices, d.inOrder(splices)
}

// Apply writes a plan's files and moves the entry to History. If any step
// fails, or a file has changed since the plan, every file is left as it was.
func (w *Workspace) Apply(ctx context.Context, plan *ApplyPlan) (store.Revision, error) {
	var revision store.Revision
	err := w.exclusively(ctx, plan.Entry.Origin.Worktree, func(m *journal.Look) error {
		e, err := w.accepted(plan.Entry.ID)
		if err != nil {
			return err
		}
		for _, planned := range plan.writes {
			if now, err := readDraft(m.Repo, planned.path); err != nil || now != planned.draft {
				return errors.Join(err, fmt.Errorf("%s changed after the preview, and nothing was written; apply again", planned.path))
			}
		}
		done := 0
		for ; done < len(plan.writes) && err == nil; done++ {
			err = replaceFile(m.Repo, plan.writes[done].path, plan.writes[done].after)
		}
		if err == nil {
			// Once the files are written, stopping half way would be worse than finishing.
			revision, err = w.markApplied(context.WithoutCancel(ctx), m, e, Applied{Files: plan.written()})
		}
		if err != nil {
			return errors.Join(fmt.Errorf("the proposal was not applied: %w", err), restore(m.Repo, plan.writes[:done]))
		}
		return nil
	})
	return revision, err
}

// written names the lines that the plan writes, so that other unrecorded edits in its files stay out of the entry.
func (p *ApplyPlan) written() []FileRequest {
	files := slices.Clone(p.done)
	for _, w := range p.writes {
		after := diff.Lines(w.after)
		spans := spansOf(w.path, diff.Edits(diff.Lines(w.content), after), len(after))
		if len(spans) == 0 {
			spans = []Span{{Path: w.path}}
		}
		for _, s := range spans {
			files = append(files, FileRequest{Path: s.Path, LineStart: s.LineStart, LineEnd: s.LineEnd})
		}
	}
	return files
}

// applyTemp is always the same name, so that running an apply again clears away what a killed one left.
const applyTemp = ".ct-apply" + atomicfile.TempSuffix

func replaceFile(r *repo.Repo, path, content string) error {
	perm := fs.FileMode(0o644)
	if stamp := r.Stamp(path); stamp.Exists() {
		perm = stamp.Mode.Perm()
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
		if now, err := readDraft(r, w.path); err != nil || now == w.draft {
			continue
		}
		var err error
		if w.exists {
			err = replaceFile(r, w.path, w.content)
		} else {
			err = os.Remove(r.Abs(w.path))
		}
		if err != nil {
			failures = append(failures, fmt.Errorf("%s could not be put back and holds the proposed code: %w", w.path, err))
		}
	}
	return errors.Join(failures...)
}
