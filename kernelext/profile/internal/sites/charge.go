package sites

import (
	"go/types"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/kernelext/profile/internal/heap"
	"github.com/slicelab/slicelab/kernelext/profile/internal/ladder"
	"github.com/slicelab/slicelab/kernelext/profile/internal/source"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// spot is one instruction of the module that allocates, or that calls a library
// which grows a slice for it. In generic code there is one for each element.
type spot struct {
	spotKey
	file    *source.File
	write   *source.Write // nil if its line grows nothing
	blocks  ladder.Blocks
	callers map[*heap.Frame]ladder.Blocks
}

type spotKey struct {
	frame *heap.Frame
	via   report.Via // Append stands for any allocation by the line itself
	elem  types.Type
}

func (s *spot) place() report.Place { return report.Place{File: s.file.Rel, Line: s.frame.Line} }

// charger charges each sample to a line of the module.
type charger struct {
	*matcher
	index  *source.Index
	spots  []*spot
	byKey  map[spotKey]*spot
	writes map[spotKey]*source.Write
	vias   map[[3]*heap.Frame]report.Via
	inside bool // some sample has a frame in the module
}

func charge(p *heap.Profile, x *source.Index) *charger {
	c := &charger{matcher: match(p, x), index: x, byKey: map[spotKey]*spot{},
		writes: map[spotKey]*source.Write{}, vias: map[[3]*heap.Frame]report.Via{}}
	for _, s := range p.Samples {
		c.add(s)
	}
	return c
}

func (c *charger) own(f *heap.Frame) bool { return c.files[f.File] != nil }

func (c *charger) add(s heap.Sample) {
	stack := pastIterator(s.Stack)
	i := slices.IndexFunc(stack, c.own)
	if i < 0 {
		return
	}
	c.inside = true
	key := spotKey{frame: stack[i], via: c.via(stack[:i])}
	w := c.write(key, stack[max(i-1, 0)])
	if key.via == "" || w == nil && key.via != report.Append && key.via != report.Slices && !writesToArgument(stack[i-1]) {
		return
	}
	if w != nil {
		key.elem = c.instantiate(w.Elem(), stack[i:])
	}
	at := c.byKey[key]
	if at == nil {
		at = &spot{key, c.files[key.frame.File], w, ladder.Blocks{}, map[*heap.Frame]ladder.Blocks{}}
		c.byKey[key], c.spots = at, append(c.spots, at)
	}
	at.blocks.Add(s.Block, s.Cost)
	if w != nil {
		caller := c.caller(stack[i:])
		if at.callers[caller] == nil {
			at.callers[caller] = ladder.Blocks{}
		}
		at.callers[caller].Add(s.Block, s.Cost)
	}
}

// pastIterator drops the frames of an iterator that slices.Collect drives: the
// append is the business of whoever collects.
func pastIterator(stack []*heap.Frame) []*heap.Frame {
	if leaf := stack[0]; strings.HasSuffix(leaf.File, "slices/iter.go") && strings.Contains(leaf.Function, "-range") {
		if i := slices.IndexFunc(stack[1:], func(f *heap.Frame) bool { return f.File == leaf.File && f.Name() == "AppendSeq" }); i >= 0 {
			return stack[1+i:]
		}
	}
	return stack
}

// via tells what grew from the frames below the module's, or is "" if nothing did.
func (c *charger) via(library []*heap.Frame) report.Via {
	if len(library) == 0 {
		return report.Append
	}
	key := [3]*heap.Frame{library[0], library[min(1, len(library)-1)], library[len(library)-1]}
	via, ok := c.vias[key]
	if !ok {
		via = classify(key[0], key[1], key[2])
		c.vias[key] = via
	}
	return via
}

var appendHelpers = []string{"internal/strconv", "strconv", "unicode/utf8", "internal/byteorder", "slices"}

func classify(leaf, second, called *heap.Frame) report.Via {
	const builder = "strings.(*Builder)."
	switch {
	case strings.HasPrefix(leaf.Function, builder), strings.HasPrefix(second.Function, builder),
		leaf.Function == "unicode/utf8.appendRuneNonASCII" && strings.HasPrefix(called.Function, builder):
		return report.Builder
	case leaf.Function == "bytes.growSlice", leaf.Function == "bytes.makeSlice", leaf.Function == "bytes.(*Buffer).grow":
		return report.Buffer
	case called.Package() == "slices" && leaf.Package() == "slices":
		return report.Slices
	case !strings.Contains(called.Name(), "Append"):
	case leaf == called, slices.Contains(appendHelpers, leaf.Package()) && called.Package() != "fmt",
		leaf.Package() == called.Package() && strings.Contains(strings.ToLower(leaf.Name()), "append"):
		return report.Library
	}
	return ""
}

// write returns the call on a frame's line that grows in that way.
func (c *charger) write(key spotKey, called *heap.Frame) *source.Write {
	w, ok := c.writes[key]
	if ok || key.via == "" {
		return w
	}
	f := c.files[key.frame.File]
	for _, candidate := range slices.Backward(f.Writes[key.frame.Line]) {
		if candidate.Via == key.via {
			w = candidate
		}
	}
	if w == nil && (key.via == report.Builder || key.via == report.Buffer) && writesToArgument(called) {
		w = c.index.Unnamed(f, key.frame.Line, key.via)
	}
	c.writes[key] = w
	return w
}

// writesToArgument tells a call that fills its caller's writer from one, such
// as strings.Join, that has a builder of its own.
func writesToArgument(called *heap.Frame) bool {
	return slices.ContainsFunc([]string{"strings.(*Builder).", "bytes.(*Buffer).", "fmt.Fprint", "io.WriteString", "io.Copy"},
		func(prefix string) bool { return strings.HasPrefix(called.Function, prefix) })
}

// instantiate follows a type parameter up the stack to the call that sets it.
func (c *charger) instantiate(elem types.Type, stack []*heap.Frame) types.Type {
	for i := 1; i < len(stack) && c.own(stack[i]) && c.own(stack[i-1]) && !source.Concrete(elem); i++ {
		if fn := c.files[stack[i-1].File].Function(stack[i-1].Line); fn != nil {
			elem = c.files[stack[i].File].Instantiate(elem, stack[i].Line, fn.Name.Name)
		}
	}
	return elem
}

// caller returns the module's nearest frame in another function, or nil.
func (c *charger) caller(stack []*heap.Frame) *heap.Frame {
	for _, f := range stack[1:] {
		if f.Function != stack[0].Function && c.own(f) {
			return f
		}
	}
	return nil
}

// Lines is what each line of a module allocates, by itself or by growing a slice in a library.
type Lines map[report.Place]ladder.Blocks

// Charge returns the cost of each line.
func Charge(p *heap.Profile, x *source.Index) Lines { return charge(p, x).lines() }

func (c *charger) lines() Lines {
	lines := Lines{}
	for _, s := range c.spots {
		if lines[s.place()] == nil {
			lines[s.place()] = ladder.Blocks{}
		}
		lines[s.place()].Join(s.blocks)
	}
	return lines
}

// Sum returns the cost of some lines, each counted once.
func (l Lines) Sum(places []report.Place) (sum report.Cost) {
	for i, place := range places {
		if slices.Index(places, place) == i {
			sum = sum.Plus(l[place].Total())
		}
	}
	return sum
}
