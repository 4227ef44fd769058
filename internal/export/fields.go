package export

import (
	"maps"
	"reflect"
	"slices"
	"strings"
)

// jsonFields returns every key that the JSON of a type can have, at any depth, sorted.
func jsonFields(t reflect.Type) []string {
	keys, seen := map[string]bool{}, map[reflect.Type]bool{}
	var walk func(reflect.Type)
	walk = func(t reflect.Type) {
		if seen[t] {
			return
		}
		seen[t] = true
		switch t.Kind() {
		case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
			walk(t.Elem())
		case reflect.Struct:
			for field := range t.Fields() {
				key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
				if key == "" && field.IsExported() && !field.Anonymous {
					key = field.Name
				}
				if key != "" && key != "-" {
					keys[key] = true
				}
				walk(field.Type)
			}
		}
	}
	walk(t)
	return slices.Sorted(maps.Keys(keys))
}
