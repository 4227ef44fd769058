// Package live reads slice and string headers, and the memory behind them, in
// the running program.
//
// The compiler must not learn that a slice is being read, or it would move the
// slice to the heap. So pointers enter through hide, and may then point into a
// stack. Such a pointer, or a reflect.Value made from one, must stay in local
// variables: stored on the heap, it would not follow the stack when that moves.
package live

import (
	"reflect"
	"runtime"
	"unsafe"
)

// hide returns p by a route that escape analysis cannot follow. With no call
// and no instrumentation inside, the stack cannot move while p is a number.
// Inlined, it would leave the caller holding the number in place of a pointer.
//
//go:noinline
//go:nosplit
//go:nocheckptr
//go:norace
func hide(p unsafe.Pointer) unsafe.Pointer {
	number := uintptr(p)
	return *(*unsafe.Pointer)(unsafe.Pointer(&number))
}

// Hide returns p without making what it points at escape.
func Hide[T any](p *T) *T { return (*T)(hide(unsafe.Pointer(p))) }

// AddressOf returns where p points.
func AddressOf[T any](p *T) uintptr { return uintptr(unsafe.Pointer(p)) }

// Words is a copy of a slice header, a string header or a pointer. Its first
// word is a real pointer, which follows a moving stack.
type Words struct {
	data     unsafe.Pointer
	len, cap int
}

// WordsOf copies v if it is a slice, a string or a pointer.
func WordsOf[T any](v T) Words {
	p := unsafe.Pointer(&v)
	switch reflect.TypeFor[T]().Kind() {
	case reflect.Slice:
		return *(*Words)(p)
	case reflect.String:
		s := *(*string)(p)
		return Words{unsafe.Pointer(unsafe.StringData(s)), len(s), len(s)}
	case reflect.Pointer:
		return Words{data: *(*unsafe.Pointer)(p)}
	}
	return Words{}
}

// As returns the words as a value of their original type.
func (w *Words) As(t reflect.Type) reflect.Value {
	return reflect.NewAt(t, hide(unsafe.Pointer(w))).Elem()
}

// Rewrite returns s with its Data moved by some bytes, and with a new Len and
// Cap. The caller must know that the result lies within the array of s.
func Rewrite[S ~[]E, E any](s S, move, length, capacity int) S {
	header := Words{unsafe.Add(unsafe.Pointer(unsafe.SliceData(s)), move), length, capacity}
	return *(*S)(unsafe.Pointer(&header))
}

// Reader turns pointers into addresses, and back, for as long as the stack stays
// where it was. A nil Reader is for a stack that is known never to move.
type Reader struct {
	at        uintptr
	spoiled   bool // a stack that shrinks and grows again can come back to the same place
	fullBytes int  // of the long forms of values, which a nil Reader does not write
}

// RetryIfStackMoves calls read until one call has run with the stack in one
// place, so that the addresses which it saw can be compared.
func RetryIfStackMoves(read func(*Reader)) {
	// The collector halves a stack that is mostly unused. Without this weight, a
	// long read could see it shrink and grow again on every try.
	var ballast [16 << 10]byte
	defer runtime.KeepAlive(Hide(&ballast))
	var anchor Reader
	for r := Hide(&anchor); r.moved(); {
		*r = Reader{at: AddressOf(r)}
		read(r)
	}
}

//go:nosplit
//go:nocheckptr
//go:norace
func (r *Reader) moved() bool {
	if r != nil && r.at != uintptr(unsafe.Pointer(r)) {
		r.spoiled = true
	}
	return r != nil && r.spoiled
}

// address returns 0 if it could not be compared with the others. Like pointer,
// it has the directives of hide, for the same reasons.
//
//go:noinline
//go:nosplit
//go:nocheckptr
//go:norace
func (r *Reader) address(p unsafe.Pointer) uintptr {
	if r.moved() {
		return 0
	}
	return uintptr(p)
}

// pointer returns nil if addr may be out of date.
//
//go:noinline
//go:nosplit
//go:nocheckptr
//go:norace
func (r *Reader) pointer(addr uintptr) unsafe.Pointer {
	if r.moved() {
		return nil
	}
	return *(*unsafe.Pointer)(unsafe.Pointer(&addr))
}

// Word reads the number at an address, or 0 if the stack has moved.
//
//go:nosplit
//go:nocheckptr
//go:norace
func (r *Reader) Word(addr uintptr) uintptr {
	if r.moved() {
		return 0
	}
	return **(**uintptr)(unsafe.Pointer(&addr))
}

// Bytes returns the n bytes at addr, or nil if the stack has moved.
func (r *Reader) Bytes(addr uintptr, n int) []byte {
	p := r.pointer(addr)
	if p == nil {
		return nil
	}
	return unsafe.Slice((*byte)(p), n)
}

// value returns the t at addr, or the zero Value if the stack has moved.
func (r *Reader) value(t reflect.Type, addr uintptr) reflect.Value {
	p := r.pointer(addr)
	if p == nil {
		return reflect.Value{}
	}
	return reflect.NewAt(t, p).Elem()
}
