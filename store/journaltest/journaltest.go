// Package journaltest guards the names under which journal pages are stored.
package journaltest

import (
	"encoding"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// KeepsFields checks the fields of a page against the list in a file, which has one on each line.
// Pages are encoded with gob, so a field that is renamed or retyped is lost from every page that is already stored.
func KeepsFields[Page any](t *testing.T, listFile string) {
	t.Helper()
	list, err := os.ReadFile(listFile)
	if err != nil {
		t.Fatal(err)
	}
	stored, now := strings.Fields(string(list)), fieldsOf(reflect.TypeFor[Page](), "")
	for _, field := range stored {
		if !slices.Contains(now, field) {
			t.Errorf("stored pages have the field %s, which the type no longer has; keep its name and type", field)
		}
	}
	for _, field := range now {
		if !slices.Contains(stored, field) {
			t.Errorf("add the new field to %s: %s", listFile, field)
		}
	}
}

// fieldsOf lists the values that gob stores for a type, each as its path and its kind.
func fieldsOf(of reflect.Type, path string) (fields []string) {
	switch kind := of.Kind(); {
	case of.Implements(reflect.TypeFor[encoding.BinaryMarshaler]()):
		return []string{path + ":" + of.Name()}
	case kind == reflect.Pointer:
		return fieldsOf(of.Elem(), path)
	case kind == reflect.Slice || kind == reflect.Array || kind == reflect.Map:
		return fieldsOf(of.Elem(), path+"[]")
	case kind != reflect.Struct:
		return []string{path + ":" + kind.String()}
	}
	for field := range of.Fields() {
		if field.IsExported() {
			fields = append(fields, fieldsOf(field.Type, path+"."+field.Name)...)
		}
	}
	return fields
}
