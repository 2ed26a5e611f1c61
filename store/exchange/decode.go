package exchange

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"code-timeline/store"
	"code-timeline/store/jsonfile"
)

// incoming is a backupEntry with the fields that only some versions of the Node tool write.
type incoming struct {
	backupEntry
	Date      json.RawMessage `json:"date"`
	DecidedAt string          `json:"decidedAt"`
	AppliedAt string          `json:"appliedAt"`

	// The earliest entries hold one file, and hold it themselves.
	File      string   `json:"file"`
	LineStart *float64 `json:"lineStart"`
	LineEnd   *float64 `json:"lineEnd"`
	Language  string   `json:"language"`
	Before    *string  `json:"before"`
	After     string   `json:"after"`

	// The Node tool does not check the test that is given with a new entry, so its date may be any text.
	Test struct {
		store.Test
		At string `json:"at"`
	} `json:"test"`
}

// decoded is an entry read from an export or from the Node tool.
type decoded struct {
	*store.Entry
	// fromNode says that ct did not write it.
	fromNode bool
	// undated says that its date cannot be read. The Node tool stores whatever text its caller gave.
	undated bool
}

// decodeEntry converts one element of "changes". The caller checks the result.
func decodeEntry(raw []byte) (decoded, error) {
	if !utf8.Valid(raw) {
		return decoded{}, errors.New("its text is not UTF-8; save the file as UTF-8")
	}
	var in incoming
	extra, err := jsonfile.Decode(raw, &in)
	if in.Format > store.Format {
		return decoded{}, &store.NewerFormatError{Path: "it", Format: in.Format}
	}
	if err != nil {
		return decoded{}, err
	}
	e := &in.Entry
	d := decoded{Entry: e, fromNode: e.Format == 0}
	e.Format, e.Extra = store.Format, extra
	e.Commit, e.DecisionNote, e.Test = orZero(in.Commit), in.DecisionNote, in.Test.Test
	if err := errors.Join(
		optionalDate("test.at", in.Test.At, &e.Test.At), optionalDate("decidedAt", in.DecidedAt, &e.DecidedAt), optionalDate("appliedAt", in.AppliedAt, &e.AppliedAt),
	); err != nil && !d.fromNode {
		return decoded{}, err
	}
	e.Test.Status = cmp.Or(e.Test.Status, store.TestUntested)
	e.Relation.Type = cmp.Or(e.Relation.Type, store.RelationContinuation)

	var dated bool
	if e.Date, dated = decodeDate(in.Date); !dated {
		if !d.fromNode {
			return decoded{}, notADate("date", strings.Trim(string(in.Date), `"`))
		}
		d.undated = true
		if len(in.Date) > 0 {
			e.Extra = e.Extra.Union(jsonfile.Extra{{Name: "dateAsGiven", Value: in.Date}})
		}
	}
	if d.fromNode {
		e.Status = cmp.Or(e.Status, store.StatusChange)
		e.Author = cmp.Or(e.Author, extraText(extra, nil, "by"))
		e.Origin.Branch = cmp.Or(e.Origin.Branch, extraText(extra, nil, "branch"))
		e.Origin.Base = cmp.Or(e.Origin.Base, extraText(extra, nil, "baseSha"))
	}
	if len(in.Files) == 0 && in.File != "" {
		in.Files = []backupFile{{File: store.File{Path: in.File}, LineStart: in.LineStart, LineEnd: in.LineEnd, Language: in.Language, Before: in.Before, After: in.After}}
	}
	decodeFiles(e, in.Files)
	detachEditedNote(&e.Clocks.Note, e.Note)
	detachEditedNote(&e.Clocks.DecisionNote, e.DecisionNote)
	return d, nil
}

// detachEditedNote handles a note that was edited in the exported file. It becomes a new note beside the original, so
// that editing an export never erases a local note.
func detachEditedNote(versions *store.NoteVersions, text string) {
	if !versions.Describe(text) {
		versions.Current = nil
	}
}

func decodeFiles(e *store.Entry, files []backupFile) {
	for i := range files {
		e.Files = append(e.Files, files[i].File)
	}
	var languages jsonfile.Extra
	for i, key := range fileKeys(e.Files) {
		w, f, place := &files[i], &e.Files[i], []string{"files", key}
		if w.Language != "" && w.Language != language(f.Path) {
			name, _ := json.Marshal(w.Language) // A string always encodes.
			languages = append(languages, jsonfile.Member{In: place, Name: "language", Value: name})
		}
		if w.Added == nil {
			w.fillFromNode(f, e.Status, extraText(e.Extra, place, "capturado"))
			continue
		}
		f.Added, f.LineStart, f.LineEnd = *w.Added, int(orZero(w.LineStart)), int(orZero(w.LineEnd))
		if w.Exact != nil {
			f.Before, f.After = w.Exact.Before, w.Exact.After
		} else if holdsFragments(f) {
			f.Before, f.After = store.Text(orZero(w.Before)), store.Text(w.After)
		}
	}
	e.Extra = e.Extra.Union(languages)
}

func extraText(extra jsonfile.Extra, in []string, name string) (text string) {
	if i := slices.IndexFunc(extra, func(m jsonfile.Member) bool { return m.Name == name && slices.Equal(m.In, in) }); i >= 0 {
		_ = json.Unmarshal(extra[i].Value, &text) // Anything but text is only carried along.
	}
	return text
}

// checkForImport applies the rules for new entries. An unedited entry from a backup is exempt from them, so that
// whatever a store held can always be restored.
func (d decoded) checkForImport() error {
	if err := d.Check(); err != nil {
		return err
	}
	if !d.fromNode && d.Parts().Entry().Clocks.Equal(d.Clocks) {
		return nil
	}
	if len(d.Files) == 0 {
		return errors.New("files: missing; an entry names at least one file")
	}
	e := *d.Entry
	if d.fromNode && e.Test.Status == store.TestAuto {
		e.Test.Status = store.TestManual // The Node tool asks for a command only when a test is changed.
	}
	return e.Validate()
}

// parts returns the entry's parts. The Node tool adds explanations to an entry without changing its date, so each
// explanation counts as one revision of the code.
func (d decoded) parts() store.Parts {
	p := d.Parts()
	if !d.fromNode || d.Clocks.Code != (store.Clock{}) {
		return p
	}
	for i := range d.Files {
		for _, x := range []*store.Explanation{d.Files[i].Explanations.Before, d.Files[i].Explanations.After} {
			if x != nil {
				p.Code.Clock.Tick++
			}
		}
	}
	return p
}

// nameEntry says which element of a list an error is about.
func nameEntry(position int, raw []byte, err error) error {
	var head struct{ ID, Title string }
	_ = json.Unmarshal(raw, &head) // The name is a courtesy; err says what is wrong.
	name := fmt.Sprintf("entry %d", position)
	if head.ID != "" {
		name += fmt.Sprintf(" (id %.64s)", head.ID)
	} else if head.Title != "" {
		name += fmt.Sprintf(" (%.60q)", head.Title)
	}
	return fmt.Errorf("%s: %w", name, err)
}

// backupRun is a QA run in either tool's spelling.
type backupRun struct {
	store.Run
	At string `json:"at"`
}

func (w backupRun) run() (store.Run, error) {
	r := w.Run
	r.Result = ParseResult(string(r.Result))
	err := optionalDate("at", w.At, &r.At)
	return r, cmp.Or(err, r.Check())
}

// ParseResult reads a QA result in either tool's words. Run.Check refuses any other.
func ParseResult(word string) store.RunResult {
	switch word {
	case "verde":
		return store.RunPass
	case "rojo":
		return store.RunFail
	}
	return store.RunResult(word)
}
