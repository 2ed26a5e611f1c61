package capture

import (
	"context"
	"slices"

	"code-timeline/capture/diff"
	"code-timeline/capture/ledger"
	"code-timeline/capture/repo"
	"code-timeline/store"
)

// ViewSource says where the lines of a FileView come from.
type ViewSource int

// A file that is gone from disk is shown as the entry left it.
const (
	ViewNone ViewSource = iota
	ViewDisk
	ViewSnapshot
	ViewCommit
)

// FileView is a whole file with an entry's lines marked where they are now.
type FileView struct {
	// Path is the file's name today, and AbsPath its place on disk if it has one.
	Path, AbsPath string
	Source        ViewSource
	Content       store.Content
	Lines         []string
	// Now maps the lines of the entry's after side to today's, where they still stand.
	Now map[int]int
	// Own lists, in order, today's lines that the entry added.
	Own     []int
	Removed []RemovedRun
	// Gone says that none of the entry's lines are left.
	Gone  bool
	Blame []Blame
	// Proposed is a proposal's code against today's file. Misfit says why there is none.
	Proposed []store.Hunk
	Misfit   string
}

// RemovedRun is lines that an entry removed, at the place they would have today.
type RemovedRun = ledger.Removal

// Sides returns a text file whole, before and after an entry, if its snapshot is there.
func (w *Workspace) Sides(f *store.File) (before, after []string, ok bool) {
	return ledger.Sides(w.Timeline, f)
}

// View returns a file as it is today, with the lines of e, which may be nil,
// marked in it. It reads the working tree that e was recorded in while that exists.
func (w *Workspace) View(ctx context.Context, e *store.Entry, path string) (*FileView, error) {
	var file *store.File
	if e != nil {
		if i := slices.IndexFunc(e.Files, func(f store.File) bool { return f.Path == path }); i >= 0 {
			file = &e.Files[i]
		}
	}
	view := &FileView{Path: path, Content: store.ContentText}
	if w.Repo == nil {
		w.showRecorded(ctx, view, e, file)
		return view, nil
	}
	m, err := w.following(ctx, e)
	if err != nil {
		return nil, err
	}
	account, err := m.Account(ctx, m.Group(path), ledger.ForBlame)
	if err != nil {
		return nil, err
	}
	var own *ledger.Outcome
	if file != nil {
		own = account.OutcomeOf(e.ID, path)
	}
	if view.Path = account.Today(path); own != nil {
		view.Path = own.Path()
	}
	if top := account.OnTop(view.Path); top.Exists() {
		view.Source, view.AbsPath, view.Content, view.Lines = ViewDisk, m.Repo.Abs(view.Path), top.Content, top.Lines
		view.Blame = blame(account, view.Path)
	}
	switch {
	case file != nil && e.Status != store.StatusChange:
		view.showProposal(m.Repo, e, path)
	case file != nil && file.Content == store.ContentIgnored:
	case view.Source != ViewDisk:
		w.showRecorded(ctx, view, e, file)
	case own != nil:
		view.markEntry(own)
	}
	return view, nil
}

func (v *FileView) markEntry(o *ledger.Outcome) {
	if o.Here() {
		v.Now, v.Own, v.Removed = o.Now(), o.Own(), o.Removals()
	}
	v.Gone = !o.Here() || o.File.Added > 0 && len(v.Own) == 0 || o.File.Added == 0 && o.File.Removed > 0 && len(v.Removed) == 0
}

func (v *FileView) showProposal(r *repo.Repo, e *store.Entry, path string) {
	d, splices, err := fitFile(r, e, path)
	if err != nil {
		v.Misfit = err.Error()
		return
	}
	v.Proposed = d.hunks(splices...)
}

// showRecorded fills the view from the file as the entry left it, for want of one on disk.
func (w *Workspace) showRecorded(ctx context.Context, v *FileView, e *store.Entry, f *store.File) {
	if f == nil {
		return
	}
	if v.Content = f.Content; f.Content != store.ContentText && f.Content != store.ContentTyped {
		return
	}
	v.Content = store.ContentText
	delta := ledger.Delta(w.Timeline, f)
	if _, after, ok := delta.Sides(); ok {
		v.Source, v.Lines = ViewSnapshot, after
	} else if lines, ok := w.committedLines(ctx, e.Commit, f.Path); ok {
		v.Source, v.Lines = ViewCommit, lines
	} else {
		v.Gone = true
		return
	}
	found := delta.Find(v.Lines)
	v.Now = map[int]int{}
	for line, index := range found.Lines {
		v.Now[line] = index + 1
	}
	for _, edit := range found.Edits {
		for _, index := range edit.Standing() {
			v.Own = append(v.Own, index+1)
		}
		if len(edit.Removed) > 0 {
			v.Removed = append(v.Removed, RemovedRun{Above: edit.At + 1, OldStart: edit.OldStart, Lines: edit.Removed})
		}
	}
}

func (w *Workspace) committedLines(ctx context.Context, stamp, path string) ([]string, bool) {
	if w.Repo == nil || !repo.IsObjectID(stamp) || ledger.IsSecret(path) {
		return nil, false
	}
	commit, err := w.Repo.Resolve(ctx, stamp)
	if err != nil {
		return nil, false
	}
	blob, err := w.Repo.Tree(commit.ID).Read(ctx, path)
	return diff.Lines(string(blob.Data)), err == nil && blob.Data != nil && !blob.Binary()
}
