package mcp

import (
	"reflect"
	"strings"
)

// A tool's arguments are one struct, which both its schema and its decoder are
// read from. The tags are:
//
//	json:"name"            required; with ",omitempty", optional
//	desc:"text"            what the model is told
//	enum:"a,b=alias"       the values, each with an optional unlisted spelling
//	alias:"other"          an unlisted name
//	node:"only"            accepted but not listed
//	node:"optional"        listed as required, though the Node tool's callers may leave it out
type argument struct {
	reflect.StructField
	name     string
	required bool
}

func argumentsOf(t reflect.Type) []argument {
	var arguments []argument
	for _, field := range reflect.VisibleFields(t) {
		if field.Anonymous || !field.IsExported() {
			continue
		}
		name, option, _ := strings.Cut(field.Tag.Get("json"), ",")
		arguments = append(arguments, argument{StructField: field, name: name, required: option == ""})
	}
	return arguments
}

// choices returns the listed values of an enumeration, and nothing for any other argument.
func (a argument) choices() []string {
	var listed []string
	for choice := range strings.SplitSeq(a.Tag.Get("enum"), ",") {
		if word, _, _ := strings.Cut(choice, "="); word != "" {
			listed = append(listed, word)
		}
	}
	return listed
}

// schema is the part of JSON Schema that every host takes: one plain type to a
// property, everything inline, and no ban on further properties, because some
// hosts add their own.
type schema struct {
	Type        string             `json:"type"`
	Description string             `json:"description,omitempty"`
	Enum        []string           `json:"enum,omitempty"`
	Items       *schema            `json:"items,omitempty"`
	Properties  map[string]*schema `json:"properties,omitzero"`
	Required    []string           `json:"required,omitempty"`
}

func schemaOf(t reflect.Type) *schema {
	switch t.Kind() {
	case reflect.Pointer:
		return schemaOf(t.Elem())
	case reflect.Slice:
		return &schema{Type: "array", Items: schemaOf(t.Elem())}
	case reflect.Struct:
		return objectSchema(t)
	case reflect.Int:
		return &schema{Type: "integer"}
	case reflect.Bool:
		return &schema{Type: "boolean"}
	default:
		return &schema{Type: "string"}
	}
}

func objectSchema(t reflect.Type) *schema {
	object := &schema{Type: "object", Properties: map[string]*schema{}}
	for _, a := range argumentsOf(t) {
		if a.Tag.Get("node") == "only" {
			continue
		}
		property := schemaOf(a.Type)
		property.Description, property.Enum = a.Tag.Get("desc"), a.choices()
		object.Properties[a.name] = property
		if a.required {
			object.Required = append(object.Required, a.name)
		}
	}
	return object
}
