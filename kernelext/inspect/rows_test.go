package inspect

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/slicelab/slicelab/internal/live"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/internal/testenv"
)

func drawnNames(s Snapshot) string {
	return strings.Join(xslices.Map(slices.DeleteFunc(s.Headers, func(h Header) bool { return h.Omitted }),
		func(h Header) string { return h.Name }),
		" ")
}

// reallyChanged appends to a row, and counts the rows that then read differently.
func reallyChanged(rows [][]int32, appender int) (n int) {
	if row := rows[appender]; len(row) < cap(row) {
		_ = append(row, 1)
		defer clear(row[:cap(row)])
	}
	for _, row := range rows {
		if slices.Contains(row, 1) {
			n++
		}
	}
	return n
}

func TestWhatIsSaidHoldsForAllRows(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		flat, rows := make([]int32, 400), make([][]int32, 1+random.IntN(80))
		within := map[Address]bool{}
		for i := range rows {
			from, length := random.IntN(380), random.IntN(10)
			rows[i] = flat[from : from+length : from+length+random.IntN(8)]
			for j := range rows[i] {
				within[Address(live.AddressOf(&rows[i][j]))] = true
			}
		}
		s, said := testenv.Must(Of(rows)), map[string]int{}
		for _, o := range s.Overwrites {
			said[s.Headers[o.Appender].Name] = len(o.Victims) + o.More
		}
		for i := range rows {
			if name, want := fmt.Sprintf("s[%d]", i), reallyChanged(rows, i); said[name] != want {
				t.Fatalf("an append to %s changes %d rows, not %d", name, want, said[name])
			}
		}
		for _, a := range s.Arrays[1:] {
			for _, c := range a.Cells {
				at := a.Data + Address(c.Index*a.CellSize)
				inDrawn := slices.ContainsFunc(s.Headers,
					func(h Header) bool { return !h.Omitted && at >= h.Data && at < h.Data+Address(h.Len*h.ElemSize) })
				if got := inDrawn || c.Omitted == live.WithinLen || c.Omitted == live.Overwrites; got != within[at] {
					t.Fatalf("cell %d of %s is within a len: %v, said %v", c.Index, a.Name, within[at], got)
				}
			}
		}
	}
}

func TestARowThatIsNotDrawnJoinsTwoThatAre(t *testing.T) {
	flat, rows := make([]int32, 100), make([][]int32, 20)
	rows[0], rows[10], rows[19] = flat[:2:2], flat[1:99:99], flat[98:]
	s := testenv.Must(Of(rows))
	if first, last := s.Headers[1], s.Headers[16]; first.Array != last.Array || last.Offset != 98*4 ||
		s.Arrays[1].Omitted != 1 {
		t.Errorf("%+v\n%+v", first, last)
	}
}

func TestASurpriseInTheMiddleIsDrawn(t *testing.T) {
	rows := slices.Collect(slices.Chunk(make([]int32, 2000), 2))
	rows[500], rows[701] = rows[501][:1], rows[700]
	if names := drawnNames(testenv.Must(Of(rows))); !strings.Contains(names,
		"s[7] s[500] s[501] s[700] s[701] s[992]") {
		t.Error(names)
	}
}

func TestStringsWithinElements(t *testing.T) {
	lines := []string{strings.Clone("ab,cd")}
	fields, people := strings.Split(lines[0], ","), []struct{ name string }{{lines[0][3:]}}
	for want, s := range map[string]Snapshot{
		"lines lines[0] fields fields[0] fields[1]": testenv.Must(Memory(Named("lines", lines), Named("fields", fields))),
		"line people people[0].name":                testenv.Must(Memory(Named("line", lines[0]), Named("people", people))),
		"fields same copied":                        testenv.Must(Memory(Named("fields", fields), Named("same", fields), Named("copied", slices.Clone(fields)))),
	} {
		if got := drawnNames(s); got != want {
			t.Errorf("drew %s, want %s", got, want)
		}
	}
}

type (
	ring struct {
		next, prev *ring
		data       []int
	}
	nested []nested
)

func TestCyclesAreEnteredOnce(t *testing.T) {
	var b strings.Builder
	var page struct{ body strings.Builder }
	b.WriteString("b")
	page.body.WriteString("page")
	one, two, loop := &ring{data: []int{1}}, &ring{}, make(nested, 2)
	one.next, one.prev, two.next, two.prev = two, two, one, one
	loop[0], loop[1] = loop, loop
	for want, v := range map[string]Value{
		"b.buf": Named("b", &b), "page.body.buf": Named("page", &page), "r.next.data r.data": Named("r", one), "loop loop[0] loop[1]": Named("loop", loop),
	} {
		if s := testenv.Must(Memory(v)); drawnNames(s) != want || s.Partial {
			t.Errorf("drew %s, want %s; partial: %v", drawnNames(s), want, s.Partial)
		}
	}
}

func TestWhatWasNotReadIsOwnedUpTo(t *testing.T) {
	for what, v := range map[string]Value{
		"too deep": Named("s", nested{{{{{{{{{{{{{{}}}}}}}}}}}}}}), "too many": Named("s", make([][0][]int, 1<<30)),
	} {
		if !testenv.Must(Memory(v)).Partial {
			t.Errorf("%s, yet the snapshot is not partial", what)
		}
	}
}

func TestLongValuesAreKeptWithinALimit(t *testing.T) {
	texts := []string{"short", strings.Repeat("a", 1000), strings.Repeat("b", 1<<20)}
	cells := testenv.Must(Of(texts)).Arrays[0].Cells
	if cells[0].Full != "" || cells[1].Full != `"`+texts[1]+`"` || len(cells[2].Full) != live.MaxFullBytes+len("…") {
		t.Errorf("%.40q", []string{cells[0].Full, cells[1].Full, cells[2].Full})
	}
}

//nolint:staticcheck // tutorials use these types
func TestBareHeadersAreNeverFollowed(t *testing.T) {
	s, text := []int64{1, 2, 3, 4}, "hello"
	tail, cut := s[1:3], text[2:]
	wild := struct {
		Data     uintptr
		Len, Cap int
	}{8, -1, 1 << 30}
	copied := reflect.StringHeader{Data: live.AddressOf(unsafe.StringData(cut)), Len: len(cut)}
	for want, got := range map[string]string{
		"s=A+0/4/4 h=A+8/2/3 A[1 2 3 4]":             sketch(Memory(Named("s", s), Named("h", (*reflect.SliceHeader)(unsafe.Pointer(&tail))))),
		"h=A+2/3/3 t=A+0/5/5 A[68h 65e 6cl 6cl 6fo]": sketch(Memory(Named("h", copied), Named("t", text))),
		"s=+0/2/3":           sketch(Of((*reflect.SliceHeader)(unsafe.Pointer(&tail)))),
		"s=+0/-1/1073741824": sketch(Of(wild)),
		"w=+0/-1/1073741824": sketch(Memory(Named("w", &wild))),
	} {
		if got != want {
			t.Errorf(" got %s\nwant %s", got, want)
		}
	}
	_, err := Overlaps(Named("s", s), Named("w", &wild))
	testenv.WantError(t, err, "name the slice or string itself")
	_, err = Of((*reflect.SliceHeader)(nil))
	testenv.WantError(t, err, "points at none")
}
