//go:build go1.21

package caller

import (
	"reflect"
	"strconv"
	"unsafe"
)

const (
	nearby     = 2 // cells are shown this far from an edge or from the harm
	shortArray = 8 // one of this length is shown whole
	maxText    = 24
)

// picture writes slices of one array as JSON, with the cells that matter.
func picture(before snapshot, harmed uintptr, slices []span) string {
	array := slices[0]
	limit := array.limit()
	for _, s := range slices {
		if limit = max(limit, s.limit()); s.start() < array.start() {
			array = s
		}
	}
	index := func(address uintptr) int { return int(address-array.start()) / array.size() }
	length, marks := index(limit), []int{0, index(harmed)}
	var headers, cells []string
	for _, s := range slices {
		marks = append(marks, index(s.start()), index(s.end())-1)
		headers = append(headers, `{"name":`+quote(s.name)+number("offset", index(s.start()))+number("len", s.len)+number("cap", s.cap)+"}")
	}
	for i := 0; i < length; i++ {
		if length > shortArray && i < length-1 && !isNear(i, marks) {
			continue
		}
		cell := `{"value":` + quote(format(array.cell(i), 0)) + number("index", i)
		if was, changed := before.valueAt(unsafe.Add(array.data, i*array.size())); changed {
			cell += `,"before":` + quote(format(was, 0))
		}
		cells = append(cells, cell+"}")
	}
	return `{"elem":` + quote(array.typ.Elem().String()) + number("size", array.size()) + number("len", length) +
		number("cell", index(harmed)) + `,"slices":[` + join(headers, ",") + `],"cells":[` + join(cells, ",") + "]}"
}

// valueAt returns what a cell held, if it holds something else now.
func (s snapshot) valueAt(cell unsafe.Pointer) (was reflect.Value, changed bool) {
	if s.of.data == nil || uintptr(cell) < s.of.start() || uintptr(cell) >= s.of.at(s.was.len) {
		return was, false
	}
	i := int(uintptr(cell)-s.of.start()) / s.of.size()
	return s.was.cell(i), s.differs(i)
}

func isNear(i int, marks []int) bool {
	for _, mark := range marks {
		if mark-nearby <= i && i <= mark+nearby {
			return true
		}
	}
	return false
}

func number(name string, n int) string { return `,"` + name + `":` + strconv.Itoa(n) }

func join(items []string, separator string) (text string) {
	for i, item := range items {
		if i > 0 {
			text += separator
		}
		text += item
	}
	return text
}

// format writes a value briefly, with no address, and calls none of its methods.
func format(v reflect.Value, depth int) string {
	switch kind := v.Kind(); {
	case kind == reflect.Uint8 && v.Uint() >= ' ' && v.Uint() <= '~' || kind == reflect.Uint8 && v.Uint() == '\n':
		return strconv.QuoteRune(rune(v.Uint()))
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10)
	case v.CanUint():
		return strconv.FormatUint(v.Uint(), 10)
	case v.CanFloat():
		return strconv.FormatFloat(v.Float(), 'g', -1, v.Type().Bits())
	case kind == reflect.Bool:
		return strconv.FormatBool(v.Bool())
	case kind == reflect.String && v.Len() > maxText:
		return strconv.Quote(v.String()[:maxText]) + "…"
	case kind == reflect.String:
		return strconv.Quote(v.String())
	case kind != reflect.Struct && kind != reflect.Array && v.IsZero() && !v.CanComplex():
		return "nil"
	case kind == reflect.Func:
		return "func"
	case depth > 2:
	case kind == reflect.Interface:
		return format(v.Elem(), depth)
	case kind == reflect.Pointer:
		return "&" + format(v.Elem(), depth+1)
	case kind == reflect.Struct:
		return "{" + formatSome(v.NumField(), v.Field, depth) + "}"
	case kind == reflect.Slice || kind == reflect.Array:
		return "[" + formatSome(v.Len(), v.Index, depth) + "]"
	}
	return "…"
}

func formatSome(n int, part func(int) reflect.Value, depth int) string {
	var parts []string
	for i := 0; i < min(n, 3); i++ {
		parts = append(parts, format(part(i), depth+1))
	}
	if n > len(parts) {
		parts = append(parts, "…")
	}
	return join(parts, " ")
}
