//go:build go1.21

package caller

import "reflect"

// Pool is the next user of a buffer: whoever takes it from a sync.Pool once it is
// put back, or the bufio.Scanner or Reader that refills it.
var Pool = &Freedom{Name: "pool", Spoils: true}

// Put stands for the method of a pool. What it spoils does not go back, which a pool
// is free to do, so only a slice that was kept can show the change. Of a struct it
// spoils the arrays, and the fields that are named in buffers, each between dots.
func Put(door int, buffers string, put func(any)) func(any) {
	if !Pool.isOn(door) || watched[door].Add(1) > maxWatched {
		return put
	}
	return func(x any) {
		safely(func() { spoilPooled(door, buffers, reflect.ValueOf(x), 0) })
	}
}

func spoilPooled(door int, buffers string, v reflect.Value, depth int) {
	if v.Kind() == reflect.Array && v.CanAddr() {
		v = v.Slice(0, v.Len())
	}
	if s, ok := spanOf("the pool's", v); ok && s.cap*s.size() <= 16*maxLentBytes {
		s.len = s.cap
		Pool.spoil(sighting{door: door, byStack: true}, s)
	}
	switch {
	case depth > 4:
	case v.Kind() == reflect.Pointer:
		spoilPooled(door, buffers, v.Elem(), depth+1)
	case v.Kind() == reflect.Struct:
		for i := 0; i < v.NumField(); i++ {
			field := v.Type().Field(i)
			if field.Type.Kind() == reflect.Struct || field.Type.Kind() == reflect.Array || v.Type().String() == "bytes.Buffer" || contains(buffers, "."+field.Name+".") {
				spoilPooled(door, buffers, v.Field(i), depth+1)
			}
		}
	}
}

// Scanning returns a scanner whose Scan is about to be called.
func Scanning[S interface{ Bytes() []byte }](door int, scanner S) S {
	refill(door, scanner.Bytes())
	return scanner
}

func refill(door int, token []byte) {
	if s, ok := spanOf("the reader's", reflect.ValueOf(token)); ok && s.len > 0 && Pool.isOn(door) && watched[door].Add(1) <= maxWatched {
		safely(func() { Pool.spoil(sighting{door: door, byStack: true}, s.clipped()) })
	}
}

// Reader stands for a bufio.Reader, whose lines last until the next one is read.
type Reader struct {
	door int
	lineReader
}

type lineReader interface {
	ReadSlice(byte) ([]byte, error)
	ReadLine() ([]byte, bool, error)
}

var lastLines = map[lineReader][]byte{}

// Reading returns the stand-in for a reader.
func Reading(door int, r lineReader) Reader { return Reader{door, r} }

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
	if !Pool.isUsed() || watched[r.door].Load() > maxWatched {
		return line
	}
	var last []byte
	line = append(line[:0:0], line...)
	safely(func() { last, lastLines[r.lineReader] = lastLines[r.lineReader], line })
	refill(r.door, last)
	return line
}
