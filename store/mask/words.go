package mask

import (
	"slices"
	"strings"
	"unicode"
)

const (
	lowers    = "abcdefghijklmnopqrstuvwxyz"
	uppers    = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	digits    = "0123456789"
	hexDigits = digits + "abcdefABCDEF"
)

func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// onlyOf reports whether every byte of s is in set.
func onlyOf(s, set string) bool { return strings.Trim(s, set) == "" }

func containsAny(s string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

func hasAny(words, wanted []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
}

// runs returns the stretches of ASCII letters and digits in s.
func runs(s string) []string {
	return strings.FieldsFunc(s, func(r rune) bool { return !strings.ContainsRune(lowers+uppers+digits, r) })
}

// splitRun cuts "myAPIKey2" into my, API, Key and 2.
func splitRun(run string) []string {
	var words []string
	start := 0
	for i := 1; i < len(run); i++ {
		startsCapitalised := isUpper(run[i]) && (isLower(run[i-1]) || i+1 < len(run) && isLower(run[i+1]))
		if startsCapitalised || isDigit(run[i]) != isDigit(run[i-1]) {
			words, start = append(words, run[start:i]), i
		}
	}
	return append(words, run[start:])
}

// lowerWords returns the words of a name in any style, in lower case.
func lowerWords(s string) []string {
	var words []string
	for _, run := range runs(s) {
		for _, word := range splitRun(run) {
			words = append(words, strings.ToLower(word))
		}
	}
	return words
}

// isReadable reports whether two thirds of the letters and digits in s belong to
// words, or to short parts that stand by themselves, such as "csrf" and "v2".
func isReadable(s string) bool {
	total, readable := 0, 0
	for _, run := range runs(s) {
		// A number at the end of a name, as in "protocol2025", counts for neither side.
		if name := strings.TrimRight(run, digits); !strings.ContainsAny(name, digits) && len(name) > 3 {
			run = name
		}
		total += len(run)
		words := splitRun(run)
		if len(run) <= 2 || len(run) <= 4 && len(words) == 1 {
			readable += len(run)
			continue
		}
		// A name has a number or two in it; a random value has them all over.
		if numbers := strings.FieldsFunc(run, unicode.IsLetter); len(numbers) > 2 {
			continue
		}
		for _, word := range words {
			if isPronounceable(strings.ToLower(word)) {
				readable += len(word)
			}
		}
	}
	return 3*readable >= 2*total
}

// isPronounceable reports whether a run of lower-case letters could be a word, or a few joined together.
func isPronounceable(word string) bool {
	vowels, consonants, rare := 0, 0, 0
	for _, c := range word {
		if consonants++; strings.ContainsRune("aeiouy", c) {
			vowels, consonants = vowels+1, 0
		}
		if strings.ContainsRune("jqxz", c) {
			rare++
		}
		if consonants > 5 {
			return false
		}
	}
	return len(word) >= 3 && len(word) <= 20 && 5*vowels+1 >= len(word) && 4*rare <= len(word)
}
