package settings

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
)

// maxNesting keeps a hostile file from exhausting the recursive parser's stack.
const maxNesting = 1 << 20

type jsonDocument struct {
	root    hujson.Value
	newline string
	// unit is one level of the file's indentation.
	unit string
}

func parseJSON(text string) (Document, error) {
	if strings.Count(text, "[")+strings.Count(text, "{") > maxNesting {
		return nil, errors.New("it has too many lists and objects")
	}
	d := &jsonDocument{newline: newline(text), unit: "  "}
	root, err := hujson.Parse([]byte(text))
	// The parser wants a value, and a newline after a last comment. Editors want neither.
	for _, ending := range []string{d.newline, "{}" + d.newline, d.newline + "{}" + d.newline} {
		if err == nil {
			break
		}
		if completed, failed := hujson.Parse([]byte(text + ending)); failed == nil {
			root, err = completed, nil
		}
	}
	if err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	object, ok := root.Value.(*hujson.Object)
	if !ok {
		return nil, errors.New("it does not hold a JSON object")
	}
	if len(object.Members) > 0 {
		if indent, ok := indentOf(object.Members[0].Name.BeforeExtra); ok && indent != "" {
			d.unit = indent
		}
	}
	d.root = root
	return d, nil
}

func (d *jsonDocument) Text() string   { return d.root.String() }
func (d *jsonDocument) Standard() bool { return d.root.IsStandard() }

func (d *jsonDocument) Get(key Key, value any) (bool, error) {
	v, depth := d.walk(key)
	if depth < len(key) || v.Value.Kind() == 'n' {
		return false, nil
	}
	plain := v.Clone()
	plain.Minimize()
	return true, decode(key, plain.Pack(), value)
}

func (d *jsonDocument) Empty(key Key) bool {
	v, depth := d.walk(key)
	bare := strings.Join(strings.Fields(v.String()), "")
	return depth == len(key) && (bare == "{}" || bare == "[]")
}

func (d *jsonDocument) Set(key Key, value any) error {
	if holds(d, key, value) {
		return nil
	}
	v, depth := d.walk(key)
	if depth == len(key) || v.Value.Kind() == 'n' {
		fresh, err := d.render(nest(key[depth:], value), depth, d.multiline(key[:depth]))
		v.Value = fresh.Value
		return err
	}
	if v.Value.Kind() != '{' {
		return fmt.Errorf("%s is not an object", key[:depth])
	}
	return d.insert(key[:depth], key[depth], nest(key[depth+1:], value))
}

func (d *jsonDocument) Append(key Key, value any) error {
	v, depth := d.walk(key)
	if depth < len(key) || v.Value.Kind() == 'n' {
		return d.Set(key, []any{value})
	}
	if v.Value.Kind() != '[' {
		return fmt.Errorf("%s is not a list", key)
	}
	return d.insert(key, "", value)
}

// insert adds a last item to the object or array at key, laid out like its siblings.
func (d *jsonDocument) insert(key Key, name string, value any) error {
	parent, _ := d.walk(key)
	items, closing := itemsOf(parent)
	multiline := len(items) == 0 || bytes.Contains(items[len(items)-1].first.BeforeExtra, []byte("\n"))
	fresh, err := d.render(value, len(key)+1, multiline)
	if err != nil {
		return err
	}
	lead := hujson.Extra(" ")
	if multiline {
		// Comments before the closing bracket stay with the items above.
		comments, rest := splitLastLine(*closing)
		if len(items) == 0 && !bytes.Contains(rest, []byte("\n")) {
			rest = hujson.Extra(d.newline + strings.Repeat(d.unit, len(key)) + string(rest))
		}
		lead, *closing = hujson.Extra(string(comments)+d.newline+strings.Repeat(d.unit, len(key)+1)), rest
	}
	if len(items) > 0 && items[len(items)-1].last.AfterExtra != nil {
		fresh.AfterExtra = hujson.Extra{} // The file uses trailing commas.
	}
	switch c := parent.Value.(type) {
	case *hujson.Object:
		fresh.BeforeExtra = hujson.Extra(" ")
		c.Members = append(c.Members, hujson.ObjectMember{Name: hujson.Value{BeforeExtra: lead, Value: hujson.String(name)}, Value: fresh})
	case *hujson.Array:
		fresh.BeforeExtra = lead
		c.Elements = append(c.Elements, fresh)
	}
	return nil
}

func (d *jsonDocument) Remove(key Key) error {
	if _, depth := d.walk(key); depth < len(key) {
		return nil
	}
	parent, _ := d.walk(key[:len(key)-1])
	items, closing := itemsOf(parent)
	i := indexOf(parent, key[len(key)-1])
	following := closing
	if i+1 < len(items) {
		following = &items[i+1].first.BeforeExtra
	} else if i > 0 {
		// The last item has a trailing comma exactly when its AfterExtra is not nil.
		*closing = slices.Concat(items[i-1].last.AfterExtra, *closing)
		items[i-1].last.AfterExtra = items[i].last.AfterExtra
	}
	if comments, _ := splitLastLine(items[i].first.BeforeExtra); len(comments) > 0 {
		if joined := slices.Concat(comments, *following); joined.IsValid() {
			*following = joined
		} else {
			*following = slices.Concat(items[i].first.BeforeExtra, *following)
		}
	}
	if len(items) == 1 && closing.IsStandard() {
		*closing = nil
	}
	switch c := parent.Value.(type) {
	case *hujson.Object:
		c.Members = slices.Delete(c.Members, i, i+1)
		return d.Remove(key) // A name may be given twice.
	case *hujson.Array:
		c.Elements = slices.Delete(c.Elements, i, i+1)
	}
	return nil
}

// walk follows key as far as it leads, and says how many of its names it used.
func (d *jsonDocument) walk(key Key) (v *hujson.Value, depth int) {
	v = &d.root
	for depth, name := range key {
		i := indexOf(v, name)
		if i < 0 {
			return v, depth
		}
		items, _ := itemsOf(v)
		v = items[i].last
	}
	return v, len(key)
}

// multiline reports whether the value at key begins a line of its own.
func (d *jsonDocument) multiline(key Key) bool {
	parent, _ := d.walk(key[:len(key)-1])
	items, _ := itemsOf(parent)
	_, ok := indentOf(items[indexOf(parent, key[len(key)-1])].first.BeforeExtra)
	return ok
}

func (d *jsonDocument) render(value any, depth int, multiline bool) (hujson.Value, error) {
	unit := ""
	if multiline {
		unit = d.unit
	}
	text, err := encode(value, strings.Repeat(unit, depth), unit)
	if err != nil {
		return hujson.Value{}, err
	}
	return hujson.Parse([]byte(strings.ReplaceAll(text, "\n", d.newline)))
}

func nest(key Key, value any) any {
	for _, name := range slices.Backward(key) {
		value = map[string]any{name: value}
	}
	return value
}

// item is an object's member, whose first is its name and whose last is its value, or an array's
// element, which is both.
type item struct{ first, last *hujson.Value }

func itemsOf(v *hujson.Value) (items []item, closing *hujson.Extra) {
	switch c := v.Value.(type) {
	case *hujson.Object:
		for i := range c.Members {
			items = append(items, item{&c.Members[i].Name, &c.Members[i].Value})
		}
		closing = &c.AfterExtra
	case *hujson.Array:
		for i := range c.Elements {
			items = append(items, item{&c.Elements[i], &c.Elements[i]})
		}
		closing = &c.AfterExtra
	}
	return items, closing
}

// indexOf finds name in v, or gives -1. Of two equal names the last counts, as it does for hosts.
func indexOf(v *hujson.Value, name string) int {
	switch c := v.Value.(type) {
	case *hujson.Object:
		for i, member := range slices.Backward(c.Members) {
			if literal, ok := member.Name.Value.(hujson.Literal); ok && literal.String() == name {
				return i
			}
		}
	case *hujson.Array:
		if i, err := strconv.Atoi(name); err == nil && i >= 0 && i < len(c.Elements) {
			return i
		}
	}
	return -1
}

// indentOf gives the white space that ends extra, if a line begins there.
func indentOf(extra hujson.Extra) (string, bool) {
	before := bytes.TrimRight(extra, " \t")
	return string(extra[len(before):]), bytes.HasSuffix(before, []byte("\n"))
}

// splitLastLine cuts extra before its final line break and indentation. With
// no such break, rest is just the trailing spaces.
func splitLastLine(extra hujson.Extra) (comments, rest hujson.Extra) {
	comments = bytes.TrimRight(extra, " \t")
	if cut, ok := bytes.CutSuffix(comments, []byte("\n")); ok {
		comments = bytes.TrimSuffix(cut, []byte("\r"))
	}
	return comments, extra[len(comments):]
}
