package wire

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"hash/fnv"
	"reflect"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/view"
)

// Packed is a value of any type, encoded so that the caller need not link the
// packages of all the others.
type Packed struct {
	Type string // with its import path
	// Shape sums up the type's fields. gob would drop in silence those that the other side lacks.
	Shape uint64
	Gob   []byte
}

// ErrVersion is the error for two sides that were built from different sources.
var ErrVersion = errors.New(
	"this cell and the picture server are of different versions of slicelab: run slicelab install, " +
		"and restart the kernel",
)

// Pack encodes a value, or the one that it points at.
func Pack(value any) (Packed, error) {
	v := reflect.Indirect(reflect.ValueOf(value))
	if !v.IsValid() {
		return Packed{}, errors.New("there is no result to show: it is nil")
	}
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).EncodeValue(v); err != nil {
		return Packed{}, view.NoPicture(v.Type().String())
	}
	return Packed{fullName(v.Type()), shape(v.Type()), encoded.Bytes()}, nil
}

// Unpack is the reverse of [Pack], for a value of one of the known types.
func (p Packed) Unpack(known []reflect.Type) (any, error) {
	i := slices.IndexFunc(known, func(t reflect.Type) bool { return fullName(t) == p.Type })
	switch {
	case i < 0 && strings.Contains(p.Type, "/internal/view/") && p.Type[0] != '[':
		return nil, ErrVersion // a request for a picture that this side lacks
	case i < 0:
		return nil, view.NoPicture(p.Type)
	case shape(known[i]) != p.Shape:
		return nil, ErrVersion
	}
	value := reflect.New(known[i])
	err := gob.NewDecoder(bytes.NewReader(p.Gob)).DecodeValue(value)
	return value.Elem().Interface(), err
}

func fullName(t reflect.Type) string {
	switch {
	case t.PkgPath() != "":
		return t.PkgPath() + "." + t.Name()
	case t.Kind() == reflect.Slice:
		return "[]" + fullName(t.Elem())
	}
	return t.String()
}

func shape(t reflect.Type) uint64 {
	sum, seen := fnv.New64a(), map[reflect.Type]bool{}
	var walk func(reflect.Type)
	walk = func(t reflect.Type) {
		if fmt.Fprint(sum, t.Kind(), ";"); seen[t] {
			return
		}
		seen[t] = true
		switch t.Kind() {
		case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
			walk(t.Elem())
		case reflect.Struct:
			for field := range t.Fields() {
				if field.IsExported() {
					fmt.Fprint(sum, field.Name, ":")
					walk(field.Type)
				}
			}
		}
	}
	walk(t)
	return sum.Sum64()
}
