package live

import (
	"reflect"
	"strconv"
	"unicode/utf8"
)

const (
	maxValueBytes = 60
	maxValueDepth = 4
	// MaxFullBytes is the longest that [Cell.Full] gets, and maxFullTotal about the most in one snapshot.
	MaxFullBytes = 4096
	maxFullTotal = 128 << 10
	maxFullDepth = 12
	// An address counts as this long, so that a value is cut at the same place in every run.
	addressBytes = 14
)

// Format writes a value much as fmt's %v would, cut short if it is long. It
// follows no pointer and calls no method, so it has no effect on the program.
func Format(v reflect.Value) string {
	f := brief
	return f.cut(f.value(nil, v, 0))
}

type formatter struct{ limit, depth int }

var (
	brief  = formatter{maxValueBytes, maxValueDepth}
	inFull = formatter{MaxFullBytes, maxFullDepth}
)

func (f *formatter) cut(text []byte) string {
	if len(text) <= f.limit {
		return string(text)
	}
	for !utf8.RuneStart(text[f.limit]) {
		f.limit--
	}
	return string(text[:f.limit]) + "…"
}

func (f *formatter) address(b []byte, a Address) []byte {
	if len(b)+addressBytes > f.limit {
		f.limit = min(f.limit, len(b))
	} else {
		f.limit += len(a.String()) - addressBytes
	}
	return append(b, a.String()...)
}

func (f *formatter) value(b []byte, v reflect.Value, depth int) []byte {
	switch kind := v.Kind(); {
	case !v.IsValid():
		return append(b, "nil"...)
	case kind == reflect.Bool:
		return strconv.AppendBool(b, v.Bool())
	case v.CanInt():
		return strconv.AppendInt(b, v.Int(), 10)
	case v.CanUint():
		return strconv.AppendUint(b, v.Uint(), 10)
	case v.CanFloat():
		return strconv.AppendFloat(b, v.Float(), 'g', -1, v.Type().Bits())
	case v.CanComplex():
		return append(b, strconv.FormatComplex(v.Complex(), 'g', -1, v.Type().Bits())...)
	case kind == reflect.String:
		return strconv.AppendQuote(b, v.String()[:min(v.Len(), f.limit+utf8.UTFMax)])
	case kind == reflect.Struct:
		return f.parts(b, v, v.NumField(), "{}", depth)
	case kind == reflect.Array:
		return f.parts(b, v, v.Len(), "[]", depth)
	case v.IsNil():
		return append(b, "nil"...)
	case kind == reflect.Slice:
		return f.parts(b, v, v.Len(), "[]", depth)
	case kind == reflect.Interface:
		return f.value(b, v.Elem(), depth)
	case kind == reflect.Pointer || kind == reflect.UnsafePointer:
		return f.address(b, Address(v.Pointer()))
	default:
		return append(b, kind.String()...)
	}
}

func (f *formatter) parts(b []byte, v reflect.Value, n int, brackets string, depth int) []byte {
	b = append(b, brackets[0])
	if depth >= f.depth && n > 0 {
		b, n = append(b, "…"...), 0
	}
	for i := 0; i < n && len(b) <= f.limit; i++ {
		if i > 0 {
			b = append(b, ' ')
		}
		if v.Kind() == reflect.Struct {
			b = f.value(b, v.Field(i), depth+1)
		} else {
			b = f.value(b, v.Index(i), depth+1)
		}
	}
	return append(b, brackets[1])
}
