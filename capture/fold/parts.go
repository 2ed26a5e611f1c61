package fold

import "code-timeline/capture/diff"

// cutter walks down both sides of a file, and cuts its edits into parts.
type cutter struct {
	// These hold the parts that the cutter has not reached yet.
	spacing, left, arrived []Part
	oldAt, newAt           int
	parts                  []Part
}

func (f *fileState) parts() []Part {
	c := cutter{spacing: f.spacing, left: f.left, arrived: f.arrived}
	for _, e := range f.edits {
		c.passUnchanged(e)
		for c.cut(e) {
		}
	}
	return c.parts
}

// passUnchanged skips to the start of an edit. A block that arrived may include lines without words that the diff
// counts as unchanged. If the block lost lines among those, a part is added for them on the way.
func (c *cutter) passUnchanged(e diff.Edit) {
	for len(c.arrived) > 0 && c.arrived[0].New.Start < e.NewStart {
		p := &c.arrived[0]
		if len(p.Was) > 0 {
			c.oldAt, c.newAt = c.oldAt+p.New.Start-c.newAt, p.New.Start
			c.add(*p, c.oldAt, c.newAt)
		}
		c.arriveUpTo(min(p.New.End, e.NewStart))
	}
	c.oldAt, c.newAt = e.OldStart, e.NewStart
	for len(c.left) > 0 && c.left[0].Old.End <= c.oldAt {
		c.left = c.left[1:]
	}
}

// cut takes the next part of an edit, and reports whether there was one. Ordinary changes come last, so that the lines
// that were really removed and added end up side by side.
func (c *cutter) cut(e diff.Edit) bool {
	arriving := len(c.arrived) > 0 && c.arrived[0].New.Start == c.newAt && (c.newAt < e.NewEnd || len(c.arrived[0].Was) > 0)
	spacing := len(c.spacing) > 0 && c.spacing[0].Old.Start == c.oldAt && c.spacing[0].New.Start == c.newAt
	// Of two parts that start at the same line, the one with no lines on that side must go first.
	switch {
	case spacing && (!arriving || c.spacing[0].New.Len() == 0):
		c.add(c.spacing[0], c.spacing[0].Old.End, c.spacing[0].New.End)
		c.spacing = c.spacing[1:]
	case len(c.left) > 0 && c.left[0].Old.Start <= c.oldAt && c.oldAt < e.OldEnd && !spacing:
		if c.add(c.left[0], min(c.left[0].Old.End, e.OldEnd), c.newAt); c.oldAt == c.left[0].Old.End {
			c.left = c.left[1:]
		}
	case arriving:
		c.add(c.arrived[0], c.oldAt, min(c.arrived[0].New.End, e.NewEnd))
		c.arriveUpTo(c.newAt)
	default:
		return c.cutShown(e)
	}
	return true
}

// cutShown takes the ordinary changes up to the next fold, and reports whether there were any.
func (c *cutter) cutShown(e diff.Edit) bool {
	oldEnd, newEnd := e.OldEnd, e.NewEnd
	if len(c.left) > 0 {
		oldEnd = min(oldEnd, max(c.left[0].Old.Start, c.oldAt))
	}
	if len(c.arrived) > 0 {
		newEnd = min(newEnd, c.arrived[0].New.Start)
	}
	if len(c.spacing) > 0 {
		oldEnd, newEnd = min(oldEnd, c.spacing[0].Old.Start), min(newEnd, c.spacing[0].New.Start)
	}
	if oldEnd == c.oldAt && newEnd == c.newAt {
		return false
	}
	c.add(Part{Kind: Shown}, oldEnd, newEnd)
	return true
}

func (c *cutter) add(p Part, oldEnd, newEnd int) {
	p.Old, p.New = Range{c.oldAt, oldEnd}, Range{c.newAt, newEnd}
	c.parts, c.oldAt, c.newAt = append(c.parts, p), oldEnd, newEnd
}

// arriveUpTo drops the lines before a given one from the next part that arrived.
func (c *cutter) arriveUpTo(line int) {
	p := &c.arrived[0]
	if p.Kind == MovedHere {
		p.Origin += line - p.New.Start
	}
	p.Origin, p.Was, p.New.Start = p.Origin+len(p.Was), nil, line
	if p.New.Len() == 0 {
		c.arrived = c.arrived[1:]
	}
}
