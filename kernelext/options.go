package kernelext

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/view"
)

// Option adjusts a helper. A helper refuses one that means nothing to it.
type Option struct {
	name string
	// apply reports whether the part of a request is the one that the option sets.
	apply func(helper string, part any) bool
}

// option sets the part of a request that has type P.
func option[P any](name string, set func(*P)) Option {
	return Option{name, func(_ string, part any) bool {
		p, ok := part.(*P)
		if ok {
			set(p)
		}
		return ok
	}}
}

// configure applies each option to the call, or to one of the parts, which are pointers.
func (c *call) configure(helper string, options []Option, parts ...any) *call {
	parts = append(parts, c)
	for _, o := range options {
		if o.apply == nil || !slices.ContainsFunc(parts, func(part any) bool { return o.apply(helper, part) }) {
			check(fmt.Errorf("%s does not take the option %s", helper, o.name))
		}
	}
	return c
}

// partsOf returns a pointer to a request, pointers to its fields, and any more parts.
// So a helper takes the option [Go] if its request has a field of type [view.Targets].
func partsOf(request any, more ...any) []any {
	whole := reflect.ValueOf(request).Elem()
	for _, field := range reflect.VisibleFields(whole.Type()) {
		more = append(more, whole.FieldByIndex(field.Index).Addr().Interface())
	}
	return append(more, request)
}

// An option keeps copies, as its closure would make the caller's slice escape.

func cloned(texts []string) []string {
	out := make([]string, len(texts))
	for i, text := range texts {
		out[i] = strings.Clone(text)
	}
	return out
}

func wide(numbers []int) []int64 {
	out := make([]int64, len(numbers))
	for i, n := range numbers {
		out[i] = int64(n)
	}
	return out
}

// Go chooses releases, such as "1.17" or "go1.22.3", or "all". The default is the running one.
func Go(releases ...string) Option {
	copied := cloned(releases)
	return option("Go", func(t *view.Targets) { t.Go = append(t.Go, copied...) })
}

// Arch chooses architectures, such as "386" or "aarch64", or "all". The default is the running one.
func Arch(architectures ...string) Option {
	copied := cloned(architectures)
	return option("Arch", func(t *view.Targets) { t.Arch = append(t.Arch, copied...) })
}

// SaveAs also writes the result to files, as [Save] does.
func SaveAs(paths ...string) Option {
	copied := cloned(paths)
	return option("SaveAs", func(c *call) { c.SaveAs = append(c.SaveAs, copied...) })
}
