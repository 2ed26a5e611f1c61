package why

import (
	"context"
	"slices"

	"code-timeline/capture/weave"
	"code-timeline/store"
)

// followedLine is an earlier form of one of the lines that were asked about, which start gives by its index.
type followedLine struct {
	tracedLine
	start int
}

// writersOfEach returns, for each line, the last entries that did more to it than reformat or move it. There are
// several if lines were joined. All lines go back one step at a time, so that the entries they meet are read together.
func (t *tracer) writersOfEach(ctx context.Context, lines []tracedLine) ([][]*store.Summary, error) {
	writers, seen := make([][]*store.Summary, len(lines)), map[followedLine]bool{}
	waiting := make([]followedLine, len(lines))
	for i, l := range lines {
		waiting[i] = followedLine{l, i}
	}
	for len(waiting) > 0 {
		if err := t.readWritersAhead(ctx, waiting); err != nil {
			return nil, err
		}
		var next []followedLine
		for _, l := range waiting {
			writer, earlier, err := t.stepBack(ctx, l, seen)
			if err != nil {
				return nil, err
			}
			if writer != nil {
				if s := t.look.Index.Find(writer.ID); s != nil && !slices.Contains(writers[l.start], s) {
					writers[l.start] = append(writers[l.start], s)
				}
			}
			for _, was := range earlier {
				next = append(next, followedLine{was, l.start})
			}
		}
		waiting = next
	}
	return writers, nil
}

// readWritersAhead reads the entries that added some lines.
func (t *tracer) readWritersAhead(ctx context.Context, lines []followedLine) error {
	var ids []string
	for _, l := range lines {
		_, err := t.whereAdded(ctx, l.tracedLine, func(step *weave.Step) bool {
			if step.Status == weave.Recorded {
				ids = append(ids, step.Owner.ID)
			}
			return false // Only the step is wanted, so its commit need not be read.
		})
		if err != nil {
			return err
		}
	}
	return t.readAhead(ids)
}

// stepBack looks at the step that added a line. If that only reformatted or moved it, stepBack returns the lines that
// it was before. Otherwise it returns the step's entry, if there is one.
func (t *tracer) stepBack(ctx context.Context, l followedLine, seen map[followedLine]bool) (writer *store.Entry, earlier []tracedLine, err error) {
	added, err := t.whereAdded(ctx, l.tracedLine, func(step *weave.Step) bool {
		if e := t.writer(step); e != nil && !t.recorded(e).mayBeCosmetic(l.text()) {
			writer = e
		}
		return writer == nil
	})
	if err != nil || added.file == nil || seen[followedLine{added, l.start}] {
		return writer, nil, err
	}
	seen[followedLine{added, l.start}] = true
	kind, earlier, err := t.before(ctx, added)
	if err != nil || kind.Cosmetic() {
		return nil, earlier, err
	}
	return t.writer(added.step()), nil, nil
}
