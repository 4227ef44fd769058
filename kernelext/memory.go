package kernelext

import (
	"errors"

	"github.com/slicelab/slicelab/internal/gocode/callsite"
	"github.com/slicelab/slicelab/internal/live"
	"github.com/slicelab/slicelab/kernelext/inspect"
)

// Inspect shows the header of a live slice or string, word by word, and the
// array behind it. It also takes all else that [Named] does. The picture calls v
// what the call's source does, if that is at hand. It does not make v escape.
func Inspect[T any](v T, options ...Option) {
	name := ""
	if names := callsite.Arguments("Inspect", 1+len(options)); names != nil {
		name = names[0]
	}
	newCall().configure("Inspect", options).send(must(inspect.OfNamed(name, v)))
}

// Named labels a value for [Memory]: a slice, a string, a pointer to an array or
// a struct, or a *reflect.SliceHeader or *reflect.StringHeader.
func Named[T any](name string, v T) inspect.Value { return inspect.Named(name, v) }

// Memory draws each array once, with every value that looks into it, and marks
// what the next append to one would overwrite in another. It makes none of them
// escape. A value that does not come from [Named] is called what the call's
// source calls it, if that is at hand.
//
// Go wants the arguments to be of one type. To mix types, or to end with
// options, write Memory[any]:
//
//	Memory(s, head, s[2:])
//	Memory[any](line, parts, SaveAs("split.svg"))
func Memory[T any](values ...T) Shown {
	c, count := newCall(), 0
	for i := range values {
		// Hidden, or the compiler would take every value to go where an option does.
		switch o, isOption := asOption(live.Hide(&values[i])); {
		case isOption:
			c.configure("Memory", []Option{o})
		case count < i:
			check(errors.New("the options of Memory go after its values"))
		default:
			count++
		}
	}
	snapshot := must(inspect.MemoryOf(callsite.Arguments("Memory", len(values)), values[:count]...))
	c.send(snapshot)
	return Shown{snapshot}
}

func asOption(pointer any) (o Option, ok bool) {
	if p, isAny := pointer.(*any); isAny {
		o, ok = (*p).(Option)
	}
	return o, ok
}

// Shown is what [Memory] has drawn.
type Shown struct{ snapshot inspect.Snapshot }

// SaveAs writes the result to files, as [Save] does. Unlike the option, it fits every call:
//
//	Memory(s, head).SaveAs("sharing.svg")
func (s Shown) SaveAs(paths ...string) {
	for _, path := range cloned(paths) {
		Save(s.snapshot, path)
	}
}

// Edit rewrites the header of s, shows it before and after, and returns the
// edited slice, which shares the array of s. It refuses an edit that would leave
// the known array, split an element or make len > cap.
func Edit[S ~[]E, E any](s S, changes ...inspect.Change) S {
	after, edited, err := inspect.Edit(s, changes...)
	Show(must(edited, err))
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
