package measure

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/slicelab/slicelab/sim"
	"github.com/slicelab/slicelab/sim/layout"
)

// Library is what the functions of package slices return for one slice.
type Library struct {
	Source sim.Source `json:"source"`
	Target sim.Target `json:"target"`
	Elem   sim.Elem   `json:"elem"`
	Len    int64      `json:"len"`
	Cap    int64      `json:"cap"`
	Calls  []Call     `json:"calls"`
}

// Call is one function's result.
type Call struct {
	Call   string `json:"call"`
	Len    int64  `json:"len"`
	Cap    int64  `json:"cap"`
	Shares bool   `json:"shares"` // whether it still uses the array of s
	// Like is the simulated append that accounts for Cap, if a new array was made.
	Like *sim.Step `json:"like,omitempty"`
}

// Slices calls Grow, Clone, Concat, Insert and Clip on a heap []T of the given
// length and capacity, with n more elements where they take some.
func Slices[T any](length, capacity, n int) (Library, error) {
	host := sim.Host()
	laid, err := layout.For[T](host)
	if err != nil {
		return Library{}, err
	}
	e, l, c, more := laid.Elem, int64(length), int64(capacity), int64(n)
	_, err = host.Append(e, l, c, more)
	if err := cmp.Or(err, checkSize(e, max(c, l+more))); err != nil {
		return Library{}, err
	}
	lib := Library{Source: sim.Measured, Target: host, Elem: e, Len: l, Cap: c}
	s, extra := onHeap(make([]T, length, capacity)), make([]T, n)
	record := func(name string, result []T, likeLen, likeCap, likeAdd int64) {
		call := Call{Call: name, Len: int64(len(result)), Cap: int64(cap(onHeap(result)))}
		call.Shares = e.Size > 0 && c > 0 && call.Cap > 0 && &s[:1][0] == &result[:1][0]
		like, err := host.Append(e, likeLen, likeCap, likeAdd)
		if err == nil && like.Cap == call.Cap && like.Bytes > 0 {
			call.Like = &like.Step
		}
		lib.Calls = append(lib.Calls, call)
	}
	record(fmt.Sprintf("Grow(s, %d)", n), slices.Grow(s, n), l, c, more)
	record("Clone(s)", slices.Clone(s), 0, 0, l)
	record(fmt.Sprintf("Concat(s, %d more)", n), slices.Concat(s, extra), 0, 0, l+more)
	record(fmt.Sprintf("Insert(s, 0, %d more)", n), slices.Insert(s, 0, extra...), l, c, more)
	record("Clip(s)", slices.Clip(s), l, l, 0)
	return lib, nil
}
