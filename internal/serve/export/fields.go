package export

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// jsonFields returns every key that the JSON of a type can have, at any depth, as
// "parent.key", sorted. The parent is the key that holds the struct, or "" at the top.
func jsonFields(t reflect.Type) []string {
	keys := map[string]bool{}
	var walk func(parent string, t reflect.Type)
	walk = func(parent string, t reflect.Type) {
		switch t.Kind() {
		case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
			walk(parent, t.Elem())
		case reflect.Struct:
			for field := range t.Fields() {
				key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
				if key == "" && field.Anonymous {
					walk(parent, field.Type)
				} else if key = cmp.Or(key, field.Name); key != "-" && field.IsExported() && !keys[parent+"."+key] {
					keys[parent+"."+key] = true
					walk(key, field.Type)
				}
			}
		}
	}
	walk("", t)
	return slices.Sorted(maps.Keys(keys))
}
