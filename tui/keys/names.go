package keys

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	tea "github.com/charmbracelet/bubbletea"
)

// Name returns a key press as the keymap spells it.
func Name(msg tea.KeyMsg) string {
	name := msg.String()
	if prefix, ok := strings.CutSuffix(name, " "); ok {
		return prefix + "space"
	}
	return name
}

// Separate returns the presses in a message. Keys typed faster than they are
// read arrive as one run of runes; pasted text stays whole.
func Separate(msg tea.KeyMsg) []tea.KeyMsg {
	if msg.Type != tea.KeyRunes || msg.Paste || len(msg.Runes) < 2 {
		return []tea.KeyMsg{msg}
	}
	presses := make([]tea.KeyMsg, len(msg.Runes))
	for i, r := range msg.Runes {
		presses[i] = tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}}
	}
	return presses
}

// Parse returns the key press that a name stands for.
func Parse(name string) (tea.KeyMsg, bool) {
	var msg tea.KeyMsg
	if len(name) > len("alt+") && strings.EqualFold(name[:len("alt+")], "alt+") {
		msg.Alt, name = true, name[len("alt+"):]
	}
	if name == " " || strings.EqualFold(name, "space") {
		msg.Type, msg.Runes = tea.KeySpace, []rune{' '}
		return msg, true
	}
	if r, size := utf8.DecodeRuneInString(name); size == len(name) && r != utf8.RuneError && unicode.IsGraphic(r) {
		msg.Type, msg.Runes = tea.KeyRunes, []rune{r}
		return msg, true
	}
	// Bubble Tea numbers its named keys downwards from -1, and control characters by their code.
	for t := tea.KeyF20; t <= tea.KeyBackspace; t++ {
		if name != "" && t != tea.KeyRunes && strings.EqualFold(t.String(), name) {
			msg.Type = t
			return msg, true
		}
	}
	return msg, false
}

func parseKey(name string, scope Scope) (string, error) {
	msg, ok := Parse(name)
	switch {
	case !ok:
		return "", fmt.Errorf(`%q is not a key; write one character or a name such as "space", "ctrl+n", "alt+x" or "f2"`, name)
	case msg.Type == tea.KeyCtrlC:
		return "", errors.New(`"ctrl+c" always quits; choose another key`)
	case scope == ScopeText && len(msg.Runes) > 0 && !msg.Alt:
		return "", fmt.Errorf(`%q could no longer be typed; choose a key such as "ctrl+s"`, name)
	}
	return Name(msg), nil
}

// EditsWords reports whether a key with alt is one that text inputs use to move or delete by word.
func EditsWords(msg tea.KeyMsg) bool {
	switch msg.String() {
	case "alt+b", "alt+f", "alt+d", "alt+left", "alt+right", "alt+backspace", "alt+delete":
		return true
	}
	return false
}
