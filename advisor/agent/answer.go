package agent

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"code-timeline/store"
)

const (
	maxNoteRunes = 4000
	// maxAnswerStarts bounds the search for the JSON in an answer that has prose or code before it.
	maxAnswerStarts = 64
)

// answerSchema is in the strict form that Codex needs: every property required, no others allowed.
const answerSchema = `{"type":"object","additionalProperties":false,"required":["summary","lines"],"properties":{
"summary":{"type":"string"},
"lines":{"type":"array","items":{"type":"object","additionalProperties":false,"required":["line","text"],
"properties":{"line":{"type":"integer"},"text":{"type":"string"}}}}}}`

// answer is an engine's explanation. The Spanish keys are those of the Node tool, ct's predecessor,
// which wrapper scripts written for it still print.
type answer struct {
	Summary, Resumen string
	Lines, Lineas    []struct {
		Line, N   json.Number
		Text, Que string
	}
}

// parseAnswer reads an engine's explanation of the given lines. If it names one line that it was not
// shown, the whole answer is refused, because its other line numbers may be wrong too.
func parseAnswer(text string, shown []codeLine) (*store.Explanation, error) {
	a, ok := findAnswer(text)
	if !ok {
		return nil, fmt.Errorf("its answer is not the JSON that was asked for: %q", clip(text, 80))
	}
	x := &store.Explanation{Summary: cut(strings.TrimSpace(cmp.Or(a.Summary, a.Resumen)), maxNoteRunes), Lines: []store.LineNote{}}
	for _, note := range append(a.Lines, a.Lineas...) {
		number := cmp.Or(note.Line, note.N)
		n, err := number.Int64()
		if err != nil || !slices.ContainsFunc(shown, func(l codeLine) bool { return int64(l.number) == n }) {
			return nil, fmt.Errorf("it explained line %s, which is not among those it was shown", cmp.Or(cut(number.String(), 20), "0"))
		}
		said := strings.TrimSpace(cmp.Or(note.Text, note.Que))
		if said != "" && !slices.ContainsFunc(x.Lines, func(l store.LineNote) bool { return l.Line == int(n) }) {
			x.Lines = append(x.Lines, store.LineNote{Line: int(n), Text: cut(said, maxNoteRunes)})
		}
	}
	if len(x.Lines) == 0 && x.Summary == "" {
		return nil, errors.New("its answer explains nothing")
	}
	slices.SortFunc(x.Lines, func(a, b store.LineNote) int { return a.Line - b.Line })
	return x, nil
}

func findAnswer(text string) (answer, bool) {
	for range maxAnswerStarts {
		start := strings.IndexByte(text, '{')
		if start < 0 {
			break
		}
		var a answer
		if json.NewDecoder(strings.NewReader(text[start:])).Decode(&a) == nil && (a.Lines != nil || a.Lineas != nil) {
			return a, true
		}
		text = text[start+1:]
	}
	return answer{}, false
}
