package growth

import (
	"fmt"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/view"
)

// What a chart plots. No metric means Capacity.
const (
	Capacity view.Metric = "cap"
	Factor   view.Metric = "factor"
	Unused   view.Metric = "unused"
	Cost     view.Metric = "cost"
)

var metrics = map[view.Metric]struct {
	x, y    string
	curves  func(Result) []curve
	ofBytes bool
}{
	Capacity: {"len", "cap", capacityCurve, false},
	Factor:   {"old cap", "new cap / old cap", factorCurve, false},
	Unused:   {"len", "unused bytes", unusedCurve, true},
	Cost:     {"len", "bytes so far", costCurves, true},
}

// curve is one line that a metric draws for a growth.
type curve struct {
	name   string
	style  doc.Style
	points []doc.Point
	step   []int // for each point, the index of its reallocation, or -1 if it is none and already has its tip
}

func (c *curve) reallocation(x int64, y float64, step int) {
	c.points, c.step = append(c.points, doc.Point{X: float64(x), Y: y}), append(c.step, step)
}

func (c *curve) moment(x, y int64, tip string) {
	c.points, c.step = append(c.points, doc.Point{X: float64(x), Y: float64(y), Tip: tip}), append(c.step, -1)
}

// start returns the cap before the first append, and the words for that moment.
func start(g Result) (capacity int64, tip string) {
	if g.Reserved.Cap > 0 {
		return g.Reserved.Cap, fmt.Sprintf("the start, after Grow(%d)", g.Workload.Grow)
	}
	return g.Workload.Cap, "the start"
}

const atTheEnd = "the end"

func capacityCurve(g Result) []curve {
	c, w := curve{style: doc.Steps}, g.Workload
	capacity, tip := start(g)
	c.moment(w.Len, capacity, tip)
	if g.Elem.Size == 0 {
		c.style = doc.Line
		c.moment(min(w.Cap, w.N), w.Cap, "from here cap follows len")
	}
	for i, s := range g.Steps {
		c.reallocation(s.Need, float64(s.Cap), i)
	}
	if len(g.Steps) == 0 || g.Steps[len(g.Steps)-1].Need < w.N {
		c.moment(w.N, g.Cap, atTheEnd)
	}
	return []curve{c}
}

func factorCurve(g Result) []curve {
	c := curve{style: doc.Line}
	for i, s := range g.Steps {
		if s.OldCap > 0 {
			c.reallocation(s.OldCap, float64(s.Cap)/float64(s.OldCap), i)
		}
	}
	return []curve{c}
}

// unusedCurve has a point at both ends of every stretch in which one array fills.
func unusedCurve(g Result) []curve {
	c, w := curve{style: doc.Line}, g.Workload
	capacity, tip := start(g)
	length, unused := w.Len, (capacity-w.Len)*g.Elem.Size+g.Reserved.Waste
	c.moment(length, unused, tip)
	fillTo := func(next int64, tip string) {
		if next > length {
			c.moment(next, unused-(next-length)*g.Elem.Size, tip)
		}
	}
	for i, s := range g.Steps {
		fillTo(s.OldLen, "there is no room for the next append")
		length, unused = s.Need, s.Unused
		c.reallocation(length, float64(unused), i)
	}
	fillTo(w.N, atTheEnd+", at cap "+doc.Number(g.Cap))
	return []curve{c}
}

func costCurves(g Result) []curve {
	allocated, copied := curve{name: "allocated, ", style: doc.Steps}, curve{name: "copied, ", style: doc.Steps}
	bytes, moved := g.StartBytes+g.Reserved.Bytes, g.Reserved.Copied
	_, tip := start(g)
	allocated.moment(g.Workload.Len, bytes, tip)
	copied.moment(g.Workload.Len, moved, tip)
	for i, s := range g.Steps {
		bytes, moved = bytes+s.Bytes, moved+s.Copied
		allocated.reallocation(s.Need, float64(bytes), i)
		copied.moment(s.Need, moved, "each reallocation copies the old elements")
	}
	if tip = atTheEnd; g.AtReturn > 0 {
		tip += ": the return copies the slice to the heap"
	}
	allocated.moment(g.Workload.N, g.allocatedInAll(), tip)
	copied.moment(g.Workload.N, g.Copied, tip)
	return []curve{allocated, copied}
}
