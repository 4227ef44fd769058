package ladder

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/kernelext/profile/report"
	"github.com/slicelab/slicelab/sim"
)

var target = sim.Target{Go: 26, Arch: "amd64"}

func blocks(n, size int64) report.Cost { return report.Cost{Allocations: n, Bytes: n * size} }

func (r Rules) infer(b Blocks, rate int64) Ladder {
	r.Rate = rate
	return r.List(b, report.ManyStarts).Infer(nil)
}

// grown returns the blocks that slices of these lengths take from a capacity, and the caps that they end at.
func grown(r Rules, start int64, lengths map[int64]int64) (b Blocks, ended map[int64]int64) {
	b, ended = Blocks{}, map[int64]int64{}
	for length, n := range lengths {
		g := testenv.Must(r.Target.Growth(r.Elem, sim.Workload{N: length, Cap: start}))
		for _, s := range g.Steps {
			b.Add(s.Bytes, blocks(n, s.Bytes))
		}
		ended[g.Cap] += n
	}
	return b, ended
}

func TestReadingAndPricesAgreeWithGrowingEachSlice(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		r := Rules{Target: sim.Target{Go: sim.Oldest + sim.Release(random.IntN(16)), Arch: "amd64"}, Via: report.Append,
			Elem: sim.Elem{Size: 16 + 8*random.Int64N(30), Pointers: random.IntN(2) == 0}}
		lengths := map[int64]int64{}
		for range 5 {
			lengths[1+random.Int64N(1<<random.IntN(13))] += 10 + random.Int64N(100)
		}
		b, ended := grown(r, 0, lengths)
		l := r.infer(b, 1)
		if !l.Straight || l.Unread != "" {
			t.Fatalf("%+v, %v: got %+v", r, lengths, l)
		}
		for _, rung := range l.Rungs {
			later, _ := grown(r, rung.Cap, lengths)
			if want := later.Total().Plus(blocks(l.Slices, rung.Block)); rung.Ended != ended[rung.Cap] ||
				l.Replay(Middle, false).Skipping(0, rung.Cap) != want {
				t.Fatalf("%+v, %v: %+v, but %d ended there, and a start there costs %+v", r, lengths, rung,
					ended[rung.Cap], want)
			}
		}
	}
}

func TestLaddersThatDoNotTell(t *testing.T) {
	r := Rules{Target: target, Elem: sim.Elem{Size: 16, Pointers: true}, Via: report.Append}
	of := func(sizes ...int64) Blocks {
		b := Blocks{}
		for _, size := range sizes {
			b.Add(size, blocks(100, size))
		}
		return b
	}
	later := of(16, 32, 64, 128)
	later.Add(64, blocks(100, 64)).Add(128, blocks(100, 128))
	for name, l := range map[string]Ladder{
		"other steps":     r.infer(of(16, 32, 96, 160), 1),
		"skips":           r.infer(of(16, 32, 96), 1),
		"other sizes":     r.infer(of(24, 40), 1),
		"some join later": r.infer(later, 1),
		"few samples":     r.infer(of(16, 32), 512<<10),
	} {
		if l.Unread == "" || l.Slices != 0 || l.ThrownAway != 0 {
			t.Errorf("%s: got %+v", name, l)
		}
	}
}

// record returns what a counter would hold after slices of these lengths have grown from nil.
func record(r Rules, lengths map[int64]int64) (records []Record) {
	for length, n := range lengths {
		g := testenv.Must(r.Target.Growth(r.Elem, sim.Workload{N: length}))
		for _, s := range g.Steps {
			records = append(records, Record{s.OldLen, s.OldCap, s.Need, s.Cap, n})
		}
		records = append(records, Record{Times: -n}, Record{Len: length, Cap: g.Cap, Times: n})
	}
	return records
}

func TestCountsGiveExactPrices(t *testing.T) {
	r, lengths := Rules{Target: target, Elem: sim.Elem{Size: 24, Pointers: true}, Via: report.Append},
		map[int64]int64{3: 7, 40: 5, 41: 2, 5000: 1}
	b, _ := grown(r, 0, lengths)
	l, ok := r.List(b, report.ManyStarts).Count(record(r, lengths))
	if inferred := r.infer(b, 1); !ok || !l.Exact || !l.Straight || l.Slices != 15 || len(l.Counted) != 4 ||
		l.ThrownAway != inferred.ThrownAway {
		t.Fatalf("got %+v, and from the blocks %+v", l, inferred)
	}
	var reserves []Record
	var exact report.Cost
	for length, n := range lengths {
		reserves = append(reserves, Record{Need: length, Times: n})
		exact = exact.Plus(blocks(n, testenv.Must(target.Make(r.Elem, 0, length)).Bytes))
	}
	replay := l.Replay(Middle, false)
	if replay.Reserving(reserves, true) != exact || replay.Exactly() != exact ||
		replay.Switching(16, sim.Policy{}) != b.Total() {
		t.Errorf("a reserve costs %+v, want %+v; no change costs %+v, want %+v",
			replay.Reserving(reserves, true), exact, replay.Switching(16, sim.Policy{}), b.Total())
	}
	if _, ok := r.List(b, report.ManyStarts).Count(record(r, map[int64]int64{40: 5})); ok {
		t.Error("the counts of other work were believed")
	}
}

func TestOneStrayBesideOneSliceIsNoRung(t *testing.T) {
	r := Rules{Target: target, Elem: sim.Elem{Size: 16, Pointers: true}, Via: report.Append}
	b, _ := grown(r, 0, map[int64]int64{100: 1})
	b.Add(112, blocks(1, 112))
	if l := r.infer(b, 1); l.Unread != "" || l.Slices != 1 {
		t.Errorf("got %+v", l)
	}
}

func TestCollectorsBlocksAreNoRung(t *testing.T) {
	for _, size := range []int64{16, 24, 56} { // a waiter's block is off the ladder, impossible, or on it
		for _, waiter := range []int64{64, 96, 112} {
			r := Rules{Target: target, Elem: sim.Elem{Size: size, Pointers: true}, Via: report.Append}
			b, _ := grown(r, 0, map[int64]int64{50_000: 30})
			if b[waiter].Allocations > 0 {
				continue // there they pass for slices that ended at once
			}
			b.Add(waiter, blocks(20, waiter))
			if r.Cap(16) == 0 {
				b.Add(16, blocks(64, 16))
			}
			if l := r.infer(b, 1); l.Unread != "" || l.Slices != 30 {
				t.Errorf("%d B elements and waiters of %d B: got %+v", size, waiter, l.Ladder)
			}
		}
	}
}

// sample thins blocks as the runtime does, and scales them up again as its profile does.
func sample(random *rand.Rand, b Blocks, rate int64) Blocks {
	sampled := Blocks{}
	for block := int64(1); len(b) > 0; block++ {
		c, ok := b[block]
		if delete(b, block); !ok {
			continue
		}
		p, seen := chance(block, rate), 0.0
		for next := random.ExpFloat64(); next < float64(c.Allocations)*p; next += random.ExpFloat64() {
			seen++
		}
		if seen > 0 {
			sampled.Add(block, blocks(int64(math.Round(seen/p)), block))
		}
	}
	return sampled
}

func TestIntervalsHoldTheTruth(t *testing.T) {
	const rate, trials = 512 << 10, 200
	r, random := Rules{Target: target, Elem: sim.Elem{Size: 24, Pointers: true}, Via: report.Append},
		rand.New(rand.NewPCG(2, 2))
	lengths := map[int64]int64{30: 140_000, 60: 55_000, 100: 5000}
	start := func(l Ladder) int64 { return l.Replay(Middle, false).Skipping(0, 37).Bytes }
	var bytesHeld, startHeld int
	for range trials {
		b, _ := grown(r, 0, lengths)
		bytes, cost := b.Total().Bytes, start(r.infer(b, 1))
		sampled := sample(random, b, rate)
		if i := sampled.Sampled(rate).Bytes; i.Low <= bytes && bytes <= i.High {
			bytesHeld++
		}
		if got := start(r.infer(sampled, rate)); got >= cost*85/100 {
			startHeld++
		}
	}
	if min(bytesHeld, startHeld) < trials*9/10 {
		t.Errorf("of %d samplings, %d held the bytes and %d did not overstate the saving", trials, bytesHeld, startHeld)
	}
}
