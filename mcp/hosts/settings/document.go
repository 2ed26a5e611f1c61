package settings

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Key is the way to a value: member names and, in JSON arrays, decimal indexes.
type Key []string

// With returns a longer key, leaving k as it is.
func (k Key) With(names ...string) Key { return slices.Concat(k, names) }

func (k Key) String() string { return strings.Join(k, ".") }

// Document is a parsed settings file. Values go in and come out as
// encoding/json has them. After an error the document must not be saved.
type Document interface {
	// Get decodes the value at key into value, and reports whether there was one.
	Get(key Key, value any) (bool, error)
	// Set gives key a value, creating what leads to it. An equal value is left as written.
	Set(key Key, value any) error
	// Append adds a value to the list at key, creating the list if needed.
	Append(key Key, value any) error
	// Remove deletes the value at key, if there is one.
	Remove(key Key) error
	// Empty reports whether key holds a table or list with nothing in it, not even a comment.
	Empty(key Key) bool
	// Standard reports whether a strict parser of the format would take the text.
	Standard() bool
	// Text is the file with the edits made so far.
	Text() string
}

// Parse reads f as TOML if it is named so, and otherwise as JSON that may
// have comments and trailing commas.
func Parse(f *File) (Document, error) {
	parse := parseJSON
	if filepath.Ext(f.Path) == ".toml" {
		parse = parseTOML
	}
	doc, err := parse(f.Text)
	if err != nil {
		return nil, fmt.Errorf("%s does not parse (%w)", f.Path, err)
	}
	return doc, nil
}

// encode writes value as JSON: on one line, or indented by unit after prefix.
func encode(value any, prefix, unit string) (string, error) {
	var out bytes.Buffer
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	enc.SetIndent(prefix, unit)
	err := enc.Encode(value)
	return strings.TrimSuffix(out.String(), "\n"), err
}

// holds reports whether doc already has value at key.
func holds(doc Document, key Key, value any) bool {
	var have any
	if found, err := doc.Get(key, &have); !found || err != nil {
		return false
	}
	a, errA := encode(have, "", "")
	b, errB := encode(value, "", "")
	return errA == nil && errB == nil && a == b
}

func decode(key Key, data []byte, value any) error {
	if json.Unmarshal(data, value) != nil {
		return fmt.Errorf("%s does not have the shape that the host documents", key)
	}
	return nil
}
