package journal

import (
	"cmp"
	"slices"

	"code-timeline/capture/diff"
	"code-timeline/capture/weave"
	"code-timeline/store"
)

// Today returns the name that the file once at path has now.
func (s *State) Today(path string) string {
	if s.top[path] != nil {
		return path
	}
	for _, w := range s.files {
		if names := w.Names(); slices.Contains(names, path) {
			return cmp.Or(w.Name(weave.All), names[len(names)-1])
		}
	}
	// A commit renamed it, and the weave starts above that commit.
	if names := s.top.paths(); len(names) > 0 {
		return names[0]
	}
	return path
}

// Writers returns, for each line of a file's top version, the entry that wrote it, or nil if none did. The state must
// be settled.
func (s *State) Writers(path string) []*store.Summary {
	at := s.files.named(path, weave.All)
	if at < 0 {
		return nil
	}
	entries := map[string]*store.Summary{}
	var unplaced []*Part
	for _, p := range s.Parts {
		entries[p.ID] = p.Entry
		if _, held := s.History.Holds[p.Owner]; !held && s.outsideHistory(p) {
			unplaced = append(unplaced, p)
		}
	}
	var writers []*store.Summary
	var older []bool
	for _, l := range s.files[at] {
		if l.Removed != nil || weave.IsFact(l.Text) {
			continue
		}
		var writer *store.Summary
		if l.Added.InEntry() {
			writer = entries[l.Added.Owner.ID]
		}
		writers, older = append(writers, writer), append(older, l.Added == nil || l.Added.Committed())
	}
	for _, p := range slices.Backward(s.load(unplaced)) {
		for _, line := range s.locateAdded(p, s.top[path].Lines) {
			if older[line] && writers[line] == nil {
				writers[line] = p.Entry
			}
		}
	}
	return writers
}

// outsideHistory reports whether a part may have been committed somewhere that the History does not cover. That is so
// if its code was typed in, if it is in a submodule, or if the commit that it was recorded on is not known here.
func (s *State) outsideHistory(p *Part) bool {
	return p.Entry != nil && (p.typed() || p.Origin.Base == "" || s.History.missing[p.Origin.Base] || s.Disk.Nested(p.Path))
}

// locateAdded returns the indexes in a file of the lines that a part added. A hunk counts only if the file has at least
// half of its added lines with words.
func (s *State) locateAdded(p loadedPart, file []string) (lines []int) {
	hunks := diff.FileHunks(p.file)
	if p.file.Masked {
		hunks = unmask(hunks, nil, file)
	}
	for _, h := range hunks {
		_, after, edits := diff.Split(h)
		match := weave.Locate(after, h.NewStart-1, file)
		var found []int
		shown := 0
		for _, e := range edits {
			for i := e.NewStart; i < e.NewEnd; i++ {
				if match[i] >= 0 {
					found = append(found, match[i])
				}
				if weave.HasWords(after[i]) && match[i] >= 0 {
					shown++
				} else if weave.HasWords(after[i]) {
					shown--
				}
			}
		}
		if shown >= 0 {
			lines = append(lines, found...)
		}
	}
	return lines
}

// Has reports whether an entry has a step in the working tree or in a commit under HEAD.
func (s *State) Has(entryID string) bool {
	return s.files.has(func(step *weave.Step) bool { return step.Owner.ID == entryID }) ||
		slices.ContainsFunc(s.Parts, func(p *Part) bool { return p.ID == entryID && s.History.Holds[p.Owner].Commit != "" })
}

// Reformatted reports whether any of an entry's lines has been reformatted, which means a change of white space that
// cannot change its meaning. The state must be settled.
func (s *State) Reformatted(entryID string) bool {
	return s.files.has(func(step *weave.Step) bool { return step.Status == weave.Reformatted && step.Owner.ID == entryID })
}
