package list

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// name is a row; an empty one is a heading.
type name string

func (n name) Key() string { return string(n) }

func screen(l *List[name]) []string {
	return l.View(func(n name, selected bool) string {
		if selected {
			return ">" + string(n)
		}
		return string(n)
	})
}

func TestNewRowsLeaveTheCursorWhereItIsOnScreen(t *testing.T) {
	var l List[name]
	l.SetHeight(3)
	l.SetRows([]name{"", "a", "b", "c", "d"})
	l.Select("c")
	for _, step := range []struct {
		rows []name
		want []string
	}{
		{[]name{"", "x", "y", "a", "b", "c", "d"}, []string{"b", ">c", "d"}},
		{[]name{"", "x", "b", "z", "d", "e"}, []string{"z", ">d", "e"}},
		{[]name{"", "x", "b"}, []string{"", "x", ">b"}},
	} {
		if l.SetRows(step.rows); !slices.Equal(screen(&l), step.want) {
			t.Fatalf("with rows %q the screen is %q, want %q", step.rows, screen(&l), step.want)
		}
	}
}

func TestTheCursorIsAlwaysOnAVisibleRow(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var l List[name]
		l.SetHeight(4)
		t.Repeat(map[string]func(*rapid.T){
			"rows": func(t *rapid.T) {
				rows := rapid.Permutation([]name{"", "", "", "a", "b", "c", "d", "e", "f"}).Draw(t, "rows")
				rows, before := rows[:rapid.IntRange(0, len(rows)).Draw(t, "kept")], l.CurrentKey()
				if l.SetRows(rows); before != "" && slices.Contains(rows, name(before)) && l.CurrentKey() != before {
					t.Fatalf("the cursor left %q", before)
				}
			},
			"move":   func(t *rapid.T) { l.Move(rapid.IntRange(-12, 12).Draw(t, "by")) },
			"resize": func(t *rapid.T) { l.SetHeight(rapid.IntRange(-1, 12).Draw(t, "height")) },
			"click":  func(t *rapid.T) { l.Click(rapid.IntRange(-1, 12).Draw(t, "row")) },
			"": func(t *rapid.T) {
				if _, total := l.Position(); total > 0 && !slices.Contains(screen(&l), ">"+l.CurrentKey()) {
					t.Fatalf("no cursor in %q", screen(&l))
				}
			},
		})
	})
}
