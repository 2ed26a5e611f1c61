package exchange

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"code-timeline/store"
	"code-timeline/store/jsonfile"
)

// The Node tool's copies inside a repository.
const (
	nodeHistoryFormat = "code-timeline/versioned-v1"
	nodeIndexFormat   = "code-timeline/versioned-v2"
	nodeEntryFormat   = "code-timeline/entry-v2"
)

// envelope is any of the documents that hold entries.
type envelope struct {
	format  string
	project store.Project
	// listed says that the document had a list of entries, even an empty one.
	listed  bool
	entries []*element
	// indexed holds the ids that the Node tool's index.json lists. Their entries are in separate files.
	indexed []struct{ ID string }
	threads []store.Thread
	runs    []backupRun
}

// element is one member of a list of entries, with what is wrong with it.
type element struct {
	decoded
	err error
}

// readEnvelope streams a document and decodes its entries on every core. check is called concurrently on each entry,
// and its error becomes the element's. progress, if not nil, is called once for each.
func readEnvelope(ctx context.Context, r io.Reader, check func(decoded) error, progress func()) (*envelope, error) {
	lines := &lineCounter{Reader: jsonfile.NewReader(r)}
	reader := envelopeReader{ctx: ctx, json: json.NewDecoder(lines), check: check, progress: progress}
	reader.workers.SetLimit(runtime.GOMAXPROCS(0) + 1)
	err := reader.read()
	_ = reader.workers.Wait() // Workers report through their elements.
	if err == nil {
		return &reader.envelope, nil
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the file is empty or cut short")
	} else if _, syntax := errors.AsType[*json.SyntaxError](err); syntax {
		return nil, fmt.Errorf("line %d is not valid JSON: %w", lines.failedAt(reader.json, err), err)
	}
	if n := len(reader.entries); n > 0 {
		err = fmt.Errorf("after entry %d: %w", n, err)
	}
	return nil, err
}

// lineCounter counts the line breaks that pass through it.
type lineCounter struct {
	io.Reader
	breaks int
}

func (c *lineCounter) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.breaks += bytes.Count(p[:n], []byte("\n"))
	return n, err
}

// failedAt returns the line of a syntax error. The decoder stops at the start
// of the value that holds it, so that value is checked once more on its own.
func (c *lineCounter) failedAt(decoder *json.Decoder, failure error) int {
	unread, _ := io.ReadAll(decoder.Buffered()) // It is in memory.
	if again, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(unread, new(json.RawMessage))); ok && again.Error() == failure.Error() {
		unread = unread[max(again.Offset-1, 0):]
	}
	return 1 + c.breaks - bytes.Count(unread, []byte("\n"))
}

type envelopeReader struct {
	envelope
	ctx      context.Context
	json     *json.Decoder
	check    func(decoded) error
	progress func()
	workers  errgroup.Group
}

func (r *envelopeReader) read() error {
	if err := r.open('{', "expected a JSON object, as `ct export` writes"); err != nil {
		return err
	}
	for r.json.More() {
		key, err := r.json.Token()
		if err != nil {
			return err
		}
		if err := r.member(fmt.Sprint(key)); err != nil {
			return err
		}
	}
	if _, err := r.json.Token(); err != nil {
		return err
	}
	if _, err := r.json.Token(); errors.Is(err, errTooLarge) {
		return err
	} else if !errors.Is(err, io.EOF) {
		return errors.New("something follows the end of the document")
	}
	return nil
}

func (r *envelopeReader) open(delimiter json.Delim, otherwise string) error {
	token, err := r.json.Token()
	if err == nil && token != delimiter {
		return errors.New(otherwise)
	}
	return err
}

func (r *envelopeReader) member(name string) error {
	switch name {
	case "changes":
		return r.changes()
	case "change":
		r.listed = true
		return r.entry()
	}
	var raw json.RawMessage
	err := r.json.Decode(&raw)
	if err != nil {
		return err
	}
	switch name {
	case "format":
		if _, err = jsonfile.Decode(raw, &r.format); err == nil {
			return checkFormat(r.format)
		}
	case "project":
		var p struct {
			store.Project
			CreatedAt string `json:"createdAt"`
		}
		_, err = jsonfile.Decode(raw, &p)
		r.project = p.Project
		r.project.CreatedAt, _ = parseDate(p.CreatedAt)
	case "entries":
		r.listed = true
		_, err = jsonfile.Decode(raw, &r.indexed)
	case "threads":
		_, err = jsonfile.Decode(raw, &r.threads)
	case "runs":
		_, err = jsonfile.Decode(raw, &r.runs)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func checkFormat(format string) error {
	switch {
	case format == ExportFormat, format == nodeHistoryFormat, format == nodeIndexFormat, format == nodeEntryFormat:
		return nil
	case strings.HasPrefix(format, "code-timeline/"):
		return fmt.Errorf("format: this ct reads %s and not %.60q; upgrade ct", ExportFormat, format)
	}
	return fmt.Errorf("format: expected %q, found %.60q; give a file that `ct export` wrote", ExportFormat, format)
}

func (r *envelopeReader) changes() error {
	if err := r.open('[', "changes: expected a list of entries"); err != nil {
		return err
	}
	r.listed = true
	for r.json.More() {
		if err := cmp.Or(r.ctx.Err(), r.entry()); err != nil {
			return err
		}
	}
	_, err := r.json.Token()
	return err
}

func (r *envelopeReader) entry() error {
	var raw json.RawMessage
	if err := r.json.Decode(&raw); err != nil {
		return err
	}
	el := &element{}
	r.entries = append(r.entries, el)
	position := len(r.entries)
	r.workers.Go(func() error {
		if el.decoded, el.err = decodeEntry(raw); el.err == nil {
			el.err = r.check(el.decoded)
		}
		if el.err != nil {
			el.err = nameEntry(position, raw, el.err)
		}
		return nil
	})
	if r.progress != nil {
		r.progress()
	}
	return nil
}

// placeUndated puts each entry without a readable date just after the one
// before it in the list, and returns a notice for each.
func (env *envelope) placeUndated() (notices []string) {
	previous := time.Unix(0, 0).UTC()
	for _, el := range env.entries {
		if el.err == nil && !el.undated {
			previous = el.Date.Add(-time.Second)
			break
		}
	}
	for _, el := range env.entries {
		if el.err != nil {
			continue
		}
		if el.undated {
			el.Date = previous.Add(time.Millisecond)
			notices = append(notices, fmt.Sprintf("entry %s has no readable date, and keeps its place in the list instead", store.ShortID(el.ID)))
		}
		previous = el.Date
	}
	return notices
}
