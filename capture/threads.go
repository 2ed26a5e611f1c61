package capture

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"code-timeline/capture/journal"
	"code-timeline/capture/weave"
	"code-timeline/store"
)

// PlacedThread is a thread with its lines found again.
type PlacedThread struct {
	store.ThreadRef
	// Now is where the lines are today, or where they last were if Outdated.
	Now Span
	// Recorded is where they are in the entry's diff, and zero if outside it.
	Recorded Span
	Outdated bool
	// Delivered says that an agent was given all that it has yet to answer.
	Delivered bool
}

// Threads places the visible threads of an entry, or with a nil entry those on unexplained changes.
func (w *Workspace) Threads(ctx context.Context, e *store.Entry) ([]PlacedThread, error) {
	var refs []store.ThreadRef
	if e != nil {
		for _, th := range e.VisibleThreads() {
			refs = append(refs, store.ThreadRef{EntryID: e.ID, Thread: th})
		}
		return w.place(ctx, refs, func(string) *store.Entry { return e })
	}
	threads, err := w.Timeline.LooseThreads()
	if err != nil {
		return nil, err
	}
	for _, th := range threads {
		refs = append(refs, store.ThreadRef{Thread: th})
	}
	return w.place(ctx, refs, func(string) *store.Entry { return nil })
}

// OpenThreads places every unresolved thread, oldest first.
func (w *Workspace) OpenThreads(ctx context.Context) ([]PlacedThread, error) {
	refs, err := w.Timeline.OpenThreads()
	if err != nil {
		return nil, err
	}
	entries := map[string]*store.Entry{"": nil}
	return w.place(ctx, refs, func(id string) *store.Entry {
		if _, read := entries[id]; !read {
			entries[id], _ = w.Timeline.Get(id) // If the entry has just been forgotten, the thread is placed without it.
		}
		return entries[id]
	})
}

func (w *Workspace) place(ctx context.Context, refs []store.ThreadRef, entry func(id string) *store.Entry) ([]PlacedThread, error) {
	placed := make([]PlacedThread, len(refs))
	if len(refs) == 0 {
		return placed, nil
	}
	receipts, _ := w.Timeline.Receipts() // Without the receipts, the threads show as not delivered.
	files := w.todaysFiles()
	for i, ref := range refs {
		a := ref.Thread.Anchor
		p := &placed[i]
		p.ThreadRef, p.Now = ref, Span{a.Path, a.LineStart, a.LineEnd}
		p.Delivered = receipts.Cover(ref.Thread)
		if len(a.Quote) == 0 {
			continue
		}
		e := entry(ref.EntryID)
		now, found, err := files.find(ctx, e, a)
		if err != nil {
			return nil, err
		}
		p.Now, p.Recorded = now, w.InDiff(e, a)
		// Removed lines and proposed ones are not expected in the file.
		expected := a.Side != store.SideBefore && (e == nil || e.Status == store.StatusChange || p.Recorded.Path == "")
		p.Outdated = !found && expected
	}
	return placed, nil
}

// InDiff returns where a comment's lines are in an entry's diff. It returns the zero Span if they are not there, or if
// e is nil.
func (w *Workspace) InDiff(e *store.Entry, a store.Anchor) Span {
	if e == nil {
		return Span{}
	}
	for _, f := range e.Files {
		// The comment may have the file's name after a rename. If the entry has only one file, that must be the one.
		if f.Path != a.Path && len(e.Files) > 1 {
			continue
		}
		for _, source := range w.recordedLines(e, f.Path, a.Side) {
			if first, last, found := follow(a, source.lines); found {
				return Span{f.Path, source.numbers[first-1], source.numbers[last-1]}
			}
		}
	}
	return Span{}
}

func follow(a store.Anchor, lines []string) (first, last int, found bool) {
	first, last, found = weave.Follow(plain(a.Above), plain(a.Quote), plain(a.Below), a.LineStart, lines)
	if len(a.Quote) == maxQuoted {
		last = min(max(last, first+a.LineEnd-a.LineStart), len(lines))
	}
	return first, last, found
}

// FindExactly returns where an anchor's lines are in a file, if all of them are there unchanged.
// The same words somewhere else do not count: they must have their old number or one of their old neighbours.
func FindExactly(a store.Anchor, lines []string) (first, last int, found bool) {
	first, last, found = follow(a, lines)
	same := func(quoted store.Text, line string) bool {
		return strings.TrimRight(string(quoted), "\r\n") == strings.TrimRight(line, "\r\n")
	}
	if !found || last-first != a.LineEnd-a.LineStart && last-first+1 != len(a.Quote) || !slices.EqualFunc(a.Quote, lines[first-1:min(first-1+len(a.Quote), len(lines))], same) {
		return 0, 0, false
	}
	above := len(a.Above) > 0 && first > 1 && same(a.Above[len(a.Above)-1], lines[first-2])
	below := len(a.Below) > 0 && last < len(lines) && same(a.Below[0], lines[last])
	return first, last, above || below || first == a.LineStart
}

// todaysFiles reads commented files, once each, from the working trees that their entries were recorded in.
type todaysFiles struct {
	workspace *Workspace
	looks     map[string]*journal.Look
	// known is keyed by the working tree and the path that a comment gives.
	known map[[2]string]todaysFile
}

type todaysFile struct {
	path  string
	lines []string
	disk  *journal.DiskLines
}

func (w *Workspace) todaysFiles() todaysFiles {
	return todaysFiles{workspace: w, looks: map[string]*journal.Look{}, known: map[[2]string]todaysFile{}}
}

// find returns where an anchor's lines are on disk or, if they are not found, where they last were. e may be nil.
func (t todaysFiles) find(ctx context.Context, e *store.Entry, a store.Anchor) (now Span, found bool, err error) {
	f, err := t.read(ctx, cmp.Or(e, &store.Entry{}).Origin.Worktree, a.Path)
	if err != nil {
		return Span{}, false, err
	}
	now = Span{f.path, a.LineStart, a.LineEnd}
	a.LineStart, a.LineEnd = f.disk.RangeAsStored(a.LineStart, a.LineEnd)
	first, last, found := follow(a, f.lines)
	if len(f.lines) > 0 {
		now.LineStart, now.LineEnd = f.disk.OnDisk(first), f.disk.OnDisk(last)
	}
	return now, found, nil
}

func (t todaysFiles) read(ctx context.Context, root, path string) (f todaysFile, err error) {
	if t.workspace.Repo == nil {
		return todaysFile{path: path, disk: &journal.DiskLines{}}, nil
	}
	if f, ok := t.known[[2]string{root, path}]; ok {
		return f, nil
	}
	if t.looks[root] == nil {
		if t.looks[root], err = t.workspace.LookIn(ctx, root); err != nil {
			return f, err
		}
	}
	l := t.looks[root]
	if f.path = path; !l.Repo.Stat(path).Exists() {
		if s, err := l.Follow(ctx, path); err == nil {
			f.path = s.Today(path)
		}
	}
	// A file that cannot be read leaves its comments where they were.
	top, _ := l.OnDisk(ctx, f.path)
	f.lines, f.disk = top.Lines, l.DiskLinesOf(ctx, f.path, top)
	t.known[[2]string{root, path}] = f
	return f, ctx.Err()
}

func plain(lines []store.Text) []string {
	converted := make([]string, len(lines))
	for i, line := range lines {
		converted[i] = string(line)
	}
	return converted
}
