package live

import (
	"encoding/hex"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// The most cells that are read from one array, unless it has more boundaries. Bytes are narrow, so more fit.
const (
	maxCells     = 16
	maxByteCells = 24
)

// Read returns the region with the cells near its boundaries and near the
// given addresses, at a cost that does not depend on its length.
func (r *Reader) Read(name string, g Region, focus ...uintptr) Array {
	size := g.cellSize()
	a := Array{Name: name, Data: Address(g.Start), Elem: g.cellType(size), CellSize: int64(size),
		Len: int64((g.End - g.Start) / size)}
	isString := slices.ContainsFunc(g.Views, func(v View) bool { return v.Type.Kind() == reflect.String })
	a.Hex = isString || g.Hex && a.Elem == "uint8"
	limit := maxCells
	if size == 1 {
		limit = maxByteCells
	}
	for _, i := range g.indices(size, limit, append(focus, r.cutRunes(g)...)) {
		addr, cell := g.Start+uintptr(i)*size, Cell{Index: i}
		switch v := g.finestView(addr); {
		case v.Type == nil:
			cell.Value = Unseen
		case a.Hex:
			cell.Value = hex.EncodeToString(r.Bytes(addr, 1))
		default:
			cell.Value, cell.Full = r.format(v, addr, size)
		}
		a.Cells = append(a.Cells, cell)
	}
	if isString || a.Elem == "uint8" {
		r.decodeRunes(a.Cells, g, isString)
	}
	return a
}

// format writes the cell at addr, and writes it again at length if that cut it
// short. Memory is read as a type only where a view says that it has that type.
func (r *Reader) format(v View, addr, size uintptr) (value, full string) {
	offset := (addr - v.Addr) % v.Elem().Size()
	element, from, to := r.value(v.Elem(), addr-offset), int(offset), int(offset+size)
	value = brief.formatBytes(element, from, to)
	if r == nil || r.fullBytes >= maxFullTotal || !strings.Contains(value, "…") {
		return value, ""
	}
	if full = inFull.formatBytes(element, from, to); full == value {
		return value, ""
	}
	r.fullBytes += len(full)
	return value, full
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
	if !g.sees(at-1) || !g.sees(at) {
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
	picked = slices.DeleteFunc(slices.Clone(marks), func(i int64) bool { return i < 0 || i >= n })
	slices.Sort(picked)
	picked = slices.Compact(picked)
	reach := n
	if n > int64(limit) {
		reach = int64(limit / 6)
	}
	for distance := int64(1); distance <= reach; distance++ {
		for _, mark := range marks {
			for _, i := range []int64{mark - distance, mark + distance} {
				if i >= 0 && i < n && len(picked) < limit && !slices.Contains(picked, i) {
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
		seen := 0
		for seen < utf8.UTFMax && g.sees(addr+uintptr(seen)) {
			seen++
		}
		b := r.Bytes(addr, seen)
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
