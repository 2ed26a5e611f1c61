package ledger

import (
	"cmp"
	"slices"

	"code-timeline/capture/repo"
	"code-timeline/capture/trace"
	"code-timeline/store"
)

// noOwner marks what comes from the base. Other owners count the live outcomes from the oldest.
const noOwner = -1

// wovenFile is one file from the base up through its live records, whatever its name.
type wovenFile struct {
	forms   []form
	strokes []*trace.Stroke
	// owners lists every record that touched the file, and conflicted those that did not fit.
	owners, conflicted []int
}

// form is a change to a file as a whole. An empty field changes nothing.
type form struct {
	owner   int
	path    string
	mode    string
	deleted bool
	body    *body
}

// body is a file's content since it was last replaced outright.
type body struct {
	weave  *trace.Weave
	opaque *Version
}

func newBody(v *Version) *body {
	if v.Opaque() {
		return &body{opaque: v}
	}
	return &body{weave: trace.NewWeave(v.Lines)}
}

// shape adds up the forms of the selected owners.
func (f *wovenFile) shape(selected func(owner int) bool) form {
	var sum form
	for _, step := range f.forms {
		if step.owner != noOwner && !selected(step.owner) {
			continue
		}
		sum.path, sum.mode, sum.body = cmp.Or(step.path, sum.path), cmp.Or(step.mode, sum.mode), cmp.Or(step.body, sum.body)
		if step.deleted {
			sum.mode = ""
		}
	}
	return sum
}

func everyOwner(int) bool { return true }

func (a *Account) owned(owner int) *Outcome { return a.Outcomes[len(a.Outcomes)-1-owner] }

// fileAt returns the file that has a path now, and starts an absent one if none has.
func (a *Account) fileAt(path string) *wovenFile {
	var absent *wovenFile
	for _, f := range a.files {
		if shape := f.shape(everyOwner); shape.path == path {
			if absent = f; shape.mode != "" {
				return f
			}
		}
	}
	if absent == nil {
		absent = &wovenFile{forms: []form{{owner: noOwner, path: path, body: newBody(&Version{})}}}
		a.files = append(a.files, absent)
	}
	return absent
}

func (a *Account) weave() {
	for _, path := range a.Paths {
		v := a.InBase(path)
		a.files = append(a.files, &wovenFile{forms: []form{{owner: noOwner, path: path, mode: v.Mode, body: newBody(v)}}})
	}
	for owner := range a.Outcomes {
		if o := a.owned(owner); o.Fate == Live {
			a.make(owner, o)
		}
	}
	if a.depth == ForReversal {
		return
	}
	for _, f := range a.files {
		if shape := f.shape(everyOwner); len(f.strokes) > 0 && shape.body.weave != nil && a.OnTop(shape.path).Content == store.ContentText {
			shape.body.weave.Reformat(a.OnTop(shape.path).Lines, a.depth == ForRecording)
		}
	}
}

// make weaves one live record in.
func (a *Account) make(owner int, o *Outcome) {
	f := a.fileAt(o.path)
	if source := a.fileAt(o.source); o.renames() && f.shape(everyOwner).mode == "" && source.shape(everyOwner).mode != "" {
		f = source
		f.forms = append(f.forms, form{owner: owner, path: o.path})
	}
	now, work := f.shape(everyOwner), len(f.forms)+len(f.strokes)
	creates := o.File.Kind == store.FileAdded || o.typed() && o.File.Before == ""
	fits := true
	switch {
	case o.File.Kind == store.FileDeleted && now.mode == "":
	case o.File.Kind == store.FileDeleted:
		f.forms = append(f.forms, form{owner: owner, deleted: true})
	case o.opaque():
		f.forms = append(f.forms, form{owner: owner, mode: o.File.Mode, body: newBody(o.side(a.timeline, o.File.Mode, o.File.AfterHash))})
	case now.mode == "" && creates:
		f.forms = append(f.forms, form{owner: owner, mode: cmp.Or(o.File.Mode, a.OnTop(o.path).Mode, repo.ModeFile), body: newBody(&Version{})})
		fits = a.makeEdits(owner, o, f)
	case now.mode == "" || now.body.weave == nil:
		fits = false
	default:
		if o.File.OldMode != o.File.Mode && !creates && o.makes[0] {
			f.forms = append(f.forms, form{owner: owner, mode: o.File.Mode})
		}
		fits = a.makeEdits(owner, o, f)
	}
	if fits && len(f.forms)+len(f.strokes) == work && f.forms[len(f.forms)-1].owner != owner {
		o.Fate = Void
		return
	}
	f.owners = append(f.owners, owner)
	if !fits && !o.typed() && o.Layer == nil {
		f.conflicted = append(f.conflicted, owner)
	}
	// An entry made after the conflict started from what the base had, and so settled it.
	a.Approximate = a.Approximate || slices.Contains(f.conflicted, owner) && owner == len(a.Outcomes)-1
}

func (a *Account) makeEdits(owner int, o *Outcome, f *wovenFile) (fits bool) {
	weave := f.shape(everyOwner).body.weave
	lines, _ := weave.Read(trace.Everything)
	if before, _, ok := o.delta.Sides(); ok && len(f.strokes) > 0 && !slices.Equal(before, lines) {
		weave.Reformat(before, false)
		lines, _ = weave.Read(trace.Everything)
	}
	found := o.delta.Find(lines).Edits
	makes := o.makes[len(o.makes)-len(found):]
	var edits []*trace.Placement
	fits = true
	for i := range found {
		switch {
		case !makes[i]:
		case found[i].Conflicts() || o.File.Kind == store.FileAdded && len(lines) > 0 && found[i].State == trace.Rewritten:
			fits = false
		default:
			edits = append(edits, &found[i])
		}
	}
	f.strokes = append(f.strokes, weave.Make(owner, edits)...)
	return fits
}

// Hidden says which layers a baseline leaves out, so that their edits count as unexplained.
type Hidden int

// Each value hides what the one before it does, and more.
const (
	NoLayer Hidden = iota
	Preexisting
	EveryLayer
)

func (h Hidden) hides(o *Outcome) bool {
	return o.Layer != nil && (h == EveryLayer || h == Preexisting && o.Layer.Kind == store.LayerPreexisting)
}

// Baseline is a file as last accounted for.
type Baseline struct {
	*Version
	// owners holds the record behind each line, nil for the base's own.
	owners []*Outcome
}

// Layered reports whether any of the lines from index start up to end comes from a layer.
func (b Baseline) Layered(start, end int) bool {
	return slices.ContainsFunc(b.owners[start:end], func(o *Outcome) bool { return o != nil && o.Layer != nil })
}

// Baseline returns the base's version of path with the live records made. What
// later records have built on stays, even if it belongs to a hidden layer.
func (a *Account) Baseline(path string, hidden Hidden) Baseline {
	shown := func(owner int) bool { return !hidden.hides(a.owned(owner)) }
	for _, f := range a.files {
		shape := f.shape(func(owner int) bool {
			return slices.ContainsFunc(f.owners, func(later int) bool { return later >= owner && shown(later) })
		})
		if shape.path == path && shape.mode != "" {
			return a.render(shape, func(s *trace.Stroke) bool { return shown(s.Owner) || s.Buried() })
		}
	}
	return Baseline{Version: &Version{}}
}

func (a *Account) render(shape form, selected func(*trace.Stroke) bool) Baseline {
	if shape.body.opaque != nil {
		v := *shape.body.opaque
		v.Mode = shape.mode
		return Baseline{Version: &v}
	}
	lines, strokes := shape.body.weave.Read(selected)
	b := Baseline{Version: Text(shape.mode, lines), owners: make([]*Outcome, len(lines))}
	for i, s := range strokes {
		if s != nil {
			b.owners[i] = a.owned(s.Owner)
		}
	}
	return b
}
