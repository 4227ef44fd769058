//go:build go1.21

package caller

import (
	"reflect"
	"slices"
)

// overwrite fills a buffer with other data, as its next user would. Only a test that then fails shows any harm.
func (e event) overwrite(buffer span) {
	if !isUsed(Sham) {
		buffer.spoil(0)
	}
	e.log("")
	checkTracked(buffer)
}

// Put stands for the method of a pool. What it spoils does not go back, which a pool
// is free to do, so only a slice that was kept can show the change. Of a struct it
// spoils the arrays, and the fields that are named in buffers, each between dots.
func Put(point int, buffers string, put func(any)) func(any) {
	if !spend(watched, point, maxWatched) || !isOn(Pool, point) {
		return put
	}
	return func(x any) {
		safely(func() { spoilPooled(point, buffers, reflect.ValueOf(x), 0) })
	}
}

func spoilPooled(point int, buffers string, v reflect.Value, depth int) {
	if v.Kind() == reflect.Array && v.CanAddr() {
		v = v.Slice(0, v.Len())
	}
	if s, ok := spanOf("the pool's", v); ok && s.cap*s.size() <= 16*largeBytes {
		s.len = s.cap
		event{freedom: Pool, point: point}.overwrite(s)
	}
	switch {
	case depth > 4:
	case v.Kind() == reflect.Pointer:
		spoilPooled(point, buffers, v.Elem(), depth+1)
	case v.Kind() == reflect.Struct:
		for i := 0; i < v.NumField(); i++ {
			field := v.Type().Field(i)
			if field.Type.Kind() == reflect.Struct || field.Type.Kind() == reflect.Array ||
				v.Type().String() == "bytes.Buffer" || contains(buffers, "."+field.Name+".") {
				spoilPooled(point, buffers, v.Field(i), depth+1)
			}
		}
	}
}

// Scanning returns a scanner whose Scan is about to be called.
func Scanning[S interface{ Bytes() []byte }](point int, scanner S) S {
	refill(point, scanner.Bytes())
	return scanner
}

func refill(point int, token []byte) {
	if len(token) > 0 && spend(watched, point, maxWatched) && isOn(Pool, point) {
		withSpan("the reader's", slices.Clip(token), event{freedom: Pool, point: point}.overwrite)
	}
}

// Reader stands for a bufio.Reader, whose lines last until the next one is read.
type Reader struct {
	point int
	lineReader
}

type lineReader interface {
	ReadSlice(byte) ([]byte, error)
	ReadLine() ([]byte, bool, error)
}

var lastLines = map[lineReader][]byte{}

// Reading returns the stand-in for a reader.
func Reading(point int, r lineReader) Reader { return Reader{point, r} }

// ReadSlice is that of the reader.
func (r Reader) ReadSlice(delimiter byte) ([]byte, error) {
	line, err := r.lineReader.ReadSlice(delimiter)
	return r.next(line), err
}

// ReadLine is that of the reader.
func (r Reader) ReadLine() ([]byte, bool, error) {
	line, isPrefix, err := r.lineReader.ReadLine()
	return r.next(line), isPrefix, err
}

// next hands out a copy, since the reader's other methods may have put live data where the last line was.
func (r Reader) next(line []byte) []byte {
	if !isUsed(Pool) || watched[r.point].Load() >= maxWatched {
		return line
	}
	var last []byte
	line = slices.Clone(line)
	safely(func() { last, lastLines[r.lineReader] = lastLines[r.lineReader], line })
	refill(r.point, last)
	return line
}
