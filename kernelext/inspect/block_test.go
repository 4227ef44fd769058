package inspect

import (
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/sim"
)

var (
	sink   any
	static = []int64{1, 2, 3}
)

func onHeap[T any](v T) T {
	sink = v
	sink = nil
	return v
}

func blockOf[T any](v T) Block { return *testenv.Must(Of(v)).Arrays[0].Block }

func TestEveryArrayKnowsItsBlock(t *testing.T) {
	local, word := [4]int64{}, sim.Host().WordSize()
	body, pointers := strings.Repeat("x", 65_548), onHeap(make([]*int, 1144/word))
	for name, c := range map[string]struct{ got, want Block }{
		"stack":     {blockOf(local[:]), Block{Place: "stack"}},
		"global":    {blockOf(static), Block{Place: "static"}},
		"constant":  {blockOf("text"), Block{Place: "static"}},
		"full":      {blockOf(onHeap(make([]int64, 8))), Block{Place: "heap", Bytes: 64, Class: 6}},
		"rounded":   {blockOf(onHeap(make([]int64, 5))), Block{Place: "heap", Bytes: 48, Class: 5, Rounding: 8}},
		"clipped":   {blockOf(onHeap(make([]int64, 8))[:2:2]), Block{Place: "heap", Bytes: 64, Class: 6, Unseen: 48}},
		"substring": {blockOf(body[100:107]), Block{Place: "heap", Bytes: 73_728, Offset: 100, Unseen: 73_721}},
		"header":    {blockOf(pointers), Block{Place: "heap", Bytes: 1152, Class: 33, Offset: 8, Header: 8}},
	} {
		if c.got != c.want {
			t.Errorf("%s: %+v, want %+v", name, c.got, c.want)
		}
	}
}

func TestSmallArraysInOneBlockStayApart(t *testing.T) {
	var rows [][]byte
	for range 8 {
		rows = append(rows, onHeap(make([]byte, 3)))
	}
	s := testenv.Must(Of(rows))
	if len(s.Arrays) != 9 ||
		slices.ContainsFunc(s.Arrays[1:], func(a Array) bool { return !a.Block.Tiny || a.Block.Bytes != 16 }) {
		t.Errorf("%+v", s.Arrays)
	}
}

func TestSlicesInOneBlockAreOneArray(t *testing.T) {
	numbers, parts := onHeap([]int64{1, 2, 3, 4}), strings.Split(strings.Repeat("ab,", 6), ",")[:2:2]
	for want, got := range map[string]string{
		"a=A+0/1/1 b=A+24/1/1 A[1 ? ? 4]":                                       sketch(Memory(Named("a", numbers[:1:1]), Named("b", numbers[3:]))),
		`s=A+0/2/2 s[0]=B+0/2/2 s[1]=B+3/2/2 A["ab" "ab"] B[61a 62b ? 61a 62b]`: sketch(Of(parts)),
	} {
		if got != want {
			t.Errorf(" got %s\nwant %s", got, want)
		}
	}
	if _, _, err := Edit(numbers[:1:1], SetCap(2), Within(numbers[3:])); err == nil {
		t.Error("an edit reached what no header has seen")
	}
}

func TestPointersAndInterfacesAreFollowed(t *testing.T) {
	type row struct {
		cells []int64
		extra any
		next  *row
		at    time.Time
	}
	flat, grid := []int64{1, 2, 3, 4}, &[2]int64{5, 6}
	first := &row{cells: flat[:1], extra: flat[3:], at: time.Now()}
	first.next = first
	for want, v := range map[string]Value{
		"s s[0].cells s[0].extra s[1].cells": Named("s", []*row{first, {cells: flat[1:]}, nil}),
		"s s[0] s[1].cells s[1].extra":       Named("s", []any{flat[:2], first, 7}),
		"s s[0] s[1]":                        Named("s", []any{grid, grid[1:]}),
	} {
		s := testenv.Must(Memory(v))
		if got := drawnNames(s); got != want || s.Partial || len(s.Arrays) != 2 {
			t.Errorf("drew %s in %d arrays, want %s; unread: %v", got, len(s.Arrays), want, s.Unread)
		}
	}
}

func TestEachThingThatIsNotReadIsNamed(t *testing.T) {
	queue, table := make(chan []int, 1), new(sync.Map)
	queue <- nil
	table.Store(1, []int{1})
	for want, v := range map[string]any{"map": map[int]any{1: 2}, "closure": func() {}, "channel": queue, "library": table, "": map[int]int{1: 2}} {
		if s := testenv.Must(Of([]any{v})); strings.Join(s.Unread, " ") != want || s.Partial != (want != "") {
			t.Errorf("unread: %v, want %s", s.Unread, want)
		}
	}
}
