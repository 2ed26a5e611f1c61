package exchange

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"code-timeline/store"
	"code-timeline/store/jsonfile"
	"code-timeline/store/mask"
)

// ExportFormat names the JSON backup. The Node tool writes and reads the same.
const ExportFormat = "code-timeline/v1"

// Exported counts what a backup holds.
type Exported struct {
	Entries int
	// Secrets counts the keys, tokens and passwords in it. A backup is exact, so none is masked.
	Secrets int
}

// Export streams a project's whole history to out, one entry in memory at a
// time. progress may be nil. An entry that cannot be read is a store warning.
func Export(ctx context.Context, out io.Writer, p store.Project, t *store.Timeline, progress func(done, total int)) (Exported, error) {
	index, indexErr := t.Scan()
	runs, runsErr := t.Runs()
	threads, threadsErr := t.AllLooseThreads()
	if err := errors.Join(indexErr, runsErr, threadsErr); err != nil {
		return Exported{}, err
	}
	w := jsonWriter{out: bufio.NewWriterSize(out, 64<<10)}
	w.value("{\n  \"format\": ", 1, ExportFormat, nil)
	w.value(",\n  \"exportedAt\": ", 1, time.Now().UTC().Format("2006-01-02T15:04:05.000Z"), nil)
	w.value(",\n  \"project\": ", 1, struct {
		store.Project
		GithubRemote *string `json:"githubRemote"`
	}{p, unlessZero(p.GithubRemote)}, nil)
	w.text(",\n  \"changes\": [")

	result := Exported{Secrets: looseSecrets(p, runs, threads)}
	separator := "\n    "
	for i, s := range index.All() {
		if err := errors.Join(w.err, ctx.Err()); err != nil {
			return Exported{}, err
		}
		e, err := t.Settled(s.ID)
		if errors.Is(err, store.ErrNotFound) {
			continue // Forgotten since the scan.
		}
		if err != nil {
			return Exported{}, err
		}
		w.value(separator, 2, toWire(e), e.Extra)
		separator = ",\n    "
		_, secrets := masked(e.Parts(), "")
		result.Entries, result.Secrets = result.Entries+1, result.Secrets+secrets
		if progress != nil {
			progress(i+1, len(index.All()))
		}
	}
	w.value("\n  ],\n  \"threads\": ", 1, append([]store.Thread{}, threads...), nil)
	w.value(",\n  \"runs\": ", 1, append([]store.Run{}, runs...), nil)
	w.text("\n}\n")
	if err := errors.Join(w.err, w.out.Flush()); err != nil {
		return Exported{}, fmt.Errorf("write the export: %w", err)
	}
	return result, nil
}

func looseSecrets(p store.Project, runs []store.Run, threads []store.Thread) int {
	_, total := masked(store.Parts{Threads: threads}, "")
	texts := []string{p.GithubRemote}
	for _, r := range runs {
		texts = append(texts, r.Command, r.Environment, r.Detail)
	}
	for _, text := range texts {
		_, n := mask.Text(text)
		total += n
	}
	return total
}

// jsonWriter writes an indented document piece by piece, and keeps its first error.
type jsonWriter struct {
	out    *bufio.Writer
	buffer bytes.Buffer
	err    error
}

func (w *jsonWriter) text(s string) {
	if w.err == nil {
		_, w.err = w.out.WriteString(s)
	}
}

func (w *jsonWriter) value(lead string, depth int, v any, extra jsonfile.Extra) {
	if w.text(lead); w.err != nil {
		return
	}
	var data []byte
	if data, w.err = jsonfile.Compact(v, extra); w.err != nil {
		return
	}
	w.buffer.Reset()
	if w.err = json.Indent(&w.buffer, data, "    "[:2*depth], "  "); w.err == nil {
		_, w.err = w.buffer.WriteTo(w.out)
	}
}
