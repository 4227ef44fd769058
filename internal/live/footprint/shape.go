package footprint

import (
	"cmp"
	"reflect"
	"slices"
	"sort"
	"strings"
	"unsafe"

	"github.com/slicelab/slicelab/internal/live"
)

const word = unsafe.Sizeof(uintptr(0))

// shape is what a type says about its pointers.
type shape struct {
	typ        reflect.Type
	stride     uintptr // from one value to the next
	size, data uintptr // with and without padding; for a map, of one entry
	slots      []slot
	ends       []uintptr // of the slots
	// pinned is set if a copy may not work as the original does, as with a sync.Mutex.
	pinned bool
}

// slot is one pointer within a value, or an array of values that have some.
type slot struct {
	offset uintptr
	step   string // the fields that lead to it
	typ    reflect.Type
	kind   reflect.Kind
	holder reflect.Type // the struct whose field it is
	opaque Opaque
	access access
}

// The kinds of slot that package reflect does not have.
const (
	inPlace     = reflect.UnsafePointer + 1 + iota // a variable, or a value that fits in its interface
	boxed                                          // an interface's pointer to its value
	buffer                                         // the slice of a bytes.Buffer
	groups                                         // the blocks behind a map's header
	selfPointer                                    // see [live.IsSelfPointer]
	pastLen                                        // the pointers between a slice's len and its cap
	outside                                        // the other pointers of a block that no slice sees
)

// unnamed stands for a pointer that the type does not explain, as after an unsafe cast or a torn read.
var unnamed = slot{typ: reflect.TypeFor[unsafe.Pointer](), opaque: Unsafe}

// slotAt returns the index of the slot at an offset, or len(s.slots) if there is none.
func (s *shape) slotAt(offset uintptr) int {
	i := sort.Search(len(s.ends), func(i int) bool { return offset < s.ends[i] })
	if i < len(s.slots) && s.slots[i].offset <= offset {
		return i
	}
	return len(s.slots)
}

type shapes map[reflect.Type]*shape

func (all shapes) of(t reflect.Type) *shape {
	if all[t] == nil {
		all[t] = &shape{typ: t, stride: t.Size(), size: t.Size()}
		all.add(all[t], slot{typ: t})
	}
	return all[t]
}

// add takes one part of a value. Parts come in order of offset.
func (all shapes) add(s *shape, at slot) {
	data, extent := at.typ.Size(), word
	switch at.kind = cmp.Or(at.kind, at.typ.Kind()); at.kind {
	case reflect.Struct:
		all.addFields(s, at)
		return
	case reflect.Array:
		elem := all.of(at.typ.Elem())
		s.pinned = s.pinned || elem.pinned
		data, extent = uintptr(at.typ.Len())*elem.data, data*uintptr(min(len(elem.slots), 1))
	case reflect.Interface:
		at.offset += word
	case reflect.Pointer:
		if name := at.typ.String(); name == "*time.Timer" || name == "*time.Ticker" { // the start of a larger record
			at.opaque = Library
		}
	case reflect.Func, reflect.Chan, reflect.UnsafePointer:
		at.opaque = cmp.Or(at.opaque, opaqueKinds[at.kind])
	case reflect.Slice, reflect.String, reflect.Map, buffer, selfPointer:
	default:
		extent = 0
	}
	if s.data += data; extent > 0 {
		s.slots, s.ends = append(s.slots, at), append(s.ends, at.offset+extent)
	}
}

var opaqueKinds = map[reflect.Kind]Opaque{reflect.Func: Closure, reflect.Chan: Channel, reflect.UnsafePointer: Unsafe}

func (all shapes) addFields(s *shape, at slot) {
	t := at.typ
	for field := range t.Fields() {
		inner := slot{at.offset + field.Offset, at.step + "." + field.Name, field.Type, 0, t, at.opaque, at.access}
		switch pkg := cmp.Or(field.PkgPath, t.PkgPath()); {
		case isOwn(pkg):
			inner.access = own
		case field.IsExported():
		case pkg == "bytes" && t.Name() == "Buffer" && field.Name == "buf":
			inner.kind, s.pinned = buffer, true
		case pkg == "sync/atomic": // its fields stand for the value that the user stored
			inner.step, s.pinned = at.step, true
			if strings.HasPrefix(t.Name(), "Pointer[") && field.Name == "v" {
				inner.typ = t.Field(0).Type.Elem() // of a [0]*T
			}
		default:
			inner.access, s.pinned = private, s.pinned || pkg != "time"
			if live.IsLibraryDetail(pkg) && !strings.HasPrefix(pkg, "regexp") {
				inner.opaque = Library
			}
		}
		if inner.opaque != "" {
			inner.step = at.step
		}
		if live.IsSelfPointer(field) {
			inner.kind = selfPointer
		}
		all.add(s, inner)
	}
}

// bestOrder returns the order of a struct's fields that needs least padding, and its size then.
func bestOrder(t reflect.Type) (names []string, size uintptr) {
	// Empty fields go first, since an empty last field is padded.
	fields := slices.SortedStableFunc(t.Fields(), func(a, b reflect.StructField) int {
		return cmp.Or(cmp.Compare(min(a.Type.Size(), 1), min(b.Type.Size(), 1)),
			b.Type.FieldAlign()-a.Type.FieldAlign())
	})
	for _, field := range fields {
		names, size = append(names, field.Name), size+field.Type.Size()
	}
	align := uintptr(t.Align())
	return names, (size + align - 1) / align * align
}

// isDirect reports whether an interface holds a value of the type itself, and not a pointer to it.
func isDirect(t reflect.Type) bool {
	if t.Size() != word {
		return false
	}
	zero := reflect.Zero(t).Interface()
	return (*[2]unsafe.Pointer)(unsafe.Pointer(&zero))[1] == nil
}
