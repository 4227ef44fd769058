package probe

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/slicelab/slicelab/internal/live"
)

const (
	pointerDepth = 5
	valuesWalked = 1024 // in one variable
)

// pointerFinder collects the pointers into known arrays, each as a view of one element.
type pointerFinder struct {
	views  []live.View
	walked int
}

func (v *variable) elementPointers() []live.View {
	about, value := plan.Vars[v.id], v.value
	if !about.Points {
		return nil
	}
	if about.ByAddress {
		value = value.Elem()
	}
	var found pointerFinder
	found.walk(about.Name, value, 0)
	return found.views
}

func (f *pointerFinder) walk(name string, v reflect.Value, depth int) {
	if f.walked++; depth > pointerDepth || f.walked > valuesWalked {
		return
	}
	switch v.Kind() {
	case reflect.Pointer:
		f.follow(name, v, depth)
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Type().Field(i); field.PkgPath == "" || field.PkgPath == "main" {
				f.walk(name+"."+field.Name, v.Field(i), depth+1)
			}
		}
	case reflect.Slice, reflect.Array:
		for i := range min(v.Len(), rowsFollowed) {
			f.walk(name+"["+strconv.Itoa(i)+"]", v.Index(i), depth+1)
		}
	case reflect.Map:
		f.walkMap(name, v, depth)
	}
}

func (f *pointerFinder) follow(name string, p reflect.Value, depth int) {
	view := live.View{Name: name, Type: p.Type(), Addr: p.Pointer(), Len: 1, Cap: 1}
	if a := arrayOf(view); a != nil && a.whole.Addr <= view.Addr && view.End() <= a.whole.End() && p.Type().Elem().Size() <= a.whole.Elem().Size() {
		f.views = append(f.views, view)
	} else if !p.IsNil() {
		f.walk(name, p.Elem(), depth+1)
	}
}

func (f *pointerFinder) walkMap(name string, m reflect.Value, depth int) {
	if m.Len() > rowsFollowed {
		return
	}
	first := len(f.views)
	for entries := m.MapRange(); entries.Next(); {
		f.walk(name+"["+live.Format(entries.Key())+"]", entries.Value(), depth+1)
	}
	slices.SortStableFunc(f.views[first:], func(a, b live.View) int { return strings.Compare(a.Name, b.Name) })
}
