package sandbox

import (
	"fmt"
	"go/types"
	"regexp"
	"slices"
	"strconv"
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

const cellBytes = 60

// brief writes a value for a picture.
func (m *machine) brief(v value, t types.Type) string {
	p := printer{machine: m, verb: "v", inACell: true}
	if p.value(v, t, 0, false); len(p.out) > cellBytes {
		return strings.ToValidUTF8(string(p.out[:cellBytes]), "") + "…"
	}
	return string(p.out)
}

func (m *machine) sprint(args []value, asLine bool) string {
	p := printer{machine: m, verb: "v"}
	for i, arg := range args {
		if i > 0 && (asLine || !is(arg.(boxed).typ, types.IsString) && !is(args[i-1].(boxed).typ, types.IsString)) {
			p.add(" ")
		}
		p.argument(arg.(boxed))
	}
	if asLine {
		p.add("\n")
	}
	return string(p.out)
}

// directive has the flags, the width and the precision, the number of an argument, and the verb.
var directive = regexp.MustCompile(`%([-+# 0]*)((?:\d+|\*)?(?:\.(?:\d+|\*)?)?)(?:\[(\d+)\])?((?s).?)`)

func (m *machine) sprintf(format string, args []value) string {
	next, numbered := 0, false
	out := directive.ReplaceAllStringFunc(format, func(written string) string {
		parts := directive.FindStringSubmatch(written)
		p := printer{machine: m, flags: parts[1], size: parts[2], verb: parts[4]}
		for ; strings.Contains(p.size, "*") && next < len(args); next++ {
			p.size = strings.Replace(p.size, "*", m.sprint(args[next:next+1], false), 1)
		}
		if n, err := strconv.Atoi(parts[3]); err == nil {
			if next, numbered = n-1, true; n < 1 || n > len(args) {
				next = len(args)
				return "%!" + p.verb + "(BADINDEX)"
			}
		}
		switch {
		case p.verb == "%":
			return "%"
		case p.verb == "":
			return "%!(NOVERB)"
		case next >= len(args):
			return "%!" + p.verb + "(MISSING)"
		}
		p.argument(args[next].(boxed))
		next++
		return string(p.out)
	})
	if numbered || next == len(args) {
		return out
	}
	var extra []string
	for _, arg := range args[next:] {
		extra = append(extra, strings.TrimPrefix(m.sprintf("%T=%[1]v", []value{arg}), "<nil>="))
	}
	return out + "%!(EXTRA " + strings.Join(extra, ", ") + ")"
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
		if v != nil {
			address = p.address(v.self)
		}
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
	case strings.Contains("bodxX", p.verb):
		p.leaf(p.verb, address)
	default:
		p.badVerb(v, t)
	}
}

// byMethod writes a value with its Error or String method, if it has one.
func (p *printer) byMethod(v value, t types.Type) bool {
	names := []string{"Error", "String"}
	if p.has("#") {
		names = []string{"GoString"}
	}
	for _, name := range names {
		method := p.method(t, nil, name)
		if method == nil || !strings.Contains("vsxXq", p.verb) || !returnsString(method.fn.Signature) {
			continue
		}
		crashed := p.catch(func() { p.leaf(strings.ReplaceAll(p.verb, "v", "s"), p.read(p.call(method, nil, v))) })
		if crashed != nil && v == (pointer{}) {
			p.leaf("s", "<nil>")
		} else if crashed != nil {
			p.add("%!", p.verb, "(PANIC=", name, " method: ", p.sprint([]value{crashed.boxed}, false), ")")
		}
		return true
	}
	return false
}

func returnsString(s *types.Signature) bool {
	return s.Params().Len() == 0 && s.Results().Len() == 1 && is(s.Results().At(0).Type(), types.IsString)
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
	isNil := v == boxed{} || v == header{} || v == (*table)(nil) || v == pointer{} || v == (*closure)(nil)
	if isNil && p.inACell {
		p.add("nil")
		return
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		p.basic(v, t)
	case *types.Pointer:
		_, toComposite := u.Elem().Underlying().(interface{ Elem() types.Type })
		_, toPointer := u.Elem().Underlying().(*types.Pointer)
		_, toStruct := u.Elem().Underlying().(*types.Struct)
		if isFollowed := depth == 0 && (toComposite && !toPointer || toStruct); !isNil && (isFollowed || p.inACell) {
			p.add("&")
			p.value(v.(pointer).peek(), u.Elem(), depth+1, exported)
		} else {
			p.reference(v, t)
		}
	case *types.Signature:
		p.reference(v, t)
	default:
		if isNil && p.has("#") {
			p.add(nameAt(depth, t), "(nil)")
		} else if v == (boxed{}) {
			p.add("<nil>")
		} else {
			p.composite(v, t, depth, exported)
		}
	}
}

func (p *printer) basic(v value, t types.Type) {
	verb, start := p.verb, len(p.out)
	if s, isText := v.(text); isText && p.inACell {
		s.len = min(s.len, cellBytes)
		verb, v = "q", s
	}
	p.leaf(verb, p.native(v, t))
	if !is(t, types.IsString) || verb != "s" && verb != "v" {
		if strings.HasPrefix(string(p.out[start:]), "%!"+verb+"(") { // it names a type of ours
			p.out = p.out[:start]
			p.badVerb(v, t)
		}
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
		if types.Identical(elemOf(t).Underlying(), byteType) && strings.Contains("sqxX", p.verb) {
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
		if p.spend(1); len(p.out) > MaxOutput {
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

var (
	spelledOtherwise = regexp.MustCompile(`\b(byte|rune|any|struct|interface)\b(\{\}|\{)?|\}`)
	runtimeSpelling  = map[string]string{
		"byte": "uint8", "rune": "int32", "any": "interface {}", "}": " }",
		"struct{}": "struct {}", "struct{": "struct { ", "interface{}": "interface {}", "interface{": "interface { ",
	}
)

// typeName writes a type as the runtime does.
func typeName(t types.Type) string {
	if t == nil {
		return "nil"
	}
	name := types.TypeString(types.Unalias(t), (*types.Package).Name)
	if !strings.Contains(name, "func(") {
		name = strings.ReplaceAll(name, ", ", ",")
	}
	return spelledOtherwise.ReplaceAllStringFunc(name, func(s string) string { return runtimeSpelling[s] })
}

// noMain qualifies a name as the program's source does.
func noMain(pkg *types.Package) string { return strings.TrimPrefix(pkg.Name(), "main") }
