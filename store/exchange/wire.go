// Package exchange moves history in and out of the store: the JSON backup, the
// Node tool's files, and the mirror that a team shares through git.
//
// Whatever comes in is untrusted, and is merged by id: nothing local is lost,
// a second time changes nothing, and the order of merges does not matter. The
// Node tool's files are only ever read.
package exchange

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"code-timeline/store"
	"code-timeline/store/jsonfile"
)

// wireEntry is an entry in an export: the stored entry, overlaid with what the
// Node tool reads. Its own entries are the same shape without the stored part.
type wireEntry struct {
	store.Entry
	Date         string     `json:"date"`
	Commit       *string    `json:"commit"`
	Decision     *string    `json:"decision"`
	DecisionNote string     `json:"decisionNote"`
	FromProposal bool       `json:"fromProposal"`
	Files        []wireFile `json:"files"`
}

type wireFile struct {
	store.File
	LineStart *float64 `json:"lineStart"`
	LineEnd   *float64 `json:"lineEnd"`
	// Added is absent from the Node tool's files, and so tells them from ours.
	Added    *int    `json:"added"`
	Language string  `json:"language,omitempty"`
	Before   *string `json:"before"`
	After    string  `json:"after"`
	// Exact holds typed code that Before and After cannot carry.
	Exact         *exactCode       `json:"exact,omitempty"`
	Explicaciones nodeExplanations `json:"explicaciones,omitzero"`
}

type exactCode struct {
	Before store.Text `json:"before"`
	After  store.Text `json:"after"`
}

// The Node tool's spelling of what is not code.
const (
	nodeDeleted       = "// (fichero eliminado)"
	nodeBinary        = "(archivo binario, %d bytes)"
	nodeBinaryDeleted = "(archivo binario borrado)"
	nodeAuthorModel   = "quien escribió el cambio"
)

func toWire(e *store.Entry) *wireEntry {
	e = e.Stored()
	w := &wireEntry{
		Entry: *e, Date: e.Date.Format(time.RFC3339Nano), Commit: unlessZero(e.Commit),
		DecisionNote: e.DecisionNote, Files: make([]wireFile, len(e.Files)),
	}
	w.ImportedNotes = nil
	switch {
	case e.Status == store.StatusAccepted, e.Status == store.StatusRejected:
		w.Decision = new(string(e.Status))
	case !e.AppliedAt.IsZero():
		w.Decision = new(string(store.StatusAccepted))
	}
	w.FromProposal = w.Decision != nil
	languages := map[string]bool{}
	for _, m := range e.Extra {
		if m.Name == "language" && len(m.In) == 2 && m.In[0] == "files" {
			languages[m.In[1]] = true
		}
	}
	for i, key := range fileKeys(e.Files) {
		w.Files[i] = toWireFile(&e.Files[i])
		if !languages[key] {
			w.Files[i].Language = language(e.Files[i].Path)
		}
	}
	return w
}

// fileKeys returns how jsonfile.Member.In names each file.
func fileKeys(files []store.File) []string {
	paths := make([]string, len(files))
	for i := range files {
		paths[i] = files[i].Path
	}
	return jsonfile.ElementKeys(paths)
}

func unlessZero[T comparable](v T) *T {
	var zero T
	if v == zero {
		return nil
	}
	return &v
}

func orZero[T any](p *T) (v T) {
	if p != nil {
		v = *p
	}
	return v
}

func holdsFragments(f *store.File) bool {
	return f.Content == store.ContentTyped || f.Content == store.ContentProposed
}

func toWireFile(f *store.File) wireFile {
	w := wireFile{File: *f, LineStart: unlessZero(float64(f.LineStart)), LineEnd: unlessZero(float64(f.LineEnd)), Added: &f.Added}
	before, after := fragmentOf(f, store.SideBefore), fragmentOf(f, store.SideAfter)
	w.Before, w.After = unlessZero(before.text), cmp.Or(after.text, placeholder(f))
	w.Explicaciones = nodeExplanations{Before: toNodeExplanation(f.Explanations.Before, before), After: toNodeExplanation(f.Explanations.After, after)}
	var implied exactCode
	if holdsFragments(f) {
		implied = exactCode{store.Text(before.text), store.Text(w.After)}
	}
	if exact := (exactCode{f.Before, f.After}); exact != implied {
		w.Exact = &exact
	}
	return w
}

// fragment is one side of a file as the Node tool shows it.
type fragment struct {
	text string
	// lines holds the line number of each row of text; a gap is 0.
	lines []int
}

func fragmentOf(f *store.File, side store.Side) fragment {
	typed := f.After
	if side == store.SideBefore {
		typed = f.Before
	}
	var frag fragment
	var rows []string
	for _, h := range f.Hunks {
		if len(rows) > 0 {
			rows, frag.lines = append(rows, store.FragmentGap), append(frag.lines, 0)
		}
		for _, line := range h.Numbered() {
			if line.On(side) {
				rows, frag.lines = append(rows, strings.TrimSuffix(line.Text(), "\n")), append(frag.lines, line.Number(side))
			}
		}
	}
	frag.text = strings.Join(rows, "\n")
	if holdsFragments(f) && (f.Before != "" || f.After != "") {
		frag = fragment{text: string(typed), lines: f.FragmentLines(side)}
	}
	frag.text = strings.ToValidUTF8(frag.text, string(utf8.RuneError))
	return frag
}

// row returns the row of the fragment, from 1, that shows a line, or 0.
func (f fragment) row(line int) int {
	if line < 1 {
		return 0
	}
	return slices.Index(f.lines, line) + 1
}

// language is the Node tool's name for a file's language.
func language(file string) string {
	switch ext := strings.ToLower(strings.TrimPrefix(path.Ext(file), ".")); ext {
	case "go", "java", "swift", "c", "cpp", "php", "sql", "css", "scss", "html", "vue", "svelte", "json", "yaml", "applescript":
		return ext
	case "ts", "tsx":
		return "typescript"
	case "sh", "zsh":
		return "bash"
	default:
		named := map[string]string{"py": "python", "rb": "ruby", "rs": "rust", "kt": "kotlin", "h": "c", "cs": "csharp", "yml": "yaml", "md": "markdown"}
		return cmp.Or(named[ext], "javascript")
	}
}
