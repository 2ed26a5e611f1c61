package revert

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"code-timeline/capture"
	"code-timeline/capture/delta"
	"code-timeline/capture/journal"
	"code-timeline/capture/transaction"
	"code-timeline/store"
)

// reversal is a revert that has been worked out in memory.
type reversal struct {
	*journal.Reversal
	note, author string
	at           time.Time

	writes  []transaction.Write
	entries transaction.EntryChanges
	// deltas holds the files that entries gain, whose snapshots are to be kept.
	deltas []*delta.Delta
	// change is the entry that undoes committed code, or nil.
	change *store.Entry
	record revertRecord
}

// reverse takes the target's edits out of a rewrite, and works out what becomes of the entries.
func reverse(ctx context.Context, w *capture.Workspace, rewrite *journal.Rewrite, t target, note string) (*reversal, error) {
	v, err := find(ctx, w, rewrite, t)
	if err != nil {
		return nil, err
	}
	r := &reversal{Reversal: v, note: note, at: delta.Date(v.Look, nil, time.Time{}), record: revertRecord{ID: t.EntryID, Target: t}}
	if r.author, err = v.Repo.Identity(ctx); err != nil {
		return nil, err
	}
	out := v.TakeOut()
	r.record.Steps = out.Steps
	for _, s := range out.Entries {
		e, err := w.Timeline.Get(s.ID)
		if err != nil {
			return nil, err
		}
		r.entries.Verdicts = append(r.entries.Verdicts, transaction.Verdict{ID: e.ID, Status: store.StatusRejected, DecidedAt: r.at, Note: note})
		r.record.Verdicts = append(r.record.Verdicts, transaction.Verdict{ID: e.ID, Status: e.Status, DecidedAt: e.DecidedAt, Note: e.DecisionNote, Relayed: e.Relayed})
	}
	if len(out.Separated) > 0 {
		r.rejectSeparated(w, out)
	}
	if err := r.followRenames(w.Timeline, out.Renamed); err != nil {
		return nil, err
	}
	if v.NeedsChange() {
		if err := r.addInverseChange(out.Entries); err != nil {
			return nil, err
		}
	}
	if r.record.ID == "" {
		return nil, nothingToRevert(ctx, rewrite, t, v.Entry)
	}
	for _, e := range r.entries.Add {
		if err := e.Validate(); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// newEntry adds an entry that the revert makes. The revert is known by the id of the last such entry.
func (r *reversal) newEntry(status store.Status, title, explanation string, changes []journal.Change) *store.Entry {
	e := &store.Entry{
		ID: store.NewID(), Status: status, Date: r.at, Title: title, Explanation: explanation,
		Author: r.author, Origin: r.Origin(), DecidedAt: r.at, DecisionNote: r.note,
	}
	for _, c := range changes {
		d := delta.Describe(c, c.Edits())
		if r.Entry != nil && status == store.StatusRejected {
			delta.CarryNotes(r.Entry.Files, d)
		}
		e.Files, r.deltas = append(e.Files, d.File), append(r.deltas, d)
	}
	r.entries.Add, r.record.ID = append(r.entries.Add, e), e.ID
	return e
}

// rejectSeparated makes a rejected entry of the reverted edits, if those are only part of an entry or are unexplained.
func (r *reversal) rejectSeparated(w *capture.Workspace, out journal.TakenOut) {
	if source := r.Entry; source != nil {
		e := r.newEntry(store.StatusRejected, titled("Part of ", source.Title), source.Explanation, out.Separated)
		e.Date, e.Unit, e.Author, e.Agent = source.Date.Add(time.Millisecond), source.Unit, source.Author, source.Agent
		e.Topic = r.Index.Topics().Beside(r.Index.Find(source.ID))
		r.record.Separated = e.ID
		r.keepRest(out.Rest)
		return
	}
	place := out.Separated[0].Path
	if len(out.Separated) > 1 {
		place = fmt.Sprint(len(out.Separated), " files")
	}
	e := r.newEntry(store.StatusRejected, titled("Unexplained edit in ", place), "No reason was recorded for this edit.", out.Separated)
	e.Topic = store.OwnTopic()
	if made := out.Conversations; len(made) == 1 {
		e.Agent = w.KnownAgent(store.Agent{Conversation: made[0]})
	}
	r.record.Separated = e.ID
}

// keepRest gives a partly reverted entry new files, which hold only the edits that stay.
func (r *reversal) keepRest(rests []journal.Rest) {
	e, places := r.Entry.Clone(), slices.Repeat([]int{-1}, len(r.Entry.Files))
	e.Files = nil
	for i, f := range r.Entry.Files {
		at := slices.IndexFunc(rests, func(rest journal.Rest) bool { return slices.Contains(rest.Files, i) })
		if at >= 0 {
			rest := rests[at]
			// Several files of the entry become one here, and undoing the revert could not tell their lines apart again.
			r.record.Joined = r.record.Joined || len(rest.Files) > 1
			if first := slices.Min(rest.Files); first < i || rest.Empty() {
				places[i] = places[first]
				continue
			}
			d := delta.Describe(rest.Change, rest.Edits())
			delta.CarryNotes(r.Entry.Files, d)
			f, r.deltas = d.File, append(r.deltas, d)
		}
		places[i], e.Files = len(e.Files), append(e.Files, f)
	}
	r.replaceFiles(r.Entry, e, places)
}

// followRenames updates the entries that stay when a rename is reverted, so that they have the file's old name.
func (r *reversal) followRenames(timeline *store.Timeline, parts []journal.RenamedPart) error {
	for len(parts) > 0 {
		was, err := timeline.Get(parts[0].ID)
		if err != nil {
			return err
		}
		e, places := was.Clone(), make([]int, len(was.Files))
		for i := range places {
			places[i] = i
		}
		parts = slices.DeleteFunc(parts, func(p journal.RenamedPart) bool {
			if p.ID == e.ID {
				e.Files[p.File].Path = p.Source
			}
			return p.ID == e.ID
		})
		r.replaceFiles(was, e, places)
	}
	return nil
}

func (r *reversal) replaceFiles(before, after *store.Entry, places []int) {
	r.RenumberFiles(after.Summary(), places)
	r.entries.RenumberFiles = append(r.entries.RenumberFiles, transaction.NewFiles{ID: after.ID, Files: after.Files})
	r.record.Refiled = append(r.record.Refiled, refiled{transaction.NewFiles{ID: before.ID, Files: before.Files}, after.Summary().Files, places})
}

// addInverseChange makes the new change that undoes code whose entry must stay, as when it is committed. rejected lists
// the entries that were rejected instead.
func (r *reversal) addInverseChange(rejected []*store.Summary) error {
	var undone []*store.Summary
	if r.Entry != nil {
		undone = append(undone, r.Index.Find(r.Entry.ID))
	}
	undone = slices.DeleteFunc(append(undone, r.Dependents...), func(e *store.Summary) bool { return slices.Contains(rejected, e) })
	steps := r.AddInverseSteps()
	if len(steps) == 0 {
		if by := r.Index.Reverts()[r.record.Target.EntryID]; by != nil {
			return alreadyReverted(r.record.Target.EntryID, by)
		}
		return ErrAlreadyUndone
	}
	changes := make([]journal.Change, len(steps))
	for i, step := range steps {
		changes[i] = step.Change
	}
	r.change = r.newEntry(store.StatusChange, r.inverseTitle(undone), r.inverseReason(undone), changes)
	r.change.Topic, r.record.Change = store.OwnTopic(), r.change.ID
	if !r.Committed() && r.Has(undone[0].ID) {
		// In the same topic, the entry and its undoing cancel out in one commit.
		r.change.Topic = r.Index.Topics().Beside(undone[0])
	}
	for _, e := range undone {
		r.change.Reverts = append(r.change.Reverts, e.ID)
	}
	r.OwnInverseSteps(r.change.Summary(), steps)
	return nil
}

// inverseTitle returns the title of that change, worded as git revert would word it.
func (r *reversal) inverseTitle(undone []*store.Summary) string {
	if r.Commit != "" {
		return quotedTitle("Revert ", cmp.Or(r.record.Target.Subject, store.ShortID(r.Commit)))
	}
	if r.Partial {
		return quotedTitle("Revert part of ", undone[0].Title)
	}
	if original, again := strings.CutPrefix(undone[0].Title, "Revert "); again && len(undone[0].Reverts) > 0 {
		return titled(store.ReapplyPrefix, original)
	}
	return quotedTitle("Revert ", undone[0].Title)
}

func (r *reversal) inverseReason(undone []*store.Summary) string {
	const mostNamed = 20
	var sentences []string
	if r.Commit != "" {
		sentences = append(sentences, "This reverts the edits of commit "+store.ShortID(r.Commit)+" that no entry explains.")
	}
	for i, e := range undone[:min(len(undone), mostNamed)] {
		what := fmt.Sprintf("entry %s \"%s\"", store.ShortID(e.ID), e.Title)
		if i == 0 && r.Partial {
			what = "part of " + what
		}
		if commit := r.HeldIn(e.ID); commit != "" {
			what += " of commit " + store.ShortID(commit)
		}
		sentences = append(sentences, "This reverts "+what+".")
	}
	if len(undone) > mostNamed {
		sentences = append(sentences, fmt.Sprintf("It also reverts %d more entries that built on those.", len(undone)-mostNamed))
	}
	return strings.TrimSpace(r.note + "\n\n" + strings.Join(sentences, "\n"))
}

// titled joins two texts into a title, and shortens the second where they would be too long.
func titled(start, rest string) string {
	room := store.MaxTitle - len(start) - len(`…""`)
	if letters := []rune(rest); len(letters) > room {
		rest = string(letters[:room]) + "…"
	}
	return start + rest
}

func quotedTitle(start, title string) string { return titled(start+`"`, title) + `"` }
