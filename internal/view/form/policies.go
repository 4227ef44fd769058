package form

import (
	"cmp"
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/sim"
)

// Policies is the field of the rules of growth. It is typed, since any factor is one.
func Policies(all *view.Policies) Field {
	value := cmp.Or(strings.Join(xslices.Map(*all, sim.Policy.String), ", "), "go")
	field := doc.Field{
		Name:    "policy",
		Label:   "policies (go, 1.5x, rust…)",
		Value:   value,
		Columns: max(16, len(value)),
		More:    true,
	}
	return Field{field, func(text string) error {
		*all = nil
		return all.Add(strings.Split(strings.Trim(text, ", "), ",")...)
	}}
}

// Policies adds the option for rules of growth other than Go's.
func (c *Call) Policies(all view.Policies) *Call {
	onlyGo := len(all) == 0 || len(all) == 1 && all[0].IsGo()
	return c.Option(!onlyGo, "Policies(%s)", quoted(xslices.Map(all, sim.Policy.String)))
}
