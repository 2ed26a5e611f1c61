package exchange

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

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

// Export streams a project's whole history to out, a few entries in memory at a
// time. progress may be nil. An entry that cannot be read is a store warning.
func Export(ctx context.Context, out io.Writer, p store.Project, t *store.Timeline, progress func(done, total int)) (Exported, error) {
	index, indexErr := t.Scan()
	runs, runsErr := t.Runs()
	threads, threadsErr := t.AllLooseThreads()
	if err := errors.Join(indexErr, runsErr, threadsErr); err != nil {
		return Exported{}, err
	}
	w := jsonWriter{out: bufio.NewWriterSize(out, 64<<10)}
	w.value("{\n  \"format\": ", ExportFormat)
	w.value(",\n  \"exportedAt\": ", time.Now().UTC().Format("2006-01-02T15:04:05.000Z"))
	w.value(",\n  \"project\": ", struct {
		store.Project
		GithubRemote *string `json:"githubRemote"`
	}{p, unlessZero(p.GithubRemote)})
	w.text(",\n  \"changes\": [")

	result := Exported{Secrets: looseSecrets(p, runs, threads)}
	separator, all := "\n    ", index.WithSquashed()
	for chunk := range slices.Chunk(all, 32) {
		entries, err := encodeEntries(t, chunk)
		if err := errors.Join(err, w.err, ctx.Err()); err != nil {
			return Exported{}, err
		}
		for _, e := range entries {
			w.text(separator + e.json)
			separator = ",\n    "
			result.Entries, result.Secrets = result.Entries+1, result.Secrets+e.secrets
			if progress != nil {
				progress(result.Entries, len(all))
			}
		}
	}
	w.value("\n  ],\n  \"threads\": ", append([]store.Thread{}, threads...))
	w.value(",\n  \"runs\": ", append([]store.Run{}, runs...))
	w.text("\n}\n")
	if err := errors.Join(w.err, w.out.Flush()); err != nil {
		return Exported{}, fmt.Errorf("write the export: %w", err)
	}
	return result, nil
}

type encodedEntry struct {
	json    string
	secrets int
}

// encodeEntries works on every core, and leaves out an entry that was forgotten meanwhile.
func encodeEntries(t *store.Timeline, summaries []*store.Summary) ([]encodedEntry, error) {
	entries := make([]encodedEntry, len(summaries))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, s := range summaries {
		group.Go(func() error {
			parts, err := t.Parts(s.ID)
			if errors.Is(err, store.ErrNotFound) {
				return nil
			} else if err != nil {
				return err
			}
			_, entries[i].secrets = masked(parts, "", nil)
			entries[i].json, err = indented(toBackupEntry(parts.Entry()), parts.Extra, "    ")
			return err
		})
	}
	err := group.Wait()
	return slices.DeleteFunc(entries, func(e encodedEntry) bool { return e.json == "" }), err
}

func indented(v any, extra jsonfile.Extra, margin string) (string, error) {
	data, err := jsonfile.Compact(v, extra)
	if err != nil {
		return "", err
	}
	var out bytes.Buffer
	err = json.Indent(&out, data, margin, "  ")
	return out.String(), err
}

func looseSecrets(p store.Project, runs []store.Run, threads []store.Thread) int {
	_, total := masked(store.Parts{Threads: threads}, "", nil)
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
	out *bufio.Writer
	err error
}

func (w *jsonWriter) text(s string) {
	if w.err == nil {
		_, w.err = w.out.WriteString(s)
	}
}

func (w *jsonWriter) value(lead string, v any) {
	text, err := indented(v, nil, "  ")
	w.err = cmp.Or(w.err, err)
	w.text(lead + text)
}
