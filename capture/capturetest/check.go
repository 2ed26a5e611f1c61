package capturetest

import (
	"slices"
	"strings"
	"testing"

	"code-timeline/store"
)

// Equal fails the test unless got is want.
func Equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s:\n got %#v\nwant %#v", what, got, want)
	}
}

// WantError fails the test unless the message of err holds want.
func WantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("got error %v, want one with %q", err, want)
	}
}

// Must returns the value, and panics on an error.
func Must[T any](value T, err error) T {
	Check(err)
	return value
}

// Check panics on an error.
func Check(err error) {
	if err != nil {
		panic(err)
	}
}

// ChangedLines returns the removed and added lines of the files, such as "-old +new".
func ChangedLines(files ...store.File) string {
	var lines []string
	for _, f := range files {
		for _, h := range f.Hunks {
			for _, line := range slices.DeleteFunc(slices.Clone(h.Lines), func(l store.HunkLine) bool { return l[0] == ' ' }) {
				lines = append(lines, strings.TrimSuffix(string(line), "\n"))
			}
		}
	}
	return strings.Join(lines, " ")
}
