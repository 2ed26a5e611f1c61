package origin

import (
	"fmt"
	"strings"
	"testing"
)

// edit takes each side's lines with | between them.
func edit(old, added string) Edit {
	lines := func(text string) []string {
		if text == "" {
			return nil
		}
		return strings.Split(text, "|")
	}
	return Edit{lines(old), lines(added)}
}

// TestOf asks about each line that the first edit adds.
func TestOf(t *testing.T) {
	for name, test := range map[string]struct {
		edits []Edit
		want  string
	}{
		"indented":            {[]Edit{edit("send()", "if ok {|  send()|}")}, "added [] reformatted [{0 0}] added []"},
		"other line ending":   {[]Edit{edit("a\n|b\n", "a\r\n|b\r\n")}, "reformatted [{0 0}] reformatted [{0 1}]"},
		"joined":              {[]Edit{edit("f(|a,|b,|)", "f(a, b)")}, "reformatted [{0 0} {0 1} {0 2} {0 3}]"},
		"a prefix is changed": {[]Edit{edit("x = 10", "x = 1")}, "changed [{0 0}]"},
		"one among new ones":  {[]Edit{edit("timeout = 30", "// Why.|timeout = 60|retry()")}, "added [] changed [{0 0}] added []"},
		"by position":         {[]Edit{edit("alpha|beta", "one|two")}, "changed [{0 0}] changed [{0 1}]"},
		"like none":           {[]Edit{edit("alpha|beta", "one")}, "changed [{0 0} {0 1}]"},
		"a short line moved":  {[]Edit{edit("", "import os"), edit("import os", "")}, "moved [{1 0}]"},
		"the same by chance":  {[]Edit{edit("", "open()|return nil"), edit("close()|return nil", "")}, "added [] added []"},
		"changed in a move": {
			[]Edit{edit("", "func applyTheDiscount(cart) {|rate := 0.2|}"), edit("other()|func applyTheDiscount(cart) {|rate := 0.1|}", "")},
			"moved [{1 1}] changed [{1 2}] added []",
		},
	} {
		var got []string
		for line := range test.edits[0].New {
			kind, from := New(test.edits).Of(Place{0, line})
			got = append(got, fmt.Sprint(kind, " ", from))
		}
		if strings.Join(got, " ") != test.want {
			t.Errorf("%s: got %v, want %s", name, got, test.want)
		}
	}
}

func FuzzOf(f *testing.F) {
	f.Add("f(|a,|)", "f(a)||,", "x", "a,|)")
	f.Fuzz(func(t *testing.T, old, added, otherOld, otherAdded string) {
		edits := []Edit{edit(old, added), edit(otherOld, otherAdded)}
		c := New(edits)
		for line := range edits[0].New {
			kind, from := c.Of(Place{0, line})
			if (kind == Added) != (len(from) == 0) || kind.Cosmetic() != c.Cosmetic(Place{0, line}) {
				t.Errorf("line %d is %s from %v", line, kind, from)
			}
			for _, p := range from {
				if p.Line < 0 || p.Line >= len(edits[p.Edit].Old) {
					t.Errorf("line %d comes from %v, which is no line", line, p)
				}
			}
		}
	})
}
