package sandbox

import (
	"go/types"

	"github.com/slicelab/slicelab/internal/live"
)

const (
	maxRows    = 64  // of one slice of slices, that are searched for overwrites
	maxVisited = 500 // cells that one search looks at
)

// holder is a variable, a field or a row that holds a header.
type holder struct {
	name, scope, kind string
	cell              pointer
	frame             *frame
	header
	hiddenRows int64
}

// visible returns the variables that are in scope where a frame is, in the order of the source.
func (f *frame) visible() (all []holder) {
	for _, v := range f.code.variables {
		held := f.registers[v.register]
		if held == nil || f.pos < v.start || f.pos >= v.end {
			continue
		}
		cell, _ := held.(pointer)
		if v.typ != nil {
			cell = newVariable(v.typ)
			cell.block.cells = []value{held}
		}
		if cell.block != nil {
			all = append(all, holder{name: v.name, cell: cell, frame: f})
		}
	}
	return all
}

// holders returns the headers that the package's variables and those of the user's running functions lead to.
func (m *machine) holders(rows int64) []holder {
	s := search{machine: m, rows: rows, seen: map[pointer]bool{}}
	for _, name := range m.main.Pkg.Scope().Names() {
		if cell, isUsed := m.globals[m.main.Var(name)]; isUsed {
			s.visit(holder{name: name, cell: cell})
		}
	}
	s.visitFrames(m.frame)
	return s.found
}

type search struct {
	*machine
	rows  int64
	seen  map[pointer]bool
	found []holder
}

// visitFrames starts with the outermost caller.
func (s *search) visitFrames(f *frame) {
	if f == nil {
		return
	}
	s.visitFrames(f.caller)
	for _, h := range f.visible() {
		if s.frame.caller != nil {
			h.scope = functionName(f.code.Function)
		}
		s.visit(h)
	}
}

func (s *search) visit(h holder) {
	if s.seen[h.cell] || len(s.seen) == maxVisited {
		return
	}
	s.seen[h.cell] = true
	part := func(name string, cell pointer) {
		s.visit(holder{name: name, scope: h.scope, cell: cell, frame: h.frame})
	}
	switch v := h.cell.peek().(type) {
	case header:
		h.kind, h.header = "slice", v
	case text:
		h.kind, h.header = "string", header(v)
	case aggregate:
		h.kind, h.header = "array", s.inside(h.cell)
		if v.array.fields != nil {
			for i := range v.len {
				part(h.name+"."+v.array.fields.Field(int(i)).Name(), h.pointer(i))
			}
			return
		}
	case *table:
		for i, e := range v.inOrder() {
			if int64(i) < s.rows && holdsSlices(e.cell.typ()) {
				part(h.name+"["+s.brief(e.key, h.cell.typ().Underlying().(*types.Map).Key())+"]", e.cell)
			}
		}
		return
	case pointer:
		if v.block == nil {
			return
		}
		if v.block.isVariable || v.block.fields != nil {
			if _, toStruct := v.peek().(aggregate); !toStruct {
				h.name = "*" + h.name
			}
			part(h.name, v)
			return
		}
		h.kind, h.header = "ptr", header{v.block, v.index, 1, 1}
		s.found = append(s.found, h)
		return
	default:
		return
	}
	hasRows := h.kind != "string" && holdsSlices(elemOf(h.cell.typ()))
	if hasRows {
		h.hiddenRows = max(h.len-s.rows, 0)
	}
	s.found = append(s.found, h)
	for i := int64(0); hasRows && i < min(h.len, s.rows); i++ {
		part(live.ElementName(h.name, int(i)), h.pointer(i))
	}
}

// holdsSlices reports whether a type is a slice, or a struct with one.
func holdsSlices(t types.Type) bool {
	if u, ok := t.Underlying().(*types.Struct); ok {
		return anyField(u, holdsSlices)
	}
	_, isSlice := t.Underlying().(*types.Slice)
	return isSlice
}
