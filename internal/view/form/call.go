package form

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/sim"
)

// Call is the source of a helper's call, built up from its options.
type Call struct {
	helper, parameter string
	args              []string
}

// NewCall starts the call of a helper whose type parameter is the element.
func NewCall(helper string, e view.Element, args ...int64) *Call {
	c := &Call{helper: helper, parameter: "[any]", args: xslices.Map(args, digits)}
	// A qualified name would need an import, and is exact on every target only as text.
	if e.From == view.FromShape || e.From == view.FromExpr && !strings.Contains(e.Expr, ".") {
		c.parameter = "[" + typeName(e) + "]"
		return c
	}
	return c.element(e)
}

// NewPlainCall starts the call of a helper that takes the element as an option.
func NewPlainCall(helper string, e view.Element) *Call { return (&Call{helper: helper}).element(e) }

func (c *Call) element(e view.Element) *Call {
	return c.Option(e.From == view.FromShape, "Elem[%s]()", typeName(e)).
		Option(e.From == view.FromExpr, "Type(%q)", e.Expr).
		Option(e.From == view.FromSize, "Bytes(%d)", e.Size).
		Option(e.Pointers, "Pointers()")
}

// List adds an argument that is a slice of numbers.
func (c *Call) List(numbers []int64) *Call {
	c.args = append(c.args, "[]int{"+joined(numbers)+"}")
	return c
}

// Option adds an option if it is wanted.
func (c *Call) Option(wanted bool, format string, args ...any) *Call {
	if wanted {
		c.args = append(c.args, "kernelext."+fmt.Sprintf(format, args...))
	}
	return c
}

// Start adds the options for the place and the string that a slice starts from.
func (c *Call) Start(s view.Start) *Call {
	return c.Option(s.Place == sim.Stack, "Stack()").
		Option(s.Place == sim.Returned, "Returned()").
		Option(s.Conversion == sim.OfVariable, "FromString(%q)", s.Text).
		Option(s.Conversion == sim.OfConstant, "FromConstant(%q)", s.Text)
}

// Writer adds the options for a bytes.Buffer or a strings.Builder.
func (c *Call) Writer(w view.Writer) *Call {
	return c.Option(!slices.Equal(w.Via, []string{"append"}), "Via(%s)", quoted(w.Via)).
		Option(w.Grow != 0, "Grow(%d)", w.Grow)
}

func quoted(names []string) string { return strings.Join(xslices.Map(names, strconv.Quote), ", ") }

// On ends the call with its targets, and returns it.
func (c *Call) On(t view.Targets) string {
	c.Option(true, "Go(%s)", quoted(t.Go)).Option(true, "Arch(%s)", quoted(t.Arch))
	return fmt.Sprintf("kernelext.%s%s(%s)", c.helper, c.parameter, strings.Join(c.args, ", "))
}
