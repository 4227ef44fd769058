package measure

import (
	"errors"
	"fmt"
	"math/rand"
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
}

// Err returns an error if any case differs.
func (v Verdict) Err() error {
	if v.Differ == 0 {
		return nil
	}
	return fmt.Errorf("%d of %d real appends and writes on %v differ from the rules of %v", v.Differ, v.Cases+v.Writes, v.Target, v.Rules)
}

// Verify compares the rules of a target, normally [sim.Host], with thousands of
// seeded real appends, and writes to a bytes.Buffer and a strings.Builder.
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
	err = errors.Join(v.compareWriter(sim.ViaBuffer), v.compareWriter(sim.ViaBuilder))
	return v, err
}

func verify[T any](v *Verdict) error {
	laid, err := layout.For[T](v.Rules)
	if err != nil {
		return err
	}
	return v.compare(laid.Elem, AppendOf[T])
}

func (v *Verdict) compare(e sim.Elem, appendReally Append) error {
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
		v.note(Mismatch{e.Name, length, capacity, add, int64(appendReally(int(length), int(capacity), int(add))), model.Cap})
	}
	return nil
}

func (v *Verdict) note(m Mismatch) {
	if m.Measured == m.Simulated {
		return
	}
	if v.Differ++; v.Differ <= mismatchesListed {
		v.Mismatches = append(v.Mismatches, m)
	}
}
