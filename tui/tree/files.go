package tree

import (
	"cmp"
	"slices"
	"strings"

	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/tui/pane"
)

// File is a file under today's name, with what touched it.
type File struct {
	Path string
	// Entries are oldest first.
	Entries     []*store.Summary
	Unexplained *capture.Unexplained
	reviewed    int
}

// Collect lists the files in tree order, following renames. A proposal's files are listed only if it is given.
// It takes time in proportion to the history, so it belongs in the background.
func Collect(data *pane.Data, proposal *store.Summary) []*File {
	byPath := map[string]*File{}
	at := func(path string) *File {
		if byPath[path] == nil {
			byPath[path] = &File{Path: path}
		}
		return byPath[path]
	}
	add := func(entry *store.Summary) {
		for _, f := range entry.Files {
			file := at(f.Path)
			if old := byPath[f.OldPath]; old != nil && old != file && entry.Status == store.StatusChange {
				file.Entries, file.reviewed = append(file.Entries, old.Entries...), file.reviewed+old.reviewed
				delete(byPath, f.OldPath)
			}
			if n := len(file.Entries); n > 0 && file.Entries[n-1] == entry {
				continue
			}
			if file.Entries = append(file.Entries, entry); entry.Verified {
				file.reviewed++
			}
		}
	}
	for _, entry := range data.Index.All() {
		if entry.Status == store.StatusChange {
			add(entry)
		}
	}
	if proposal != nil {
		add(proposal)
	}
	for i, u := range slices.Backward(data.Pending.Unexplained) {
		at(u.Path).Unexplained = &data.Pending.Unexplained[i]
	}
	files := make([]*File, 0, len(byPath))
	for _, f := range byPath {
		files = append(files, f)
	}
	Sort(files)
	return files
}

// Sort puts files in tree order.
func Sort(files []*File) {
	slices.SortFunc(files, func(a, b *File) int { return comparePaths(a.Path, b.Path) })
}

// comparePaths orders folders before files at each level.
func comparePaths(a, b string) int {
	for {
		headA, restA, dirA := strings.Cut(a, "/")
		headB, restB, dirB := strings.Cut(b, "/")
		switch {
		case dirA && !dirB:
			return -1
		case dirB && !dirA:
			return 1
		case headA != headB || !dirA:
			return cmp.Compare(headA, headB)
		}
		a, b = restA, restB
	}
}
