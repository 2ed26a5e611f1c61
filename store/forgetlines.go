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

// A line that occurs in more than maxOtherFiles other files, such as "return nil", is too common to count as the
// forgotten entry's.
const maxOtherFiles = 5

// lineRemover looks for a forgotten entry's lines in the rest of the data folder. It deletes the caches that hold them,
// and names everything else that does.
type lineRemover struct {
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

// removeLines deletes the snapshots, journal pages and read texts that hold e's lines, and returns the names of what
// else holds them.
func (t *Timeline) removeLines(e *Entry) ([]string, error) {
	r := lineRemover{
		t: t, entry: e, paths: map[string]bool{}, lines: map[string]bool{}, users: map[string][]snapshotUser{},
		holders: map[string]map[string]bool{}, elsewhere: map[string]map[string]bool{}, searched: map[string]bool{},
	}
	for _, f := range e.linesToForget() {
		r.paths[f.Path], r.paths[f.SourcePath()] = true, true
		for kind, line := range fileLines(&f) {
			if kind != LineContext && len(line) >= 4 && strings.ContainsFunc(line, isWordRune) {
				r.lines[line] = r.lines[line] || kind == LineAdded
			}
		}
	}
	if err := r.readOthers(); err != nil {
		return nil, err
	}
	names := map[string]bool{}
	for line := range r.lines {
		if len(r.elsewhere[line]) > maxOtherFiles {
			delete(r.lines, line)
		} else {
			maps.Copy(names, r.holders[line])
		}
	}
	if err := errors.Join(r.removeSnapshots(names), r.removeJournalPages(), r.removeReadTexts()); err != nil {
		return nil, err
	}
	return append(slices.Sorted(maps.Keys(names)), r.otherFiles()...), nil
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

func (r *lineRemover) readOthers() error {
	ids, _, err := r.t.listEntries()
	if err != nil {
		return err
	}
	for _, id := range ids {
		if id == r.entry.ID {
			continue
		}
		other, _, err := r.t.readEntry(id, true)
		if err != nil {
			continue // otherFiles searches what cannot be parsed.
		}
		r.searched[id] = true
		name := fmt.Sprintf("entry %s (%s)", ShortID(id), other.Title)
		for _, f := range other.Parts().AllFiles() {
			r.noteFile(name, &f)
		}
		for _, th := range slices.Concat(other.Stored().Threads, other.Stored().MovedThreads) {
			for _, line := range slices.Concat(th.Anchor.Above, th.Anchor.Quote, th.Anchor.Below) {
				r.noteLine(name, th.Anchor.Path, strings.TrimSpace(string(line)))
			}
		}
	}
	layers, _ := read[layersFile](r.t.folder, layersName, true)
	for _, l := range layers.value.Layers {
		r.noteFile(fmt.Sprintf("a %s edit to %s", l.Kind, l.File.Path), &l.File)
	}
	return nil
}

func (r *lineRemover) noteFile(name string, f *File) {
	for _, hash := range []string{f.BeforeHash, f.AfterHash, f.HeadHash} {
		r.users[hash] = append(r.users[hash], snapshotUser{name, f.Path})
	}
	for _, line := range fileLines(f) {
		r.noteLine(name, f.Path, line)
	}
}

func (r *lineRemover) noteLine(name, path, line string) {
	if _, ours := r.lines[line]; !ours {
		return
	}
	if r.holders[line] == nil {
		r.holders[line], r.elsewhere[line] = map[string]bool{}, map[string]bool{}
	}
	r.holders[line][name] = true
	if !r.paths[path] {
		r.elsewhere[line][path] = true
	}
}

// removeSnapshots deletes the snapshots that nothing else uses, and later versions of the entry's files that have lines
// which it added. If any other snapshot holds its lines, the entries that use that snapshot are added to names.
func (r *lineRemover) removeSnapshots(names map[string]bool) error {
	dir := r.t.path(snapshotsName)
	hashes, err := readNames(dir)
	if err != nil || len(hashes) == 0 {
		return err
	}
	for _, hash := range hashes {
		users := r.users[hash]
		remove := len(users) == 0
		if !remove {
			holds, holdsAdded := r.snapshotHolds(hash)
			remove = holdsAdded && slices.ContainsFunc(users, func(u snapshotUser) bool { return r.paths[u.path] })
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
	return r.t.store.files.SyncDir(dir)
}

func (r *lineRemover) snapshotHolds(hash string) (holds, holdsAdded bool) {
	content, _ := r.t.Snapshot(hash)
	for line := range bytes.Lines(content) {
		added, ours := r.lines[string(bytes.TrimSpace(line))]
		holds, holdsAdded = holds || ours, holdsAdded || added
	}
	return holds, holdsAdded
}

// otherFiles returns the files beside the entries that quote the entry:
// exports, drafts, damaged files and the Node tool's own.
func (r *lineRemover) otherFiles() []string {
	// Each search reads a whole file, so only the longest lines are looked for.
	lines := slices.SortedFunc(maps.Keys(r.lines), func(a, b string) int { return len(b) - len(a) })
	var needles [][]byte
	for _, text := range append(lines[:min(len(lines), 200)], r.entry.Title, r.entry.Explanation) {
		if quoted, err := jsonfile.Compact(text, nil); err == nil && len(text) >= 8 {
			needles = append(needles, []byte(text), quoted[1:len(quoted)-1])
		}
	}
	var found []string
	for _, root := range []string{r.t.dir, r.t.store.path(stateName)} {
		_ = filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
			if err != nil || !d.Type().IsRegular() || r.accountedFor(path) {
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
func (r *lineRemover) accountedFor(path string) bool {
	dir, name := filepath.Split(path)
	if strings.HasPrefix(dir, r.t.path(journalName)+string(filepath.Separator)) {
		return true
	}
	switch filepath.Clean(dir) {
	case r.t.path(snapshotsName), r.t.path(stagingName), filepath.Join(r.t.dir, stagingName, entriesName):
		return true
	case r.t.dir:
		return strings.HasPrefix(name, indexName)
	case r.t.path(entriesName):
		id, rest, _ := strings.Cut(name, ".")
		return id == r.entry.ID || r.searched[id] && (rest == "json" || rest == "json.bak")
	}
	return false
}

// removeJournalPages removes each page that holds a line which the forgotten entry added.
func (r *lineRemover) removeJournalPages() error {
	return filepath.WalkDir(r.t.path(journalName), func(path string, d fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		if err != nil || d.IsDir() {
			return err
		}
		data, _ := os.ReadFile(path)
		for line, added := range r.lines {
			if added && bytes.Contains(data, []byte(line)) {
				return os.Remove(path)
			}
		}
		return nil
	})
}

// removeReadTexts removes each text that holds a line of the forgotten entry. Its mark then counts only while the file stays the same.
func (r *lineRemover) removeReadTexts() error {
	hashes, err := readNames(r.t.path(readTextsName))
	for _, hash := range hashes {
		content, _ := r.t.ReadText(hash)
		for line := range bytes.Lines(content) {
			if _, ours := r.lines[string(bytes.TrimSpace(line))]; ours {
				err = errors.Join(err, os.Remove(r.t.readTextPath(hash)))
				break
			}
		}
	}
	return err
}
