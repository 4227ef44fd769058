package portable

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path"
	"slices"

	"github.com/slicelab/slicelab/sim/typeexpr/internal/syntax"
)

// outlines holds the fields of common standard types, which is all that a layout
// needs: what they only point at is left empty. A test compares each
// exported one with the installed Go's.
var outlines = map[string]string{
	"bytes": `type readOp int8
		type Buffer struct { buf []byte; off int; lastRead readOp }
		type Reader struct { s []byte; i int64; prevRune int }`,
	"context": `type Context interface{}; type CancelFunc func()`,
	"database/sql": `import "time"
		type RawBytes []byte
		type Null[T any] struct { V T; Valid bool }
		type NullBool struct { Bool, Valid bool }
		type NullByte struct { Byte byte; Valid bool }
		type NullFloat64 struct { Float64 float64; Valid bool }
		type NullInt16 struct { Int16 int16; Valid bool }
		type NullInt32 struct { Int32 int32; Valid bool }
		type NullInt64 struct { Int64 int64; Valid bool }
		type NullString struct { String string; Valid bool }
		type NullTime struct { Time time.Time; Valid bool }`,
	"encoding/json": `type Number string; type RawMessage []byte`,
	"fmt":           `type Stringer interface{}`,
	"image":         `type Point struct { X, Y int }; type Rectangle struct { Min, Max Point }`,
	"image/color":   `type Color interface{}; type RGBA struct { R, G, B, A uint8 }`,
	"io":            `type ( Reader interface{}; Writer interface{}; Closer interface{} )`,
	"math/big": `type Word uint; type nat []Word
		type Int struct { neg bool; abs nat }
		type Rat struct { a, b Int }`,
	"net":      `type ( IP []byte; IPMask []byte; IPNet struct { IP IP; Mask IPMask }; Conn interface{} )`,
	"net/http": `type Header map[string][]string; type Handler interface{}`,
	"net/netip": `import "unique"
		type uint128 struct { hi, lo uint64 }
		type Addr struct { addr uint128; z unique.Handle[struct{}] }
		type AddrPort struct { ip Addr; port uint16 }
		type Prefix struct { ip Addr; bitsPlusOne uint8 }`,
	"net/url": `type Values map[string][]string
		type Userinfo struct { username, password string; passwordSet bool }
		type URL struct {
			Scheme, Opaque string; User *Userinfo
			Host, Path, Fragment, RawQuery, RawPath, RawFragment string; ForceQuery, OmitHost bool
		}`,
	"reflect": `import "unsafe"
		type ( Kind uint; Type interface{}; flag uintptr )
		type Value struct { typ_ *struct{}; ptr unsafe.Pointer; flag }
		type SliceHeader struct { Data uintptr; Len, Cap int }
		type StringHeader struct { Data uintptr; Len int }`,
	"strings": `type Builder struct { addr *Builder; buf []byte }
		type Reader struct { s string; i int64; prevRune int }`,
	"sync": `import "sync/atomic"
		type Mutex struct { _ struct{}; mu struct { state int32; sema uint32 } }
		type RWMutex struct { w Mutex; writerSem, readerSem uint32; readerCount, readerWait atomic.Int32 }
		type Once struct { _ struct{}; done atomic.Bool; m Mutex }
		type WaitGroup struct { noCopy struct{}; state atomic.Uint64; sema uint32 }`,
	"sync/atomic": `import "unsafe"
		type align64 struct{}
		type Bool struct { v uint32 }
		type Int32 struct { v int32 }
		type Uint32 struct { v uint32 }
		type Int64 struct { _ align64; v int64 }
		type Uint64 struct { _ align64; v uint64 }
		type Uintptr struct { v uintptr }
		type Pointer[T any] struct { v unsafe.Pointer }
		type Value struct { v any }`,
	"time": `type ( Duration int64; Month int; Weekday int; zone struct{}; zoneTrans struct{} )
		type Time struct { wall uint64; ext int64; loc *Location }
		type Location struct {
			name string; zone []zone; tx []zoneTrans; extend string; cacheStart, cacheEnd int64; cacheZone *zone
		}`,
	"unique": `type Handle[T comparable] struct { value *T }`,
}

// outlined holds the packages that have been checked, by path.
type outlined map[string]*types.Package

// load takes a package's path or its name, and returns nil for one that has no outline.
func (o outlined) load(name string) (pkg *types.Package, err error) {
	if name == "unsafe" {
		return types.Unsafe, nil
	}
	for p, outline := range outlines {
		if p != name && path.Base(p) != name {
			continue
		}
		if o[p] == nil {
			files := token.NewFileSet()
			file, _ := parser.ParseFile(files, p, "package "+path.Base(p)+";"+outline, 0) // a test reads them all
			o[p], err = (&types.Config{Importer: syntax.Importer(o.load)}).Check(p, files, []*ast.File{file}, nil)
		}
		return o[p], err
	}
	return nil, nil
}

// Known lists the standard types that [Parse] knows, as "net/netip.Addr".
func Known() []string {
	names, all := []string{"unsafe.Pointer"}, outlined{}
	for p := range outlines {
		pkg, _ := all.load(p)
		for _, name := range pkg.Scope().Names() {
			if token.IsExported(name) {
				names = append(names, p+"."+name)
			}
		}
	}
	slices.Sort(names)
	return names
}
