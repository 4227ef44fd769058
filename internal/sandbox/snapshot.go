package sandbox

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/slicelab/slicelab/internal/live"
)

const (
	rowsShown    = 8 // of one slice of slices
	headersShown = 40
	cellsShown   = 24 // a longer array shows those near a boundary or a change
)

// holder is a variable or a row that holds a header.
type holder struct {
	name string
	typ  *typ
	slot slot
	header
}

// holders yields the variables in scope that have headers, each followed by its first rows.
func (m *machine) holders(rows int64) iter.Seq[holder] {
	return func(yield func(holder) bool) {
		var walk func(holder) bool
		walk = func(h holder) bool {
			more := yield(h)
			for i := int64(0); more && h.typ.elem.kind == sliceKind && i < min(h.len, rows); i++ {
				more = walk(holder{live.ElementName(h.name, int(i)), h.typ.elem, slot{array: h.array, index: h.offset + i}, h.at(i).(header)})
			}
			return more
		}
		for _, v := range m.visible {
			if h, ok := v.value.(header); ok && !walk(holder{v.name, v.typ, slot{variable: v}, h}) {
				return
			}
		}
	}
}

func (m *machine) nameOf(a *array) string {
	if a == nil {
		return ""
	}
	if a.name == "" {
		a.name, a.number, m.arrays = live.ArrayName(len(m.arrays)), len(m.arrays), append(m.arrays, a)
	}
	return a.name
}

func (a *array) address() live.Address { return live.Address(a.number+1) << 48 }

// snapshot has the arrays that a header looks into, and those that a call has just left behind.
func (m *machine) snapshot() live.Memory {
	memory, held := live.Memory{Headers: []live.Header{}, Arrays: []live.Array{}}, map[*array][]holder{}
	for _, c := range m.calls {
		if m.nameOf(c.from) != "" {
			held[c.from] = nil
		}
	}
	for h := range m.holders(rowsShown) {
		if len(memory.Headers) == headersShown {
			memory.Omitted++
			break
		}
		if memory.Headers = append(memory.Headers, m.shown(h)); h.cap > 0 {
			held[h.array] = append(held[h.array], h)
		}
		if h.typ.elem.kind == sliceKind {
			memory.Omitted += int(min(max(h.len-rowsShown, 0), MaxWork))
		}
	}
	for _, a := range m.arrays {
		if holders, shown := held[a]; shown {
			isText := a.fromString && a.elem.is(byteType) || slices.ContainsFunc(holders, func(h holder) bool { return h.typ == stringType })
			memory.Arrays = append(memory.Arrays, live.Array{Name: a.name, Data: a.address(), Elem: a.elem.name, CellSize: m.elem(a.elem).Size, Len: a.len,
				Cells: a.shownCells(holders, isText), Hex: isText})
		}
	}
	return memory
}

func (m *machine) shown(h holder) live.Header {
	kind := map[kind]string{sliceKind: "slice", stringKind: "string", arrayKind: "array"}[h.typ.kind]
	shown := live.Header{Name: h.name, Type: h.typ.name, Kind: kind, Len: h.len, Cap: h.cap, ElemSize: m.elem(h.typ.elem).Size}
	if h.cap > 0 {
		shown.Array, shown.Offset = m.nameOf(h.array), h.offset*shown.ElemSize
		shown.Data = h.array.address() + live.Address(shown.Offset)
	} else if h.array != nil {
		shown.Data = 1
	}
	return shown
}

func (a *array) shownCells(holders []holder, isText bool) (cells []live.Cell) {
	indices := append([]int64{0, 1, a.len - 1}, a.changed[:min(len(a.changed), cellsShown/3)]...)
	for _, h := range holders {
		indices = append(indices, h.offset, h.offset+h.len-1, h.offset+h.len, h.offset+h.cap-1)
	}
	for i := int64(0); a.len <= cellsShown && i < a.len; i++ {
		indices = append(indices, i)
	}
	slices.Sort(indices)
	for _, i := range slices.Compact(indices) {
		if i < 0 || i >= a.len {
			continue
		}
		cell := live.Cell{Index: i, Value: brief(a.at(i), a.elem), Changed: slices.Contains(a.changed, i)}
		if isText {
			cell.Value = fmt.Sprintf("%02x", a.at(i))
			if r, size := utf8.DecodeRuneInString(header{a, i, min(a.len-i, utf8.UTFMax), 0}.String()); r != utf8.RuneError && strconv.IsPrint(r) {
				cell.Rune, cell.RuneLen = string(r), size
			}
		}
		cells = append(cells, cell)
	}
	return cells
}
