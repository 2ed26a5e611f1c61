package exchange

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"code-timeline/store"
	"code-timeline/store/jsonfile"
)

// incoming is a wireEntry with the fields that only some versions of the Node tool write.
type incoming struct {
	wireEntry
	Date json.RawMessage `json:"date"`

	// The earliest entries hold one file, and hold it themselves.
	File      string   `json:"file"`
	LineStart *float64 `json:"lineStart"`
	LineEnd   *float64 `json:"lineEnd"`
	Language  string   `json:"language"`
	Before    *string  `json:"before"`
	After     string   `json:"after"`

	// A test given with a new entry is stored unchecked.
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
	// undated says that its date is the Node tool's caller's own text, and unreadable.
	undated bool
}

// decodeEntry converts one element of "changes". It leaves the judging to its caller.
func decodeEntry(raw []byte) (decoded, error) {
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
	e.Test.At, _ = parseDate(in.Test.At)
	e.Test.Status = cmp.Or(e.Test.Status, store.TestUntested)
	e.Relation.Type = cmp.Or(e.Relation.Type, store.RelationContinuation)

	var dated bool
	if e.Date, dated = decodeDate(in.Date); !dated {
		if !d.fromNode {
			return decoded{}, fmt.Errorf("date: %.60s is not a date such as \"2026-01-31T09:00:00Z\"", cmp.Or(string(in.Date), "nothing"))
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
		in.Files = []wireFile{{File: store.File{Path: in.File}, LineStart: in.LineStart, LineEnd: in.LineEnd, Language: in.Language, Before: in.Before, After: in.After}}
	}
	decodeFiles(e, in.Files)
	return d, nil
}

func decodeFiles(e *store.Entry, files []wireFile) {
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

// fillFromNode keeps the Node tool's fragments as they are. They are cut short
// and carry no exact line numbers, so they cannot stand for a captured delta.
func (w *wireFile) fillFromNode(f *store.File, status store.Status, captured string) {
	f.Kind, f.Content = store.FileModified, store.ContentTyped
	if status != store.StatusChange {
		f.Content = store.ContentProposed
	}
	f.LineStart = lineNumber(orZero(w.LineStart))
	if f.LineStart > 0 {
		f.LineEnd = max(f.LineStart, lineNumber(orZero(w.LineEnd)))
	}
	f.Before, f.After = store.Text(orZero(w.Before)), store.Text(w.After)
	_, notBinary := fmt.Sscanf(w.After, nodeBinary, &f.Size)
	switch {
	case w.After == nodeDeleted:
		f.Kind, f.After = store.FileDeleted, ""
	case w.After == nodeBinaryDeleted:
		f.Kind, f.Content, f.After = store.FileDeleted, store.ContentBinary, ""
	case notBinary == nil && w.After == fmt.Sprintf(nodeBinary, f.Size):
		f.Content, f.After = store.ContentBinary, ""
	case captured == "archivo nuevo", f.Before == "" && f.LineStart == 0:
		f.Kind = store.FileAdded
	}
	f.Added, f.Removed = countChanges(string(f.Before), string(f.After))
	f.Explanations = store.Explanations{Before: w.Explicaciones.Before.explanation(f.LineStart), After: w.Explicaciones.After.explanation(f.LineStart)}
}

// placeholder is the Node tool's "after", which may not be empty, for a file with no code on that side.
func placeholder(f *store.File) string {
	binary := f.Content == store.ContentBinary
	switch {
	case binary && f.Kind == store.FileDeleted:
		return nodeBinaryDeleted
	case binary:
		return fmt.Sprintf(nodeBinary, f.Size)
	case f.Kind == store.FileDeleted:
		return nodeDeleted
	}
	return "(no lines recorded)"
}

// lineNumber makes a line of whatever number the Node tool's caller gave.
func lineNumber(n float64) int { return int(max(0, min(n, 1e9))) }

func extraText(extra jsonfile.Extra, in []string, name string) (text string) {
	if i := slices.IndexFunc(extra, func(m jsonfile.Member) bool { return m.Name == name && slices.Equal(m.In, in) }); i >= 0 {
		_ = json.Unmarshal(extra[i].Value, &text) // Anything but text is only carried along.
	}
	return text
}

// countChanges compares two fragments by their longest common run of lines.
func countChanges(before, after string) (added, removed int) {
	split := func(s string) []string {
		if s == "" {
			return nil
		}
		return strings.Split(strings.TrimSuffix(s, "\n"), "\n")
	}
	a, b := split(before), split(after)
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	// The Node tool cuts what it captures at 400 lines; far beyond that, all lines count as changed.
	if len(a)*len(b) > 1<<20 {
		return len(b), len(a)
	}
	common := make([]int, len(b)+1)
	for _, line := range a {
		diagonal := 0
		for j := range b {
			best := max(common[j], common[j+1])
			if line == b[j] {
				best = diagonal + 1
			}
			diagonal, common[j+1] = common[j+1], best
		}
	}
	return len(b) - common[len(b)], len(a) - common[len(b)]
}

func decodeDate(raw json.RawMessage) (time.Time, bool) {
	var text string
	if json.Unmarshal(raw, &text) == nil {
		return parseDate(text)
	}
	var milliseconds int64
	err := json.Unmarshal(raw, &milliseconds)
	date := time.UnixMilli(milliseconds).UTC()
	return date, err == nil && date.Year() > 1970 && date.Year() < 10000
}

// parseDate reads the unambiguous ways to write a date. One without a zone is UTC.
func parseDate(text string) (time.Time, bool) {
	layouts := [...]string{
		time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05", "2006-01-02T15:04Z07:00", "2006-01-02T15:04",
		"2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05 -0700", time.DateTime, "2006-01-02 15:04", time.DateOnly, "2006/01/02",
		time.RFC1123Z, time.RFC1123, "Mon Jan 2 15:04:05 2006 -0700", "Jan 2, 2006", "January 2, 2006", "2 Jan 2006",
	}
	for _, layout := range layouts {
		if date, err := time.Parse(layout, strings.TrimSpace(text)); err == nil {
			_, unwritable := date.MarshalText()
			return date, unwritable == nil
		}
	}
	return time.Time{}, false
}

// vet applies the rules for new entries. A backup of what a store already held
// passes as it is, so that it can always be restored.
func (d decoded) vet() error {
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

// parts returns the entry's parts. An entry of the Node tool's gains
// explanations without a date to show for it, so each counts as a revision.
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

// wireRun is a QA run in either tool's spelling.
type wireRun struct {
	store.Run
	At string `json:"at"`
}

func (w wireRun) run() (store.Run, error) {
	r := w.Run
	r.Result = ParseResult(string(r.Result))
	var dated bool
	if r.At, dated = parseDate(w.At); !dated {
		return r, fmt.Errorf("at: %.60q is not a date", w.At)
	}
	return r, r.Check()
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
