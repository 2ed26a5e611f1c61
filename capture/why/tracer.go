package why

import (
	"context"
	"slices"

	"code-timeline/capture"
	"code-timeline/capture/journal"
	"code-timeline/capture/origin"
	"code-timeline/capture/weave"
	"code-timeline/store"
)

// tracer follows lines back through the steps that made them. It caches what it reads, so use one for each question.
type tracer struct {
	look    *journal.Look
	commits *journal.Past
	// whole is nil, or the only commits that count. If it is set, each file is traced through all of them at once.
	whole *journal.Range

	changes   map[string]*recordedChange
	files     map[fileInCommit][]*tracedFile
	layers    map[*journal.Layer]*tracedFile
	steps     map[stepInFile]*stepChange
	additions map[tracedLine]*journal.Addition
}

type stepInFile struct {
	step *weave.Step
	file *tracedFile
}

// fileInCommit is a key of the cache of files. commit is empty for the uncommitted work, and whenever tracer.whole is
// set.
type fileInCommit struct{ path, commit string }

// tracedFile is every line that a file has had in a commit, in the uncommitted work, or in a range.
type tracedFile struct {
	weave.Weave
	// layer leads to the commits below, and is nil where those do not count.
	layer *journal.Layer
}

// tracedLine is a line by its index in a weave.
type tracedLine struct {
	file *tracedFile
	at   int
}

// step returns the step that added the line, or nil if the line is in the base of its weave.
func (l tracedLine) step() *weave.Step { return l.file.Weave[l.at].Added }

func (l tracedLine) text() string { return l.file.Weave[l.at].Text }

func newTracer(look *journal.Look) *tracer {
	return &tracer{
		look: look, commits: look.Past(), changes: map[string]*recordedChange{}, steps: map[stepInFile]*stepChange{},
		files: map[fileInCommit][]*tracedFile{}, layers: map[*journal.Layer]*tracedFile{}, additions: map[tracedLine]*journal.Addition{},
	}
}

// writer returns the entry that recorded a step. It returns nil if none did, or if step is nil.
func (t *tracer) writer(step *weave.Step) *store.Entry {
	if step != nil && step.Status == weave.Recorded {
		return t.look.Entry(step.Owner.ID)
	}
	return nil
}

// filesAt returns the files that have had a path, with the steps of a commit or else the uncommitted ones.
func (t *tracer) filesAt(ctx context.Context, path, commit string) (files []*tracedFile, err error) {
	if t.whole != nil {
		commit = ""
	}
	if files, known := t.files[fileInCommit{path, commit}]; known {
		return files, nil
	}
	switch {
	case t.whole != nil:
		trace, err := t.look.Trace(ctx, t.whole, []string{path})
		if err != nil {
			return nil, err
		}
		for _, w := range trace.Files {
			files = append(files, &tracedFile{Weave: w})
		}
		t.keep(append(trace.Paths, path), "", files)
	case commit == "":
		states, err := t.look.OpenAll(ctx, []string{path})
		if err != nil {
			return nil, err
		}
		files = t.keepUncommitted(states[0])
	default:
		// Opening the file brings the accounts of its commits up to date.
		if _, err := t.filesAt(ctx, path, ""); err != nil {
			return nil, err
		}
		layers, err := t.commits.InCommit(ctx, commit, path)
		if err != nil {
			return nil, err
		}
		files = t.filesOf(layers...)
		t.keep([]string{path}, commit, files)
	}
	return files, nil
}

func (t *tracer) keep(paths []string, commit string, files []*tracedFile) {
	for _, path := range paths {
		t.files[fileInCommit{path, commit}] = files
	}
}

func (t *tracer) keepUncommitted(s *journal.State) []*tracedFile {
	files := t.filesOf(t.commits.Uncommitted(s)...)
	t.keep(s.Paths, "", files)
	return files
}

func (t *tracer) filesOf(layers ...*journal.Layer) (files []*tracedFile) {
	for _, layer := range layers {
		if t.layers[layer] == nil {
			t.layers[layer] = &tracedFile{Weave: layer.Weave, layer: layer}
		}
		files = append(files, t.layers[layer])
	}
	return files
}

// today returns the place of each line of a file on disk. It is the zero tracedLine for one that git would not store.
func (t *tracer) today(f *capture.BlamedFile) []tracedLine {
	lines := make([]tracedLine, len(f.OnDisk.Lines))
	for _, file := range t.keepUncommitted(f.State) {
		if file.Name(weave.All) != f.Path {
			continue
		}
		top := file.Read(weave.All)
		stored := top.At[weave.Facts(top.Lines):]
		for i := range lines {
			if number := f.OnDisk.AsStored(i + 1); number > 0 && number <= len(stored) {
				lines[i] = tracedLine{file, stored[number-1]}
			}
		}
	}
	return lines
}

// whereAdded finds a line again in the weave that has the step which added it. It returns the zero tracedLine if no
// step added the line, or if wanted does not pick that step. In the second case it reads no commit.
func (t *tracer) whereAdded(ctx context.Context, l tracedLine, wanted weave.Selection) (tracedLine, error) {
	switch {
	case l.file == nil || l.step() == nil && l.file.layer == nil:
		return tracedLine{}, nil
	case l.step() != nil:
		if !wanted(l.step()) {
			return tracedLine{}, nil
		}
		return l, nil
	}
	addition, known := t.additions[l]
	if !known {
		var err error
		if addition, err = l.file.layer.Below(ctx, l.at); err != nil {
			return tracedLine{}, err
		}
		t.additions[l] = addition
	}
	if addition == nil || !wanted(addition.Step) {
		return tracedLine{}, nil
	}
	layer, at, err := addition.Read(ctx)
	if layer == nil {
		return tracedLine{}, err
	}
	return tracedLine{t.filesOf(layer)[0], at}, nil
}

// walk visits a line and all that it came from, the later ones first, with what the step that added each did to it.
func (t *tracer) walk(ctx context.Context, start tracedLine, visit func(tracedLine, origin.Kind)) error {
	var waiting []tracedLine
	seen := map[tracedLine]bool{}
	for from := []tracedLine{start}; ctx.Err() == nil; {
		for _, l := range from {
			if l, err := t.whereAdded(ctx, l, weave.All); err != nil {
				return err
			} else if l.file != nil && !seen[l] {
				waiting, seen[l] = append(waiting, l), true
			}
		}
		if len(waiting) == 0 {
			break
		}
		slices.SortStableFunc(waiting, func(a, b tracedLine) int { return b.step().Seq - a.step().Seq })
		kind, earlier, err := t.before(ctx, waiting[0])
		if err != nil {
			return err
		}
		visit(waiting[0], kind)
		from, waiting = earlier, waiting[1:]
	}
	return ctx.Err()
}
