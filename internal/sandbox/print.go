package sandbox

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// printer writes values as fmt.Println does, and gives up once past its limit.
type printer struct {
	limit   int
	inACell bool // where strings are quoted, and nil is told from empty
}

// brief writes a value for a picture.
func brief(v value, t *typ) string {
	p := printer{limit: 60, inACell: true}
	text := string(p.value(nil, v, t))
	if len(text) > p.limit {
		return strings.ToValidUTF8(text[:p.limit], "") + "…"
	}
	return text
}

// spell writes an element for a sentence, where a byte of text reads best as its character.
func (a *array) spell(v value) string {
	if a.fromString && a.elem.is(byteType) {
		return fmt.Sprintf(map[bool]string{true: "%q", false: "%#x"}[v.(int64) < utf8.RuneSelf], v)
	}
	return brief(v, a.elem)
}

func (p printer) value(b []byte, v value, t *typ) []byte {
	h, _ := v.(header)
	switch {
	case t.kind == intKind && t.unsigned:
		return strconv.AppendUint(b, uint64(v.(int64)), 10)
	case t.kind == intKind:
		return strconv.AppendInt(b, v.(int64), 10)
	case t.kind == floatKind && t.bytes == 4:
		return fmt.Append(b, float32(v.(float64)))
	case t.elem == nil:
		return fmt.Append(b, v)
	case t.kind == stringKind:
		if h.len = min(h.len, int64(p.limit)+1); p.inACell {
			return strconv.AppendQuote(b, h.String())
		}
		return append(b, h.String()...)
	case h.array == nil && p.inACell:
		return append(b, "nil"...)
	}
	b = append(b, '[')
	for i := int64(0); i < h.len && len(b) <= p.limit; i++ {
		if i > 0 {
			b = append(b, ' ')
		}
		b = p.value(b, h.at(i), t.elem)
	}
	return append(b, ']')
}
