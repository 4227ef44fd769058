package probe

import (
	"bytes"
	"reflect"

	"github.com/slicelab/slicelab/internal/live"
)

// sampledBytes is how much of a slice a sensor compares.
const sampledBytes = 4 << 10

// header is a slice or string that a hook was given. It holds a real pointer, so
// it follows the stack of any goroutine, and it must not be stored on the heap.
type header struct {
	words live.Words
	typ   reflect.Type
}

func headerOf[S any](s S) header {
	words := live.WordsOf(s)
	return header{*live.Hide(&words), reflect.TypeFor[S]()}
}

func (h header) view() live.View { return memory.ViewOf("", h.words.As(h.typ)) }

// bytes returns the memory of elements from:to, or its start if that is long.
func (h header) bytes(from, to int) []byte {
	size := int(h.view().Elem().Size())
	if n := min((to-from)*size, sampledBytes); n > 0 {
		return live.Rewrite(h.words.As(reflect.TypeFor[[]byte]()).Bytes(), from*size, n, n)
	}
	return nil
}

func isBlank(b []byte) bool { return bytes.Count(b, []byte{0}) == len(b) }

// differ compares as much as both have.
func differ(a, b []byte) bool {
	n := min(len(a), len(b))
	return !bytes.Equal(a[:n], b[:n])
}

func lenBytes(v live.View) int { return int(v.At(v.Len) - v.Addr) }
