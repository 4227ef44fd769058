package memory

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/internal/view/viewtest"
	"github.com/slicelab/slicelab/kernelext/inspect"
)

func show(tb testing.TB, values ...inspect.Value) viewtest.Shown {
	return viewtest.Ask(tb, Picture(), testenv.Must(inspect.Memory(values...)))
}

func TestGoldens(t *testing.T) {
	s, text, long := append(make([]int64, 0, 8), 2, 4, 6), "é世🙂", make([]int32, 100_000)
	records := []struct {
		flag bool
		id   int32
		tags [2]int16
	}{{true, 7, [2]int16{1, 2}}, {false, 8, [2]int16{3, 4}}}
	viewtest.Ask(t, Picture(), testenv.Must(inspect.Of(s))).Golden("inspect")
	show(t, inspect.Named("s", s), inspect.Named("t", s[1:2:4]), inspect.Named("none", s[8:8]),
		inspect.Named("nil", []int(nil))).Golden("memory")
	show(t, inspect.Named("text", text), inspect.Named("tail", text[2:])).Golden("text")
	show(t, inspect.Named("long", long), inspect.Named("part", long[500:600:700])).Golden("long")
	show(t, inspect.Named("records", records), inspect.Named("tags", records[1].tags[:])).Golden("parts")
	_, edited, err := inspect.Edit(s, inspect.MoveData(8), inspect.SetCap(4))
	viewtest.Ask(t, Picture(), testenv.Must(edited, err)).Golden("edit")
}

var static = []int32{1, 2, 3, 4}

func TestAPieceLooksLikeWhatItKeeps(t *testing.T) {
	key := strings.Repeat("x", 65_548)[100:107]
	show(t, inspect.Named("key", key)).Golden("piece").
		Says("72 KiB (whole pages): unseen 100 B | array A 7 B | unseen 73,621 B", "see 7 B of array A's block, "+
			"and keep all 72 KiB of it alive").
		HasFacts(`"block":{"place":"heap","bytes":73728,"class":0,"offset":100,`)
}

func TestAMapIsSaidNotToBeRead(t *testing.T) {
	m := map[string][]int{"a": {1}}
	show(t, inspect.Named("m", m)).Says("in a map were not read", "Maps are not read")
	show(t, inspect.Named("s", m["a"]), inspect.Named("m", &m),
		inspect.Named("t", m["a"])).Says("s: len 1", "t: len 1", "Maps are not read")
	show(t, inspect.Named("r", &struct{ m map[string][]int }{m})).Says("Maps are not read")
	viewtest.Ask(t, Picture(), testenv.Must(inspect.Of(map[int]int(nil)))).Says("Maps are not read")
	_, err := inspect.Memory(inspect.Named("m", m), inspect.Named("n", new(int)))
	testenv.WantError(t, err, "not a slice")
	_, err = inspect.Overlaps(inspect.Named("m", m), inspect.Named("m", m))
	testenv.WantError(t, err, "not a slice")
}

func TestBytesBesideAStringAreInHexToo(t *testing.T) {
	show(t, inspect.Named("text", "go"),
		inspect.Named("bytes", []byte("go"))).Says("array A: [67 6f]", "array B: [67 6f")
}

func TestEscapesFitTheirCells(t *testing.T) {
	scene := testenv.Must(show(t, inspect.Named("text", "a\x00\x00\u200b")).Doc().Picture()).Scene
	end := 0
	for _, l := range scene.Labels {
		if strings.HasPrefix(l.Text, `\`) {
			if l.Left() < end || strings.HasSuffix(l.Text, "…") {
				t.Errorf("%s starts at %d, and the one before ends at %d", l.Text, l.Left(), end)
			}
			end = l.Left() + doc.TextWidth(l.Text, l.Size)
		}
	}
	if end == 0 {
		t.Error("no escape is drawn")
	}
}

func TestJSONHoldsWhatThePictureStates(t *testing.T) {
	text, array := "a世", static
	show(t, inspect.Named("text", text),
		inspect.Named("cut", text[2:])).HasFacts(`"cutRunes":[{"header":"cut","edge":"start","rune":"世"}]`)
	show(t, inspect.Named("left", array[:2:2]), inspect.Named("right", array[2:])).Says("B starts where A ends").
		HasFacts(`"touching":[["A","B"]]`)
}

func TestSplitPartsLieInTheirLine(t *testing.T) {
	line := "ab,cde,f"
	parts := strings.Split(line, ",")
	clones := []string{strings.Clone(parts[0]), strings.Clone(parts[1])}
	show(t, inspect.Named("line", line), inspect.Named("parts", parts),
		inspect.Named("clones", clones)).Golden("split").
		Says("parts[1]: len 3, at A + 3", "clones[1]: len 3, at E + 0")
	show(t, inspect.Named("parts", parts)).Says("give Memory the text too")
}

func rowsOf(flat []int32) (rows [][]int32) {
	for i := range flat {
		rows = append(rows, flat[i:i+1])
	}
	return rows
}

func TestWarningsCoverTheRowsThatAreNotDrawn(t *testing.T) {
	shown := show(t, inspect.Named("rows", rowsOf(make([]int32, 20)))).Golden("rows").
		Says("4 more rows not shown, 4 of them in an array")
	for i := range 19 {
		shown.Says(fmt.Sprintf("The next append to rows[%d] would overwrite rows[%d][0].", i, i+1))
	}
	show(t, inspect.Named("rows", rowsOf(make([]int32, 1000)))).Says("The same is true of 884 more rows")
	show(t, inspect.Named("r", &struct {
		list   []int
		byName map[string][]int
	}{nil, map[string][]int{"a": {1}}})).Says("were not read")
}

func TestBareHeaders(t *testing.T) {
	s := []int64{1, 2, 3, 4}
	tail := s[2:]
	header := (*reflect.SliceHeader)(unsafe.Pointer(&tail)) //nolint:staticcheck // tutorials use it
	show(t, inspect.Named("s", s), inspect.Named("sh", header)).Golden("bare").
		Says("The Data of sh is the address of s[2].").
		HasFacts(`"landings":[{"bare":1,"header":0,"index":2}]`)
	show(t, inspect.Named("s", s[:1]), inspect.Named("sh", header)).Says("element 2 of s, in its spare capacity")
	viewtest.Ask(t, Picture(), testenv.Must(inspect.Of(header))).
		Says("A reflect.SliceHeader of len 2, cap 2", "kept as a uintptr", "never followed")
}

func TestWhatIsCutCanBeReadInFull(t *testing.T) {
	stamps, long, name := make([]int64, 16), strings.Repeat("long ", 100), strings.Repeat("name", 10)
	for i := range stamps {
		stamps[i] = 1700000000 + int64(i)
	}
	shown := show(t, inspect.Named(name, stamps),
		inspect.Named("texts", []string{long})).Says("1700000015", long, name).
		HasFacts(long)
	var full, drawn []string
	for _, l := range testenv.Must(shown.Doc().Picture()).Scene.Labels {
		full, drawn = append(full, l.Full), append(drawn, l.Text)
	}
	for _, want := range []string{"A[15] = 1700000015", `B[0] = "` + long + `"`, "name: " + name} {
		if !slices.Contains(full, want) {
			t.Errorf("no label has %q in full", want)
		}
	}
	if !slices.Contains(drawn, "17…0015") {
		t.Errorf("neighbours are not told apart: %q", drawn)
	}
}

// check takes each 0x… in a value for an address. A uintptr may be a size, so fresh runs must judge it.
func TestOnlyAPointerIsWrittenAsAnAddress(t *testing.T) {
	show(t, inspect.Named("words", []uintptr{100000}),
		inspect.Named("pointers", []*int{new(int)})).HasFacts(`"value":"100000"`, `"value":"0x`)
}

func overlappingRows(n int) (values []inspect.Value) {
	flat := make([]int32, 16*n+8)
	for i := range n {
		values = append(values, inspect.Named(fmt.Sprint("v", i), rowsOf(flat[16*i:16*i+16])))
	}
	return values
}

func TestSizeGrowsNoFasterThanTheValues(t *testing.T) {
	few, many := viewtest.Bytes(show(t, overlappingRows(20)...).Output()), viewtest.Bytes(
		show(t, overlappingRows(200)...).Output(),
	)
	if many > 10*few {
		t.Errorf("%d B for 20 values, and %d B for 200", few, many)
	}
}

func TestTextStaysText(t *testing.T) {
	show(t, inspect.Named(viewtest.Markup, []string{viewtest.Markup})).KeepsMarkupAsText()
}

func BenchmarkMemory(b *testing.B) {
	for _, size := range []int{1 << 10, 1 << 30} {
		s := make([]byte, size)
		viewtest.Benchmark(b, fmt.Sprint("Inspect/", size),
			func(tb testing.TB) viewtest.Shown { return viewtest.Ask(tb, Picture(), testenv.Must(inspect.Of(s))) })
	}
	for _, n := range []int{100, 1000} {
		values := overlappingRows(n)
		viewtest.Benchmark(b, fmt.Sprint("ValuesOf16Rows/", n),
			func(tb testing.TB) viewtest.Shown { return show(tb, values...) })
	}
	for _, n := range []int{1000, 1_000_000} {
		rows := inspect.Named("rows", rowsOf(make([]int32, n)))
		viewtest.Benchmark(b, fmt.Sprint("Rows/", n), func(tb testing.TB) viewtest.Shown { return show(tb, rows) })
	}
	array := make([]int, 2000)
	for _, n := range []int{10, 100, 1000} {
		var values []inspect.Value
		for i := range n {
			values = append(values, inspect.Named(fmt.Sprint("s", i), array[i:2*i+1]))
		}
		viewtest.Benchmark(b, fmt.Sprint("Memory/", n),
			func(tb testing.TB) viewtest.Shown { return show(tb, values...) })
	}
}
