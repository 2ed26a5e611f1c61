package journal

import (
	"slices"

	"code-timeline/capture/weave"
	"code-timeline/store"
)

// TakenOut describes the uncommitted steps that a revert has taken out of the journal.
type TakenOut struct {
	// Entries lists the entries that were taken out in full, oldest first.
	Entries []*store.Summary
	// The next two fields are set if the target was limited to some lines. The first holds the changes that were taken
	// out, and the second what the target's entry still does to those files.
	Separated []Change
	Rest      []Rest
	// Conversations lists the conversations that may have written those lines.
	Conversations []string
	// Renamed lists the parts of other entries whose file has gone back to an earlier name.
	Renamed []RenamedPart
	// Steps is what Rewrite.PutBack needs.
	Steps Undone
}

// Rest is what an entry still does to a file from which some of its edits were taken.
type Rest struct {
	// Files holds the indexes of the entry's files that the change replaces. The change is empty if nothing is left of
	// them.
	Files []int
	Change
}

// RenamedPart is one of an entry's files, and the name that it now starts from.
type RenamedPart struct {
	weave.Owner
	Source string
}

// TakeOut removes the uncommitted edits from the state, as if they had never been made. The committed edits are left
// for inverse steps to undo. So are the uncommitted ones, if an entry that is partly committed builds on them.
func (v *Reversal) TakeOut() TakenOut {
	var out TakenOut
	if v.merged != nil {
		return out
	}
	v.takenOut = map[string]bool{}
	for _, e := range v.Index.All() {
		if v.wholeEntries[e.ID] && v.HeldIn(e.ID) == "" {
			v.takenOut[e.ID], out.Entries = true, append(out.Entries, e)
		}
	}
	steps := weave.Selection(func(s *weave.Step) bool { return s.InEntry() && v.takenOut[s.Owner.ID] })
	if !v.Committed() {
		v.files, steps = v.weaves, v.reverted
	} else if slices.ContainsFunc(v.files, func(w weave.Weave) bool { return len(w.Dependents(steps)) > 0 }) {
		v.takenOut = nil
		return TakenOut{}
	}
	for i, w := range v.files {
		if !w.Has(steps) {
			continue
		}
		out.Steps.add(w.Flatten(steps.Not()))
		out.Renamed = append(out.Renamed, renamedWithout(w, steps)...)
		v.files[i] = w.Undo(steps)
		if !w.Has(func(s *weave.Step) bool { return v.separated[s] }) {
			continue
		}
		if change, changed := v.between(v.read(w, steps.Not()), v.read(w, func(s *weave.Step) bool { return v.separated[s] || !steps(s) })); changed {
			out.Separated = append(out.Separated, change)
		}
		if v.Entry != nil {
			out.Rest = append(out.Rest, v.joinRest(i, w))
		}
	}
	for step := range v.separated {
		out.Conversations = append(out.Conversations, step.Actor.ConversationIDs()...)
	}
	slices.Sort(out.Conversations)
	out.Conversations = slices.Compact(out.Conversations)
	for id := range v.takenOut {
		v.dropParts(id)
	}
	v.readTop()
	return out
}

// joinRest joins the edits that the target's entry keeps in a file into one step, and returns their change. uncut is
// the file before anything was taken out of it.
func (v *Reversal) joinRest(file int, uncut weave.Weave) (rest Rest) {
	own := slices.DeleteFunc(uncut.Steps(), weave.Selection(v.owns).Not())
	for _, step := range own {
		if !slices.Contains(rest.Files, step.Owner.File) {
			rest.Files = append(rest.Files, step.Owner.File)
		}
	}
	one := *own[0]
	w := v.files[file].Join(v.owns, &one)
	// The change is described against the file as it was when the entry was written, plus any later steps whose lines
	// the entry went on to remove.
	needed := map[*weave.Step]bool{}
	for _, l := range w {
		needed[l.Added] = needed[l.Added] || l.Removed == &one
	}
	earlier := weave.Selection(func(s *weave.Step) bool { return s != &one && (s.Seq < one.Seq || needed[s]) })
	rest.Change, _ = v.between(v.read(w, earlier), v.read(w, func(s *weave.Step) bool { return s == &one || earlier(s) }))
	v.files[file] = w
	return rest
}

// renamedWithout lists the parts that were recorded under a name which the selected steps gave the file.
func renamedWithout(w weave.Weave, steps weave.Selection) (parts []RenamedPart) {
	if name := w.Name(steps.Not()); name == "" || name == w.Name(weave.All) {
		return nil
	}
	for _, step := range w.Steps() {
		upTo := weave.Selection(func(s *weave.Step) bool { return s.Seq < step.Seq })
		source := w.Name(func(s *weave.Step) bool { return upTo(s) && !steps(s) })
		if step.Uncommitted() && step.Status == weave.Recorded && !steps(step) && source != w.Name(upTo) {
			parts = append(parts, RenamedPart{step.Owner, source})
		}
	}
	return parts
}
