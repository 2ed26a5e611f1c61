package markup

import (
	"fmt"
	"strings"
)

// Count writes "1 entry" or "3 entries".
func Count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}

// List names the first few things and counts the others.
func List[T any](things []T, few int, separator string, name func(T) string) string {
	var names []string
	for _, thing := range things[:min(len(things), few)] {
		names = append(names, name(thing))
	}
	if more := len(things) - few; more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(names, separator)
}

// Name is a file or branch name as one visible line. Unlike Line, it keeps the spaces as they are.
func Name(s string) string {
	return strings.ReplaceAll(Visible(s), "\n", "␊")
}
