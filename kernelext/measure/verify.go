package measure

import (
	"errors"
	"fmt"
	"math/rand"
	"reflect"
	"time"

	"github.com/slicelab/slicelab/sim"
	"github.com/slicelab/slicelab/sim/layout"
)

const (
	casesPerType     = 400
	largestCase      = 1 << 19 // bytes
	mismatchesListed = 10
)

// Verdict is how the model fared against real appends.
type Verdict struct {
	Source     sim.Source `json:"source"`
	Target     sim.Target `json:"target"` // what ran the appends
	Rules      sim.Target `json:"rules"`  // what the model was told
	Types      int        `json:"types"`
	Cases      int        `json:"cases"`  // appends
	Writes     int        `json:"writes"` // calls of Write and Grow on a bytes.Buffer or a strings.Builder
	Blocks     int        `json:"blocks"` // of those, how many had their heap block compared too
	Differ     int        `json:"differ"`
	Mismatches []Mismatch `json:"mismatches"` // the first few
}

// Mismatch is an append on which the model and the runtime differ.
type Mismatch struct {
	Type      string `json:"type"`
	Len       int64  `json:"len"`
	Cap       int64  `json:"cap"`
	Add       int64  `json:"add"`
	Measured  int64  `json:"measured"`
	Simulated int64  `json:"simulated"`
	// The blocks are set where the capacities agree, and the class or the malloc header does not.
	MeasuredBlock  sim.Block `json:"measuredBlock,omitzero"`
	SimulatedBlock sim.Block `json:"simulatedBlock,omitzero"`
}

// Err returns an error if any case differs.
func (v Verdict) Err() error {
	if v.Differ == 0 {
		return nil
	}
	return fmt.Errorf("%d of %d real appends and writes on %v differ from the rules of %v", v.Differ, v.Cases+v.Writes,
		v.Target, v.Rules)
}

// Verify compares the rules of a target, normally [sim.Host], with thousands of
// seeded real appends, and writes to a bytes.Buffer and a strings.Builder.
// It compares each capacity, and the class and malloc header of each new block.
// A difference is in the verdict, not in the error.
func Verify(rules sim.Target) (Verdict, error) {
	rules, err := rules.Canonical()
	if err != nil {
		return Verdict{}, err
	}
	v := Verdict{Source: sim.Measured, Target: sim.Host(), Rules: rules, Mismatches: []Mismatch{}}
	for _, verifyType := range []func(*Verdict) error{
		verify[int], verify[*int], verify[byte], verify[int16], verify[int32], verify[complex128], verify[struct{}],
		verify[string], verify[any], verify[[]int], verify[time.Time], verify[[3]byte], verify[[5]int32],
		verify[[3]int64], verify[[100]byte], verify[[5]*int], verify[[16]*int], verify[[9]string],
		verify[[65]*int], verify[[520]byte], verify[[4095]*int], verify[[40000]byte],
	} {
		if err := verifyType(&v); err != nil {
			return Verdict{}, err
		}
	}
	err = errors.Join(v.compareWriter(sim.ViaBuffer), v.compareWriter(sim.ViaNewBuffer),
		v.compareWriter(sim.ViaBuilder))
	return v, err
}

func verify[T any](v *Verdict) error {
	laid, err := layout.For[T](v.Rules)
	if err != nil {
		return err
	}
	return v.compare(laid.Elem, func(length, capacity, add int) grown {
		s := appended[T](length, capacity, add)
		return grownOf(reflect.ValueOf(s), cap(s))
	})
}

func (v *Verdict) compare(e sim.Elem, grow grower) error {
	v.Types++
	random := rand.New(rand.NewSource(int64(v.Types)))
	for i := range casesPerType {
		capacity := random.Int63n(1<<random.Intn(16)) % (largestCase/max(e.Size, 1) + 1)
		length, add := capacity, int64(1)
		if i%2 == 1 {
			length = random.Int63n(capacity + 1)
			add = capacity - length + random.Int63n(capacity*3/2+3)
		}
		model, err := v.Rules.Append(e, length, capacity, add)
		if err != nil {
			return err
		}
		v.Cases++
		v.note(Mismatch{Type: e.Name, Len: length, Cap: capacity, Add: add}, grow(int(length), int(capacity), int(add)),
			model.Step)
	}
	return nil
}

func (v *Verdict) note(m Mismatch, measured grown, model sim.Step) {
	m.Measured, m.Simulated = measured.cap, model.Cap
	if m.Measured == m.Simulated && measured.block.Bytes > 0 && model.Bytes > 0 {
		if v.Blocks++; !measured.block.Same(model.Block) {
			m.MeasuredBlock, m.SimulatedBlock = measured.block, model.Block
		}
	}
	if m.Measured == m.Simulated && m.MeasuredBlock == m.SimulatedBlock {
		return
	}
	if v.Differ++; v.Differ <= mismatchesListed {
		v.Mismatches = append(v.Mismatches, m)
	}
}
