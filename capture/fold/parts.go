package fold

import "code-timeline/capture/diff"

// cutter walks down both sides of a file, and cuts its edits into parts.
type cutter struct {
	// These hold what lies ahead.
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

// passUnchanged goes to the start of an edit. A block may hold wordless lines that the diff took for unchanged, and
// what it lost among those is shown there.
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

// cut takes the next part of an edit, and reports whether there was one. Moves come first, so that the lines that were
// really removed and added end up side by side.
func (c *cutter) cut(e diff.Edit) bool {
	oldEnd, newEnd := e.OldEnd, e.NewEnd
	if len(c.left) > 0 {
		p := c.left[0]
		if p.Old.Start <= c.oldAt && c.oldAt < e.OldEnd {
			if c.add(p, min(p.Old.End, e.OldEnd), c.newAt); c.oldAt == p.Old.End {
				c.left = c.left[1:]
			}
			return true
		}
		oldEnd = min(oldEnd, max(p.Old.Start, c.oldAt))
	}
	if len(c.arrived) > 0 {
		p := c.arrived[0]
		if p.New.Start == c.newAt && (c.newAt < e.NewEnd || len(p.Was) > 0) {
			c.add(p, c.oldAt, min(p.New.End, e.NewEnd))
			c.arriveUpTo(c.newAt)
			return true
		}
		newEnd = min(newEnd, p.New.Start)
	}
	if len(c.spacing) > 0 {
		p := c.spacing[0]
		if p.Old.Start == c.oldAt && p.New.Start == c.newAt {
			c.add(p, p.Old.End, p.New.End)
			c.spacing = c.spacing[1:]
			return true
		}
		oldEnd, newEnd = min(oldEnd, p.Old.Start), min(newEnd, p.New.Start)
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
