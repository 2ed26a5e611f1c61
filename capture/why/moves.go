package why

import (
	"context"
	"slices"

	"code-timeline/capture/diff"
	"code-timeline/capture/origin"
	"code-timeline/capture/repo"
	"code-timeline/capture/weave"
	"code-timeline/store"
)

// maxSources bounds the other files that are read to find where one line came from.
const maxSources = 16

// editsElsewhere returns the edits to other files that were made along with a line, and that it may have been moved from.
func (t *tracer) editsElsewhere(ctx context.Context, l tracedLine) (edits []tracedEdit, err error) {
	step := l.step()
	var paths []string
	if e := t.writer(step); e != nil {
		paths = t.recorded(e).sourcesOf(step.Owner.File, l.text())
	} else if step.Unowned() {
		if paths, err = t.changedWith(ctx, step); err != nil {
			return nil, err
		}
	}
	seen := map[*tracedFile]bool{l.file: true}
	for _, path := range paths[:min(len(paths), maxSources)] {
		files, err := t.filesAt(ctx, path, step.Commit)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			for _, other := range file.Steps() {
				together := other.Unowned() && step.Unowned() && other.Commit == step.Commit || other.Status == weave.Recorded && other.Owner.ID == step.Owner.ID
				if together && !seen[file] {
					edits = append(edits, editsOf(file, other)...)
				}
			}
			seen[file] = true
		}
	}
	return edits, nil
}

// changedWith returns the files that changed along with a step: those of its commit, or all uncommitted ones if the
// step is uncommitted. It leaves out files that no entry touches.
func (t *tracer) changedWith(ctx context.Context, step *weave.Step) (paths []string, err error) {
	if step.Committed() {
		paths, err = t.look.ChangedIn(ctx, []string{step.Commit})
	} else {
		var status repo.Status
		status, err = t.look.Repo.Status(ctx)
		for _, c := range status.Changes {
			paths = append(paths, c.Path)
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool { return len(t.look.Index.Touching(path)) == 0 }), err
}

// recordedChange is an entry's edits as its hunks have them. It says what happened to a line without reading any commit.
type recordedChange struct {
	entry  *store.Entry
	origin *origin.Change
	// files holds the index of each edit's file in the entry.
	files []int
}

func (t *tracer) recorded(e *store.Entry) *recordedChange {
	if t.changes[e.ID] == nil {
		t.changes[e.ID] = newRecordedChange(e)
	}
	return t.changes[e.ID]
}

// readAhead prepares the recorded changes of some entries at the same time, which is quicker than one by one.
func (t *tracer) readAhead(ids []string) error {
	ids = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(ids))), func(id string) bool { return t.changes[id] != nil })
	changes := make([]*recordedChange, len(ids))
	err := t.look.EachEntry(ids, func(i int, e *store.Entry) { changes[i] = newRecordedChange(e) })
	for i, id := range ids {
		t.changes[id] = changes[i]
	}
	return err
}

func newRecordedChange(e *store.Entry) *recordedChange {
	c := &recordedChange{entry: e}
	var texts []origin.Edit
	for i := range e.Files {
		for _, h := range diff.FileHunks(&e.Files[i]) {
			before, after, edits := diff.Split(h)
			for _, edit := range edits {
				texts = append(texts, origin.Edit{Old: before[edit.OldStart:edit.OldEnd], New: after[edit.NewStart:edit.NewEnd]})
				c.files = append(c.files, i)
			}
		}
	}
	c.origin = origin.New(texts)
	return c
}

// sourcesOf returns the other files that lines with this text came from.
func (c *recordedChange) sourcesOf(file int, text string) (paths []string) {
	for _, at := range c.origin.Added(text) {
		if c.files[at.Edit] != file {
			continue
		}
		if _, from := c.origin.Of(at); len(from) > 0 && c.files[from[0].Edit] != file {
			if path := c.entry.Files[c.files[from[0].Edit]].Path; !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// mayBeCosmetic reports whether the entry only reformatted or moved some line that has this text.
func (c *recordedChange) mayBeCosmetic(text string) bool {
	return slices.ContainsFunc(c.origin.Added(text), c.origin.Cosmetic)
}
