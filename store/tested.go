package store

import "time"

// Tested is the code that a test result is about. It is not a field of Test, because the first release fingerprints
// Test and would take a new field there for an edit.
type Tested struct {
	// At is the Test.At of the result. If the two differ, the first release has set a later result, and Tested is out
	// of date.
	At    time.Time    `json:"at"`
	Files []TestedFile `json:"files"`
}

// TestedFile is one of an entry's files as it was when the test ran.
type TestedFile struct {
	Path string `json:"file"`
	// Sum fingerprints the content that git would store, and is empty if there was no such file.
	Sum string `json:"sum"`
	// Masked says that the file's secrets were masked first, so that Sum cannot confirm a guess at one.
	Masked bool `json:"masked,omitempty"`
}

// IsZero reports whether no code was noted.
func (t Tested) IsZero() bool { return t.At.IsZero() && len(t.Files) == 0 }

// TestedFiles returns the files as they were when the entry's test result was set, and whether that is known.
func (e *Entry) TestedFiles() (files []TestedFile, known bool) {
	if e.Tested.IsZero() || !e.Tested.At.Equal(e.Test.At) {
		return nil, false
	}
	return e.Tested.Files, true
}

// TestUpdate changes a test state. An empty or nil field keeps its value.
type TestUpdate struct {
	Status        TestStatus
	Command, Note *string
}

// SetTest changes an entry's test state. Giving a status records a new result, dated now, about the given files. A
// failure's note is cleared when the status is no longer failing.
func (t *Timeline) SetTest(id string, u TestUpdate, files ...TestedFile) (Revision, error) {
	return t.Update(id, func(e *Entry) error {
		if u.Status != "" {
			if e.Test.Status == TestFailing && u.Status != TestFailing {
				e.Test.Note = ""
			}
			e.Test.Status, e.Test.At, e.Tested = u.Status, now(), Tested{}
			if len(files) > 0 && u.Status != TestUntested {
				e.Tested = Tested{At: e.Test.At, Files: files}
			}
		}
		if u.Command != nil {
			e.Test.Command = *u.Command
		}
		if u.Note != nil {
			e.Test.Note = *u.Note
		}
		return nil
	})
}
