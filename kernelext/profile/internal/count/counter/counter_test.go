package counter

import (
	"maps"
	"sync"
	"testing"
)

func recordsOf(id int) map[Record]int64 {
	records := map[Record]int64{}
	Each(func(of int, r Record, times int64) {
		if of == id {
			records[r] = times
		}
	})
	all[id].times = nil
	return records
}

func TestOnlyBeginningsAndEndsAreLeft(t *testing.T) {
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			s := make([]int32, 0, 50_000)
			for len(s) < cap(s) {
				s = Grew(1, append(s, 0), s)
			}
		})
	}
	group.Wait()
	want := map[Record]int64{{Size: 4, Cap: 50_000}: -4, {Size: 4, Len: 50_000, Cap: 50_000}: 4}
	if got := recordsOf(1); !maps.Equal(got, want) || all[1].full {
		t.Errorf("got %v", got)
	}
}

func TestTooManyLengthsTakeNoMoreMemory(t *testing.T) {
	for n := range 3 * MostRecords {
		if Wrote(2, 8, 0, 0, n, n); len(all[2].times) > MostRecords {
			t.Fatalf("there are %d records", len(all[2].times))
		}
	}
	if got := recordsOf(2); len(got) > 0 {
		t.Errorf("%d records are left of an incomplete count", len(got))
	}
}

// With -benchtime 100000000x it shows what so many appends to one slice cost to count.
func BenchmarkAppend(b *testing.B) {
	b.ReportAllocs()
	for n := 0; b.Loop(); n++ {
		Wrote(3, 1, n, 1<<30, n+1, 1<<30)
	}
}
