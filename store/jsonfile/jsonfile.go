// Package jsonfile reads JSON as editors and shells really save it, and writes
// it back for people to read. Members that the Go type does not know, at any
// depth, survive the round trip.
package jsonfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Clean returns data as UTF-8, without the byte order mark that names its encoding.
func Clean(data []byte) []byte {
	clean, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // Bad input becomes U+FFFD, and is no error.
	return clean
}

// NewReader is Clean for a stream.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// Decode fills the value that v points to, and returns the members it has no
// place for. An error names the line or the field.
func Decode(data []byte, v any) (Extra, error) {
	data = Clean(data)
	if !utf8.Valid(data) {
		return nil, fmt.Errorf("line %d is not UTF-8; save the file as UTF-8", lineAt(data, validPrefix(data)))
	}
	strict := json.NewDecoder(bytes.NewReader(data))
	strict.DisallowUnknownFields()
	if strict.Decode(v) == nil && len(bytes.TrimSpace(data[strict.InputOffset():])) == 0 {
		return nil, nil
	}
	if err := json.Unmarshal(data, v); err != nil {
		return nil, describe(data, reflect.TypeOf(v), err)
	}
	return unknownMembers(data, reflect.TypeOf(v))
}

// Encode returns v and extra as indented JSON with a final newline.
func Encode(v any, extra Extra) ([]byte, error) {
	data, err := Compact(v, extra)
	if err != nil {
		return nil, err
	}
	out := bytes.NewBuffer(make([]byte, 0, len(data)*3/2))
	err = json.Indent(out, data, "", "  ")
	out.WriteByte('\n')
	return out.Bytes(), err
}

// Compact is Encode without white space.
func Compact(v any, extra Extra) ([]byte, error) {
	var out bytes.Buffer
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(v); err != nil {
		return nil, err
	}
	data := bytes.TrimSuffix(out.Bytes(), []byte("\n"))
	if len(extra) == 0 {
		return data, nil
	}
	return graft(data, extra)
}

func describe(data []byte, t reflect.Type, err error) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		if int(syntax.Offset) >= len(data) && syntax.Error() == "unexpected end of JSON input" {
			return errors.New("the file is cut short")
		}
		return fmt.Errorf("line %d: %w", lineAt(data, int(syntax.Offset)-1), err)
	}
	if date, ok := errors.AsType[*time.ParseError](err); ok {
		// The error says nothing of its place, so look for the member that holds the value.
		before, _, _ := bytes.Cut(data, []byte(`"`+date.Value+`"`))
		before = bytes.TrimRight(before, "\": \t\r\n")
		name := before[bytes.LastIndexByte(before, '"')+1:]
		return fmt.Errorf("%.40s: %.60q is not a date such as \"2026-01-31T09:00:00Z\"", name, date.Value)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		embedded := map[string]bool{}
		embeddedNames(t, embedded, map[reflect.Type]bool{})
		// The path also names embedded structs, which do not appear in the document.
		path := slices.DeleteFunc(strings.Split(wrong.Field, "."), func(name string) bool { return name == "" || embedded[name] })
		if len(path) == 0 {
			return fmt.Errorf("expected %s, found %s", kindName(wrong.Type), wrong.Value)
		}
		return fmt.Errorf("%s: expected %s, found %s", strings.Join(path, "."), kindName(wrong.Type), wrong.Value)
	}
	return err
}

func embeddedNames(t reflect.Type, names map[string]bool, seen map[reflect.Type]bool) {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct || seen[t] {
		return
	}
	seen[t] = true
	for f := range t.Fields() {
		names[f.Name] = names[f.Name] || f.Anonymous
		embeddedNames(f.Type, names, seen)
	}
}

func kindName(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "text"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "a list"
	case reflect.Struct, reflect.Map:
		return "an object"
	case reflect.Float64:
		return "a number"
	}
	return "a whole number"
}

func lineAt(data []byte, offset int) int {
	return 1 + bytes.Count(data[:max(0, min(offset, len(data)))], []byte("\n"))
}

func validPrefix(data []byte) int {
	n := 0
	for n < len(data) {
		r, size := utf8.DecodeRune(data[n:])
		if r == utf8.RuneError && size == 1 {
			break
		}
		n += size
	}
	return n
}
