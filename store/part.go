package store

import (
	"reflect"
	"slices"
	"time"
)

// Part is a value with its clock. The zero Part is absent, and loses a merge to any other.
type Part[T any] struct {
	Clock Clock `json:"clock"`
	Value T     `json:"value"`
}

// IsZero reports whether the part is absent.
func (p Part[T]) IsZero() bool { return p.Clock == Clock{} }

// Rewritten returns the same revision with its secrets masked, or with its exact value put back.
func (p Part[T]) Rewritten(value T, masked bool) Part[T] {
	return Part[T]{Clock: Clock{Tick: p.Clock.Tick, Sum: digest(value), Masked: masked}, Value: value}
}

// undated is the date of a part that has none of its own.
var undated time.Time

// newPart pairs a value with its stored clock. A value that is blank and has never had a clock makes an absent part.
// If the value has changed since the clock was stored, it is a new revision, made no earlier than date.
func newPart[T any](c Clock, value T, blank bool, date time.Time) Part[T] {
	if blank && c == (Clock{}) {
		return Part[T]{}
	}
	return Part[T]{Clock: c.forValue(digest(value), tickOf(date)), Value: value}
}

// merge returns the later of two revisions.
func (p Part[T]) merge(other Part[T]) Part[T] {
	if other.Clock.compare(p.Clock) > 0 {
		return other
	}
	return p
}

// beyond returns p if it is later than known, and otherwise an absent part.
func (p Part[T]) beyond(known Part[T]) Part[T] {
	if p.Clock.compare(known.Clock) > 0 {
		return p
	}
	return Part[T]{}
}

// anyPart is a *Part of any type.
type anyPart interface {
	clock() *Clock
	// copyFrom takes a part of the same type.
	copyFrom(other anyPart)
	// load and store take a pointer to the field of Entry that holds the value.
	load(field any, c Clock)
	store(field any)
}

func (p *Part[T]) clock() *Clock          { return &p.Clock }
func (p *Part[T]) copyFrom(other anyPart) { *p = *other.(*Part[T]) }
func (p *Part[T]) store(field any)        { *field.(*T) = p.Value }

func (p *Part[T]) load(field any, c Clock) {
	v := reflect.ValueOf(field).Elem()
	blank := v.IsZero() || (v.Kind() == reflect.Slice || v.Kind() == reflect.Map) && v.Len() == 0
	*p = newPart(c, *field.(*T), blank, undated)
}

// partField says where one part is declared, by its position in Parts, in Clocks and in Entry.
type partField struct {
	name                       string
	inParts, inClocks, inEntry []int
}

// assembledParts names the parts that Entry.Parts and Parts.Entry convert themselves, because they hold several
// fields of Entry or have a date of their own. Every other part holds the field of Entry that has its name.
var assembledParts = []string{"Story", "Code", "Verdict", "Review", "Test", "Tested", "Local"}

// partFields lists every Part of Parts, and plainParts those of them that are not assembled.
var partFields, plainParts = findPartFields()

func findPartFields() (all, plain []partField) {
	position := func(t reflect.Type, name string) []int {
		f, found := t.FieldByName(name)
		if !found {
			panic("store: Parts has the part " + name + ", so " + t.Name() + " needs a field of that name")
		}
		return f.Index
	}
	for f := range reflect.TypeFor[Parts]().Fields() {
		if f.Type.Kind() != reflect.Struct || !reflect.PointerTo(f.Type).Implements(reflect.TypeFor[anyPart]()) {
			continue
		}
		part := partField{name: f.Name, inParts: f.Index, inClocks: position(reflect.TypeFor[Clocks](), f.Name)}
		if !slices.Contains(assembledParts, f.Name) {
			part.inEntry = position(reflect.TypeFor[Entry](), f.Name)
			plain = append(plain, part)
		}
		all = append(all, part)
	}
	return all, plain
}

func (f partField) part(p *Parts) anyPart  { return fieldPointer(p, f.inParts).(anyPart) }
func (f partField) clock(c *Clocks) *Clock { return fieldPointer(c, f.inClocks).(*Clock) }
func (f partField) value(e *Entry) any     { return fieldPointer(e, f.inEntry) }

func fieldPointer(structPointer any, position []int) any {
	return reflect.ValueOf(structPointer).Elem().FieldByIndex(position).Addr().Interface()
}
