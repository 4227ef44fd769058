package browser

import (
	"encoding/json"
	"errors"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/serve/pictures"
	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/classes"
	"github.com/slicelab/slicelab/internal/view/explain"
	"github.com/slicelab/slicelab/internal/view/form"
	"github.com/slicelab/slicelab/internal/view/growth"
	layoutview "github.com/slicelab/slicelab/internal/view/layout"
	"github.com/slicelab/slicelab/internal/view/makeslice"
	"github.com/slicelab/slicelab/internal/view/request"
	"github.com/slicelab/slicelab/internal/view/strategies"
	"github.com/slicelab/slicelab/internal/view/viewtest"
	"github.com/slicelab/slicelab/sim/layout"
)

type values = map[string]string

// change edits the controls of a request's output, through JSON as a page does.
func change(t *testing.T, question any, v values) Redrawn {
	answer := testenv.Must(pictures.Answer(t.Context(), question, viewtest.Host, nil))
	c := Change{Values: v}
	if err := json.Unmarshal(testenv.Must(json.Marshal(testenv.Must(answer.Doc(view.Look{})).Controls)),
		&c); err != nil {
		t.Fatal(err)
	}
	return Redraw(c)
}

type order struct {
	ID   int32
	Name string
}

var (
	ints    = viewtest.Type("int")
	orders  = view.Element{From: view.FromShape, Shape: layout.ShapeOf(reflect.TypeFor[order]())}
	oneMore = explain.Request{Element: ints, Start: view.Start{Len: 64, Cap: 64}, Add: 1}
)

func TestAChangeIsDrawnWithItsCall(t *testing.T) {
	const here = `kernelext.Go("1.26"), kernelext.Arch("amd64"))`
	for _, c := range []struct {
		request     any
		values      values
		shows, call string
	}{
		{oneMore, values{"type": " *int "}, "cap 143", `kernelext.Explain[*int](64, 64, 1, ` + here},
		{oneMore, values{"type": "8 b, Pointers", "go": "Go 1.21"}, "cap 128",
			`kernelext.Explain[any](64, 64, 1, kernelext.Bytes(8), kernelext.Pointers(), kernelext.Go("Go 1.21"), kernelext.Arch("amd64"))`},
		{oneMore, values{"len": "0", "cap": "0", "place": "Stack"}, "cap 4", `kernelext.Explain[int](0, 0, 1, kernelext.Stack(), ` + here},
		{makeslice.Request{Element: ints}, values{"type": "time.Time", "cap": "1,000"}, "24,576 B", `kernelext.Make[any](0, 1000, kernelext.Type("time.Time"), ` + here},
		{classes.Request{Element: ints}, values{"type": ""}, "The 67 size classes<", `kernelext.SizeClasses(` + here},
		{growth.Request{Element: ints, N: 9, Measure: true}, values{"n": "1e3", "plot": "cost"}, "to 1,000 elements", `kernelext.Growth[int](1000, kernelext.Plot(kernelext.Cost), ` + here},
		{growth.Request{Element: ints, N: 9}, values{"axes": "log"}, "to 9 elements", `kernelext.Growth[int](9, kernelext.LogAxes(), ` + here},
		{growth.Request{Element: ints, N: 9}, values{"policy": "Go, 1.5 X, rust,"}, "Rust Vec (1.95)", `kernelext.Growth[int](9, kernelext.Policies("go", "1.5x", "rust"), ` + here},
		{oneMore, values{"policy": "java"}, "cap 96", `kernelext.Explain[int](64, 64, 1, kernelext.Policies("java"), ` + here},
		{layoutview.Request{Element: orders}, values{"arch": "386"}, "12 B, aligned to 4 B", `kernelext.Layout[browser.order](kernelext.Go("1.26"), kernelext.Arch("386"))`},
		{layoutview.Request{Element: viewtest.Type("image.Alpha")}, values{"go": "1.20"}, "Rect.Max.Y", `kernelext.Layout[any](kernelext.Type("image.Alpha"), kernelext.Go("1.20"), kernelext.Arch("amd64"))`},
		{strategies.Request{Element: ints, Lengths: []int64{1}}, values{"lengths": "3,5 1e3", "guess": "4"}, "3 slices", `kernelext.Strategies[int]([]int{3, 5, 1000}, kernelext.Guess(4), ` + here},
		{request.Sandbox{Code: "s := 1"}, values{"code": "s := make([]int, 512)\ns = append(s, 1)", "go": "1.17"}, "with cap 1,024", ""},
		// A browser knows neither of these types, and keeps them all the same.
		{growth.Request{Element: orders, N: 9}, values{"arch": "386"}, "12 B elements with pointers (layout inferred)",
			`kernelext.Growth[browser.order](9, kernelext.Go("1.26"), kernelext.Arch("386"))`},
		{makeslice.Request{Element: viewtest.Type("tar.Format")}, values{"cap": "3"}, "24 B", `kernelext.Make[any](0, 3, kernelext.Type("tar.Format"), ` + here},
	} {
		got := change(t, c.request, c.values)
		if !strings.Contains(got.HTML, c.shows) || strings.TrimPrefix(got.Call, cellStart) != c.call ||
			strings.Contains(got.HTML, "measured") {
			t.Errorf("%v: error %q, call %s\nwant %q and %s in %.300s", c.values, got.Error, got.Call, c.shows, c.call,
				got.HTML)
		}
	}
}

func TestBadInputIsLaidAtItsField(t *testing.T) {
	for _, c := range []struct{ field, value, atFault, cause string }{
		{"len", "many", "len", "whole number"},
		{"type", "struct{", "type", "expected"},
		{"type", "", "type", "write a type"},
		{"type", "./orders.Order", "type", "orders"},
		{"go", "1.5", "go", "too old"},
		{"arch", "vax", "arch", "amd64"},
		{"place", "attic", "place", "heap, stack, returned"},
		{"len", "65", "len", "greater than cap"},
	} {
		got := change(t, oneMore, values{c.field: c.value})
		if testenv.WantError(t, errors.New(got.Error), c.cause); got.Field != c.atFault || got.HTML != "" {
			t.Errorf("%s = %q: at field %q", c.field, c.value, got.Field)
		}
	}
}

func TestAFaultStaysWithItsCause(t *testing.T) {
	for _, other := range []values{{"add": "7"}, {"type": "byte"}, {"go": "1.17"}} {
		other["len"] = "100"
		if got := change(t, oneMore, other); got.Field != "len" {
			t.Errorf("%v: %q is at field %q", other, got.Error, got.Field)
		}
	}
	if got := change(t, growth.Request{Element: ints, N: 9}, values{"batch": "0"}); got.Field != "batch" ||
		got.HTML != "" {
		t.Errorf("0 per append: %+v", got)
	}
}

func TestTheTypeFieldKnowsTheTypesOfItsOutput(t *testing.T) {
	inACell := func(name string) view.Element {
		e := view.Element{From: view.FromShape, Shape: orders.Shape}
		e.Shape.Name = name
		return e
	}
	order, pair := inACell("main.Order"), inACell("main.Pair[string,main.Order]")
	pointer := view.Element{From: view.FromShape, Shape: layout.Shape{Name: "*main.Order", Kind: layout.Pointer}}
	for _, c := range []struct {
		saved              view.Element
		typed, shows, call string
	}{
		{order, "*Order", "8 B elements with pointers", "Make[*Order]("},
		{order, "[]Order", "24 B elements with pointers", "Make[[]Order]("},
		{order, "Order ", "24 B elements with pointers", "Make[Order]("},
		{order, "struct{ok bool; two [2]Order}", "56 B elements", "Make[struct{ok bool; two [2]Order}]("},
		{pair, "[3]Pair[string, Order]", "72 B elements", "Make[[3]Pair[string, Order]]("},
		{pair, "Pair[string,Order]", "24 B elements", "Make[Pair[string,Order]]("},
		{pointer, "map[int]Order", "8 B elements", "Make[map[int]Order]("},
		{pointer, "Order", "only the notebook's types that this output was drawn with", ""},
		{viewtest.Type("image.Alpha"), "struct{ok bool; a image.Alpha}", "72 B elements with pointers", `Type("struct{ok bool; a image.Alpha}")`},
	} {
		got := change(t, makeslice.Request{Element: c.saved}, values{"type": c.typed, "cap": "2"})
		if !strings.Contains(got.HTML+got.Error, c.shows) || !strings.Contains(got.Call, c.call) {
			t.Errorf("%s: error %q, call %s, in %.400s", c.typed, got.Error, got.Call, got.HTML)
		}
	}
}

func TestACallSpellsATypeAsACellDoes(t *testing.T) {
	for reflected, want := range map[string]string{
		"main.Pair[string,main.Order]":                         "Pair[string,Order]",
		"main.Box[net/netip.Addr,math/rand/v2.Rand,main.L·1]":  "Box[netip.Addr,rand.Rand,L]",
		"main.Box[gopkg.in/yaml%2ev3.Node]":                    "Box[yaml.Node]",
		"func(main.A, ...main.B) (chan<- uint8, interface {})": "func(A, ...B) (chan<- byte, any)",
		`struct { A domain.T "k:\" main.x uint8\"" }`:          `struct { A domain.T "k:\" main.x uint8\"" }`,
	} {
		if got := form.AsInACell(reflected); got != want {
			t.Errorf("%s is spelled %s", reflected, got)
		}
	}
}

// Its state has no field for the axes, and only the size of its type.
func TestAnOlderOutputIsStillDrawn(t *testing.T) {
	var c Change
	if err := json.Unmarshal(testenv.Must(os.ReadFile("testdata/older-state.json")), &c); err != nil {
		t.Fatal(err)
	}
	if got := Redraw(
		c,
	); !strings.Contains(got.HTML, "to 3,000 elements") || !strings.Contains(got.Call, `Type("tar.Format"), kernelext.LogAxes()`) ||
		!strings.Contains(got.Says, "3,000") {
		t.Errorf("error %q, call %s", got.Error, got.Call)
	}
}

func TestEveryPictureWithControlsIsInTheGallery(t *testing.T) {
	for _, typ := range pictures.All.Inputs() {
		if _, has := reflect.New(typ).Interface().(form.Request); has && !slices.Contains(Gallery.Inputs(), typ) {
			t.Errorf("%v has controls: add its picture to Gallery", typ)
		}
	}
}

func TestWhatAScreenReaderHears(t *testing.T) {
	says := change(t, request.Sandbox{Code: "s := 1"}, values{"code": "fmt.Println(6 * 7)\n// Output: 41"}).Says
	if !strings.Contains(says, "Output. 42") || !strings.Contains(says, "Not yet") {
		t.Errorf("of an exercise: %s", says)
	}
	says = change(t, oneMore, values{"type": "*int", "go": "all"}).Says
	if !strings.Contains(says, "cap 128") || !strings.Contains(says, "cap 143") ||
		strings.Contains(says, "same answer") {
		t.Errorf("of two answers: %s", says)
	}
}

func TestASandboxSavedInFormat3IsStillDrawn(t *testing.T) {
	var c Change
	if err := json.Unmarshal(testenv.Must(os.ReadFile("testdata/sandbox-format-3.json")), &c); err != nil {
		t.Fatal(err)
	}
	c.Values = values{"go": "1.21"}
	if got := Redraw(c); !strings.Contains(got.Says, "[1 2 3 9] [1]") ||
		!strings.Contains(got.Says, "wrote over s[3]") {
		t.Errorf("error %q, says %s", got.Error, got.Says)
	}
}

// BenchmarkSandbox redraws a program of 40 lines, with recursion and many slices.
func BenchmarkSandbox(b *testing.B) {
	var c Change
	if err := json.Unmarshal(testenv.Must(os.ReadFile("testdata/sandbox-format-3.json")), &c); err != nil {
		b.Fatal(err)
	}
	_, code, _ := strings.Cut(string(testenv.Must(os.ReadFile("../../sandbox/testdata/programs.txtar"))),
		"-- recursion --")
	code, _, _ = strings.Cut(code, "\n-- ")
	for c.Values = (values{"code": code}); b.Loop(); {
		if got := Redraw(c); got.Error != "" {
			b.Fatal(got.Error)
		}
	}
}
