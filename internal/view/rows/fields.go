package rows

import (
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/view/form"
)

const (
	maxRows    = 1_000_000
	maxColumns = 200
	maxCells   = 20_000_000
)

// TypeOf returns the struct type of the rows in a slice, or nil if the value is no such thing.
func TypeOf(slice any) reflect.Type {
	list := reflect.Indirect(reflect.ValueOf(slice))
	if list.Kind() != reflect.Slice {
		return nil
	}
	if row := pointee(list.Type().Elem()); row.Kind() == reflect.Struct {
		return row
	}
	return nil
}

// Of reads a slice of structs, or of pointers to them.
func Of(slice any) (d Data, err error) {
	row := TypeOf(slice)
	if row == nil {
		return d, fmt.Errorf("the rows are a %T: give a slice of structs, such as []struct{ N, Bytes int }", slice)
	}
	list := reflect.Indirect(reflect.ValueOf(slice))
	fields := fieldsOf(row, []reflect.Type{row}, field{})
	switch d.Total = list.Len(); {
	case len(fields) == 0 || len(fields) > maxColumns:
		return d, fmt.Errorf("a %v has %d exported fields: a row needs 1 to %d", row, len(fields), maxColumns)
	case d.Total > min(maxRows, maxCells/len(fields)):
		return d, fmt.Errorf("%s are too many: the limit for %s is %s; keep fewer, or sum them up in a loop",
			count(d.Total, "row"), count(len(fields), "column"), count(min(maxRows, maxCells/len(fields)), "row"))
	}
	if row.Name() != "" {
		d.Type = form.AsInACell(row.String())
	}
	for i, f := range fields {
		isNamesake := func(other field) bool { return other.name == f.name }
		if slices.ContainsFunc(slices.Concat(fields[:i], fields[i+1:]), isNamesake) {
			f.name = f.fullName
		}
		d.Columns = append(d.Columns, f.read(list))
	}
	return d, nil
}

var count = doc.Count[int]

// field is the way from a row to one of its cells.
type field struct {
	name     string // as Go selects it, without the names of embedded structs
	fullName string
	index    []int
	counted  bool // the cell is the length of the field
}

// fieldsOf lists the fields of a struct, with those of nested structs in their place.
// outer is the types from the row down to t, and parent the way there.
func fieldsOf(t reflect.Type, outer []reflect.Type, parent field) (all []field) {
	// Unexported fields are shown only of the caller's own types. A library would export its row type.
	row := outer[0]
	isPrivateRow := strings.IndexFunc(row.Name(), unicode.IsUpper) != 0
	for declared := range t.Fields() {
		typ := pointee(declared.Type)
		isOwn := declared.PkgPath == "main" || isPrivateRow && (t == row || declared.PkgPath == row.PkgPath())
		isVisible := declared.IsExported() || declared.Anonymous || isOwn
		isData := typ.Kind() != reflect.Func && typ.Kind() != reflect.Chan && !slices.Contains(outer, typ)
		isWanted := declared.Name != "_" && declared.Tag.Get("json") != "-"
		if !isVisible || !isData || !isWanted || len(all) > maxColumns {
			continue
		}
		f := field{name: parent.name + declared.Name, fullName: parent.fullName + declared.Name,
			index: slices.Concat(parent.index, declared.Index)}
		if typ.Kind() == reflect.Struct && !implements[encoding.TextMarshaler](typ) {
			prefix := field{name: f.name + ".", fullName: f.fullName + ".", index: f.index}
			if declared.Anonymous {
				prefix.name = parent.name
			}
			// A struct that hides all its fields is one cell if it can print itself.
			nested := fieldsOf(typ, append(outer, typ), prefix)
			if nested != nil || !implements[fmt.Stringer](typ) {
				all = append(all, nested...)
				continue
			}
		}
		if f.counted = holdsRecords(typ); f.counted {
			f.name, f.fullName = "len("+f.name+")", "len("+f.fullName+")"
		}
		all = append(all, f)
	}
	return all
}

func implements[I any](t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[I]())
}

func pointee(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

// holdsRecords is true of a slice or a map of structs, which is a table of its own and fits no cell.
func holdsRecords(t reflect.Type) bool {
	return (t.Kind() == reflect.Slice || t.Kind() == reflect.Map) && pointee(t.Elem()).Kind() == reflect.Struct
}

func (f field) read(list reflect.Value) Column {
	c := Column{Name: f.name, Cells: make([]string, list.Len())}
	for i := range c.Cells {
		row := reflect.Indirect(list.Index(i))
		if !row.IsValid() {
			continue
		}
		v, err := row.FieldByIndexErr(f.index)
		if v = reflect.Indirect(v); err != nil || !v.IsValid() {
			continue
		}
		// Reflection hands over an unexported field only through a new pointer to it.
		value := reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Interface()
		if f.counted {
			value = v.Len()
		}
		kind, cell := cellOf(value)
		c.Kinds, c.Cells[i] = c.Kinds|kind, cell
	}
	return c
}

// cellOf writes a value, or the one that it points at.
func cellOf(value any) (kind, string) {
	v := reflect.Indirect(reflect.ValueOf(value))
	if !v.IsValid() {
		return 0, ""
	}
	switch value := value.(type) {
	case time.Duration, *time.Duration:
		return duration, strconv.FormatInt(v.Int(), 10)
	case encoding.TextMarshaler:
		if cell, err := value.MarshalText(); err == nil {
			return text, string(cell)
		}
	case fmt.Stringer, error:
		return text, fmt.Sprint(value)
	}
	switch {
	case v.Kind() == reflect.Interface || v.Kind() == reflect.Pointer:
		return cellOf(v.Interface())
	case v.CanInt():
		return number, strconv.FormatInt(v.Int(), 10)
	case v.CanUint() || v.CanFloat():
		return number, fmt.Sprint(v)
	case v.Kind() == reflect.Bool:
		return boolean, fmt.Sprint(v)
	}
	return text, fmt.Sprint(v)
}
