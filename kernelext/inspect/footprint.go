package inspect

import (
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"runtime"
	"strings"

	"github.com/slicelab/slicelab/internal/live"
	"github.com/slicelab/slicelab/internal/live/footprint"
	"github.com/slicelab/slicelab/sim"
)

// The parts of a [Retained].
type (
	// Usage is Bytes of heap in all, and by Paths and size Classes, with the large Losses.
	Usage = footprint.Usage
	// Parts is some Bytes, as Used, Spare, Rounding, Padding, Unseen and Stale ones.
	Parts = footprint.Parts
	// Path is the [Parts] of the blocks that one expression, such as users[*].name, reaches.
	Path = footprint.Path
	// Class is the [Parts] of the blocks of one size class.
	Class = footprint.Class
	// Loss is the bytes that a change at a Path, and at any other Holders, Frees.
	Loss = footprint.Loss
)

// Retained is the heap that a value keeps alive. It holds types, paths and sizes,
// and none of the value's contents or map keys.
type Retained struct {
	Source sim.Source `json:"source"`
	Target sim.Target `json:"target"`
	Name   string     `json:"name"` // with which every path starts
	Usage
}

// Footprint measures all the heap that v keeps alive, each block once, under the
// name "v". It goes through pointers, interfaces, maps, unexported fields and
// cycles. It only reads, and calls no method of v. Other goroutines may write to v
// meanwhile: the numbers then mix the old state with the new.
func Footprint[T any](v T) (Retained, error) { return FootprintNamed("v", v) }

// FootprintNamed is [Footprint] under another name.
func FootprintNamed[T any](name string, v T) (Retained, error) {
	var (
		graph *footprint.Graph
		err   error
	)
	if name = strings.Clone(name); name == "" {
		name = "v"
	}
	live.RetryIfStackMoves(func(r *live.Reader) {
		graph, err = footprint.Walk(r, name, reflect.TypeFor[T](), live.AddressOf(&v))
	})
	runtime.KeepAlive(live.Hide(&v))
	if err != nil {
		return Retained{}, err
	}
	return Retained{sim.Measured, sim.Host(), name, graph.Usage()}, nil
}

// ReadFootprint reads a [Retained] that was saved as JSON, by json.Marshal or by SaveAs.
func ReadFootprint(path string) (r Retained, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return r, err
	}
	if err = json.Unmarshal([]byte(strings.TrimPrefix(string(data), "\uFEFF")), &r); err == nil {
		err = r.Check()
	}
	if err != nil {
		return Retained{}, fmt.Errorf("%s is not the JSON of a footprint: %w", path, err)
	}
	return r, nil
}
