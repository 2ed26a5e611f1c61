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

// Writers returns the entry that wrote each of a file's lines today, or nil. The state must be settled.
func (s *State) Writers(path string) []*store.Summary {
	at := s.files.named(path, weave.All)
	if at < 0 {
		return nil
	}
	entries := map[string]*store.Summary{}
	var unplaced []*Part
	for _, p := range s.Parts {
		entries[p.ID] = p.Entry
		if _, held := s.History.Holds[p.Owner]; !held && s.beforeHistory(p) {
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
		for _, line := range s.standing(p, s.top[path].Lines) {
			if older[line] && writers[line] == nil {
				writers[line] = p.Entry
			}
		}
	}
	return writers
}

// beforeHistory reports whether a part may have been committed where no commit can be searched for it:
// it is typed code, or in a submodule, or the commit that it was recorded on is not known here.
func (s *State) beforeHistory(p *Part) bool {
	return p.Entry != nil && (p.typed() || p.Origin.Base == "" || s.History.missing[p.Origin.Base] || s.Disk.Nested(p.Path))
}

// standing returns where the lines that a part added are in a file, for each hunk most of whose words are there.
func (s *State) standing(p loaded, file []string) (lines []int) {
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

// Reformatted reports whether the white space of an entry's lines has been changed harmlessly. The state must be settled.
func (s *State) Reformatted(entryID string) bool {
	return s.files.has(func(step *weave.Step) bool { return step.Status == weave.Reformatted && step.Owner.ID == entryID })
}
