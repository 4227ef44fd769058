// Package query is what a helper or a subcommand asks for, as plain data that
// can cross to another process. Every cell links it, so it must stay small.
package query

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"reflect"

	"github.com/slicelab/slicelab/sim"
	"github.com/slicelab/slicelab/sim/layout"
)

// Op is a kind of question.
type Op int

// The questions. Show is for a result that the asker already has.
const (
	Show Op = iota
	Growth
	Explain
	Make
	Classes
	Layout
	Convert
	Waste
	Strategies
	Trace
	Compiled
)

// Query is one question, and what to do with its answer.
type Query struct {
	Op   Op
	Host sim.Target // of the asker: the default target
	Dir  string     // the asker's working directory
	Go   []string
	Arch []string
	Elem Elem

	sim.Workload
	Add      int64
	Guess    int64
	Sizes    []int64
	Lengths  []int64
	Pointers bool
	Text     string // source code, or a string to convert
	// Measure asks for real appends beside the simulated ones. The asker supplies
	// them in Measured if only it has the type.
	Measure  bool
	Measured *sim.Growth
	Result   Packed

	Look   Look
	SaveAs []string
	Quiet  bool   // only save
	Pipe   string // the kernel's, in a notebook
}

// Elem is an element type. Only the field that From names is set.
type Elem struct {
	From  Origin
	Shape layout.Shape
	Expr  string
	Size  int64
}

// Origin is how an [Elem] was given.
type Origin int

// The origins.
const (
	NoElem Origin = iota
	FromShape
	FromExpr
	FromSize
)

// Look chooses among the charts of a result.
type Look struct {
	Metric Metric
	Log    bool
}

// Metric is what a growth chart plots.
type Metric string

// The metrics. The zero value means Capacity.
const (
	Capacity Metric = "cap"
	Factor   Metric = "factor"
	Unused   Metric = "unused"
	Cost     Metric = "cost"
)

// Reply is the drawing process's answer to a [Query].
type Reply struct {
	Text string // to print, outside a notebook
	Err  string
}

// Packed is a result of any type, encoded so that the asker need not link the
// packages of all the others.
type Packed struct {
	Type string
	Gob  []byte
}

// Pack encodes a result, or the one that it points at.
func Pack(result any) (Packed, error) {
	v := reflect.Indirect(reflect.ValueOf(result))
	if !v.IsValid() {
		return Packed{}, errors.New("there is no result to show: it is nil")
	}
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).EncodeValue(v); err != nil {
		return Packed{}, NotAResult(v.Type().String())
	}
	return Packed{v.Type().String(), encoded.Bytes()}, nil
}

// NotAResult is the error for a type that has no view.
func NotAResult(typeName string) error {
	return fmt.Errorf("a %s is not a result of sim, inspect, measure, trace or figure; to see a slice, use Inspect", typeName)
}
