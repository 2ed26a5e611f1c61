// Package message writes commit messages and branch names from entries. What
// it returns holds no control character and no secret that mask recognises.
package message

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/text/unicode/norm"

	"code-timeline/advisor/markup"
	"code-timeline/store"
	"code-timeline/store/mask"
)

const (
	// width is the most columns that a subject or a wrapped line takes.
	width = 72
	// A long subject is cut between words only if that keeps at least shortestCut columns.
	shortestCut = 40
	// maxBranch is the most characters that a branch name has.
	maxBranch = 48
)

// ForTopic returns the message for a topic's commit, and how many secrets it masked. The entries are those that survive
// in the commit, oldest first, and there must be at least one. The subject is the topic's name, or the first title if the
// name is empty. The body has the reason of the entry that the subject names, then each other entry's title and reason.
// A reason that several entries give is written once.
func ForTopic(name string, entries []*store.Summary, style Style) (message string, secrets int) {
	clean := func(s string) string {
		s, found := Clean(s)
		secrets += found
		return s
	}
	var notes []Note
	var failing []string
	for _, e := range entries {
		note := Note{Title: markup.Line(clean(e.Title)), Reason: clean(e.Explanation)}
		if notes = append(notes, note); e.Test.Status == store.TestFailing {
			failing = append(failing, fmt.Sprintf("%q", note.Title))
		}
	}
	if name == entries[0].Title {
		name = ""
	}
	name = cmp.Or(markup.Line(clean(name)), notes[0].Title)
	whole := style.subject(withoutPeriod(name), entries)
	blocks := []string{cut(whole)}
	if blocks[0] != whole {
		blocks = append(blocks, wrap(name, width))
	}
	lead, rest := Arrange(name, notes)
	blocks = append(blocks, reflow(lead, width))
	for _, note := range rest {
		item := wrap(note.Title, width-2) + "\n" + reflow(note.Reason, width-2)
		blocks = append(blocks, markup.Hang("- ", "  ", strings.TrimSpace(item)))
	}
	if len(failing) > 0 {
		blocks = append(blocks, wrap("Tests are failing for "+strings.Join(failing, ", ")+".", width))
	}
	return strings.Join(slices.DeleteFunc(blocks, func(b string) bool { return b == "" }), "\n\n") + "\n", secrets
}

// Clean makes any text fit for a message, such as one that the user has edited, and counts the secrets it masked.
func Clean(text string) (clean string, secrets int) {
	text, secrets = mask.Text(strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n"))
	return markup.Visible(text), secrets
}

// Subject returns the first line of a message.
func Subject(message string) string {
	subject, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
	return subject
}

func withoutPeriod(title string) string {
	if len(title) > 1 && !strings.HasSuffix(title, "..") {
		return strings.TrimSuffix(title, ".")
	}
	return title
}

// cut shortens a subject to the width, between characters and if it can between words.
func cut(subject string) string {
	if ansi.StringWidth(subject) <= width {
		return subject
	}
	kept := ansi.Truncate(subject, width-1, "")
	if space := strings.LastIndexByte(subject[:len(kept)+1], ' '); space >= 0 && ansi.StringWidth(kept[:space]) >= shortestCut {
		kept = kept[:space]
	}
	return strings.TrimRight(kept, " ,;:") + "…"
}

// reflow wraps the long lines of a reason. Line breaks, code and tables stay as written.
func reflow(text string, columns int) string {
	var out []string
	fenced := false
	for line := range strings.SplitSeq(strings.TrimSpace(text), "\n") {
		line = strings.TrimRight(line, " \t")
		trimmed := strings.TrimLeft(line, " \t")
		if strings.HasPrefix(trimmed, "```") || strings.HasPrefix(trimmed, "~~~") {
			fenced = !fenced
		}
		switch {
		case strings.HasPrefix(line, "---") || strings.HasPrefix(line, "diff -") || strings.HasPrefix(line, "Index: "):
			// git am would take this for the end of the message.
			line = " " + line
		case fenced || trimmed != line || strings.HasPrefix(line, "|") || ansi.StringWidth(line) <= columns:
		case strings.HasPrefix(line, "- ") || strings.HasPrefix(line, "* "):
			line = markup.Hang(line[:2], "  ", wrap(line[2:], columns-2))
		default:
			line = wrap(line, columns)
		}
		out = append(out, line)
	}
	return strings.Join(out, "\n")
}

// wrap breaks a line at spaces only, so that a path or an address stays whole.
func wrap(line string, columns int) string {
	var out strings.Builder
	used := 0
	for word := range strings.FieldsSeq(line) {
		size := ansi.StringWidth(word)
		switch {
		case used == 0:
		case used+1+size > columns && !strings.HasPrefix(word, "---"):
			out.WriteByte('\n')
			used = 0
		default:
			out.WriteByte(' ')
			used++
		}
		out.WriteString(word)
		used += size
	}
	return out.String()
}

// Branch turns a title into a name that git takes for a branch.
func Branch(title string) string {
	title, _ = mask.Text(title)
	var words []string
	for word := range strings.FieldsFuncSeq(strings.ToLower(withoutAccents(title)), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r)
	}) {
		if len(words) > 0 && len([]rune(strings.Join(words, "-")+"-"+word)) > maxBranch {
			break
		}
		words = append(words, word)
	}
	name := []rune(strings.Join(words, "-"))
	if len(name) == 0 {
		return "topic"
	}
	return string(name[:min(len(name), maxBranch)])
}

// withoutAccents drops the marks of Latin letters. Other scripts need theirs.
func withoutAccents(s string) string {
	latin := false
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if !unicode.IsMark(r) {
			latin = unicode.Is(unicode.Latin, r)
		} else if latin {
			return -1
		}
		return r
	}, norm.NFD.String(s)))
}
