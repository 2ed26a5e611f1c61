package capture

import (
	"slices"
	"strings"
	"unicode"

	"code-timeline/capture/diff"
	"code-timeline/capture/weave"
	"code-timeline/store"
)

// maxSimilar is the most rejected proposals and reverts that the answer to a new entry lists.
const maxSimilar = 3

// maxComparedCode bounds the entries whose code is read to see whether a new one repeats it.
const maxComparedCode = 20

// similarRejections returns the rejected proposals and the reverts that a new entry resembles, newest first. An entry
// resembles one if it has much the same title or repeats most of its code. A proposal also does if it is on the same
// lines or the same unit.
func (w *Workspace) similarRejections(index *store.Index, e *store.Entry) (like []*store.Summary) {
	words, proposal, compared := titleWords(e.Title), e.Status != store.StatusChange, 0
	var undone map[string]*store.Summary
	for _, s := range slices.Backward(index.All()) {
		if !s.TurnedDown() {
			continue
		}
		if len(s.Reverts) > 0 && undone == nil {
			undone = index.Reverts()
		}
		sameFile, sameLines := placesInCommon(s, e)
		theirs := titleWords(strings.TrimPrefix(s.Title, "Revert "))
		shared := len(slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !slices.Contains(theirs, word) }))
		overlap := float64(shared) / float64(max(min(len(words), len(theirs)), 1))
		alike := overlap > 0.6 && (proposal || sameFile || shared > 1) ||
			proposal && (sameLines || sameFile && (overlap > 0.3 || e.Unit.Name != "" && e.Unit.Name == s.Unit.Name))
		if !alike && sameFile && compared < maxComparedCode {
			alike, compared = w.repeatsCode(e, s), compared+1
		}
		if alike && undone[s.ID] == nil {
			if like = append(like, s); len(like) == maxSimilar {
				break
			}
		}
	}
	return like
}

func placesInCommon(s *store.Summary, e *store.Entry) (sameFile, sameLines bool) {
	for _, old := range s.Files {
		for _, f := range e.Files {
			sameFile = sameFile || old.Path == f.Path
			sameLines = sameLines || old.Path == f.Path && old.LineStart <= f.LineEnd && f.LineStart <= old.LineEnd
		}
	}
	return sameFile, sameLines
}

// repeatsCode reports whether an entry adds more than half of the lines that were turned down or, if those only removed lines, removes them.
func (w *Workspace) repeatsCode(e *store.Entry, turnedDown *store.Summary) bool {
	earlier, err := w.Timeline.Get(turnedDown.ID)
	if err != nil {
		return false
	}
	unwanted, missed := changedWords(earlier)
	if earlier.Status == store.StatusChange {
		unwanted, missed = missed, unwanted
	}
	lines, removed := changedWords(e)
	if len(unwanted) == 0 {
		unwanted, lines = missed, removed
	}
	repeated := 0
	for line := range unwanted {
		if lines[line] {
			repeated++
		}
	}
	return 2*repeated > len(unwanted)
}

// changedWords returns the lines with words that an entry adds and removes, without their white space.
func changedWords(e *store.Entry) (added, removed map[string]bool) {
	added, removed = map[string]bool{}, map[string]bool{}
	note := func(into map[string]bool, lines []string) {
		for _, line := range lines {
			if weave.HasWords(line) {
				into[weave.Squeeze(line)] = true
			}
		}
	}
	for i := range e.Files {
		for _, h := range diff.FileHunks(&e.Files[i]) {
			before, after, edits := diff.Split(h)
			for _, edit := range edits {
				note(added, after[edit.NewStart:edit.NewEnd])
				note(removed, before[edit.OldStart:edit.OldEnd])
			}
		}
	}
	return added, removed
}

// titleWords returns the stems of a title's longer words.
func titleWords(title string) []string {
	const shortest, stem = 4, 4
	var words []string
	for _, word := range strings.FieldsFunc(strings.ToLower(title), func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) }) {
		if letters := []rune(word); len(letters) >= shortest {
			words = append(words, string(letters[:stem]))
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}
