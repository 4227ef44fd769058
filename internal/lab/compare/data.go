package compare

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

// data compares trees. A place whose type varies between fresh runs is set aside.
func (c *comparer) data(path string, saved any, fresh []any) (ch *change) {
	if saved == perRun || slices.Contains(fresh, perRun) || !agree(fresh, reflect.TypeOf) {
		return nil
	}
	if reflect.TypeOf(saved) != reflect.TypeOf(fresh[0]) {
		return &change{was: show(saved), is: show(fresh[0]), path: path}
	}
	switch saved := saved.(type) {
	case string:
		ch = c.text(saved, as[string](fresh))
	case []any:
		ch = c.list(path, saved, as[[]any](fresh))
	case map[string]any:
		ch = c.object(path, saved, as[map[string]any](fresh))
	}
	if ch != nil {
		ch.path = cmp.Or(ch.path, path)
	}
	return ch
}

func (c *comparer) list(path string, saved []any, fresh [][]any) *change {
	return sequence[any]{
		key: keyOf, show: show,
		facts: func(item any, all tally) { c.dataFacts("", item, all) },
		compare: func(i int, saved any, fresh []any) *change {
			if path == "" { // the cell's outputs
				return c.data("", saved, fresh)
			}
			return c.data(fmt.Sprintf("%s[%d]", path, i), saved, fresh)
		},
	}.change(c, saved, fresh)
}

func (c *comparer) object(path string, saved map[string]any, fresh []map[string]any) *change {
	both := maps.Clone(saved)
	maps.Copy(both, fresh[0])
	for _, key := range slices.Sorted(maps.Keys(both)) {
		values := xslices.Map(fresh, func(fields map[string]any) any { return fields[key] })
		if ch := c.data(strings.TrimPrefix(path+"."+key, "."), saved[key], values); ch != nil {
			return ch
		}
	}
	return nil
}

// dataFacts counts each value under its keys, and each object as a whole.
func (c *comparer) dataFacts(setting string, v any, all tally) {
	switch v := v.(type) {
	case string:
		for _, line := range linesOf(strings.TrimPrefix(v, perRun)) {
			c.lineFacts(setting, line, all)
		}
	case []any:
		for _, item := range v {
			c.dataFacts(setting, item, all)
		}
	case map[string]any:
		own := tally{}
		for key, field := range v {
			c.dataFacts(setting+"."+key, field, all)
			if _, isLeaf := field.(string); isLeaf {
				c.dataFacts(key, field, own)
			}
		}
		all[fact{together, setting + fmt.Sprint(own), "another mix of the same values"}]++
	}
}

func as[T any](values []any) []T { return xslices.Map(values, func(v any) T { return v.(T) }) }

func keyOf(v any) string { return fmt.Sprintf("%q", v) }

func show(v any) string {
	if v == nil {
		return nothing
	}
	return strings.ReplaceAll(fmt.Sprint(v), "map[", "[")
}
