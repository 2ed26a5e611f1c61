package keys

import (
	"testing"
	"unicode/utf8"
)

func TestEachLetterOfALayoutHasItsLatinKey(t *testing.T) {
	for _, layout := range layouts {
		if utf8.RuneCountInString(layout.letters) != len(layout.latin) {
			t.Errorf("%q and %q differ in length", layout.letters, layout.latin)
		}
	}
	for typed, want := range map[string]string{"о": "j", "П": "G", "ъ": "]", "Ж": ":", "і": "s", "Ξ": "J", "ל": "k", "é": "é", "ctrl+d": "ctrl+d"} {
		if got := Latin(typed); got != want {
			t.Errorf("%s is taken as %s, want %s", typed, got, want)
		}
	}
}
