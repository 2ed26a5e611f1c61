package mcp

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// decodeArguments fills a tool's argument struct from what a host sent. Hosts
// send numbers, arrays and objects as strings, and add arguments of their own;
// both are accepted. An error names the argument.
func decodeArguments[Args any](raw json.RawMessage) (Args, error) {
	var args Args
	target := reflect.ValueOf(&args).Elem()
	if raw = unwrap(raw, target.Type()); raw == nil {
		raw = json.RawMessage("{}")
	}
	return args, decodeValue(raw, target, "")
}

// unwrap takes off the quotes that a host put around a value that is not text.
// It returns nil for a value that stands for "not given".
func unwrap(raw json.RawMessage, t reflect.Type) json.RawMessage {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	raw = bytes.TrimSpace(raw)
	var text string
	if t.Kind() != reflect.String && bytes.HasPrefix(raw, []byte(`"`)) && json.Unmarshal(raw, &text) == nil {
		if text = strings.TrimSpace(text); text == "" || json.Valid([]byte(text)) {
			return unwrap(json.RawMessage(text), t)
		}
	}
	if len(raw) == 0 || string(raw) == "null" {
		return nil
	}
	return raw
}

func decodeValue(raw json.RawMessage, target reflect.Value, path string) error {
	switch target.Kind() {
	case reflect.Pointer:
		target.Set(reflect.New(target.Type().Elem()))
		return decodeValue(raw, target.Elem(), path)
	case reflect.Struct:
		return decodeObject(raw, target, path)
	case reflect.Slice:
		return decodeArray(raw, target, path)
	case reflect.Int:
		n, err := strconv.ParseFloat(string(raw), 64)
		if err != nil || n != math.Trunc(n) || n < 0 || n > math.MaxInt32 {
			return wrongType(path, "a whole number, 0 or more", raw)
		}
		target.SetInt(int64(n))
	case reflect.Bool:
		b, err := strconv.ParseBool(strings.Trim(string(raw), `"`))
		if err != nil {
			return wrongType(path, "true or false", raw)
		}
		target.SetBool(b)
	default:
		return decodeString(raw, target, path)
	}
	return nil
}

func decodeString(raw json.RawMessage, target reflect.Value, path string) error {
	// An id or a commit made of digits alone can arrive as a number.
	text := string(raw)
	if raw[0] == '{' || raw[0] == '[' || raw[0] == '"' && json.Unmarshal(raw, &text) != nil {
		return wrongType(path, "a string", raw)
	}
	target.SetString(text)
	return nil
}

func decodeArray(raw json.RawMessage, target reflect.Value, path string) error {
	var items []json.RawMessage
	if raw[0] != '[' {
		items = append(items, raw)
	} else if json.Unmarshal(raw, &items) != nil {
		return wrongType(path, "an array", raw)
	}
	for i, item := range items {
		if item = unwrap(item, target.Type().Elem()); item == nil {
			continue
		}
		element := reflect.New(target.Type().Elem()).Elem()
		if err := decodeValue(item, element, fmt.Sprintf("%s[%d]", path, i)); err != nil {
			return err
		}
		target.Set(reflect.Append(target, element))
	}
	return nil
}

func decodeObject(raw json.RawMessage, target reflect.Value, path string) error {
	arguments := argumentsOf(target.Type())
	given := map[string]json.RawMessage{}
	if path != "" && raw[0] == '"' && !bytes.HasPrefix(raw, []byte(`"[{`)) && !bytes.HasPrefix(raw, []byte(`"{`)) {
		// "cart.go" is short for {"file":"cart.go"}. Text that opens like JSON is JSON cut short.
		given[arguments[0].name] = raw
	} else if json.Unmarshal(raw, &given) != nil {
		return wrongType(path, "an object", raw)
	}
	for _, a := range arguments {
		name := strings.TrimPrefix(path+"."+a.name, ".")
		value := a.find(given)
		if value == nil {
			if a.required && a.Tag.Get("node") != "optional" {
				return fmt.Errorf("%s is required; call again with it", name)
			}
			continue
		}
		field := target.FieldByIndex(a.Index)
		if err := decodeValue(value, field, name); err != nil {
			return err
		}
		if choices := a.choices(); choices != nil && !a.choose(field) {
			return wrongType(name, "one of "+strings.Join(choices, ", "), value)
		}
	}
	return nil
}

func (a argument) find(given map[string]json.RawMessage) json.RawMessage {
	value := unwrap(given[a.name], a.Type)
	if alias := a.Tag.Get("alias"); value == nil && alias != "" {
		return unwrap(given[alias], a.Type)
	}
	return value
}

// choose replaces any spelling of an enumeration's value with the listed one.
func (a argument) choose(field reflect.Value) bool {
	word := strings.ToLower(strings.TrimSpace(field.String()))
	for choice := range strings.SplitSeq(a.Tag.Get("enum"), ",") {
		if spellings := strings.Split(choice, "="); slices.Contains(spellings, word) {
			field.SetString(spellings[0])
			return true
		}
	}
	return field.String() == "" && !a.required
}

func wrongType(path, want string, got json.RawMessage) error {
	return fmt.Errorf("%s must be %s, not %s", cmp.Or(path, "the arguments"), want, clip(string(got), 60))
}
