package agent

import (
	"slices"
	"testing"
)

func FuzzAnswer(f *testing.F) {
	f.Add(`{"summary":"s","lines":[{"line":8,"text":"b"},{"line":"7","text":"a"},{"line":7,"text":"again"}]}`)
	f.Add("Claro: {x} ```{\"resumen\":\"\",\"lineas\":[{\"n\":20,\"que\":\"a\"}]}```")
	f.Add(`{"lines":[{"line":7.5,"text":"a"},{"line":1e99}]}`)
	shown := []codeLine{{number: 7}, {number: 8}, {number: 20}}
	f.Fuzz(func(t *testing.T, text string) {
		x, err := parseAnswer(text, shown)
		if err != nil {
			return
		}
		previous := 0
		for _, note := range x.Lines {
			if note.Line <= previous || note.Text == "" || !slices.Contains([]int{7, 8, 20}, note.Line) {
				t.Fatalf("kept %+v", x.Lines)
			}
			previous = note.Line
		}
	})
}

// FuzzEvents checks that the outcome does not depend on how a pipe cuts the output.
func FuzzEvents(f *testing.F) {
	f.Add(`{"type":"assistant","message":{"content":"x"}}`+"\r\n"+`{"type":"result","is_error":true,"api_error_status":401,"modelUsage":{"m":{"outputTokens":3}}}`, uint8(7))
	f.Add(`{"type":"item.completed","item":{"type":"agent_message","text":"a"}}`+"\n\n"+`{"type":"turn.completed"}`+"\n", uint8(0))
	f.Fuzz(func(t *testing.T, output string, size uint8) {
		read := func(engine Engine, size int) (o outcome) {
			w := &lineWriter{each: func(line []byte) { o.read(engine, line) }}
			for piece := range slices.Chunk([]byte(output), size) {
				_, _ = w.Write(piece)
			}
			w.flush()
			return o
		}
		for _, engine := range []Engine{Claude, Codex} {
			if whole, cut := read(engine, len(output)+1), read(engine, int(size)+1); whole != cut {
				t.Fatalf("%s: %+v whole, %+v in pieces", engine, whole, cut)
			}
		}
	})
}
