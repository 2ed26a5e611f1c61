package jsonfile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tailscale/hujson"
)

// Extra is the members of a document that its Go type does not know, sorted by place and name.
type Extra []Member

// Member is one unknown member of an object.
type Member struct {
	// In leads from the root to the object. An element of a list is named by
	// its "id" or "file" where it has one, so that it may move in the list.
	In    []string
	Name  string
	Value json.RawMessage
}

func compareMembers(a, b Member) int {
	return cmp.Or(slices.Compare(a.In, b.In), cmp.Compare(a.Name, b.Name))
}

// Union returns the members of both, the same in either order.
func (x Extra) Union(other Extra) Extra {
	all := slices.Concat(x, other)
	slices.SortFunc(all, func(a, b Member) int {
		return cmp.Or(compareMembers(a, b), bytes.Compare(b.Value, a.Value))
	})
	return slices.CompactFunc(all, func(a, b Member) bool { return compareMembers(a, b) == 0 })
}

func unknownMembers(data []byte, t reflect.Type) (Extra, error) {
	root, err := hujson.Parse(data)
	if err != nil {
		return nil, err
	}
	var extra Extra
	extra.collect(&root, t, nil)
	return extra.Union(nil), nil
}

func (x *Extra) collect(v *hujson.Value, t reflect.Type, in []string) {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch node := v.Value.(type) {
	case *hujson.Array:
		if t.Kind() != reflect.Slice || t == reflect.TypeFor[json.RawMessage]() {
			return
		}
		for i, key := range elementKeys(node) {
			x.collect(&node.Elements[i], t.Elem(), append(in, key))
		}
	case *hujson.Object:
		if t.Kind() != reflect.Struct {
			return
		}
		for i := range node.Members {
			m := &node.Members[i]
			if known, ok := fieldsOf(t)[strings.ToLower(memberName(m))]; ok {
				x.collect(&m.Value, known.typ, append(in, known.name))
				continue
			}
			m.Value.Minimize()
			*x = append(*x, Member{In: slices.Clone(in), Name: memberName(m), Value: m.Value.Pack()})
		}
	}
}

type field struct {
	name string
	typ  reflect.Type
}

var fieldCache sync.Map

// fieldsOf lists a struct's JSON fields by lower-case name, since encoding/json ignores case.
func fieldsOf(t reflect.Type) map[string]field {
	if cached, ok := fieldCache.Load(t); ok {
		return cached.(map[string]field)
	}
	fields := map[string]field{}
	promoted := map[string]field{}
	for f := range t.Fields() {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		switch {
		case f.Anonymous && name == "" && f.Type.Kind() == reflect.Struct:
			maps.Copy(promoted, fieldsOf(f.Type))
		case f.IsExported() && name != "-":
			name = cmp.Or(name, f.Name)
			fields[strings.ToLower(name)] = field{name, f.Type}
		}
	}
	maps.Copy(promoted, fields)
	fieldCache.Store(t, promoted)
	return promoted
}

func memberName(m *hujson.ObjectMember) string {
	name, _ := m.Name.Value.(hujson.Literal)
	if len(name) >= 2 && bytes.IndexByte(name, '\\') < 0 {
		return string(name[1 : len(name)-1])
	}
	return name.String()
}

func elementKeys(list *hujson.Array) []string {
	names := make([]string, len(list.Elements))
	for i := range list.Elements {
		names[i] = identity(&list.Elements[i])
	}
	return ElementKeys(names)
}

// ElementKeys returns how Member.In names the elements of a list, given the "id" or "file" of each.
func ElementKeys(names []string) []string {
	keys := make([]string, len(names))
	seen := map[string]int{}
	for i, name := range names {
		keys[i] = name + "#" + strconv.Itoa(seen[name])
		seen[name]++
	}
	return keys
}

func identity(v *hujson.Value) string {
	object, ok := v.Value.(*hujson.Object)
	if !ok {
		return ""
	}
	for _, key := range []string{"id", "file"} {
		for i := range object.Members {
			if value, ok := object.Members[i].Value.Value.(hujson.Literal); ok && memberName(&object.Members[i]) == key {
				return value.String()
			}
		}
	}
	return ""
}

// graft puts the unknown members back into data. A member is dropped if the list element that held it is gone.
func graft(data []byte, extra Extra) ([]byte, error) {
	root, err := hujson.Parse(data)
	if err != nil {
		return nil, err
	}
	if err := graftInto(&root, extra, 0); err != nil {
		return nil, err
	}
	return root.Pack(), nil
}

func graftInto(v *hujson.Value, extra Extra, depth int) error {
	var here Extra
	below := map[string]Extra{}
	for _, m := range extra {
		if len(m.In) == depth {
			here = append(here, m)
		} else {
			below[m.In[depth]] = append(below[m.In[depth]], m)
		}
	}
	switch node := v.Value.(type) {
	case *hujson.Array:
		for i, key := range elementKeys(node) {
			if members := below[key]; members != nil {
				if err := graftInto(&node.Elements[i], members, depth+1); err != nil {
					return err
				}
			}
		}
	case *hujson.Object:
		return graftIntoObject(node, here, below, depth)
	}
	return nil
}

func graftIntoObject(object *hujson.Object, here Extra, below map[string]Extra, depth int) error {
	position := map[string]int{}
	for i := range object.Members {
		position[memberName(&object.Members[i])] = i
	}
	add := func(name string, value hujson.Value) {
		position[name] = len(object.Members)
		object.Members = append(object.Members, hujson.ObjectMember{Name: hujson.Value{Value: hujson.String(name)}, Value: value})
	}
	for _, name := range slices.Sorted(maps.Keys(below)) {
		if _, ok := position[name]; !ok {
			// An object with no known member set was left out as empty.
			if !slices.ContainsFunc(below[name], func(m Member) bool { return len(m.In) == depth+1 }) {
				continue
			}
			add(name, hujson.Value{Value: &hujson.Object{}})
		}
		if err := graftInto(&object.Members[position[name]].Value, below[name], depth+1); err != nil {
			return err
		}
	}
	for _, m := range here {
		value, err := hujson.Parse(m.Value)
		if err != nil {
			return err
		}
		if _, taken := position[m.Name]; !taken {
			add(m.Name, value)
		}
	}
	return nil
}
