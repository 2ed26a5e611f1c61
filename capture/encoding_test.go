package capture_test

import (
	"slices"
	"testing"

	"code-timeline/capture"
)

func TestAStrayByteDoesNotGarbleTheOtherLinesOfAUTF8File(t *testing.T) {
	got := new(capture.Workspace).LinesToShow(t.Context(), "menu.txt", []string{"crème\n", "caf\xe9\n"})
	if want := []string{"crème\n", "café\n"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
