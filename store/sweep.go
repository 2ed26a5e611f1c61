package store

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"code-timeline/store/jsonfile"
)

// commonplace is how many other files may hold a line before it stops being one entry's own.
const commonplace = 5

// sweeper follows a forgotten entry's lines through the rest of the data folder.
type sweeper struct {
	t     *Timeline
	entry *Entry
	paths map[string]bool
	// lines maps the entry's changed lines, trimmed, to whether it added them.
	lines map[string]bool
	// holders and elsewhere map a line to the names of what holds it, and to the other paths where it occurs.
	holders, elsewhere map[string]map[string]bool
	users              map[string][]snapshotUser
	// searched holds the ids of the other entries that could be read.
	searched map[string]bool
}

type snapshotUser struct{ name, path string }

// sweep removes the snapshots that hold e's lines, and names what else does.
func (t *Timeline) sweep(e *Entry) ([]string, error) {
	s := sweeper{
		t: t, entry: e, paths: map[string]bool{}, lines: map[string]bool{}, users: map[string][]snapshotUser{},
		holders: map[string]map[string]bool{}, elsewhere: map[string]map[string]bool{}, searched: map[string]bool{},
	}
	for _, f := range e.linesToForget() {
		s.paths[f.Path], s.paths[f.SourcePath()] = true, true
		for kind, line := range fileLines(&f) {
			if kind != LineContext && len(line) >= 4 && strings.ContainsFunc(line, isWordRune) {
				s.lines[line] = s.lines[line] || kind == LineAdded
			}
		}
	}
	if err := s.readOthers(); err != nil {
		return nil, err
	}
	names := map[string]bool{}
	for line := range s.lines {
		if len(s.elsewhere[line]) > commonplace {
			delete(s.lines, line)
		} else {
			maps.Copy(names, s.holders[line])
		}
	}
	if err := errors.Join(s.sweepSnapshots(names), s.sweepJournal(), s.sweepReadTexts()); err != nil {
		return nil, err
	}
	return append(slices.Sorted(maps.Keys(names)), s.otherFiles()...), nil
}

// linesToForget returns the entry's code as it is shown, or as it was recorded if it was squashed away.
func (e *Entry) linesToForget() []File {
	if e.Regrouped.Into != "" {
		e = e.Stored()
	}
	return slices.Concat(e.Files, e.Proposed)
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// fileLines yields each line that f holds, trimmed, with its kind in a diff.
func fileLines(f *File) iter.Seq2[LineKind, string] {
	return func(yield func(LineKind, string) bool) {
		for _, h := range f.Hunks {
			for _, line := range h.Lines {
				if !yield(line.Kind(), strings.TrimSpace(line.Text())) {
					return
				}
			}
		}
		for kind, side := range map[LineKind]Text{LineRemoved: f.Before, LineAdded: f.After} {
			for line := range strings.Lines(string(side)) {
				if !yield(kind, strings.TrimSpace(line)) {
					return
				}
			}
		}
	}
}

func (s *sweeper) readOthers() error {
	ids, _, err := s.t.listEntries()
	if err != nil {
		return err
	}
	for _, id := range ids {
		if id == s.entry.ID {
			continue
		}
		other, _, err := s.t.readEntry(id, true)
		if err != nil {
			continue // otherFiles searches what cannot be parsed.
		}
		s.searched[id] = true
		name := fmt.Sprintf("entry %s (%s)", ShortID(id), other.Title)
		for _, f := range other.Parts().AllFiles() {
			s.noteFile(name, &f)
		}
		for _, th := range slices.Concat(other.Stored().Threads, other.Stored().MovedThreads) {
			for _, line := range slices.Concat(th.Anchor.Above, th.Anchor.Quote, th.Anchor.Below) {
				s.noteLine(name, th.Anchor.Path, strings.TrimSpace(string(line)))
			}
		}
	}
	layers, _ := read[layersFile](s.t.folder, layersName, true)
	for _, l := range layers.value.Layers {
		s.noteFile(fmt.Sprintf("a %s edit to %s", l.Kind, l.File.Path), &l.File)
	}
	return nil
}

func (s *sweeper) noteFile(name string, f *File) {
	for _, hash := range []string{f.BeforeHash, f.AfterHash, f.HeadHash} {
		s.users[hash] = append(s.users[hash], snapshotUser{name, f.Path})
	}
	for _, line := range fileLines(f) {
		s.noteLine(name, f.Path, line)
	}
}

func (s *sweeper) noteLine(name, path, line string) {
	if _, ours := s.lines[line]; !ours {
		return
	}
	if s.holders[line] == nil {
		s.holders[line], s.elsewhere[line] = map[string]bool{}, map[string]bool{}
	}
	s.holders[line][name] = true
	if !s.paths[path] {
		s.elsewhere[line][path] = true
	}
}

// sweepSnapshots removes those that nothing else uses, and later versions of the
// entry's files that carry what it added. The users of any other that holds its lines join names.
func (s *sweeper) sweepSnapshots(names map[string]bool) error {
	dir := s.t.path(snapshotsName)
	hashes, err := readNames(dir)
	if err != nil || len(hashes) == 0 {
		return err
	}
	for _, hash := range hashes {
		users := s.users[hash]
		remove := len(users) == 0
		if !remove {
			holds, holdsAdded := s.snapshotHolds(hash)
			remove = holdsAdded && slices.ContainsFunc(users, func(u snapshotUser) bool { return s.paths[u.path] })
			for _, u := range users {
				if holds && !remove {
					names[u.name] = true
				}
			}
		}
		if remove {
			if err := os.Remove(filepath.Join(dir, hash)); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	return s.t.store.files.SyncDir(dir)
}

func (s *sweeper) snapshotHolds(hash string) (holds, holdsAdded bool) {
	content, _ := s.t.Snapshot(hash)
	for line := range bytes.Lines(content) {
		added, ours := s.lines[string(bytes.TrimSpace(line))]
		holds, holdsAdded = holds || ours, holdsAdded || added
	}
	return holds, holdsAdded
}

// otherFiles returns the files beside the entries that quote the entry:
// exports, drafts, damaged files and the Node tool's own.
func (s *sweeper) otherFiles() []string {
	// Each search reads a whole file, so only the longest lines are looked for.
	lines := slices.SortedFunc(maps.Keys(s.lines), func(a, b string) int { return len(b) - len(a) })
	var needles [][]byte
	for _, text := range append(lines[:min(len(lines), 200)], s.entry.Title, s.entry.Explanation) {
		if quoted, err := jsonfile.Compact(text, nil); err == nil && len(text) >= 8 {
			needles = append(needles, []byte(text), quoted[1:len(quoted)-1])
		}
	}
	var found []string
	for _, root := range []string{s.t.dir, s.t.store.path(stateName)} {
		_ = filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
			if err != nil || !d.Type().IsRegular() || s.accountedFor(path) {
				return nil
			}
			data, _ := os.ReadFile(path)
			// A PDF's text is compressed, so it may hold anything.
			if filepath.Ext(path) == ".pdf" || slices.ContainsFunc(needles, func(needle []byte) bool { return bytes.Contains(data, needle) }) {
				found = append(found, path)
			}
			return nil
		})
	}
	return found
}

// accountedFor reports whether path is removed with the entry, or was searched as an entry, a snapshot or a page of the journal.
func (s *sweeper) accountedFor(path string) bool {
	dir, name := filepath.Split(path)
	if strings.HasPrefix(dir, s.t.path(journalName)+string(filepath.Separator)) {
		return true
	}
	switch filepath.Clean(dir) {
	case s.t.path(snapshotsName), s.t.path(stagingName), filepath.Join(s.t.dir, stagingName, entriesName):
		return true
	case s.t.dir:
		return strings.HasPrefix(name, indexName)
	case s.t.path(entriesName):
		id, rest, _ := strings.Cut(name, ".")
		return id == s.entry.ID || s.searched[id] && (rest == "json" || rest == "json.bak")
	}
	return false
}
