package portable

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"sync"
)

// outlines holds the fields of common standard types, which is all that a layout
// needs: what they only point at is left undeclared. A test compares each
// exported one with the installed Go's.
var outlines = map[string]string{
	"bytes": `type readOp int8
		type Buffer struct { buf []byte; off int; lastRead readOp }
		type Reader struct { s []byte; i int64; prevRune int }`,
	"context": `type Context interface{}; type CancelFunc func()`,
	"database/sql": `type RawBytes []byte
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
	"net/netip": `type uint128 struct { hi, lo uint64 }
		type Addr struct { addr uint128; z unique.Handle[struct{}] }
		type AddrPort struct { ip Addr; port uint16 }
		type Prefix struct { ip Addr; bitsPlusOne uint8 }`,
	"net/url": `type Values map[string][]string
		type Userinfo struct { username, password string; passwordSet bool }
		type URL struct {
			Scheme, Opaque string; User *Userinfo
			Host, Path, Fragment, RawQuery, RawPath, RawFragment string; ForceQuery, OmitHost bool
		}`,
	"reflect": `type ( Kind uint; Type interface{}; flag uintptr )
		type Value struct { typ_ *abi.Type; ptr unsafe.Pointer; flag }
		type SliceHeader struct { Data uintptr; Len, Cap int }
		type StringHeader struct { Data uintptr; Len int }`,
	"strings": `type Builder struct { addr *Builder; buf []byte }
		type Reader struct { s string; i int64; prevRune int }`,
	"sync": `type Mutex struct { _ struct{}; mu struct { state int32; sema uint32 } }
		type RWMutex struct { w Mutex; writerSem, readerSem uint32; readerCount, readerWait atomic.Int32 }
		type Once struct { _ struct{}; done atomic.Bool; m Mutex }
		type WaitGroup struct { noCopy struct{}; state atomic.Uint64; sema uint32 }`,
	"sync/atomic": `type align64 struct{}
		type Bool struct { v uint32 }
		type Int32 struct { v int32 }
		type Uint32 struct { v uint32 }
		type Int64 struct { _ align64; v int64 }
		type Uint64 struct { _ align64; v uint64 }
		type Uintptr struct { v uintptr }
		type Pointer[T any] struct { v unsafe.Pointer }
		type Value struct { v any }`,
	"time": `type ( Duration int64; Month int; Weekday int )
		type Time struct { wall uint64; ext int64; loc *Location }
		type Location struct { name string; zone []zone; tx []zoneTrans; extend string; cacheStart, cacheEnd int64; cacheZone *zone }`,
	"unsafe": `type Pointer *byte`,
	"unique": `type Handle[T comparable] struct { value *T }`,
}

// A declaration is one type of the outlines.
type declaration struct {
	spec *ast.TypeSpec
	path string
	text string // that spec was parsed from
}

// declarations holds the outlines by "net/netip.Addr" and by "netip.Addr".
var declarations = sync.OnceValue(func() map[string]declaration {
	all := map[string]declaration{}
	for p, outline := range outlines {
		text := "package p; " + outline
		file, err := parser.ParseFile(token.NewFileSet(), p, text, parser.SkipObjectResolution)
		if err != nil {
			panic(err) // a mistake in the outlines
		}
		for n := range ast.Preorder(file) {
			if spec, ok := n.(*ast.TypeSpec); ok {
				d := declaration{spec, p, text}
				all[p+"."+spec.Name.Name], all[path.Base(p)+"."+spec.Name.Name] = d, d
			}
		}
	}
	return all
})

// Known lists the standard types that [Parse] knows, as "net/netip.Addr".
func Known() (names []string) {
	for _, d := range declarations() {
		if d.spec.Name.IsExported() {
			names = append(names, d.path+"."+d.spec.Name.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
