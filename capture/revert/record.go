package revert

import (
	"slices"

	"code-timeline/capture"
	"code-timeline/capture/journal"
	"code-timeline/capture/transaction"
	"code-timeline/store"
)

// revertRecord holds what is needed to undo a revert exactly. It is a page of the journal, so it can be lost, and a
// teammate never has it. The code then comes back from the entry's own patch. The page stores the names of these
// fields, so they must not change.
type revertRecord struct {
	// ID is the entry that the revert is known by. Each other entry that it rejected has a page with only this field.
	ID string
	// Target is what was reverted.
	Target target
	// Verdicts holds the entries that were rejected whole, as they were before.
	Verdicts []transaction.Verdict
	// Separated is the rejected entry that was made of part of another entry, or of unexplained edits. Change is the entry
	// that undoes committed code.
	Separated, Change string
	Refiled           []refiled
	// Joined says that the revert joined several files of the source entry into one, so that Separated cannot be put back
	// into that entry.
	Joined bool
	Steps  journal.Undone
	Forms  map[string]formOnDisk
}

// refiled holds an entry's files before and after a revert. Places gives the index in After of each file in Before, or
// -1.
type refiled struct {
	Before transaction.NewFiles
	After  []store.FileSummary
	Places []int
}

func (r *revertRecord) rejected() (ids []string) {
	if r.Separated != "" {
		ids = append(ids, r.Separated)
	}
	for _, v := range r.Verdicts {
		ids = append(ids, v.ID)
	}
	return ids
}

func recordPage(id string) store.JournalPage { return store.JournalPage{Folder: "reverts", Key: id} }

func writeRecord(w *capture.Workspace, r *revertRecord) error {
	for _, id := range r.rejected() {
		if err := store.WriteJournal(w.Timeline, recordPage(id), &revertRecord{ID: r.ID}); err != nil {
			return err
		}
	}
	return store.WriteJournal(w.Timeline, recordPage(r.ID), r)
}

// readRecord returns the record of the revert that rejected or made an entry, if its entries are all still as it left them.
func readRecord(w *capture.Workspace, index *store.Index, id string) *revertRecord {
	r := store.ReadJournal[revertRecord](w.Timeline, recordPage(id))
	if r != nil && r.ID != id {
		r = store.ReadJournal[revertRecord](w.Timeline, recordPage(r.ID))
	}
	if r == nil || r.Change != id && !slices.Contains(r.rejected(), id) {
		return nil
	}
	for _, other := range r.rejected() {
		if e := index.Find(other); e == nil || !e.Reverted() {
			return nil
		}
	}
	if change := index.Find(r.Change); r.Change != "" && (change == nil || change.Status != store.StatusChange) {
		return nil
	}
	return r
}
