package live

import (
	"cmp"
	"encoding/hex"
	"reflect"
	"slices"
	"strconv"
	"unicode/utf8"
)

// The most cells that are read from one array, unless it has more boundaries. Bytes are narrow, so more fit.
const (
	maxCells     = 16
	maxByteCells = 24
)

// Region is views that overlap, directly or through one another.
type Region struct {
	Start, End uintptr
	Views      []View
	first      int
}

// Regions groups the views that hold memory, in the order of their first view.
// Views that only touch stay apart: they may be separate allocations.
func Regions(views []View) []Region {
	var single, merged []Region
	for i, v := range views {
		if v.End() > v.Addr {
			single = append(single, Region{v.Addr, v.End(), []View{v}, i})
		}
	}
	slices.SortStableFunc(single, func(a, b Region) int { return cmp.Compare(a.Start, b.Start) })
	for _, next := range single {
		if len(merged) == 0 || next.Start >= merged[len(merged)-1].End {
			merged = append(merged, next)
			continue
		}
		last := &merged[len(merged)-1]
		last.End, last.first = max(last.End, next.End), min(last.first, next.first)
		last.Views = append(last.Views, next.Views...)
	}
	slices.SortFunc(merged, func(a, b Region) int { return a.first - b.first })
	return merged
}

// Locate fills in the array that each header points into.
func (m *Memory) Locate() {
	for i, h := range m.Headers {
		for _, a := range m.Arrays {
			if h.Data >= a.Data && int64(h.Data-a.Data) < a.Len*a.CellSize {
				m.Headers[i].Array, m.Headers[i].Offset = a.Name, int64(h.Data-a.Data)
			}
		}
	}
}

// cellSize returns the largest size at which every view starts and ends on a cell.
func (g Region) cellSize() (size uintptr) {
	for _, v := range g.Views {
		for _, n := range []uintptr{v.Elem().Size(), v.Addr - g.Start} {
			for n != 0 {
				size, n = n, size%n
			}
		}
	}
	return size
}

// Read returns the region with the cells near its boundaries and near the
// given addresses, at a cost that does not depend on its length.
func (r *Reader) Read(name string, g Region, focus ...uintptr) Array {
	size := g.cellSize()
	a := Array{Name: name, Data: Address(g.Start), Elem: g.cellType(size), CellSize: int64(size), Len: int64((g.End - g.Start) / size)}
	isString := slices.ContainsFunc(g.Views, func(v View) bool { return v.Type.Kind() == reflect.String })
	limit := maxCells
	if size == 1 {
		limit = maxByteCells
	}
	for _, i := range g.indices(size, limit, append(focus, r.cutRunes(g)...)) {
		addr, cell := g.Start+uintptr(i)*size, Cell{Index: i}
		if isString {
			cell.Value = hex.EncodeToString(r.Bytes(addr, 1))
		} else {
			// Memory is read as a type only where a view says that it has that type.
			v := g.finestView(addr)
			offset := (addr - v.Addr) % v.Elem().Size()
			cell.Value = formatBytes(r.value(v.Elem(), addr-offset), int(offset), int(offset+size))
		}
		a.Cells = append(a.Cells, cell)
	}
	if isString || a.Elem == "uint8" {
		r.decodeRunes(a.Cells, g, isString)
	}
	return a
}

// cutRunes returns the earlier bytes of each rune that a string starts or ends inside.
func (r *Reader) cutRunes(g Region) (before []uintptr) {
	for _, v := range g.Views {
		if v.Type.Kind() != reflect.String {
			continue
		}
		for _, edge := range []uintptr{v.Addr, v.End()} {
			for at := edge; edge-at < utf8.UTFMax-1 && r.continuesRune(g, at); at-- {
				before = append(before, at-1)
			}
		}
	}
	return before
}

func (r *Reader) continuesRune(g Region, at uintptr) bool {
	if at <= g.Start || at >= g.End {
		return false
	}
	b := r.Bytes(at, 1)
	return b != nil && !utf8.RuneStart(b[0])
}

// indices picks the cells at every boundary, without which a picture would
// mislead, and then those at growing distances until limit is met.
func (g Region) indices(size uintptr, limit int, focus []uintptr) (picked []int64) {
	n := int64((g.End - g.Start) / size)
	cellAt := func(addr uintptr) int64 { return int64((addr - g.Start) / size) }
	marks := []int64{0, n - 1}
	for _, addr := range focus {
		marks = append(marks, cellAt(addr))
	}
	for _, v := range g.Views {
		marks = append(marks, cellAt(v.Addr), cellAt(v.At(v.Len))-1, cellAt(v.At(v.Len)), cellAt(v.End())-1)
	}
	reach := n
	if n > int64(limit) {
		reach = int64(limit / 6)
	}
	for distance := range reach + 1 {
		for _, mark := range marks {
			for _, i := range []int64{mark - distance, mark + distance} {
				if i >= 0 && i < n && (distance == 0 || len(picked) < limit) && !slices.Contains(picked, i) {
					picked = append(picked, i)
				}
			}
		}
	}
	slices.Sort(picked)
	return picked
}

// decodeRunes marks where runes start. Bytes that no string looks at are taken
// for text only if all of them, zeros aside, read as text.
func (r *Reader) decodeRunes(cells []Cell, g Region, isString bool) {
	marked := slices.Clone(cells)
	for i := range marked {
		addr := g.Start + uintptr(marked[i].Index)
		b := r.Bytes(addr, int(min(g.End-addr, utf8.UTFMax)))
		if len(b) == 0 || !utf8.RuneStart(b[0]) || b[0] == 0 && !isString {
			continue
		}
		char, n := utf8.DecodeRune(b)
		valid := char != utf8.RuneError || n > 1
		if !isString && (!valid || !strconv.IsPrint(char)) {
			return
		}
		if marked[i].RuneLen, marked[i].Rune = n, string(char); !valid {
			marked[i].Rune = `\x` + hex.EncodeToString(b[:1])
		} else if !strconv.IsPrint(char) {
			quoted := strconv.QuoteRune(char)
			marked[i].Rune = quoted[1 : len(quoted)-1]
		}
	}
	copy(cells, marked)
}
