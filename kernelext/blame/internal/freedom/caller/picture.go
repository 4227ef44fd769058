//go:build go1.21

package caller

import (
	"reflect"
	"slices"
	"strconv"
)

const (
	nearby     = 2 // cells are shown this far from an edge or from the harm
	shortArray = 8 // one of this length is shown whole
	maxText    = 24
)

// picture writes slices of one array as JSON, with the cells that matter.
func picture(before snapshot, harmed uintptr, spans []span) string {
	array := slices.MinFunc(spans, func(a, b span) int { return b.index(a.start()) })
	length, marks := 0, []int{0, array.index(harmed)}
	var headers, cells string
	for _, s := range spans {
		offset := array.index(s.start())
		length, marks = max(length, offset+s.cap), append(marks, offset, offset+s.len-1)
		headers += "," + object(text("name", s.name)+number("offset", offset)+number("len", s.len)+number("cap", s.cap))
	}
	for i := 0; i < length; i++ {
		isNear := func(mark int) bool { return mark-nearby <= i && i <= mark+nearby }
		if length > shortArray && i < length-1 && !slices.ContainsFunc(marks, isNear) {
			continue
		}
		cell := number("index", i) + text("value", format(array.cell(i), 0))
		if before.data != nil {
			if j := before.index(array.at(i)); before.changed(j, j+1) >= 0 {
				cell += text("before", format(before.was.cell(j), 0))
			}
		}
		cells += "," + object(cell)
	}
	return object(text("elem", array.typ.Elem().String()) + number("size", array.size()) + number("len", length) +
		number("cell", array.index(harmed)) + `,"slices":[` + headers[1:] + `],"cells":[` + cells[1:] + "]")
}

// format writes a value briefly, with no address, and calls none of its methods.
func format(v reflect.Value, depth int) string {
	switch kind := v.Kind(); {
	case kind == reflect.Uint8 && (v.Uint() >= ' ' && v.Uint() <= '~' || v.Uint() == '\n'):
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

func formatSome(n int, part func(int) reflect.Value, depth int) (parts string) {
	for i := 0; i < min(n, 3); i++ {
		parts += " " + format(part(i), depth+1)
	}
	if n > 3 {
		parts += " …"
	}
	return parts[min(n, 1):]
}
