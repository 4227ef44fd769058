package compare

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

func (c *comparer) data(path string, saved any, fresh []any) *change {
	if isPerRun(saved) || slices.ContainsFunc(fresh, isPerRun) || !agree(fresh, reflect.TypeOf) {
		if !reflect.DeepEqual(saved, fresh[0]) {
			c.aside++
		}
		return nil
	}
	ch := c.sameType(path, saved, fresh)
	if ch != nil && ch.path == "" {
		ch.path = path
	}
	return ch
}

func (c *comparer) sameType(path string, saved any, fresh []any) *change {
	if reflect.TypeOf(saved) != reflect.TypeOf(fresh[0]) {
		return &change{was: show(saved), is: show(fresh[0])}
	}
	switch saved := saved.(type) {
	case leaf:
		return c.leaf(saved, as[leaf](fresh))
	case []any:
		return c.list(path, saved, as[[]any](fresh))
	case map[string]any:
		return c.object(path, saved, as[map[string]any](fresh))
	}
	return nil
}

func (c *comparer) leaf(saved leaf, fresh []leaf) *change {
	if saved.key == fresh[0].key && saved.text != fresh[0].text {
		c.aside++
	}
	return c.text(saved.key, xslices.Map(fresh, func(l leaf) string { return l.key }))
}

func (c *comparer) list(path string, saved []any, fresh [][]any) *change {
	return sequence[any]{key: keyOf, show: show, facts: func(item any, all tally) { c.dataFacts("", item, all) },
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
	case leaf:
		if v.key != perRun {
			for _, line := range linesOf(v.key) {
				c.lineFacts(setting, line, all)
			}
		}
	case []any:
		for _, item := range v {
			c.dataFacts(setting, item, all)
		}
	case map[string]any:
		own := tally{}
		for key, field := range v {
			c.dataFacts(setting+"."+key, field, all)
			if _, isLeaf := field.(leaf); isLeaf {
				c.dataFacts(key, field, own)
			}
		}
		all[fact{together, setting + fmt.Sprint(own), "another mix of the same values"}]++
	}
}

func isPerRun(v any) bool {
	l, _ := v.(leaf)
	return l.key == perRun
}

func as[T any](values []any) []T { return xslices.Map(values, func(v any) T { return v.(T) }) }

func (l leaf) String() string { return l.key }

func keyOf(v any) string { return fmt.Sprintf("%q", v) }

func show(v any) string {
	if v == nil {
		return nothing
	}
	return strings.ReplaceAll(fmt.Sprint(v), "map[", "[")
}
