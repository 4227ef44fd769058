package kernelext

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/slicelab/slicelab/internal/query"
	"github.com/slicelab/slicelab/sim"
	"github.com/slicelab/slicelab/sim/layout"
)

// Option adjusts a helper. A helper refuses one that means nothing to it.
type Option struct {
	name  string
	kind  optionKind
	apply func(*query.Query)
}

type optionKind int

const (
	targetOptions optionKind = 1 << iota
	typeOptions
	sizeOptions
	pointerOption
	placeOptions
	stringOptions
	lookOptions
	batchOption
	growthOptions
	guessOption
	gridOptions
	saveOption // every helper with options takes it

	elemOptions = typeOptions | sizeOptions | pointerOption
)

func configure(helper string, q query.Query, options []Option, accepted optionKind) query.Query {
	parameter := q.Elem
	for _, o := range options {
		if o.kind&(accepted|saveOption) == 0 {
			check(fmt.Errorf("%s does not take the option %s", helper, o.name))
		}
		if o.kind&(typeOptions|sizeOptions) != 0 && parameter.From == query.FromShape && parameter.Shape.Name != "interface {}" {
			check(fmt.Errorf("%s has two element types, %s and the option %s: write %[1]s[any]", helper, parameter.Shape.Name, o.name))
		}
		o.apply(&q)
	}
	if q.Pointers && q.Op != query.Waste && q.Elem.From != query.FromSize {
		check(fmt.Errorf("%s takes Pointers only with Bytes: a type says whether it holds pointers", helper))
	}
	return q
}

func elemOf[T any]() query.Elem {
	return query.Elem{From: query.FromShape, Shape: layout.ShapeOf(reflect.TypeFor[T]())}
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
	return Option{"Go", targetOptions, func(q *query.Query) { q.Go = append(q.Go, copied...) }}
}

// Arch chooses architectures, such as "386" or "aarch64", or "all". The default is the running one.
func Arch(architectures ...string) Option {
	copied := cloned(architectures)
	return Option{"Arch", targetOptions, func(q *query.Query) { q.Arch = append(q.Arch, copied...) }}
}

// Type gives the element as a type expression, such as "time.Time" or
// "./orders.Order", which is laid out exactly for each target. A helper's type
// parameter must then be any.
func Type(expr string) Option {
	return Option{"Type", typeOptions, func(q *query.Query) { q.Elem = query.Elem{From: query.FromExpr, Expr: expr} }}
}

// Elem gives the element as a type parameter, for [SizeClasses].
func Elem[T any]() Option {
	return Option{"Elem", typeOptions, func(q *query.Query) { q.Elem = elemOf[T]() }}
}

// Bytes gives the element by its size alone. A helper's type parameter must then be any.
func Bytes(size int) Option {
	return Option{"Bytes", sizeOptions, func(q *query.Query) { q.Elem = query.Elem{From: query.FromSize, Size: int64(size)} }}
}

// Pointers says that the elements of [Bytes] or of [Waste] hold pointers.
func Pointers() Option {
	return Option{"Pointers", pointerOption, func(q *query.Query) { q.Pointers = true }}
}

// Stack models a slice that never escapes. The default is the heap.
func Stack() Option {
	return Option{"Stack", placeOptions, func(q *query.Query) { q.Place = sim.Stack }}
}

// Returned models a slice that starts as nil or a literal and escapes only by
// return, with its cap read on the way.
func Returned() Option {
	return Option{"Returned", placeOptions, func(q *query.Query) { q.Place = sim.Returned }}
}

// Batch appends n elements at a time.
func Batch(n int) Option {
	return Option{"Batch", batchOption, func(q *query.Query) { q.Batch = int64(n) }}
}

// From starts a growth from this length and capacity, and not from nil.
func From(length, capacity int) Option {
	return Option{"From", growthOptions, func(q *query.Query) { q.Len, q.Cap = int64(length), int64(capacity) }}
}

// FromString starts from []byte(s) or []rune(s), where s is a variable. The
// conversion decides the starting len and cap, so [Explain] takes 0 for both.
func FromString(s string) Option { return fromString("FromString", sim.OfVariable, s) }

// FromConstant is [FromString] where s is a constant, as in []byte("hello").
func FromConstant(s string) Option { return fromString("FromConstant", sim.OfConstant, s) }

func fromString(name string, c sim.Conversion, s string) Option {
	copied := strings.Clone(s)
	return Option{name, stringOptions, func(q *query.Query) { q.Conversion, q.Text = c, copied }}
}

// Measured overlays the capacities of real appends, on the heap of the running toolchain.
func Measured() Option {
	return Option{"Measured", growthOptions, func(q *query.Query) { q.Measure = true }}
}

// Guess is the starting capacity that [Strategies] tries. The default is the median length.
func Guess(capacity int) Option {
	if capacity == 0 {
		check(errors.New("a guess of 0 is the strategy from nil, which is always shown"))
	}
	return Option{"Guess", guessOption, func(q *query.Query) { q.Guess = int64(capacity) }}
}

// Sizes sets the element sizes of [Waste].
func Sizes(bytes ...int) Option {
	copied := wide(bytes)
	return Option{"Sizes", gridOptions, func(q *query.Query) { q.Sizes = copied }}
}

// Lengths sets the lengths of [Waste].
func Lengths(lengths ...int) Option {
	copied := wide(lengths)
	return Option{"Lengths", gridOptions, func(q *query.Query) { q.Lengths = copied }}
}

// Metric is what a growth chart plots.
type Metric = query.Metric

// The metrics.
const (
	Capacity = query.Capacity // cap against len
	Factor   = query.Factor   // growth factor against cap
	Unused   = query.Unused   // unused bytes against len
	Cost     = query.Cost     // bytes allocated and copied so far, against len
)

// Plot chooses what a growth chart plots. The default is [Capacity].
func Plot(m Metric) Option {
	return Option{"Plot", lookOptions, func(q *query.Query) { q.Look.Metric = m }}
}

// LogAxes starts a growth chart on logarithmic axes.
func LogAxes() Option {
	return Option{"LogAxes", lookOptions, func(q *query.Query) { q.Look.Log = true }}
}

// SaveAs also writes the result to files, as [Save] does.
func SaveAs(paths ...string) Option {
	copied := cloned(paths)
	return Option{"SaveAs", saveOption, func(q *query.Query) { q.SaveAs = append(q.SaveAs, copied...) }}
}
