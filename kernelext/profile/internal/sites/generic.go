package sites

import (
	"go/types"

	"github.com/slicelab/slicelab/kernelext/profile/internal/heap"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sliceindex"
	"github.com/slicelab/slicelab/sim"
)

// instantiate follows a type parameter up the stack to the call that sets it.
func (m *matcher) instantiate(elem types.Type, stack []*heap.Frame) types.Type {
	for i := 1; i < len(stack) && m.own(stack[i]) && m.own(stack[i-1]) && !sliceindex.Concrete(elem); i++ {
		if fn := m.files[stack[i-1].File].Function(stack[i-1].Line); fn != nil {
			elem = m.files[stack[i].File].Instantiate(elem, stack[i].Line, fn.Name.Name)
		}
	}
	return elem
}

// Elements returns what tells the sites of generic code apart in another profile:
// it reports whether a stack that is in a site's function has the site's element.
func Elements(p *heap.Profile, x *sliceindex.Index, t sim.Target) func(*Site, []*heap.Frame) bool {
	m := match(p, x)
	return func(s *Site, stack []*heap.Frame) bool {
		w := s.Seen[0]
		e := w.File.Layout(m.instantiate(w.Elem(), stack), t.Arch)
		return e.Size == s.Elem.Size && e.Pointers == s.Elem.Pointers
	}
}
