package delta

import (
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	"code-timeline/capture/journal"
	"code-timeline/store"
)

// Files returns the deltas as an entry stores them.
func Files(deltas []*Delta) []store.File {
	files := make([]store.File, len(deltas))
	for i, d := range deltas {
		files[i] = d.File
	}
	return files
}

// Date returns the date for an entry of the deltas. That is wanted, or now if wanted is zero, but always later than the
// uncommitted steps in their files. Since clocks can be set back, now is also made later than the last change that was
// recorded in this clone. A teammate's clock therefore matters only where the deltas build on that teammate's
// uncommitted lines.
func Date(l *journal.Look, deltas []*Delta, wanted time.Time) time.Time {
	after := func(earlier time.Time) {
		if !wanted.After(earlier) {
			wanted = earlier.Add(time.Millisecond)
		}
	}
	if wanted.IsZero() {
		wanted = time.Now()
		for _, e := range slices.Backward(l.Index.All()) {
			if e.Origin.Worktree != "" && e.Status == store.StatusChange {
				after(e.Date)
				break
			}
		}
	}
	for _, d := range deltas {
		if d.Result != nil {
			after(d.Change.State().Latest())
		}
	}
	return wanted.UTC()
}

// CheckNames fails if the store cannot hold the name of one of the files.
func CheckNames(deltas []*Delta) error {
	for _, d := range deltas {
		if !utf8.ValidString(d.Path + d.OldPath) {
			return fmt.Errorf("the name of %q is not UTF-8, which the store's JSON cannot hold; rename the file, or commit it with git", d.Path)
		}
	}
	return nil
}

// PrepareToSave checks that the deltas can be stored whole, and stores their snapshots.
func PrepareToSave(timeline *store.Timeline, deltas []*Delta) error {
	if err := CheckNames(deltas); err != nil {
		return err
	}
	for _, d := range deltas {
		if err := d.keepSnapshots(timeline); err != nil {
			return fmt.Errorf("keep a snapshot of %s: %w", d.Path, err)
		}
	}
	return nil
}

// keepSnapshots stores what the hunks cannot give back: the text after the
// Delta, from which the text before follows, or both sides of a binary file.
func (d *Delta) keepSnapshots(timeline *store.Timeline) error {
	var sides []*journal.Version
	switch d.Content {
	case store.ContentBinary, store.ContentLarge:
		sides = []*journal.Version{d.Change.Before, d.Result}
	case store.ContentText:
		sides = []*journal.Version{d.Result}
	}
	for _, v := range sides {
		if v.Content != store.ContentText && v.Data == nil {
			continue
		}
		if _, err := timeline.PutSnapshot(v.Bytes()); err != nil {
			return err
		}
	}
	return nil
}
