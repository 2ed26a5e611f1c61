package exchange

import (
	"cmp"
	"path"
	"strings"
	"time"

	"code-timeline/store"
	"code-timeline/store/jsonfile"
)

// backupEntry is an entry in a backup: the stored entry, with some fields added or replaced so that the Node tool can
// read it. That tool's own entries decode into the same type, and leave ct's fields empty.
type backupEntry struct {
	store.Entry
	Date         string       `json:"date"`
	Commit       *string      `json:"commit"`
	Decision     *string      `json:"decision"`
	DecisionNote string       `json:"decisionNote"`
	FromProposal bool         `json:"fromProposal"`
	Files        []backupFile `json:"files"`
}

type backupFile struct {
	store.File
	LineStart *float64 `json:"lineStart"`
	LineEnd   *float64 `json:"lineEnd"`
	// Added is absent from the files that the Node tool writes, which is how they are told from ct's.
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

// The texts that the Node tool writes in place of code, and in place of a model's name.
const (
	nodeDeleted       = "// (fichero eliminado)"
	nodeBinary        = "(archivo binario, %d bytes)"
	nodeBinaryDeleted = "(archivo binario borrado)"
	nodeAuthorModel   = "quien escribió el cambio"
)

func toBackupEntry(e *store.Entry) *backupEntry {
	e = e.Stored()
	w := &backupEntry{
		Entry: *e, Date: e.Date.Format(time.RFC3339Nano), Commit: unlessZero(e.Commit),
		DecisionNote: e.DecisionNote, Files: make([]backupFile, len(e.Files)),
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
		w.Files[i] = toBackupFile(&e.Files[i])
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

func toBackupFile(f *store.File) backupFile {
	w := backupFile{File: *f, LineStart: unlessZero(float64(f.LineStart)), LineEnd: unlessZero(float64(f.LineEnd)), Added: &f.Added}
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
