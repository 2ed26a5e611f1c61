package settings

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// tomlDocument edits text in place, because no TOML encoder keeps comments.
// It writes strings, booleans and lists of them, under bare keys.
type tomlDocument struct {
	text       string
	values     map[string]any
	statements []statement
}

// statement is a table header or an assignment, at text[start:end].
type statement struct {
	key    Key // from the root
	header bool
	// keyEnd is where the key as written ends.
	start, keyEnd, end int
}

func parseTOML(text string) (Document, error) {
	d := &tomlDocument{}
	return d, d.load(text)
}

func (d *tomlDocument) load(text string) error {
	var values map[string]any
	if err := toml.Unmarshal([]byte(text), &values); err != nil {
		reason := strings.TrimPrefix(err.Error(), "toml: ")
		if located, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := located.Position()
			return fmt.Errorf("line %d: %s", line, reason)
		}
		return errors.New(reason)
	}
	*d = tomlDocument{text: text, values: values}
	var parser unstable.Parser
	var table Key
	for parser.Reset([]byte(text)); parser.NextExpression(); {
		node := parser.Expression()
		s := statement{header: node.Kind != unstable.KeyValue, start: -1}
		for names := node.Key(); names.Next(); {
			name := names.Node()
			if s.start < 0 {
				s.start = int(name.Raw.Offset)
			}
			s.key, s.keyEnd = append(s.key, string(name.Data)), int(name.Raw.Offset+name.Raw.Length)
		}
		if s.header {
			table, s.end = s.key, s.keyEnd
		} else {
			s.key, s.end = table.With(s.key...), int(node.Raw.Offset+node.Raw.Length)
		}
		d.statements = append(d.statements, s)
	}
	return parser.Error()
}

func (d *tomlDocument) Text() string   { return d.text }
func (d *tomlDocument) Standard() bool { return true }

func (d *tomlDocument) Empty(key Key) bool {
	return len(key) == 0 && strings.TrimSpace(d.text) == ""
}

func (d *tomlDocument) lookup(key Key) any {
	var v any = d.values
	for _, name := range key {
		table, _ := v.(map[string]any)
		v = table[name]
	}
	return v
}

func (d *tomlDocument) Get(key Key, value any) (bool, error) {
	v := d.lookup(key)
	if v == nil {
		return false, nil
	}
	data, err := json.Marshal(v)
	if err != nil {
		return true, fmt.Errorf("read %s: %w", key, err)
	}
	return true, decode(key, data, value)
}

func (d *tomlDocument) Append(key Key, value any) error {
	var list []any
	if _, err := d.Get(key, &list); err != nil {
		return err
	}
	return d.Set(key, append(list, value))
}

func (d *tomlDocument) Set(key Key, value any) error {
	if holds(d, key, value) {
		return nil
	}
	// JSON's strings, booleans and lists are also TOML's.
	literal, err := encode(value, "", "")
	if err != nil {
		return err
	}
	if d.load(d.assign(key, literal)) != nil || !holds(d, key, value) {
		return errInline(key[:len(key)-1])
	}
	return nil
}

// assign returns the text with key set: in place, at the end of its table, or in a new table.
func (d *tomlDocument) assign(key Key, literal string) string {
	nl := newline(d.text)
	table, line := key[:len(key)-1], key[len(key)-1]+" = "+literal
	tableEnd, inTable := -1, false
	for _, s := range d.statements {
		if s.header {
			inTable = slices.Equal(s.key, table)
		} else if slices.Equal(s.key, key) {
			return d.text[:s.keyEnd] + " = " + literal + d.text[s.end:]
		}
		if inTable {
			_, tableEnd = lineBounds(d.text, s.start, s.end)
		}
	}
	switch {
	case tableEnd < 0:
		return appendParagraph(d.text, "["+table.String()+"]"+nl+line+nl)
	case d.text[tableEnd-1] != '\n':
		return d.text + nl + line
	}
	return d.text[:tableEnd] + line + nl + d.text[tableEnd:]
}

func (d *tomlDocument) Remove(key Key) error {
	text := d.text
	for _, s := range slices.Backward(d.statements) {
		if len(s.key) < len(key) || !slices.Equal(s.key[:len(key)], key) {
			continue
		}
		start, end := lineBounds(text, s.start, s.end)
		if s.header {
			text = cutParagraph(text, start, end)
		} else {
			text = cutLines(text, start, end)
		}
	}
	if d.load(text) != nil || d.lookup(key) != nil {
		return errInline(key)
	}
	return nil
}

func errInline(table Key) error {
	return fmt.Errorf("[%s] cannot be edited as it is written; turn inline tables and dotted keys around it into [tables]", table)
}
