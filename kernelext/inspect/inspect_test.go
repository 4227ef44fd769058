package inspect

import (
	"fmt"
	"math"
	"runtime"
	"strings"
	"testing"
	"unsafe"

	"github.com/google/go-cmp/cmp"

	"github.com/slicelab/slicelab/internal/live"
	"github.com/slicelab/slicelab/internal/testenv"
)

// sketch gives "name=array+offset/len/cap …", then each array's cells.
func sketch(s Snapshot, err error) string {
	if err != nil {
		return err.Error()
	}
	var parts []string
	for _, h := range s.Headers {
		parts = append(parts, fmt.Sprintf("%s=%s+%d/%d/%d", h.Name, h.Array, h.Offset, h.Len, h.Cap))
	}
	for _, a := range s.Arrays {
		var cells []string
		for _, c := range a.Cells {
			cells = append(cells, c.Value+c.Rune)
		}
		parts = append(parts, fmt.Sprint(a.Name, cells))
	}
	for _, o := range s.Overwrites {
		parts = append(parts,
			fmt.Sprintf("%s!%s[%d]", s.Headers[o.Appender].Name, s.Headers[o.Victims[0].Header].Name,
				o.Victims[0].Index))
	}
	return strings.Join(parts, " ")
}

type ids []int64

type panicky struct{ n int }

func (panicky) String() string { panic("called") }

func TestHardCases(t *testing.T) {
	s := append(make([]int64, 0, 8), 2, 4, 6)
	array := [4]int64{1, 2, 3, 4}
	text, bytes := "a世🙂", []byte("abcd")
	words := []uint32{0x01010101, 0x02020202}
	record := struct {
		head []int64
		name string
	}{array[:1:1], "n"}
	for want, got := range map[string]string{
		"s=A+0/3/8 t=A+8/2/3 A[2 4 6 0 0 0 0 0]":                                      sketch(Memory(Named("s", s), Named("t", s[1:3:4]))),
		"s=A+0/3/3 t=A+0/1/3 A[2 4 6] t!s[1]":                                         sketch(Memory(Named("s", s[:3:3]), Named("t", ids(s[:1:3])))),
		"s=A+0/4/4 end=A+0/0/0 A[1 2 3 4]":                                            sketch(Memory(Named("s", &array), Named("end", array[:][4:4]))),
		"a=A+0/2/2 b=B+0/2/2 A[1 2] B[3 4]":                                           sketch(Memory(Named("a", array[:2:2]), Named("b", array[2:]))),
		"nil=+0/0/0 a=+0/0/0 z=+0/1/3 y=+0/2/2":                                       sketch(Memory(Named("nil", ids(nil)), Named("a", []int{}), Named("z", make([]struct{}, 1, 3)), Named("y", make([]struct{}, 2)))),
		"s=A+0/8/8 t=A+4/4/4 A[61a e4世 b8 96 f0🙂 9f 99 82]":                           sketch(Memory(Named("s", text), Named("t", text[4:]))),
		"b=A+0/4/4 s=A+1/2/2 A[61a 62b 63c 64d]":                                      sketch(Memory(Named("b", bytes[:4:4]), Named("s", unsafe.String(&bytes[1], 2)))),
		"w=A+0/2/2 b=A+3/2/2 A[16843009 « « 1 2 « « «]":                               sketch(Memory(Named("w", words), Named("b", unsafe.Slice((*byte)(unsafe.Pointer(&words[0])), 8)[3:5:5]))),
		"r.head=A+0/1/1 r.name=B+0/1/1 A[1] B[6en]":                                   sketch(Memory(Named("r", &record))),
		"s=A+0/1/1 A[{7}]":                                                            sketch(Of([]panicky{{7}})),
		`s=A+0/3/3 s[2]=B+0/1/1 A[nil "\xff\x00" [1.5]] B[1.5]`:                       sketch(Of([]any{nil, "\xff\x00", []float32{1.5}})),
		"s=A+0/2/2 s[0]=B+0/2/4 s[1]=B+16/2/2 A[[1 2] [3 4]] B[1 2 3 4] s[0]!s[1][0]": sketch(Of([][]int64{array[:2], array[2:]})),
		"s=A+0/2/2 s[0]=B+0/1/1 s[1]=C+0/1/1 A[[1] [2]] B[1] C[2]":                    sketch(Of([][]int64{{1}, {2}})),
	} {
		if got != want {
			t.Errorf(" got %s\nwant %s", got, want)
		}
	}
}

func TestCellsThatArePartsOfElements(t *testing.T) {
	grid, cube := [][2]int64{{1, 2}, {3, 4}}, [][2][2]int8{{{1, 2}, {3, 4}}, {{5, 6}, {7, 8}}}
	records := []struct {
		flag bool
		id   int32
		tags [2]int16
	}{{true, 7, [2]int16{1, 2}}, {false, 8, [2]int16{3, 4}}}
	names := []struct {
		id    int
		parts [1]string
	}{{1, [1]string{"a"}}, {2, [1]string{"b"}}}
	for want, s := range map[string]Snapshot{
		"int64: 1|2|3|4":                   testenv.Must(Memory(Named("grid", grid), Named("row", grid[1][:]))),
		"[2]int8: [1 2]|[3 4]|[5 6]|[7 8]": testenv.Must(Memory(Named("cube", cube), Named("plane", cube[1][:]))),
		": true|·|7|«|1|2|false|·|8|«|3|4": testenv.Must(Memory(Named("records", records), Named("tags", records[1].tags[:]))),
		`: 1|"a"|«|2|"b"|«`:                testenv.Must(Memory(Named("names", names), Named("parts", names[1].parts[:]))),
	} {
		var cells []string
		for _, c := range s.Arrays[0].Cells {
			cells = append(cells, c.Value)
		}
		if got := s.Arrays[0].Elem + ": " + strings.Join(cells, "|"); got != want {
			t.Errorf(" got %s\nwant %s", got, want)
		}
	}
}

func TestCyclicAndHugeElements(t *testing.T) {
	cycle := []any{nil, strings.Repeat("世", 1<<20), make([]byte, 1<<24)}
	cycle[0] = cycle
	for _, cell := range testenv.Must(Of(cycle)).Arrays[0].Cells {
		if len(cell.Value) > 70 || !strings.Contains(cell.Value, "…") {
			t.Errorf("cell %d is %q", cell.Index, cell.Value)
		}
	}
}

func TestLongArrayKeepsItsBoundaries(t *testing.T) {
	big := make([]byte, 1<<30)
	big[5000] = 7
	s := testenv.Must(Memory(Named("big", big), Named("part", big[1000:5000:70000])))
	cells := map[int64]string{}
	for _, c := range s.Arrays[0].Cells {
		cells[c.Index] = c.Value
	}
	for i, want := range map[int64]string{0: "0", 1000: "0", 4999: "0", 5000: "7", 69999: "0", 1<<30 - 1: "0"} {
		if cells[i] != want {
			t.Errorf("cell %d is %q, want %s", i, cells[i], want)
		}
	}
	if len(cells) > 24 {
		t.Errorf("%d cells were read", len(cells))
	}
}

func TestEveryBoundaryHasItsCells(t *testing.T) {
	flat, text := make([]int, 100), strings.Repeat("世界é😀", 10)
	var rows [][]int
	want := map[int64]bool{}
	for i := 0; i < len(flat); i += 10 {
		rows = append(rows, flat[i:i+10])
		want[int64(i)], want[int64(i+9)] = true, true
	}
	for _, c := range testenv.Must(Of(rows)).Arrays[1].Cells {
		delete(want, c.Index)
	}
	if len(want) > 0 {
		t.Errorf("cells %v of the grid were not read", want)
	}
	runes := map[int64]string{}
	for _, c := range testenv.Must(Memory(Named("s", text), Named("a", text[26:71]), Named("b", text[47:95]))).Arrays[0].Cells {
		runes[c.Index] = c.Rune
	}
	if got := runes[24] + runes[68] + runes[44] + runes[92]; got != "世😀😀😀" {
		t.Errorf("the runes that are cut: %q", got)
	}
}

func TestLookingChangesNoCapacity(t *testing.T) {
	text := strings.Repeat("h", 5)
	var unseen, seen, named, row, edited []int
	unseen = append(unseen, 1)
	seen = append(seen, 1)
	named = append(named, 1)
	row = append(row, 1)
	edited = append(edited, 1)
	unread, read := []byte(text), []byte(text)
	testenv.Must(Of(seen))
	testenv.Must(Of([][]int{row}))
	testenv.Must(Memory(Named("named", named), Named("read", read)))
	testenv.Must(Overlaps(Named("a", named), Named("b", seen)))
	if _, _, err := Edit(edited, SetLen(0), Within(edited)); err != nil {
		t.Fatal(err)
	}
	want := cap(unseen)
	if diff := cmp.Diff([]int{want, want, want, want, cap(unread)},
		[]int{cap(seen), cap(named), cap(row), cap(edited), cap(read)}); diff != "" {
		t.Error(diff)
	}
}

//go:noinline
func atDepth(n int, f func()) {
	var pad [64]byte
	if n == 0 {
		f()
		return
	}
	atDepth(n-1, f)
	runtime.KeepAlive(&pad)
}

// Each depth puts the stack's growth at another point of the look.
func TestStackMoves(t *testing.T) {
	const want = "a=A+0/4/4 b=A+8/2/3 rows=B+0/1/1 rows[0]=A+16/2/2 A[1 2 3 4] B[[3 4]] b!a[3]"
	for depth := range 300 {
		got := make(chan string)
		go func() {
			local := [4]int64{1, 2, 3, 4}
			a := Named("a", local[:])
			atDepth(depth*(depth%2), func() {})
			b, rows := Named("b", local[1:3]), Named("rows", [][]int64{local[2:]})
			atDepth(depth, func() { got <- sketch(Memory(a, b, rows)) })
		}()
		if picture := <-got; picture != want {
			t.Fatalf("at depth %d: %s", depth, picture)
		}
	}
}

func TestStackMovesUnderMixedValues(t *testing.T) {
	const want = "a=A+0/4/4 b=A+8/2/3 arg3=A+16/2/2 A[1 2 3 4] b!a[3]"
	for depth := range 300 {
		got := make(chan string)
		go func() {
			local := [4]int64{1, 2, 3, 4}
			tail := local[2:]
			values := [...]any{local[:], Named("b", local[1:3]), (*live.Bare)(unsafe.Pointer(&tail))}
			atDepth(depth, func() { got <- sketch(MemoryOf([]string{"a"}, values[:]...)) })
		}()
		if picture := <-got; picture != want {
			t.Fatalf("at depth %d: %s", depth, picture)
		}
	}
}

func TestOverlaps(t *testing.T) {
	s := make([]int64, 8)
	o := testenv.Must(Overlaps(Named("a", s[:3]), Named("b", s[2:4:6])))
	if o.Visible != (Span{8, Range{2, 3}, Range{0, 1}}) || o.Reachable != (Span{32, Range{2, 6}, Range{0, 4}}) {
		t.Errorf("%+v", o)
	}
	for _, other := range [][]int64{s[4:], s[8:], s[1:1:1], nil, make([]int64, 8)} {
		if o := testenv.Must(Overlaps(Named("a", s[:4:4]), Named("b", other))); o.Reachable.Bytes != 0 {
			t.Errorf("%+v", o)
		}
	}
	_, err := Overlaps(Named("pair", &struct{ A, B []int64 }{nil, s}), Named("s", s))
	testenv.WantError(t, err, "name one of its fields")
}

func TestEdit(t *testing.T) {
	whole := []int64{1, 2, 3, 4}
	s := whole[1:3:3]
	if got, _, err := Edit(s, MoveData(-8), SetLen(3), SetCap(4),
		Within(whole)); err != nil || &got[0] != &whole[0] || len(got) != 3 ||
		cap(got) != 4 {
		t.Errorf("%v, %v", got, err)
	}
	if got, _, err := Edit(whole, MoveData(8), MoveData(8), SetLen(1), SetCap(1)); err != nil || &got[0] != &whole[2] {
		t.Errorf("two moves gave %v, %v", got, err)
	}
	for _, c := range []struct {
		cause   string
		changes []Change
	}{
		{"greater than cap", []Change{SetLen(3)}},
		{"negative", []Change{SetLen(-1)}},
		{"split an element", []Change{MoveData(4)}},
		{"leave the known array", []Change{MoveData(8)}},
		{"leave the known array", []Change{MoveData(-8)}},
		{"leave the known array", []Change{SetCap(math.MaxInt), Within(whole)}},
		{"leave the known array", []Change{MoveData(16), SetLen(0), SetCap(0)}},
		{"not cut from", []Change{Within([]int64{1})}},
		{"another type", []Change{Within([]*int{nil})}},
	} {
		got, _, err := Edit(s, c.changes...)
		if testenv.WantError(t, err, c.cause); &got[0] != &s[0] || len(got) != 2 {
			t.Errorf("%s: the slice became %v", c.cause, got)
		}
	}
	for _, empty := range [][]int64{nil, {}, whole[4:]} {
		_, _, err := Edit(empty, SetCap(1), Within(whole))
		testenv.WantError(t, err, "holds no memory")
	}
}

func TestBadValues(t *testing.T) {
	for cause, values := range map[string][]Value{
		"give 1 to": nil, "from Named": {{}}, "not a slice": {Named("n", 3)}, "pass a pointer": {Named("a", [2]int{})},
		"points at none": {Named("p", (*[]int)(nil))},
	} {
		_, err := Memory(values...)
		testenv.WantError(t, err, cause)
	}
}
