package agent

import (
	"crypto/rand"
	"fmt"
	"strings"
	"text/template"
	"unicode"

	"code-timeline/assets/prompts"
	"code-timeline/store"
)

// maxPromptBytes is far larger than any proposal that a person would review, and smaller than the
// engines' limits on standard input.
const maxPromptBytes = 1 << 20

// Order is the instruction to write an accepted proposal. It is what a Job
// sends, and can be pasted into a running agent.
func Order(e *store.Entry) (string, error) {
	id := store.ShortID(e.ID)
	switch e.Status {
	case store.StatusAccepted:
	case store.StatusChange:
		return "", fmt.Errorf("%s is already written", id)
	default:
		return "", fmt.Errorf("only an accepted proposal can be applied; accept %s first", id)
	}
	type file struct {
		Path, Before, After string
		Line                int
	}
	data := struct {
		ID, Fence, Title, Reason, DecisionNote string
		Files                                  []file
	}{ID: id, Fence: newFence(), Title: e.Title, Reason: e.Explanation, DecisionNote: e.DecisionNote}
	for _, f := range e.Files {
		data.Files = append(data.Files, file{f.Path, strings.TrimSuffix(string(f.Before), "\n"), strings.TrimSuffix(string(f.After), "\n"), f.LineStart})
	}
	return render(prompts.Apply, data)
}

// newFence returns a random marker to put around untrusted text. The text cannot contain it, and so
// cannot end its own block.
func newFence() string { return "DATA-" + rand.Text()[:12] }

func render[Data any](source string, data Data) (string, error) {
	tmpl, err := template.New("prompt").Parse(source)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	if err := tmpl.Execute(&out, data); err != nil {
		return "", err
	}
	if out.Len() > maxPromptBytes {
		return "", fmt.Errorf("the prompt would be over the limit of %d MiB; apply the proposal directly", maxPromptBytes>>20)
	}
	return spellControls(out.String()), nil
}

// spellControls writes control characters as \x1b and so on, because the prompt may be pasted into a terminal.
func spellControls(text string) string {
	var out strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			fmt.Fprintf(&out, `\x%02x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
