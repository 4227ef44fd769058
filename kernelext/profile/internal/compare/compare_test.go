package compare

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// The stored report has only the sites that grow a slice, so other sites are not new.
func TestEarlierReportIsABase(t *testing.T) {
	old := testenv.Must(report.Read("../../report/testdata/f53afac-till.json"))
	now := old
	now.Kinds = []report.Kind{{Via: report.Make}}
	now.Sites = append(slices.Clone(old.Sites),
		report.Site{Via: report.Make, Variable: "label", Cost: report.Cost{Allocations: 1, Bytes: 1 << 20}})
	now.Sites[0].Line, now.Sites[0].Bytes = 99, 2*old.Sites[0].Bytes
	if c := Compare(Side{Report: old}, Side{Report: now}, false).Changes; len(c) != 1 || c[0].Line != 99 ||
		c[0].Before != old.Sites[0].Cost {
		t.Errorf("got %+v", c)
	}
}

func TestSamplesOfTheSameCodeAreWithinNoise(t *testing.T) {
	const rate, block = 512 << 10, 1024
	random := rand.New(rand.NewPCG(1, 1))
	sample := func(blocks int) Side {
		s := Side{Report: report.Report{Rate: rate}}
		for next := random.ExpFloat64() * rate; next < float64(blocks*block); next += random.ExpFloat64() * rate {
			s.Total.Bytes += rate
		}
		return s
	}
	for _, blocks := range []int{1000, 10_000, 100_000} {
		for range 300 {
			if c := Compare(sample(blocks), sample(blocks), false); c.After.Bytes-c.Before.Bytes > c.Noise {
				t.Fatalf("got %+v", c)
			}
		}
	}
	if c := Compare(sample(100_000), sample(200_000), false); c.After.Bytes-c.Before.Bytes <= c.Noise {
		t.Errorf("twice the bytes give %+v", c)
	}
}
