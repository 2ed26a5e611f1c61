// Package mask hides keys, tokens and passwords in text that is about to be
// shared. Masking is deterministic and idempotent, and keeps every line break.
// It recognises secrets by their form, so it lowers the risk and cannot remove it.
package mask

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Placeholder stands where a secret was.
const Placeholder = "[masked]"

// Text returns s with its secrets replaced, and how many there were.
func Text(s string) (masked string, count int) {
	lines, count := Lines(strings.SplitAfter(s, "\n"))
	if count == 0 {
		return s, 0
	}
	return strings.Join(lines, ""), count
}

// Lines is Text for text that is already cut into lines. It leaves its argument alone.
func Lines(lines []string) (masked []string, count int) {
	masked = slices.Clone(lines)
	// A key counts once, however many lines it has.
	inKey, counted := false, false
	var above openName
	for i, line := range lines {
		if body := keyBody(line, inKey); body != "" {
			masked[i] = strings.Replace(line, body, Placeholder, 1)
			if !counted {
				count++
			}
			inKey, counted, above = true, true, openName{}
			continue
		}
		var n int
		masked[i], n = maskLine(line, above)
		count += n
		inKey, counted, above = inKeyAfter(masked[i], inKey), false, openAfter(masked[i], above)
	}
	return masked, count
}

// Matches reports whether masked is original, with any stretches of it replaced by Placeholder.
func Matches(masked, original string) bool {
	head, rest, found := strings.Cut(masked, Placeholder)
	if !found {
		return masked == original
	}
	original, ok := strings.CutPrefix(original, head)
	for ok {
		var piece string
		if piece, rest, found = strings.Cut(rest, Placeholder); !found {
			return len(original) > len(piece) && strings.HasSuffix(original, piece)
		}
		_, original, ok = strings.Cut(original, piece)
	}
	return false
}

// span is the bytes of a line that hold a secret.
type span struct{ start, end int }

// maskLine masks one line. If the lines before it named a secret without giving its value, above is that name.
func maskLine(line string, above openName) (masked string, count int) {
	// Masking one secret can uncover the form of another, so repeat until nothing changes.
	for {
		before := count
		hide := func(secrets []span) {
			line, count = replace(line, secrets), count+len(secrets)
		}
		for _, i := range hints().formsIn(line) {
			hide(forms()[i].find(line))
		}
		hide(namedSecrets(line))
		hide(above.secretIn(line))
		if count == before {
			return line, count
		}
	}
}

// replace puts Placeholder in place of each span. They must be in order and must not overlap.
func replace(line string, secrets []span) string {
	if len(secrets) == 0 {
		return line
	}
	var out strings.Builder
	done := 0
	for _, s := range secrets {
		out.WriteString(line[done:s.start] + Placeholder)
		done = s.end
	}
	return out.String() + line[done:]
}

// isMasked also recognises a Placeholder whose last bracket was taken for punctuation.
func isMasked(value string) bool { return strings.Contains(value, Placeholder[:len(Placeholder)-1]) }

// lazy compiles a pattern when it is first used, so that starting ct does not pay for it.
func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
