package advisor

import (
	"context"
	"slices"
	"strings"

	"code-timeline/capture"
	"code-timeline/capture/repo"
	"code-timeline/store"
)

// lineageFinder retraces what the live entries did to a file, one entry at a time.
type lineageFinder struct {
	timeline *store.Timeline
	survey   *capture.Survey
	// committed is the entries of the commit being made.
	committed []*store.Summary
}

// find returns the versions that the entries gave the file at path, by which a commit tells them from
// the user's own staged work. It ignores errors: if a version is missing, some lines only stay staged.
func (l lineageFinder) find(ctx context.Context, path string) repo.Lineage {
	lineage := repo.Lineage{OldPath: formerNames(l.committed)[path]}
	names, last := l.names(path), l.committed[len(l.committed)-1]
	versions := &lineage.Earlier
	series := l.survey.Series()
	for _, s := range l.survey.Live {
		if slices.ContainsFunc(s.Files, func(f store.FileSummary) bool { return names[f.Path] }) {
			composed, err := series.Add(ctx, []*store.Summary{s})
			if err != nil {
				return lineage
			}
			for _, f := range composed.Files {
				if names[f.Path] && f.After.Exists() && (!f.After.Opaque() || f.After.Data != nil) {
					*versions = append(*versions, string(f.After.Bytes()))
				}
			}
			lineage.InHistory = append(lineage.InHistory, l.headHashes(s, names)...)
		}
		if s == last {
			versions = &lineage.Later
		}
	}
	return lineage
}

// names returns every name that the live entries give the file at path.
func (l lineageFinder) names(path string) map[string]bool {
	names := map[string]bool{path: true}
	for known := 0; known != len(names); {
		known = len(names)
		for _, s := range l.survey.Live {
			for _, f := range s.Files {
				if f.OldPath != "" && (names[f.Path] || names[f.OldPath]) {
					names[f.Path], names[f.OldPath] = true, true
				}
			}
		}
	}
	return names
}

// headHashes returns the hash of the file in HEAD at the time when an entry that renames it was
// recorded. That is the content which git mv puts in the index under the new name.
func (l lineageFinder) headHashes(s *store.Summary, names map[string]bool) []string {
	e, err := l.timeline.Get(s.ID)
	if err != nil {
		return nil // An entry forgotten since the survey says nothing.
	}
	var hashes []string
	for _, f := range e.Files {
		if _, hash, ok := strings.Cut(f.HeadHash, ":"); ok && names[f.Path] && f.OldPath != "" {
			hashes = append(hashes, hash)
		}
	}
	return hashes
}
