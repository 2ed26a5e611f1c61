package store

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// The limits of an entry.
const (
	// MaxFileBytes is the size of the largest file that is diffed.
	MaxFileBytes = 5 << 20
	// MaxFiles is the most files in one entry.
	MaxFiles = 2000
	// MaxTitle is the length of the longest title, in characters.
	MaxTitle = 300
	// MaxText is the size of the longest explanation, note or comment, in bytes.
	MaxText = 64 << 10

	// maxLine keeps arithmetic on line numbers from overflowing.
	maxLine = 1 << 30
)

// Validate reports the first rule that the entry breaks, naming the field or the limit.
// Fields that Add fills in may be empty.
func (e *Entry) Validate() error {
	return cmp.Or(append(e.violations(), e.checkShape())...)
}

// violations returns an error for each rule that the entry breaks. The rules apply to what is written here. An entry
// from elsewhere may break one, and can still be read and reviewed.
func (e *Entry) violations() []error {
	errs := []error{
		required("title", e.Title, "say in one line what changed"),
		required("explanation", e.Explanation, "say why"),
		textLimit("explanation", e.Explanation),
		textLimit("relationNote", e.Relation.Note),
		textLimit("unit", e.Unit.Type+e.Unit.Name),
		textLimit("note", e.Note),
		textLimit("note", e.DecisionNote),
		textLimit("note", e.AppliedNote),
		textLimit("note", e.Test.Note),
		textLimit("command", e.Test.Command),
	}
	if n := utf8.RuneCountInString(e.Title); n > MaxTitle {
		errs = append(errs, fmt.Errorf("title: %d characters is over the limit of %d; move the rest into the explanation", n, MaxTitle))
	}
	if e.Relation.Type == RelationJump {
		errs = append(errs, required("relationNote", e.Relation.Note, "a jump must say why the topic changes"))
	}
	if e.Test.Status == TestAuto {
		errs = append(errs, required("command", e.Test.Command, "the test status auto needs the command that runs the test"))
	}
	if len(e.Files) > MaxFiles {
		errs = append(errs, fmt.Errorf("files: %d is over the limit of 2,000 files in one entry; record them as several entries", len(e.Files)))
	}
	for i := range e.Files {
		for _, x := range []*Explanation{e.Files[i].Explanations.Before, e.Files[i].Explanations.After} {
			if x == nil {
				continue
			}
			errs = append(errs, textLimit("summary", x.Summary))
			for _, note := range x.Lines {
				errs = append(errs, textLimit("lineNotes", note.Text))
			}
		}
	}
	return slices.DeleteFunc(errs, func(err error) bool { return err == nil })
}

// validateChange refuses a change that breaks a rule, unless the entry already broke it in the same way.
func validateChange(before, after *Entry) error {
	old := before.violations()
	for _, err := range after.violations() {
		if !slices.ContainsFunc(old, func(o error) bool { return o.Error() == err.Error() }) {
			return err
		}
	}
	return after.check()
}

func required(field, value, advice string) error {
	if strings.TrimSpace(value) == "" {
		return fmt.Errorf("%s: missing; %s", field, advice)
	}
	return nil
}

func textLimit(field, value string) error {
	if len(value) > MaxText {
		return fmt.Errorf("%s: %d bytes is over the limit of 64 KiB; shorten it", field, len(value))
	}
	return nil
}

// oneOf accepts the empty value too.
func oneOf[T ~string](field string, value T, allowed ...T) error {
	if value == "" || slices.Contains(allowed, value) {
		return nil
	}
	names := make([]string, len(allowed))
	for i, name := range allowed {
		names[i] = string(name)
	}
	return fmt.Errorf("%s: %.40q is not one of %s", field, value, strings.Join(names, ", "))
}

func checkID(field, id string) error {
	if id == "" {
		return fmt.Errorf("%s: missing", field)
	}
	if !ValidID(id) {
		return fmt.Errorf("%s: %.80q may hold only letters, digits, '-' and '_', 64 at most", field, id)
	}
	return nil
}

func checkLines(field string, numbers ...int) error {
	for _, n := range numbers {
		if n < 0 || n > maxLine {
			return fmt.Errorf("%s: %d is not a line number", field, n)
		}
	}
	return nil
}

func (e *Entry) version() *int { return &e.Format }
func (e *Entry) check() error  { return e.Check() }

// Check reports what would make a stored entry unsafe to use, naming the field.
// Every entry that a timeline returns has passed it.
func (e *Entry) Check() error {
	if e.Status == "" {
		return errors.New("status: missing")
	}
	return cmp.Or(checkID("id", e.ID), e.checkShape())
}

func (e *Entry) checkShape() error {
	return cmp.Or(
		oneOf("status", e.Status, StatusChange, StatusProposal, StatusAccepted, StatusRejected),
		oneOf("overruled", e.Overruled, StatusProposal, StatusAccepted, StatusRejected),
		oneOf("relationType", e.Relation.Type, RelationStart, RelationContinuation, RelationJump),
		oneOf("test.status", e.Test.Status, TestUntested, TestAuto, TestManual, TestFailing),
		checkFiles("files", e.Files),
		checkFiles("proposed", e.Proposed),
		e.Marks.check(),
		CheckThreads(e.Threads),
		CheckThreads(e.MovedThreads),
		e.Regroupings.check(),
	)
}

func checkFiles(field string, files []File) error {
	for i := range files {
		if err := checkFile(&files[i]); err != nil {
			return fmt.Errorf("%s[%d].%w", field, i, err)
		}
	}
	return nil
}

func checkFile(f *File) error {
	if f.Path == "" {
		return errors.New("file: missing")
	}
	for i, h := range f.Hunks {
		if err := checkLines("start", h.OldStart, h.NewStart); err != nil {
			return fmt.Errorf("hunks[%d].%w", i, err)
		}
		for n, line := range h.Lines {
			if !line.Valid() {
				return fmt.Errorf("hunks[%d].lines[%d]: must begin with a space, '-' or '+'", i, n)
			}
		}
	}
	return cmp.Or(
		oneOf("kind", f.Kind, FileModified, FileAdded, FileDeleted, FileRenamed),
		oneOf("content", f.Content, ContentText, ContentBinary, ContentLarge, ContentIgnored, ContentSecret, ContentTyped, ContentProposed),
		checkLines("lineStart", f.LineStart), checkLines("lineEnd", f.LineEnd),
		checkLines("added", f.Added), checkLines("removed", f.Removed),
	)
}

// CheckThreads is Check for comment threads.
func CheckThreads(threads []Thread) error {
	for i, th := range threads {
		err := cmp.Or(checkID("id", th.ID), checkLines("anchor", th.Anchor.LineStart, th.Anchor.LineEnd))
		for _, m := range th.Messages {
			err = cmp.Or(err, checkID("messages.id", m.ID), oneOf("messages.role", m.Role, RoleReviewer, RoleAgent))
		}
		if err != nil {
			return fmt.Errorf("threads[%d].%w", i, err)
		}
	}
	return nil
}
