package sandbox

import (
	"fmt"
	"go/types"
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

func (m *machine) nameOf(b *block) string {
	if b == nil {
		return ""
	}
	if b.number == 0 {
		m.arrays = append(m.arrays, b)
		b.number = len(m.arrays)
	}
	return live.ArrayName(b.number - 1)
}

// data is an array's address in a step. It is far from the next, whatever their sizes.
func (b *block) data() live.Address { return live.Address(b.number) << 48 }

// snapshot has the arrays that a header looks into, and those that a call has just left behind.
func (m *machine) snapshot(calls []*Call) live.Memory {
	memory, held := live.Memory{Headers: []live.Header{}, Arrays: []live.Array{}}, map[*block][]holder{}
	for _, c := range calls {
		if m.nameOf(c.from) != "" {
			held[c.from] = nil
		}
	}
	holders := m.holders(rowsShown)
	memory.Omitted = max(len(holders)-headersShown, 0)
	for _, h := range holders[memory.Omitted:] { // the innermost call's come last
		memory.Headers = append(memory.Headers, m.shown(h))
		if h.cap > 0 {
			held[h.array] = append(held[h.array], h)
		}
		memory.Omitted += int(min(h.hiddenRows, MaxWork))
	}
	for _, b := range m.arrays {
		if _, isShown := held[b]; !isShown || m.elem(b.elem).Size == 0 {
			continue
		}
		a := live.Array{
			Name: m.nameOf(b), Data: b.data(), Elem: types.TypeString(b.elem, noMain), CellSize: m.elem(b.elem).Size,
			Len: b.len, Cells: m.shownCells(b, held[b]), Hex: b.isText(),
		}
		if b.stack != nil {
			a.Block = &live.Block{Place: live.OnStack}
		}
		memory.Arrays = append(memory.Arrays, a)
	}
	return memory
}

func (b *block) isText() bool { return b.text != "" || b.fromString && is(b.elem, types.IsUnsigned) }

func (m *machine) shown(h holder) live.Header {
	shown := live.Header{
		Name: h.name, Scope: h.scope, Type: types.TypeString(h.cell.typ(), noMain), Kind: h.kind,
		Len: h.len, Cap: h.cap, ElemSize: 1,
	}
	if h.kind != "string" {
		shown.ElemSize = m.elem(elemOf(h.cell.typ())).Size
	}
	if h.cap > 0 {
		shown.Array, shown.Offset = m.nameOf(h.array), h.offset*shown.ElemSize
		shown.Data = h.array.data() + live.Address(shown.Offset)
	} else if h.array != nil {
		shown.Data = 1
	}
	return shown
}

func (m *machine) shownCells(b *block, holders []holder) (cells []live.Cell) {
	indices := []int64{0, 1, b.len - 1}
	for _, p := range m.changed {
		if p.block == b && len(indices) < cellsShown/2 {
			indices = append(indices, p.index)
		}
	}
	for _, h := range holders {
		indices = append(indices, h.offset, h.offset+h.len-1, h.offset+h.len, h.offset+h.cap-1)
	}
	for i := int64(0); b.len <= cellsShown && i < b.len; i++ {
		indices = append(indices, i)
	}
	slices.Sort(indices)
	for _, i := range slices.Compact(indices) {
		if i < 0 || i >= b.len {
			continue
		}
		p := pointer{b, i}
		cell := live.Cell{Index: i, Value: m.brief(p.peek(), b.elem), Changed: slices.Contains(m.changed, p)}
		if b.isText() {
			cell.Value = fmt.Sprintf("%02x", p.peek())
			r, size := utf8.DecodeRuneInString(m.asString(header{b, i, min(b.len-i, utf8.UTFMax), 0}))
			if r != utf8.RuneError && strconv.IsPrint(r) {
				cell.Rune, cell.RuneLen = string(r), size
			}
		}
		cells = append(cells, cell)
	}
	return cells
}

// spell writes an element for a sentence, where a byte of text reads best as its character.
func (m *machine) spell(b *block, v value) string {
	switch {
	case !b.isText():
		return m.brief(v, b.elem)
	case v.(uint64) < utf8.RuneSelf:
		return fmt.Sprintf("%q", v)
	}
	return fmt.Sprintf("%#x", v)
}
