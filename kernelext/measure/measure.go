// Package measure runs real appends on the running toolchain, on the heap, for
// comparison with the model.
package measure

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/slicelab/slicelab/sim"
)

// MaxBytes is the largest array that a measurement asks for.
const MaxBytes = 256 << 20

// Append really appends add elements to a new heap slice of the given length
// and capacity, and returns the capacity that results.
type Append func(length, capacity, add int) int

// unknown is a variable so that the compiler must assume it keeps its argument.
var unknown = func(any) {}

// onHeap makes s escape.
func onHeap[T any](s []T) []T {
	unknown(s)
	return s
}

// AppendOf is the [Append] of a []T.
func AppendOf[T any](length, capacity, add int) int { return cap(appended[T](length, capacity, add)) }

func appended[T any](length, capacity, add int) []T {
	return onHeap(append(make([]T, length, capacity), make([]T, add)...))
}

// AppendLike returns the [Append] of a type with e's size that holds pointers
// if e does, which is all that the runtime looks at.
func AppendLike(e sim.Elem) Append {
	return func(length, capacity, add int) int { return appendedLike(e, length, capacity, add).Cap() }
}

func appendedLike(e sim.Elem, length, capacity, add int) reflect.Value {
	unit := reflect.TypeFor[byte]()
	if e.Pointers {
		unit = reflect.TypeFor[*byte]()
	}
	slice := reflect.SliceOf(reflect.ArrayOf(int(e.Size/int64(unit.Size())), unit))
	return reflect.AppendSlice(reflect.MakeSlice(slice, length, capacity), reflect.MakeSlice(slice, add, add))
}

// grower makes one append or write.
type grower func(length, capacity, add int) grown

// withBlock measures the block on a like type, since an [Append] returns no array.
func withBlock(e sim.Elem, appendReally Append) grower {
	return func(length, capacity, add int) grown {
		measured := appendReally(length, capacity, add)
		if like := appendedLike(e, length, capacity, add); like.Cap() == measured {
			return grownOf(like, measured)
		}
		return grown{cap: int64(measured)}
	}
}

func checkSize(e sim.Elem, n int64) error {
	if n > MaxBytes/max(e.Size, 1) {
		return fmt.Errorf("%d elements of %d bytes are too many to measure: the limit is %d MiB", n, e.Size,
			MaxBytes>>20)
	}
	return nil
}

// Growth measures a heap workload. Each step holds the lengths, the capacities and the
// heap block; the guess and its reason, which only the model knows, are zero. A workload with
// Via runs on a real bytes.Buffer or strings.Builder, and needs no appendReally.
func Growth(e sim.Elem, w sim.Workload, appendReally Append) (sim.Growth, error) {
	if w.Place != sim.Heap {
		return sim.Growth{}, fmt.Errorf("only growth on the heap can be measured, not %q", w.Place)
	}
	if w.Conversion != "" {
		return sim.Growth{}, errors.New("growth from a converted string cannot be measured: " +
			"use Inspect on the slice itself")
	}
	if !w.Policy.IsGo() {
		return sim.Growth{}, fmt.Errorf("only Go's own growth can be measured, not the policy %q", w.Policy)
	}
	model, err := sim.Host().Growth(e, w)
	if err == nil {
		err = checkSize(e, max(w.N, w.Cap, w.Len+w.Grow))
	}
	if err != nil {
		return sim.Growth{}, err
	}
	g := sim.Growth{Source: sim.Measured, Target: model.Target, Elem: e, Workload: model.Workload, Steps: []sim.Step{},
		Cap: w.Cap}
	g.StartBytes = grownOf(appendedLike(e, 0, int(w.Cap), 0), int(w.Cap)).block.Bytes
	grow := withBlock(e, appendReally)
	if w.Via != sim.ViaAppend {
		if grow, err = startWriter(&g); err != nil {
			return sim.Growth{}, err
		}
	}
	if e.Size == 0 {
		g.Cap = int64(appendReally(int(w.Len), int(w.Cap), int(w.N-w.Len)))
	}
	for g.Cap < w.N {
		length, add := w.Overflowing(g.Cap)
		s := sim.Step{OldLen: length, OldCap: g.Cap, Add: add, Need: length + add}
		s = grow(int(length), int(g.Cap), int(add)).record(&g, s)
		g.Steps = append(g.Steps, s)
	}
	return g, nil
}
