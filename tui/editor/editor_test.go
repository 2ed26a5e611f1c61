//go:build unix

package editor

import (
	"io"
	"os"
	"strings"
	"testing"
)

func TestAMessageSavedOnWindowsReadsLikeAnyOther(t *testing.T) {
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	t.Setenv("VISUAL", `edit() { was=$(cat "$2"); printf '\357\273\277%s\r\n\r\nBody\r\n' "$was" > "$2"; }; edit`)
	got, err := Prose("COMMIT_EDITMSG", "Subject", nil, io.Discard)
	if err != nil || got != "Subject\n\nBody" {
		t.Errorf("got %q, %v", got, err)
	}
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("%v is left behind", left)
	}
}

func TestAFailingEditorIsNamed(t *testing.T) {
	t.Setenv("VISUAL", "false")
	if _, err := Edit("a.go", "package a\n", nil, io.Discard); err == nil || !strings.Contains(err.Error(), "the editor (false) failed") {
		t.Errorf("got %v", err)
	}
}
