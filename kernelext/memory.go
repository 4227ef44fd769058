package kernelext

import "github.com/slicelab/slicelab/kernelext/inspect"

// Inspect shows the header of a live slice or string, word by word, and the
// array behind it. It does not make v escape.
func Inspect[T any](v T) { showOrFail(inspect.Of(v)) }

// Named labels a slice, a string, or a pointer to an array or struct, for [Memory].
func Named[T any](name string, v T) inspect.Value { return inspect.Named(name, v) }

// Memory draws each array once, with every named value that looks into it, and
// marks what the next append to one would overwrite in another. It makes none
// of them escape.
func Memory(values ...inspect.Value) { showOrFail(inspect.Memory(values...)) }

// Edit rewrites the header of s, shows it before and after, and returns the
// edited slice, which shares the array of s. It refuses an edit that would leave
// the known array, split an element or make len > cap.
func Edit[S ~[]E, E any](s S, changes ...inspect.Change) S {
	after, edited, err := inspect.Edit(s, changes...)
	showOrFail(edited, err)
	return after
}

// MoveData adds bytes, which may be negative, to Data in an [Edit].
func MoveData(bytes int) inspect.Change { return inspect.MoveData(bytes) }

// SetLen replaces Len in an [Edit].
func SetLen(n int) inspect.Change { return inspect.SetLen(n) }

// SetCap replaces Cap in an [Edit].
func SetCap(n int) inspect.Change { return inspect.SetCap(n) }

// Within widens the known array of an [Edit] to all of a slice that s was cut from.
func Within[S ~[]E, E any](whole S) inspect.Change { return inspect.Within(whole) }
