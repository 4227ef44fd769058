package view

import (
	"bytes"
	"encoding/gob"
	"errors"
	"reflect"

	"github.com/slicelab/slicelab/internal/query"
	"github.com/slicelab/slicelab/sim"
)

type kind struct {
	typ   reflect.Type
	build func(result any, look query.Look) (Doc, error)
}

// kinds holds every result that has a view, by the name of its type.
var kinds = map[string]kind{}

func init() {
	register(growthDoc)
	register(func(g sim.Growth, look query.Look) (Doc, error) { return growthDoc([]sim.Growth{g}, look) })
	registerPlain(explainDoc)
	registerPlain(makeDoc)
	registerPlain(classesDoc)
	registerPlain(layoutDoc)
	registerPlain(wasteDoc)
	registerPlain(strategiesDoc)
	registerPlain(memoryDoc)
	registerPlain(overlapDoc)
	registerPlain(editDoc)
	registerPlain(verdictDoc)
	registerPlain(libraryDoc)
	registerPlain(traceDoc)
	registerPlain(compiledDoc)
	registerPlain(func(f Figure) Doc { return Doc{Title: f.Alt, Blocks: []Block{{Figure: &f}}} })
	register(func(all []sim.Converted, _ query.Look) (Doc, error) { return convertDoc(all), nil })
	register(func(c sim.Converted, _ query.Look) (Doc, error) { return convertDoc([]sim.Converted{c}), nil })
}

func register[T any](build func(T, query.Look) (Doc, error)) {
	typ := reflect.TypeFor[T]()
	kinds[typ.String()] = kind{typ, func(result any, look query.Look) (Doc, error) { return build(result.(T), look) }}
}

// registerPlain is for a result with one look, and for lists of it.
func registerPlain[T any](build func(T) Doc) {
	register(func(result T, _ query.Look) (Doc, error) { return build(result), nil })
	register(func(results []T, _ query.Look) (Doc, error) {
		all := build(results[0])
		for _, result := range results[1:] {
			next := build(result)
			all.add(Block{Heading: next.Title + " (" + next.Label + ")"})
			all.add(next.Blocks...)
			all.Data = append(all.Data, next.Data[min(1, len(next.Data)):]...)
		}
		return all, nil
	})
}

var errEmpty = errors.New("the result is empty: check the error that came with it")

// Of returns the document for a result, or for the one that it points at.
func Of(result any, look query.Look) (Doc, error) {
	v := reflect.Indirect(reflect.ValueOf(result))
	if !v.IsValid() {
		return Doc{}, errEmpty
	}
	k := kinds[v.Type().String()]
	if k.typ != v.Type() {
		return Doc{}, query.NotAResult(v.Type().String())
	}
	if isEmpty(v) {
		return Doc{}, errEmpty
	}
	return k.build(v.Interface(), look)
}

func isEmpty(v reflect.Value) bool {
	if v.Kind() != reflect.Slice {
		return v.IsZero()
	}
	for _, elem := range v.Seq2() {
		if elem.IsZero() {
			return true
		}
	}
	return v.Len() == 0
}

// Unpack is the reverse of [query.Pack].
func Unpack(p query.Packed) (any, error) {
	k, known := kinds[p.Type]
	if !known {
		return nil, query.NotAResult(p.Type)
	}
	result := reflect.New(k.typ)
	err := gob.NewDecoder(bytes.NewReader(p.Gob)).DecodeValue(result)
	return result.Elem().Interface(), err
}
