package sandbox

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
)

// printer writes values as package fmt does. It walks them itself, and the real fmt writes each number and string.
type printer struct {
	*machine
	flags, size string // of the verb: "+#" and "6.2"
	verb        string
	inACell     bool // of a picture, where strings are quoted, nil is told from empty, and no method is called
	out         []byte
}

func (p *printer) add(texts ...string) {
	for _, s := range texts {
		p.out = append(p.out, s...)
	}
}

// leaf has the real fmt write a value, with the flags and the size.
func (p *printer) leaf(verb string, v any) {
	written := fmt.Sprintf("%"+p.flags+p.size+verb, v)
	p.spend(4 + int64(len(written))/bytesPerWork)
	p.add(written)
}

func (p *printer) has(flag string) bool { return p.verb == "v" && strings.Contains(p.flags, flag) }

func (p *printer) argument(arg boxed) {
	switch {
	case arg.typ == nil && p.verb == "T":
		p.leaf("s", "<nil>")
	case arg.typ == nil:
		p.leaf(p.verb, nil)
	case p.verb == "T":
		p.leaf("s", typeName(arg.typ))
	case p.verb == "p":
		p.reference(arg.value, arg.typ)
	default:
		p.value(arg.value, arg.typ, 0, true)
	}
}

func (p *printer) badVerb(v value, t types.Type) {
	plain := printer{machine: p.machine, flags: p.flags, size: p.size, verb: "v"}
	plain.value(v, t, 0, false)
	p.add("%!", p.verb, "(", typeName(t), "=", string(plain.out), ")")
}

// reference writes the address in a pointer, a slice, a map or a function.
func (p *printer) reference(v value, t types.Type) {
	var address int64
	switch v := v.(type) {
	case pointer:
		address = p.address(v)
	case header:
		address = p.address(v.pointer(0))
	case *table:
		address = p.address(v.self)
	case *closure:
		if v != nil {
			address = 0x480000 + 32*int64(v.fn.Pos())
		}
	default:
		p.badVerb(v, t)
		return
	}
	switch hex := fmt.Sprintf("%#x", address); {
	case p.has("#") && address == 0:
		p.add("(", typeName(t), ")(nil)")
	case p.has("#"):
		p.add("(", typeName(t), ")(", hex, ")")
	case p.verb == "v" && address == 0:
		p.leaf("s", "<nil>")
	case p.verb == "v" || p.verb == "p":
		p.leaf("s", hex)
	case strings.ContainsAny(p.verb, "bodxX"):
		p.leaf(p.verb, address)
	default:
		p.badVerb(v, t)
	}
}

// returnsString is the type of a String method.
var returnsString = types.Universe.Lookup("error").Type().Underlying().(*types.Interface).Method(0).Type()

// byMethod writes a value with its Error or String method, if it has one.
func (p *printer) byMethod(v value, t types.Type) bool {
	names := []string{"Error", "String"}
	if p.has("#") {
		names = []string{"GoString"}
	}
	for _, name := range names {
		method := p.method(t, nil, name)
		if method == nil || !strings.ContainsAny(p.verb, "vsxXq") ||
			!types.Identical(method.fn.Signature, returnsString) {
			continue
		}
		crashed := p.catch(func() { p.leaf(strings.ReplaceAll(p.verb, "v", "s"), p.read(p.call(method, nil, v))) })
		if crashed != nil && v == (pointer{}) {
			p.leaf("s", "<nil>")
		} else if crashed != nil {
			p.add("%!", p.verb, "(PANIC=", name, " method: ", p.sprint(crashed.boxed), ")")
		}
		return true
	}
	return false
}

// value calls methods only if the value is exported: it was reached through no field with a lower-case name.
func (p *printer) value(v value, t types.Type, depth int, exported bool) {
	if inner, ok := v.(boxed); ok && inner.typ != nil {
		v, t = inner.value, inner.typ
	}
	if p.inACell && len(p.out) > cellBytes || exported && !types.IsInterface(t) && p.byMethod(v, t) {
		return
	}
	if depth > MaxDepth {
		p.stop(TooDeep, "")
	}
	isNil := v == boxed{} || v == header{} || v == nilMap
	target, isPointer := v.(pointer)
	_, isFunc := v.(*closure)
	switch {
	case p.inACell && (isNil || v == pointer{}):
		p.add("nil")
	case isNil && p.has("#"):
		p.add(nameAt(depth, t), "(nil)")
	case v == boxed{}:
		p.add("<nil>")
	case is(t, types.IsConstType):
		p.basic(v, t)
	case target.block != nil && (p.inACell || depth == 0 && isComposite(target.peek())):
		p.add("&")
		p.value(target.peek(), elemOf(t), depth+1, exported)
	case isPointer || isFunc:
		p.reference(v, t)
	default:
		p.composite(v, t, depth, exported)
	}
}

func isComposite(v value) bool {
	switch v.(type) {
	case header, aggregate, *table:
		return true
	}
	return false
}

func (p *printer) basic(v value, t types.Type) {
	verb, start := p.verb, len(p.out)
	if s, isText := v.(text); isText && p.inACell {
		s.len = min(s.len, cellBytes)
		verb, v = "q", s
	}
	p.leaf(verb, p.native(v, t))
	isOwnText := is(t, types.IsString) && (verb == "s" || verb == "v")
	if !isOwnText && strings.HasPrefix(string(p.out[start:]), "%!"+verb+"(") { // it names a type of ours
		p.out = p.out[:start]
		p.badVerb(v, t)
	}
}

func (p *printer) composite(v value, t types.Type, depth int, exported bool) {
	opening, between, closing, n := "[", " ", "]", int64(0)
	var item func(i int64)
	switch u := t.Underlying().(type) {
	case *types.Map:
		entries := v.(*table).inOrder()
		slices.SortStableFunc(entries, func(a, b *entry) int { return p.compare(a.key, b.key) })
		opening, n, item = "map[", int64(len(entries)), func(i int64) {
			p.value(entries[i].key, u.Key(), depth+1, exported)
			p.add(":")
			p.value(entries[i].cell.peek(), u.Elem(), depth+1, exported)
		}
	case *types.Struct:
		opening, closing, n, item = "{", "}", int64(u.NumFields()), func(i int64) {
			field := u.Field(int(i))
			if p.has("+") || p.has("#") {
				p.add(field.Name(), ":")
			}
			p.value(p.container(v).at(i), field.Type(), depth+1, exported && field.Exported())
		}
	default:
		h := p.container(v)
		if types.Identical(elemOf(t).Underlying(), byteType) && strings.ContainsAny(p.verb, "sqxX") {
			p.leaf(p.verb, p.asString(h))
			return
		}
		n, item = h.len, func(i int64) { p.value(h.at(i), elemOf(t), depth+1, exported) }
	}
	if p.has("#") {
		opening, between, closing = nameAt(depth, t)+"{", ", ", "}"
	}
	p.add(opening)
	for i := int64(0); i < n && (!p.inACell || len(p.out) <= cellBytes); i++ {
		p.spend(1)
		if len(p.out) > MaxOutput {
			p.stop(TooMuchOutput, "")
		}
		if i > 0 {
			p.add(between)
		}
		item(i)
	}
	p.add(closing)
}

// nameAt is a type's name for %#v, which calls an argument of bytes "[]byte".
func nameAt(depth int, t types.Type) string {
	if name := typeName(t); depth > 0 || name != "[]uint8" {
		return name
	}
	return "[]byte"
}
