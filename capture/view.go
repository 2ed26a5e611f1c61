package capture

import (
	"cmp"
	"context"
	"slices"

	"code-timeline/capture/diff"
	"code-timeline/capture/fit"
	"code-timeline/capture/journal"
	"code-timeline/capture/repo"
	"code-timeline/capture/weave"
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
	// Now maps each line number of the entry's after side to the line's number today, if the line is still there.
	Now map[int]int
	// Own lists, in order, today's lines that the entry added.
	Own     []int
	Removed []RemovedRun
	// Gone says that none of the entry's lines are left.
	Gone  bool
	Blame []Blame
	// Proposed is a proposal's code as a diff of today's file. If the code no longer fits, Misfit says why.
	Proposed []store.Hunk
	Misfit   string
}

// RemovedRun is lines that an entry removed, at the place they would have today.
type RemovedRun struct {
	// Above is today's number of the line that follows them: one past the last at the end of the file.
	Above    int
	OldStart int
	Lines    []string
}

// Sides returns a text file whole, before and after an entry, if its snapshot is there.
func (w *Workspace) Sides(f *store.File) (before, after []string, ok bool) {
	return journal.Sides(w.Timeline, f)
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
	s, err := w.follow(ctx, e, path)
	if err != nil {
		return nil, err
	}
	view.Path = s.Today(path)
	disk := s.DiskLines(view.Path)
	writers := writersOnDisk(s, view.Path, disk)
	if top := s.OnTop(view.Path); top.Exists() {
		view.Source, view.AbsPath, view.Content, view.Lines = ViewDisk, s.Repo.Abs(view.Path), top.Content, disk.Lines
		view.Blame = blame(writers)
	}
	switch {
	case file != nil && e.Status != store.StatusChange:
		view.showProposal(s.Repo, e, path)
	case file != nil && file.Content == store.ContentIgnored:
	case view.Source != ViewDisk:
		w.showRecorded(ctx, view, e, file)
	case file != nil:
		for i, writer := range writers {
			if writer != nil && writer.ID == e.ID {
				view.Own = append(view.Own, i+1)
			}
		}
		if len(view.Own) > 0 || s.Has(e.ID) {
			view.place(w.Timeline, file)
		}
		view.Gone = len(view.Own) == 0 && (file.Added > 0 || file.Removed > 0 && len(view.Removed) == 0)
	}
	return view, nil
}

// place marks an entry's hunks in the view. Own already holds the lines that the journal says the entry wrote. place
// adds those that have been moved, unchanged, to another part of the file.
func (v *FileView) place(timeline *store.Timeline, f *store.File) {
	v.Now = map[int]int{}
	note := func(first int, match []int) {
		for i, at := range match {
			if at >= 0 {
				v.Now[first+i] = at + 1
			}
		}
	}
	_, after, whole := journal.Sides(timeline, f)
	if whole {
		note(1, weave.Align(after, v.Lines))
	}
	for _, h := range diff.FileHunks(f) {
		before, after, edits := diff.Split(h)
		if !whole {
			note(h.NewStart, weave.Locate(after, h.NewStart-1, v.Lines))
		}
		for _, e := range edits {
			above := v.placeAdded(h.NewStart+e.NewStart, after[e.NewStart:e.NewEnd])
			removed := before[e.OldStart:e.OldEnd]
			if back := slices.Equal(removed, v.Lines[above-1:min(above-1+len(removed), len(v.Lines))]); e.Removed() > 0 && !back {
				v.Removed = append(v.Removed, RemovedRun{Above: above, OldStart: h.OldStart + e.OldStart, Lines: removed})
			}
		}
	}
	slices.Sort(v.Own)
	v.Own = slices.Compact(v.Own)
	slices.SortStableFunc(v.Removed, func(a, b RemovedRun) int { return a.Above - b.Above })
}

// placeAdded settles where one edit's added lines are, and returns today's number of the edit's place.
func (v *FileView) placeAdded(first int, added []string) (place int) {
	for i := range added {
		if today := v.Now[first+i]; v.Source != ViewDisk && today > 0 {
			v.Own = append(v.Own, today)
		} else if !slices.Contains(v.Own, today) {
			delete(v.Now, first+i)
		}
		place = cmp.Or(place, v.Now[first+i])
	}
	if moved := weave.Once(added, v.Lines); place == 0 && moved >= 0 {
		for i := range added {
			v.Now[first+i], v.Own = moved+i+1, append(v.Own, moved+i+1)
		}
		return moved + 1
	}
	for line := first - 1; line > 0 && place == 0; line-- {
		if today := v.Now[line]; today > 0 {
			place = today + 1
		}
	}
	return max(place, 1)
}

func (v *FileView) showProposal(r *repo.Repo, e *store.Entry, path string) {
	d, splices, err := fit.Proposal(r, e, path)
	if err != nil {
		v.Misfit = err.Error()
		return
	}
	v.Proposed = d.Hunks(splices...)
}

// showRecorded fills the view with the file as the entry left it, for when there is no such file on disk.
func (w *Workspace) showRecorded(ctx context.Context, v *FileView, e *store.Entry, f *store.File) {
	if f == nil {
		return
	}
	if v.Content = f.Content; f.Content != store.ContentText && f.Content != store.ContentTyped {
		return
	}
	v.Content = store.ContentText
	if _, after, ok := w.Sides(f); ok {
		v.Source, v.Lines = ViewSnapshot, after
	} else if lines, ok := w.CommittedLines(ctx, e.Commit, f.Path); ok {
		v.Source, v.Lines = ViewCommit, lines
	} else {
		v.Gone = true
		return
	}
	v.place(w.Timeline, f)
}

// CommittedLines returns a text file as a commit holds it. It reports false if there is no such file, or it is a secret.
func (w *Workspace) CommittedLines(ctx context.Context, commitID, path string) ([]string, bool) {
	if w.Repo == nil || !repo.IsObjectID(commitID) || journal.IsSecret(path) {
		return nil, false
	}
	commit, err := w.Repo.Resolve(ctx, commitID)
	if err != nil {
		return nil, false
	}
	blob, err := w.Repo.Tree(commit.ID).Read(ctx, path)
	return diff.Lines(string(blob.Data)), err == nil && blob.Data != nil && !blob.Binary()
}
