package keys

import (
	"slices"
	"unicode"
	"unicode/utf8"
)

// layouts pairs the letters of keyboards that have no Latin ones with what the same keys give on a US keyboard.
var layouts = [...]struct{ letters, latin string }{
	// Russian.
	{"йцукенгшщзхъфывапролджэячсмитьбю", "qwertyuiop[]asdfghjkl;'zxcvbnm,."},
	{"ХЪЖБЮ", "{}:<>"},
	// Where Ukrainian and Belarusian differ from it.
	{"їЇіў", "]}so"},
	// Greek.
	{"ςερτυθιοπασδφγηξκλζχψωβνμ", "wertyuiopasdfghjklzxcvbnm"},
	// Hebrew, which gives Latin capitals with shift.
	{"קראטוןםפשדגכעיחלךזסבהנמצתץ", "ertyuiopasdfghjklzxcvbnm,."},
}

// Latin returns the key that a US keyboard has in the place of a Cyrillic, Greek
// or Hebrew letter, so that commands work without a change of layout. Any other name is returned as it is.
func Latin(name string) string {
	letter, size := utf8.DecodeRuneInString(name)
	if size != len(name) || letter < utf8.RuneSelf {
		return name
	}
	if latin, ok := onUSKeyboard(letter); ok {
		return string(latin)
	}
	if latin, ok := onUSKeyboard(unicode.ToLower(letter)); ok {
		return string(unicode.ToUpper(latin))
	}
	return name
}

func onUSKeyboard(letter rune) (rune, bool) {
	for _, layout := range layouts {
		if at := slices.Index([]rune(layout.letters), letter); at >= 0 {
			return rune(layout.latin[at]), true
		}
	}
	return 0, false
}
