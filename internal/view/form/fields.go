package form

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/plumbing/number"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/sim"
)

// Code is the field of a program, with others to put in its place.
func Code(code *string, examples []doc.Example) Field {
	return Field{
		doc.Field{Name: "code", Label: "Go statements", Value: *code, Code: true, Examples: examples},
		func(text string) error {
			*code = text
			return nil
		},
	}
}

// Single takes "all" from a field's choices.
func (f Field) Single() Field {
	f.Choices = slices.DeleteFunc(f.Choices, func(choice string) bool { return choice == "all" })
	return f
}

// Axes is the field that a chart's own button sets.
func Axes(log *bool) Field {
	value := map[bool]string{false: "linear", true: "log"}[*log]
	return Field{doc.Field{Name: "axes", Label: "axes", Value: value, Hidden: true}, func(text string) error {
		*log = text == "log"
		return nil
	}}
}

// Folded keeps a field behind the button "More", in a form that has many.
// The fields for a helper's arguments stay in view, and most of those for its options are folded.
func (f Field) Folded() Field {
	f.More = true
	return f
}

// Pick is the field of a word from a list.
func Pick[T ~string](name, label string, word *T, choices ...string) Field {
	value := cmp.Or(string(*word), choices[0])
	return Field{doc.Field{Name: name, Label: label, Value: value, Choices: choices}, func(text string) error {
		if !slices.Contains(choices, text) {
			text = strings.ToLower(strings.TrimSpace(text))
		}
		if !slices.Contains(choices, text) {
			return fmt.Errorf("use one of %s", strings.Join(choices, ", "))
		}
		*word = T(text)
		return nil
	}}
}

// Choice is [Pick] where the first choice stands for the zero value.
func Choice[T ~string](name, label string, word *T, choices ...string) Field {
	f := Pick(name, label, word, choices...)
	return Field{f.Field, func(text string) error {
		err := f.Set(text)
		if string(*word) == choices[0] {
			*word = ""
		}
		return err
	}}
}

// Place is the field of where a slice lives.
func Place(p *sim.Place) Field {
	return Choice("place", "place", p, sim.Heap.String(), sim.Stack.String(), sim.Returned.String()).Folded()
}

// Release is the field of the releases. It fills in the default.
func Release(t *view.Targets, host sim.Target) Field {
	var known []string
	for r := sim.Newest; r >= sim.Oldest; r-- {
		known = append(known, r.String())
	}
	return list("go", "Go", &t.Go, host.Go.String(), known, sim.ParseRelease)
}

// Arch is the field of the architectures. It fills in the default.
func Arch(t *view.Targets, host sim.Target) Field {
	return list("arch", "architecture", &t.Arch, host.Arch, sim.Architectures(), sim.ParseArch)
}

func list[T any](
	name, label string,
	names *[]string,
	host string,
	known []string,
	parse func(string) (T, error),
) Field {
	if len(*names) == 0 {
		*names = []string{host}
	}
	value, choices := strings.Join(*names, ", "), slices.Concat(known, []string{"all"})
	if !slices.Contains(choices, value) {
		choices = slices.Insert(choices, 0, value)
	}
	return Field{
		doc.Field{Name: name, Label: label, Value: value, Choices: choices, More: true},
		func(text string) error {
			*names = xslices.Map(strings.Split(text, ","), strings.TrimSpace)
			if len(*names) == 1 && strings.EqualFold((*names)[0], "all") {
				return nil
			}
			for _, name := range *names {
				if _, err := parse(name); err != nil {
					return err
				}
			}
			return nil
		},
	}
}

// sizeOf reads an element such as "24 B" or "24 bytes with pointers", which no type starts like.
func sizeOf(text string) (e view.Element, err error) {
	words := strings.TrimLeft(text, "0123456789,_")
	e.From = view.FromSize
	e.Size, err = number.Parse(strings.TrimSuffix(strings.TrimSuffix(text, words), ","))
	for word := range strings.FieldsSeq(strings.ToLower(strings.ReplaceAll(words, ",", " "))) {
		if e.Pointers = e.Pointers ||
			word == "pointers"; !slices.Contains([]string{"b", "byte", "bytes", "with", "pointers"}, word) {
			return e, errors.New(`write a type, or a size such as "24 B" or "24 B, pointers"`)
		}
	}
	return e, err
}

// TypeField is the name of the field of the element.
const TypeField = "type"

// Element is the field of the element: a type, or a size such as "24 B, pointers".
// If it is optional, it may be left empty.
func Element(e *view.Element, optional bool) Field {
	value := typeName(*e)
	if e.From == view.FromSize {
		value = fmt.Sprint(e.Size, " B", map[bool]string{true: ", pointers"}[e.Pointers])
	}
	return Field{
		doc.Field{Name: TypeField, Label: "element type", Value: value, Columns: min(max(24, len(value)), 40)},
		func(text string) (err error) {
			text = strings.TrimSpace(text)
			switch {
			case text == value:
			case strings.IndexAny(text, "0123456789") == 0:
				*e, err = sizeOf(text)
			case text != "":
				*e = view.Element{From: view.FromExpr, Expr: text}
			case optional:
				*e = view.Element{}
			default:
				err = errors.New("write a type, such as int or struct{id int; name string}")
			}
			return err
		},
	}
}
