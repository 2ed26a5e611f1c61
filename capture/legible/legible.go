// Package legible turns the bytes of a file in an older encoding into text to
// show. It is a guess for display, and is never applied to what is stored.
package legible

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"
)

// Decode returns s as valid UTF-8. Text that is not is read as GBK where it looks
// like that, and otherwise each stray byte as Windows-1252, which includes Latin-1.
func Decode(s string) string {
	if utf8.ValidString(s) {
		return s
	}
	if looksLikeGBK(s) {
		decoded, err := simplifiedchinese.GBK.NewDecoder().String(s)
		if err == nil && !strings.ContainsRune(decoded, utf8.RuneError) {
			return decoded
		}
	}
	var out strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		if r == utf8.RuneError && size == 1 {
			r = charmap.Windows1252.DecodeByte(s[0])
		}
		out.WriteRune(r)
		s = s[size:]
	}
	return out.String()
}

// looksLikeGBK reports whether the high bytes of s pair up as Chinese does.
// Accented Latin letters also come in pairs ("Größe"), but inside a word.
func looksLikeGBK(s string) bool {
	var chinese, doubtful int
	for i := 0; i < len(s); i++ {
		if s[i] < utf8.RuneSelf {
			continue
		}
		if i+1 == len(s) {
			return false
		}
		before, after := byteAt(s, i-1), byteAt(s, i+2)
		alone := before < utf8.RuneSelf && after < utf8.RuneSelf
		if s[i+1] < 0xa1 || alone && (isLetter(before) || isLetter(after)) {
			doubtful++
		} else {
			chinese++
		}
		i++
	}
	return chinese > doubtful
}

func byteAt(s string, i int) byte {
	if i < 0 || i >= len(s) {
		return ' '
	}
	return s[i]
}

func isLetter(b byte) bool {
	return 'a' <= b|0x20 && b|0x20 <= 'z'
}
