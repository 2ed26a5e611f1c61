package store

import (
	"fmt"
	"testing"
)

func TestAHunkNumbersItsLinesOnBothSides(t *testing.T) {
	h := Hunk{OldStart: 4, NewStart: 7, Lines: []HunkLine{" a\n", "-b\n", "+-B\n", "+\n", " c"}}
	var got []string
	for i, line := range h.Numbered() {
		got = append(got, fmt.Sprintf("%d %d %d %s%q", i, line.Old, line.New, line.Kind().Sign(), line.Text()))
	}
	same(t, []string{`0 4 7  "a\n"`, `1 5 8 -"b\n"`, `2 6 8 +"-B\n"`, `3 6 9 +"\n"`, `4 6 10  "c"`}, got)
}
