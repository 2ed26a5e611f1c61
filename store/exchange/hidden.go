package exchange

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"code-timeline/store"
	"code-timeline/store/mask"
)

// shortestQuote is the fewest bytes of a hidden file that are recognised in other text.
const shortestQuote = 8

// filterLFS is the one clean filter that hides nothing, since whoever can clone can fetch its files.
const filterLFS = "lfs"

// HiddenFile is a file that git encrypts, filters, ignores or overlooks, or whose name is usual for secrets.
type HiddenFile struct {
	// Filter names its clean filter, if it has one.
	Filter string
	// Untracked says that no commit will hold any of it.
	Untracked bool
	// Quotes holds the pieces of it that must not be repeated, as QuotesOf finds them.
	Quotes []string
	// Stored is the text that git does store of it.
	Stored string
}

// Hidden holds hidden files by path. Its methods make copies that are fit to share.
type Hidden map[string]HiddenFile

// FindHidden returns those of the paths that are hidden.
type FindHidden func(paths []string) (Hidden, error)

// QuotesOf returns the lines of a hidden file's text, and the values in them, that must not be quoted. It leaves out
// those in stored, which is what git stores of the file. With words set, a value counts even if it is a plain word.
func QuotesOf(text, stored string, words bool) []string {
	public := map[string]bool{}
	for line := range strings.Lines(stored) {
		public[strings.TrimSpace(line)] = true
	}
	var quotes []string
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); public[line] {
			continue
		}
		value := strings.Trim(line[strings.IndexAny(line, "=:")+1:], " \t\"',;")
		plain := !strings.ContainsFunc(value, func(c rune) bool { return !unicode.IsLetter(c) })
		if len(line) >= shortestQuote && strings.ContainsFunc(line, unicode.IsLetter) && !strings.Contains(line, mask.Placeholder) {
			quotes = append(quotes, line)
		}
		if len(value) >= shortestQuote && value != line && (words || !plain) && !strings.Contains(value, mask.Placeholder) && !strings.Contains(stored, value) {
			quotes = append(quotes, value)
		}
	}
	return quotes
}

// Text masks what a text quotes of the hidden files, and counts the quotes.
func (h Hidden) Text(text string) (string, int) {
	var found []string
	for _, f := range h {
		for _, quote := range f.Quotes {
			if strings.Contains(text, quote) {
				found = append(found, quote)
			}
		}
	}
	// A whole line goes before the value in it.
	slices.SortFunc(found, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	count := 0
	for _, quote := range found {
		count += strings.Count(text, quote)
		text = strings.ReplaceAll(text, quote, mask.Placeholder)
	}
	return text, count
}

// Summaries returns the summaries with their quotes of the hidden files masked, and counts those.
func (h Hidden) Summaries(entries []*store.Summary) (masked []*store.Summary, quotes int) {
	masked = slices.Clone(entries)
	for i, e := range masked {
		s := *e
		for _, text := range []*string{&s.Title, &s.Explanation, &s.Relation.Note, &s.Note, &s.DecisionNote, &s.Test.Command, &s.Test.Note, &s.Topic.Name, &s.TopicRename.Name} {
			var n int
			*text, n = h.Text(*text)
			quotes += n
		}
		masked[i] = &s
	}
	return masked, quotes
}

// Entry returns an entry without the code of hidden files and with its quotes of them masked, and counts both.
func (h Hidden) Entry(e *store.Entry) (*store.Entry, int) {
	m := &masker{hidden: h, hiddenOnly: true}
	if p := m.parts(e.Parts()); m.secrets > 0 {
		return p.Entry(), m.secrets
	}
	return e, 0
}

// Thread is Entry for a comment that belongs to no entry.
func (h Hidden) Thread(th store.Thread) (store.Thread, int) {
	m := &masker{hidden: h, hiddenOnly: true}
	m.thread(&th)
	return th, m.secrets
}

// SharedThread returns a thread as the shared history would hold it, and counts its secrets.
// code is that of its entry, if it has one, and root is the repository's folder.
func (h Hidden) SharedThread(th store.Thread, code store.Code, root string) (store.Thread, int) {
	m := &masker{root: root, hidden: h.withRecorded(slices.Concat(code.Files, code.Proposed))}
	m.thread(&th)
	return th, m.secrets
}

// PathsOf returns the files that an entry holds code of or has comments on.
func PathsOf(p store.Parts) []string {
	var paths []string
	for _, f := range p.AllFiles() {
		paths = append(paths, f.Path, f.SourcePath())
	}
	for _, th := range slices.Concat(p.Threads, p.MovedThreads) {
		paths = append(paths, th.Anchor.Path)
	}
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return path == "" })
}

// withRecorded returns h with two additions: the files that had a filter when they were recorded, which they may still
// have on another branch, and the quotes of the code that is withheld.
func (h Hidden) withRecorded(files []store.File) Hidden {
	all := Hidden{}
	maps.Copy(all, h)
	for i := range files {
		f := &files[i]
		if _, known := all[f.Path]; !known && f.Filter != "" && f.Filter != filterLFS {
			all[f.Path] = HiddenFile{Filter: f.Filter}
		}
		if file, hidden := all[f.Path]; hidden && all.withholds(f) {
			text := []string{string(f.Before), string(f.After)}
			for _, hunk := range f.Hunks {
				for _, line := range hunk.Lines {
					text = append(text, line.Text())
				}
			}
			file.Quotes = slices.Concat(file.Quotes, QuotesOf(strings.Join(text, "\n"), file.Stored, file.Filter != ""))
			all[f.Path] = file
		}
	}
	return all
}

// withholds reports whether a file's code or explanations may say more than git's commits will.
func (h Hidden) withholds(f *store.File) bool {
	file, hidden := h[f.Path]
	switch {
	case f.Content == store.ContentIgnored || f.Content == store.ContentSecret:
		return true
	case !hidden:
		return false
	case f.Content != store.ContentText:
		return true
	case f.Kind == store.FileDeleted && f.HeadHash == f.OldMode+":"+f.BeforeHash:
		return false
	}
	// Captured lines are those that git would store, under the rules of that time.
	return file.Untracked || file.Filter != "" && file.Filter != f.Filter
}

// withhold takes the code and the explanations out of a file, and reports whether it had any.
func withhold(f *store.File) bool {
	had := f.Explanations != store.Explanations{}
	f.Explanations = store.Explanations{}
	if len(f.Hunks) == 0 && f.Before == "" && f.After == "" {
		return had
	}
	if f.Content == store.ContentText {
		f.Content = store.ContentSecret
	}
	f.Hunks, f.Before, f.After, f.BeforeHash, f.AfterHash = nil, "", "", "", ""
	// An earlier release knows only Masked, which keeps it from applying a proposal that has no code.
	f.Withheld, f.Masked = true, true
	return true
}
