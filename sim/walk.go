package sim

import (
	"fmt"
	"math/bits"
)

// Symbol is a function or table in Go's source.
type Symbol struct {
	Name string `json:"name"`
	File string `json:"file"` // below src
	URL  string `json:"url"`  // of the file, at the release's tag
	// Formerly is a table's name in the oldest release, if it has been renamed.
	Formerly string `json:"formerly,omitempty"`
}

// Walk is the way of one allocation through the runtime, in the order of its
// fields. What the allocation does not pass through is zero.
type Walk struct {
	Library Symbol `json:"library,omitzero"` // the method of a Buffer or Builder that chose the size
	Entry   Symbol `json:"entry,omitzero"`   // the function that compiled code calls
	Guesser Symbol `json:"guesser,omitzero"` // where the first guess is made: Entry itself in old releases
	Branch  Branch `json:"branch,omitempty"`
	Shift   int    `json:"shift,omitempty"` // for BranchShift
	Lookup  Lookup `json:"lookup,omitzero"`
	Malloc  Symbol `json:"malloc,omitzero"`
}

// Branch is how growslice converts between elements and bytes.
type Branch string

// The branches, by the element's size.
const (
	BranchByte  Branch = "one byte"
	BranchWord  Branch = "word"
	BranchShift Branch = "power of two"
	BranchOther Branch = "other"
)

// Lookup is how the runtime finds the block for a number of bytes.
type Lookup struct {
	In    Symbol `json:"in"` // roundupsize or mallocgc
	Way   Way    `json:"way"`
	Bytes int64  `json:"bytes"` // with any malloc header
	// By tables: Index is (Bytes - Offset) / Divisor, rounded up. Classes holds the
	// class at that index, and Sizes holds the size at the class.
	Offset  int64  `json:"offset,omitempty"`
	Divisor int64  `json:"divisor,omitempty"`
	Index   int64  `json:"index,omitempty"`
	Classes Symbol `json:"classes,omitzero"`
	Sizes   Symbol `json:"sizes,omitzero"`
	Class   int    `json:"class,omitempty"`
	Pages   int64  `json:"pages,omitempty"`
	Size    int64  `json:"size"` // of the block
}

// Way is what a [Lookup] goes by.
type Way string

// The ways.
const (
	ByTables   Way = "tables"
	ByPages    Way = "pages"
	ByPacking  Way = "packing"  // mallocgc shares a 16-byte block out: see [Block].Tiny
	ByFunction Way = "function" // mallocgc has a function for each of the smallest classes
)

// The first table has an entry for every 8 bytes, and the second for every 128
// past 1,024. The runtime turns to the second one entry early.
const (
	fineStep, coarseStep = 8, 128
	coarseFrom           = 1024
	sliceFile            = "runtime/slice.go"
)

// tableNames is what a release calls its tables of size classes.
type tableNames struct{ file, fine, coarse, sizes string }

func (t Target) symbol(name, file string) Symbol {
	tag := "go" + min(t.Go, Newest).String() + t.rules().tagSuffix
	return Symbol{Name: name, File: file, URL: fmt.Sprintf("https://github.com/golang/go/blob/%s/src/%s", tag, file)}
}

func (t Target) table(name, formerly string) Symbol {
	s := t.symbol(name, t.rules().tables.file)
	if name != formerly {
		s.Formerly = formerly
	}
	return s
}

func (t Target) mallocgc() Symbol { return t.symbol("mallocgc", "runtime/malloc.go") }

func (t Target) lookup(in Symbol, b Block) Lookup {
	l := Lookup{In: in, Way: ByPages, Bytes: b.Asked + b.Header, Pages: b.Pages, Size: b.Bytes}
	if b.Pages > 0 {
		return l
	}
	names, old := t.rules().tables, rulesOf[Oldest].tables
	l.Way, l.Class, l.Sizes = ByTables, b.Class, t.table(names.sizes, old.sizes)
	l.Classes, l.Divisor = t.table(names.fine, old.fine), fineStep
	if l.Bytes > coarseFrom-fineStep {
		l.Classes, l.Divisor, l.Offset = t.table(names.coarse, old.coarse), coarseStep, coarseFrom
	}
	l.Index = (l.Bytes - l.Offset + l.Divisor - 1) / l.Divisor
	return l
}

func (t Target) roundupsize(b Block) Lookup {
	if b.Asked == MaxSmallSize { // in no release does it look this size up
		b.Pages = MaxSmallSize / PageSize
	}
	return t.lookup(t.symbol("roundupsize", t.rules().roundupFile), b)
}

// walkMake is for a request that reaches mallocgc unrounded.
func (t Target) walkMake(entry string, b Block) Walk {
	w := Walk{Entry: t.symbol(entry, sliceFile), Malloc: t.mallocgc()}
	switch {
	case b.Asked == 0:
	case b.Tiny:
		w.Lookup = Lookup{In: w.Malloc, Way: ByPacking, Bytes: b.Asked, Size: tinySize}
	case b.Asked <= t.rules().functionPerClassUpTo:
		w.Lookup = Lookup{In: w.Malloc, Way: ByFunction, Bytes: b.Asked, Class: b.Class, Size: b.Bytes}
	default:
		w.Lookup = t.lookup(w.Malloc, b)
	}
	return w
}

// Walk follows the make through the runtime.
func (m Made) Walk() Walk {
	if m.Panic != "" {
		return Walk{Entry: m.Target.symbol("makeslice", sliceFile)}
	}
	return m.Target.walkMake("makeslice", m.Block)
}

// Walk follows the append through the runtime. It is zero if that is not called, or has another policy.
func (a Appended) Walk() Walk {
	t := a.Target
	switch {
	case a.Rule == RuleFits || a.Rule == RuleBuffer || !a.Policy.IsGo():
		return Walk{}
	case a.Rule == RuleZeroSize:
		return Walk{Entry: t.symbol("growslice", sliceFile)}
	case a.Rule == RuleInBuffer:
		return Walk{
			Entry:  t.symbol("growsliceBuf", sliceFile),
			Lookup: t.roundupsize(t.block(a.Need*a.Elem.Size, a.Elem.Pointers)),
		}
	case a.Via.IsBuffer():
		return a.walkBuffer()
	case a.Grow:
		return a.walkBuilder()
	}
	return a.walkGrowslice()
}

func (a Appended) walkGrowslice() Walk {
	t := a.Target
	w := Walk{
		Entry:   t.symbol("growslice", sliceFile),
		Guesser: t.symbol(t.rules().guesser, sliceFile),
		Lookup:  t.roundupsize(a.Block),
		Malloc:  t.mallocgc(),
	}
	switch size := a.Elem.Size; {
	case size == 1:
		w.Branch = BranchByte
	case size == t.WordSize():
		w.Branch = BranchWord
	case size&(size-1) == 0:
		w.Branch, w.Shift = BranchShift, bits.TrailingZeros64(uint64(size))
	default:
		w.Branch = BranchOther
	}
	return w
}

func (a Appended) walkBuffer() Walk {
	w := a.walkGrowslice()
	if a.Exact {
		w = a.Target.walkMake("makeslice", a.Block)
	}
	w.Library = a.Target.symbol("(*Buffer).grow", "bytes/buffer.go")
	return w
}

func (a Appended) walkBuilder() Walk {
	w := a.Target.walkMake(a.Target.rules().builderCalls, a.Block)
	if !a.Exact {
		w.Lookup = a.Target.roundupsize(a.Block)
	}
	w.Library = a.Target.symbol("(*Builder).grow", "strings/builder.go")
	return w
}

// Rounded is what the runtime's roundupsize makes of a number of bytes.
type Rounded struct {
	Source   Source `json:"source"`
	Target   Target `json:"target"`
	Pointers bool   `json:"pointers"`
	Block
	Usable int64  `json:"usable"` // what roundupsize returns: the block less its header
	Waste  int64  `json:"waste"`  // Usable less the bytes asked
	Lookup Lookup `json:"lookup"`
}

// Round models roundupsize, for memory that holds pointers or does not.
func (t Target) Round(bytes int64, pointers bool) (Rounded, error) {
	switch err := t.check(); {
	case err != nil:
		return Rounded{}, err
	case bytes < 1:
		return Rounded{}, fmt.Errorf("%d bytes take no block: give 1 or more", bytes)
	case bytes > t.MaxAlloc():
		return Rounded{}, fmt.Errorf("%d bytes are past the largest allocation on %s", bytes, t.Arch)
	}
	b := t.block(bytes, pointers)
	usable := b.Bytes - b.Header
	return Rounded{
		Source:   Simulated,
		Target:   t.renamed(),
		Pointers: pointers,
		Block:    b,
		Usable:   usable,
		Waste:    usable - bytes,
		Lookup:   t.roundupsize(b),
	}, nil
}
