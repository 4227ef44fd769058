//go:build go1.21

// Package hook is compiled into the user's program, where each site calls it.
// It imports only syscall, so that nearly any package can import it.
//
// A switched-on fix moves a slice to a new array of the same capacity. That ends
// the sharing and changes nothing else, so no test of a capacity is fixed by luck.
package hook

import (
	"syscall"
	"unsafe"
)

// The environment variables that steer a run.
const (
	ModesVariable   = "SLICELAB_SITES"   // a character for each site: '0' plus its modes
	ReachedVariable = "SLICELAB_REACHED" // a file, to which each site adds its number and a mode that would matter
)

// The modes of a site.
const (
	Cure  = 1 << iota
	Spare          // an append that grows leaves more capacity
	Move           // a piece is moved, where Cure would clip it
	Ran   = 1 << 6 // is only logged, for each site that runs
)

// copyBudget bounds the bytes that one site copies, because fixing the append in
// a long loop takes quadratic time.
const copyBudget = 64 << 20

var (
	modes, _   = syscall.Getenv(ModesVariable)
	reached, _ = syscall.Getenv(ReachedVariable)
	noted      = make([]byte, len(modes))
	copied     = make([]uintptr, len(modes))
)

// on is called where a mode would matter. Its races are harmless, and a lock
// would hide the program's own from the race detector.
//
//go:norace
func on(site int, mode byte) bool {
	if site >= len(modes) {
		return false
	}
	if noted[site]&mode == 0 {
		noted[site] |= mode
		note(site, mode)
	}
	return modes[site]&mode != 0
}

// note writes at once, since the program may crash or be killed.
func note(site int, mode byte) {
	const flags = syscall.O_WRONLY | syscall.O_APPEND | syscall.O_CREAT | syscall.O_CLOEXEC
	if file, err := syscall.Open(reached, flags, 0o600); err == nil {
		record := [4]byte{byte(site), byte(site >> 8), byte(site >> 16), mode}
		_, _ = syscall.Write(file, record[:])
		_ = syscall.Close(file)
	}
}

//go:norace
func afford(site int, bytes uintptr) bool {
	if copied[site] > copyBudget {
		return false
	}
	copied[site] += bytes
	return true
}

// Shares reports whether a slice is to be moved.
func Shares[S ~[]E, E any](site int, s S) bool {
	on(site, Ran)
	return cap(s) > 0 && on(site, Cure) && afford(site, uintptr(cap(s))*unsafe.Sizeof(s[0]))
}

// Moved returns s in a new array.
func Moved[S ~[]E, E any](s S) S { return resized(s, cap(s)) }

func resized[S ~[]E, E any](s S, capacity int) S {
	moved := make(S, len(s), capacity)
	copy(moved, s)
	return moved
}

// Clone stands for slices.Clone.
func Clone[S ~[]E, E any](site int, s S) S {
	if Shares(site, s) {
		return Moved(s)
	}
	return s
}

// Clip stands for the third index of a slice expression.
func Clip[S ~[]E, E any](site int, s S) S {
	switch on(site, Ran); {
	case len(s) == cap(s):
		return s
	case on(site, Cure):
		return s[:len(s):len(s)]
	case on(site, Move):
		return Moved(s)
	}
	return s
}

// Onto returns the slice to which n elements are about to be appended.
func Onto[S ~[]E, E any](site int, s S, n int) S {
	switch need := len(s) + n; {
	case n == 0:
		return s
	case need <= cap(s):
		return Clone(site, s)
	case on(site, Spare):
		return resized(s, 2*need+16)
	}
	return s
}

// Spread stands for append(s, more...).
func Spread[S ~[]E, E any](site int, s S, more []E) S {
	return append(Onto(site, s, len(more)), more...)
}

// SpreadString stands for append(s, text...).
func SpreadString[S ~[]byte, T ~string](site int, s S, text T) S {
	return append(Onto(site, s, len(text)), text...)
}

// Appender appends to slices of one type.
type Appender[S ~[]E, E any] struct{}

// Like infers the types from the slice alone, since the elements need only be assignable.
func Like[S ~[]E, E any](S) Appender[S, E] { return Appender[S, E]{} }

// Append stands for append(s, f()), where the compiler reads s after f has run.
func (Appender[S, E]) Append(site int, s S, more ...E) S { return Spread(site, s, more) }
