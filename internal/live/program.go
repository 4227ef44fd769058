package live

import (
	"reflect"
	"runtime"
	"runtime/debug"
	"unsafe"
)

// This file reads the runtime's records of the program's globals, types and maps.
// Their layout is not promised, so [ThePointerMaps] checks it against known facts.

// program is the start of runtime.moduledata.
type program struct {
	_                          [26]uintptr
	data, dataEnd, bss, bssEnd uintptr
	_                          [7]uintptr
	types                      uintptr
	typesEnd                   [2]uintptr // the greater of the two, since Go 1.27 put a length first
	rest                       [48]uintptr
}

// The runtime promises the signature of findfunc.
//
//go:linkname findfunc runtime.findfunc
func findfunc(pc uintptr) (function uintptr, in *program)

// Segment is a run of static data, with a bit for each word that is a pointer.
type Segment struct{ Start, Size, bitmap uintptr }

// IsPointer reports whether a word of the segment is a pointer.
func (s Segment) IsPointer(addr uintptr) bool {
	i := (addr - s.Start) / word
	return peekByte(s.bitmap+i/8)>>(i%8)&1 != 0
}

// findGlobals looks for two bitmaps that have the lengths of the two segments.
func (m *PointerMaps) findGlobals() bool {
	type bitmap struct {
		words int32
		bits  uintptr
	}
	pc, _, _, _ := runtime.Caller(0)
	_, p := findfunc(pc)
	for i := range p.rest {
		pair := (*[2]bitmap)(unsafe.Pointer(&p.rest[i]))
		// A segment can end within a word, which is then no pointer.
		data := Segment{p.data, (p.dataEnd - p.data) &^ (word - 1), pair[0].bits}
		bss := Segment{p.bss, (p.bssEnd - p.bss) &^ (word - 1), pair[1].bits}
		if uintptr(pair[0].words) == data.Size/word && uintptr(pair[1].words) == bss.Size/word {
			m.program, m.Globals = p, [2]Segment{data, bss}
			return true
		}
	}
	return false
}

// typeRecord is internal/abi.Type.
type typeRecord struct {
	size, pointerBytes             uintptr
	hash                           uint32
	flags, align, fieldAlign, kind uint8
	equal, bitmap                  uintptr
	name, pointerType              uint32 // offsets from the start of all types
}

func recordOf(t reflect.Type) uintptr { return reflect.ValueOf(t).Pointer() }

func typeFrom(record unsafe.Pointer) reflect.Type {
	return reflect.TypeOf(*(*any)(unsafe.Pointer(&[2]unsafe.Pointer{record})))
}

// TypeIn returns the type of the value in an interface that starts with a word.
// After a torn read that word can be any number, so the result is nil unless it
// leads to a type that the compiler wrote.
func (m *PointerMaps) TypeIn(iface reflect.Type, first uintptr) reflect.Type {
	if iface.NumMethod() > 0 {
		first = tryPeek(first + word) // the second word of a table of methods
	}
	return m.compiledType(first)
}

func (m *PointerMaps) compiledType(addr uintptr) reflect.Type {
	start := m.program.types
	room := max(m.program.typesEnd[0], m.program.typesEnd[1]) - start - unsafe.Sizeof(typeRecord{})
	if addr%word != 0 || addr-start > room {
		return nil
	}
	t := (*typeRecord)((*Reader)(nil).pointer(addr))
	hasLayout := t.pointerBytes <= t.size && t.align == t.fieldAlign && t.align > 0 && t.align <= 16
	if !hasLayout || uintptr(t.name) > room {
		return nil
	}
	// The name of a type T is stored as "*T", after a byte of flags and one or two of length.
	if name := start + uintptr(t.name); peekByte(name+2) != '*' && peekByte(name+3) != '*' {
		return nil
	}
	return typeFrom(unsafe.Pointer(t))
}

// tryPeek returns 0 for an address that cannot be read.
func tryPeek(addr uintptr) uintptr {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { _ = recover() }()
	return peek(addr &^ (word - 1))
}

// MapLink is the offset of the one pointer in the header of a map, and in each of its tables.
// A header points at one group of eight entries, or at a directory of tables. A table points at groups.
const MapLink = 8 + word

// groupAt is where the record of a map type, after its key and its element, has its group.
const groupAt = unsafe.Sizeof(typeRecord{}) + 2*word

// GroupOf returns the struct in which a map keeps eight entries.
func GroupOf(mapType reflect.Type) reflect.Type { return typeFrom(load(recordOf(mapType) + groupAt)) }

// knowsMaps follows a new map to its first group, which starts with bytes that mean "empty".
func (m *PointerMaps) knowsMaps() bool {
	sample := reflect.MakeMapWithSize(reflect.TypeFor[map[int]int](), 9)
	defer runtime.KeepAlive(sample)
	table := tryPeek(tryPeek(sample.Pointer() + MapLink))
	const empty = 0x80
	return byte(tryPeek(tryPeek(table+MapLink))) == empty &&
		m.compiledType(peek(recordOf(sample.Type())+groupAt)) != nil
}
