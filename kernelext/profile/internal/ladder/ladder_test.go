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
		l := r.Read(b, Known{Rate: 1})
		if !l.Straight || l.Unread != "" {
			t.Fatalf("%+v, %v: got %+v", r, lengths, l)
		}
		for _, rung := range l.Rungs {
			later, _ := grown(r, rung.Cap, lengths)
			if want := later.Total().Plus(blocks(l.Slices, rung.Block)); rung.Ended != ended[rung.Cap] || l.StartingAt(rung.Cap, l.Slices) != want {
				t.Fatalf("%+v, %v: %+v, but %d ended there, and a start there costs %+v", r, lengths, rung, ended[rung.Cap], want)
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
	for want, l := range map[report.Unread]Ladder{
		report.ManyStarts: r.Read(of(16, 32, 96, 160), Known{}),
		report.Skips:      r.Read(of(16, 32, 96), Known{Spread: true}),
		report.OtherSizes: r.Read(of(24, 48), Known{}),
		report.FewSamples: r.Read(of(16, 32), Known{Rate: 512 << 10}),
	} {
		if l.Unread != want || l.Slices != 0 || l.ThrownAway(1000) != 0 {
			t.Errorf("want %s, got %+v", want, l)
		}
	}
	if l := r.Read(of(16, 32, 64), Known{Made: map[int64]int64{1: 50}}); l.Unread != report.ManyStarts {
		t.Errorf("with slices made at cap 1, got %+v", l)
	}
}

func TestOneStrayBesideOneSliceIsNoRung(t *testing.T) {
	r := Rules{Target: target, Elem: sim.Elem{Size: 16, Pointers: true}, Via: report.Append}
	b, _ := grown(r, 0, map[int64]int64{100: 1})
	b.Add(112, blocks(1, 112))
	if l := r.Read(b, Known{}); l.Unread != "" || l.Slices != 1 {
		t.Errorf("got %+v", l)
	}
}

func TestCollectorsBlocksAreNoRung(t *testing.T) {
	for _, size := range []int64{16, 24, 56} { // a waiter's block is off the ladder, impossible, or on it
		for _, waiter := range waiterBlocks {
			r := Rules{Target: target, Elem: sim.Elem{Size: size, Pointers: true}, Via: report.Append}
			b, _ := grown(r, 0, map[int64]int64{50_000: 30})
			if r.First(waiter, Known{}) {
				continue // there they pass for slices that ended at once
			}
			b.Add(waiter, blocks(20, waiter))
			if r.Cap(workerBlock) == 0 {
				b.Add(workerBlock, blocks(64, workerBlock))
			}
			if l := r.Read(b, Known{}); l.Unread != "" || l.Slices != 30 {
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
	r, random := Rules{Target: target, Elem: sim.Elem{Size: 24, Pointers: true}, Via: report.Append}, rand.New(rand.NewPCG(2, 2))
	lengths := map[int64]int64{30: 140_000, 60: 55_000, 100: 5000}
	saving := func(l Ladder) int64 { return l.Above(0).Bytes - l.StartingAt(37, l.Climbers()).Bytes }
	var bytesHeld, savingHeld int
	for range trials {
		b, _ := grown(r, 0, lengths)
		bytes, saves := b.Total().Bytes, saving(r.Read(b, Known{}))
		sampled := sample(random, b, rate)
		if i := sampled.Sampled(rate).Bytes; i.Low <= bytes && bytes <= i.High {
			bytesHeld++
		}
		if i := r.Read(sampled, Known{Rate: rate}).Spread(saving); i.Low <= saves {
			savingHeld++
		}
	}
	if min(bytesHeld, savingHeld) < trials*9/10 {
		t.Errorf("of %d intervals, %d held the bytes and %d did not overstate the saving", trials, bytesHeld, savingHeld)
	}
}
