package why

import (
	"context"
	"slices"

	"code-timeline/capture/origin"
	"code-timeline/capture/weave"
)

// before returns what the step that added a line did to it, and the lines that it was until then.
func (t *tracer) before(ctx context.Context, l tracedLine) (origin.Kind, []tracedLine, error) {
	step := l.step()
	own := t.steps[stepInFile{step, l.file}]
	if own == nil {
		own = newStepChange(editsOf(l.file, step))
		t.steps[stepInFile{step, l.file}] = own
	}
	kind, from := own.of(l)
	if kind.Cosmetic() {
		return kind, from, nil
	}
	elsewhere, err := t.editsElsewhere(ctx, l)
	if len(elsewhere) > 0 {
		kind, from = newStepChange(slices.Concat(own.edits, elsewhere)).of(l)
	}
	return kind, from, err
}

// tracedEdit is one edit of a step.
type tracedEdit struct {
	file *tracedFile
	weave.Replacement
}

func editsOf(file *tracedFile, step *weave.Step) (edits []tracedEdit) {
	for _, r := range file.Replacements(step) {
		edits = append(edits, tracedEdit{file, r})
	}
	return edits
}

// stepChange is edits that were made together.
type stepChange struct {
	edits  []tracedEdit
	origin *origin.Change
	places map[tracedLine]origin.Place
}

func newStepChange(edits []tracedEdit) *stepChange {
	c, texts := &stepChange{edits: edits, places: map[tracedLine]origin.Place{}}, make([]origin.Edit, len(edits))
	for i, e := range edits {
		for _, at := range e.Removed {
			texts[i].Old = append(texts[i].Old, e.file.Weave[at].Text)
		}
		for n, at := range e.Added {
			texts[i].New, c.places[tracedLine{e.file, at}] = append(texts[i].New, e.file.Weave[at].Text), origin.Place{Edit: i, Line: n}
		}
	}
	c.origin = origin.New(texts)
	return c
}

func (c *stepChange) of(l tracedLine) (kind origin.Kind, from []tracedLine) {
	at, added := c.places[l]
	if !added {
		return origin.Added, nil
	}
	kind, places := c.origin.Of(at)
	for _, place := range places {
		e := c.edits[place.Edit]
		from = append(from, tracedLine{e.file, e.Removed[place.Line]})
	}
	return kind, from
}
