package store

import "testing"

func TestTypedCodeAfterTheLastGapEndsAtLineEnd(t *testing.T) {
	f := File{LineStart: 10, LineEnd: 40, Before: "a\n…\nc\n…\ne", After: "a\nb\n…\nc\n…\nd\ne\n"}
	same(t, []int{10, 11, 0, 13, 0, 39, 40}, f.FragmentLines(SideAfter))
	same(t, []int{10, 0, 12, 0, 38}, f.FragmentLines(SideBefore))

	f.After = "a\n…\nc\n… (cut short)"
	same(t, []int{10, 0, 12, 13}, f.FragmentLines(SideAfter))
	f.After = ""
	same(t, nil, f.FragmentLines(SideAfter))
}
