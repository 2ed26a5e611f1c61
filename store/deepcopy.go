package store

import "reflect"

// deepCopy returns a copy of value that shares no slice, map or pointer with it. Unexported
// fields are copied as they are, which suits time.Time. A nil slice stays nil, and an empty one empty.
func deepCopy[T any](value T) T {
	unshare(reflect.ValueOf(&value).Elem())
	return value
}

// unshare replaces everything that v refers to with a copy.
func unshare(v reflect.Value) {
	switch kind := v.Kind(); {
	case kind == reflect.Struct:
		for i := range v.NumField() {
			if field := v.Field(i); field.CanSet() {
				unshare(field)
			}
		}
	case kind == reflect.Pointer && !v.IsNil():
		v.Set(copyOf(v.Elem()).Addr())
	case kind == reflect.Slice && !v.IsNil():
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		// Most of an entry is lines of code, and strings need no copy.
		if v.Type().Elem().Kind() != reflect.String {
			for i := range v.Len() {
				unshare(v.Index(i))
			}
		}
	case kind == reflect.Map && !v.IsNil():
		copied := reflect.MakeMapWithSize(v.Type(), v.Len())
		for key, value := range v.Seq2() {
			copied.SetMapIndex(key, copyOf(value))
		}
		v.Set(copied)
	}
}

func copyOf(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	unshare(copied)
	return copied
}
