package why

import (
	"context"
	"slices"

	"code-timeline/capture/origin"
	"code-timeline/capture/weave"
)

// before returns what the step that added a line did to it, and the lines that it was until then.
func (p *past) before(ctx context.Context, l pastLine) (origin.Kind, []pastLine, error) {
	step := l.step()
	own := p.steps[stepInFile{step, l.file}]
	if own == nil {
		own = newStepChange(editsOf(l.file, step))
		p.steps[stepInFile{step, l.file}] = own
	}
	kind, from := own.of(l)
	if kind.Cosmetic() {
		return kind, from, nil
	}
	elsewhere, err := p.editsElsewhere(ctx, l)
	if len(elsewhere) > 0 {
		kind, from = newStepChange(slices.Concat(own.edits, elsewhere)).of(l)
	}
	return kind, from, err
}

// pastEdit is one edit of a step.
type pastEdit struct {
	file *pastFile
	weave.Replacement
}

func editsOf(file *pastFile, step *weave.Step) (edits []pastEdit) {
	for _, r := range file.Replacements(step) {
		edits = append(edits, pastEdit{file, r})
	}
	return edits
}

// stepChange is edits that were made together.
type stepChange struct {
	edits  []pastEdit
	origin *origin.Change
	places map[pastLine]origin.Place
}

func newStepChange(edits []pastEdit) *stepChange {
	c, texts := &stepChange{edits: edits, places: map[pastLine]origin.Place{}}, make([]origin.Edit, len(edits))
	for i, e := range edits {
		for _, at := range e.Removed {
			texts[i].Old = append(texts[i].Old, e.file.Weave[at].Text)
		}
		for n, at := range e.Added {
			texts[i].New, c.places[pastLine{e.file, at}] = append(texts[i].New, e.file.Weave[at].Text), origin.Place{Edit: i, Line: n}
		}
	}
	c.origin = origin.New(texts)
	return c
}

func (c *stepChange) of(l pastLine) (kind origin.Kind, from []pastLine) {
	at, added := c.places[l]
	if !added {
		return origin.Added, nil
	}
	kind, places := c.origin.Of(at)
	for _, place := range places {
		e := c.edits[place.Edit]
		from = append(from, pastLine{e.file, e.Removed[place.Line]})
	}
	return kind, from
}
