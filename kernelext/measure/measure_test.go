package measure_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/kernelext/measure"
	"github.com/slicelab/slicelab/sim"
)

func TestVerifyAgreesOnlyWithItsOwnRules(t *testing.T) {
	if v := testenv.Must(measure.Verify(sim.Host())); v.Err() != nil || v.Cases < 5000 || v.Writes < 3000 ||
		v.Blocks < 8000 {
		t.Errorf("%+v", v)
	}
	for _, release := range []sim.Release{15, 17, 21, 22} {
		if v := testenv.Must(measure.Verify(sim.Target{Go: release, Arch: sim.Host().Arch})); v.Err() == nil ||
			len(v.Mismatches) == 0 {
			t.Errorf("the rules of Go %v passed", release)
		}
	}
}

func TestGrowthEqualsTheModel(t *testing.T) {
	e, w := sim.Elem{Size: sim.Host().WordSize(), Pointers: true}, sim.Workload{N: 5000, Batch: 3, Len: 2, Cap: 7}
	caps := func(g sim.Growth) (all []int64) {
		for _, s := range g.Steps {
			all = append(all, s.Need, s.Cap, s.Bytes, int64(s.Class), s.Header, s.Pages, s.Waste, s.Unused, s.Copied)
		}
		return all
	}
	for _, appender := range []measure.Append{measure.AppendOf[*int], measure.AppendLike(e)} {
		if diff := cmp.Diff(caps(testenv.Must(sim.Host().Growth(e, w))),
			caps(testenv.Must(measure.Growth(e, w, appender)))); diff != "" {
			t.Error(diff)
		}
	}
	_, err := measure.Growth(e, sim.Workload{N: 1e8}, measure.AppendOf[*int])
	testenv.WantError(t, err, "too many to measure")
}

func TestWritersEqualTheModel(t *testing.T) {
	for _, via := range []sim.Via{sim.ViaBuffer, sim.ViaNewBuffer, sim.ViaBuilder} {
		for _, w := range []sim.Workload{{N: 100_000}, {N: 9000, Batch: 70, Grow: 300}, {N: 5000, Len: 3, Cap: 48, Grow: 46}} {
			w.Via = via
			model, measured := testenv.Must(sim.Host().Growth(sim.Byte, w)), testenv.Must(
				measure.Growth(sim.Byte, w, nil),
			)
			if model.Cap != measured.Cap || model.Allocated != measured.Allocated ||
				model.Reallocations != measured.Reallocations ||
				model.Reserved.Cap != measured.Reserved.Cap {
				t.Errorf("simulated %+v\nmeasured %+v", model, measured)
			}
		}
	}
}

func TestOnlyAZeroBufferStartsAt64(t *testing.T) {
	for via, want := range map[sim.Via]int64{sim.ViaBuffer: 64, sim.ViaNewBuffer: 8} {
		w := sim.Workload{N: 1, Via: via}
		if model, measured := testenv.Must(sim.Host().Growth(sim.Byte, w)), testenv.Must(
			measure.Growth(sim.Byte, w, nil),
		); model.Cap != want ||
			measured.Cap != want {
			t.Errorf("%s: simulated %d, measured %d", via.Name(), model.Cap, measured.Cap)
		}
	}
}

func TestEveryNewArrayOfPackageSlicesIsExplained(t *testing.T) {
	for _, n := range []int{0, 1, 7, 300, 5000} {
		for _, call := range testenv.Must(measure.Slices[string](100, 120, n)).Calls {
			if call.Shares == (call.Like != nil) {
				t.Errorf("%+v", call)
			}
		}
	}
}
