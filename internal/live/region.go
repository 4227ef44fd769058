package live

import (
	"cmp"
	"slices"
)

// Region is views that are known to be in one allocation.
type Region struct {
	Start, End uintptr
	Views      []View
	// Backing is further views, in order of address. They let cells be read, but
	// no cell is read for their sake.
	Backing []View
	// Members is the index that each of Views had in the list given to [Regions].
	Members []int
	// Hex has bytes written as those of a string are.
	Hex   bool
	first int
	gaps  uintptr // the bytes between Start and End that no view holds
}

// Regions groups the views that hold memory, in the order of their first view.
// Views that only touch stay apart: they may be separate allocations.
func Regions(views []View) []Region {
	return group(views, func(*Region, View) bool { return false })
}

// Joined is the region of views that are known to be in one allocation.
func Joined(views []View) Region { return group(views, func(*Region, View) bool { return true })[0] }

// group also adds a view to the region before it if joins says so.
func group(views []View, joins func(*Region, View) bool) (regions []Region) {
	order := make([]int, 0, len(views))
	for i, v := range views {
		if v.End() > v.Addr {
			order = append(order, i)
		}
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Or(cmp.Compare(views[i].Addr, views[j].Addr), i-j) })
	sorted, from := make([]View, len(order)), 0
	for at, i := range order {
		v := views[i]
		if at == 0 || v.Addr >= regions[len(regions)-1].End && !joins(&regions[len(regions)-1], v) {
			regions, from = append(regions, Region{Start: v.Addr, End: v.Addr, first: i}), at
		}
		sorted[at] = v
		g := &regions[len(regions)-1]
		g.gaps += max(g.End, v.Addr) - g.End
		g.End, g.first = max(g.End, v.End()), min(g.first, i)
		g.Views, g.Members = sorted[from:at+1:at+1], order[from:at+1:at+1]
	}
	slices.SortFunc(regions, func(a, b Region) int { return a.first - b.first })
	return regions
}

// Locate fills in the array that each header points into.
func (m *Memory) Locate() {
	for i, h := range m.Headers {
		for _, a := range m.Arrays {
			if h.Data >= a.Data && h.Data-a.Data < Address(a.Len*a.CellSize) {
				m.Headers[i].Array, m.Headers[i].Offset = a.Name, int64(h.Data-a.Data)
			}
		}
	}
}

// cellSize returns the largest size at which every view starts and ends on a cell.
func (g Region) cellSize() (size uintptr) {
	for _, views := range [][]View{g.Views, g.Backing} {
		for _, v := range views {
			size = gcd(gcd(size, v.Elem().Size()), v.Addr-g.Start)
		}
	}
	return size
}

func gcd(a, b uintptr) uintptr {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// sees reports whether any view holds the byte at addr.
func (g Region) sees(addr uintptr) bool { return g.finestView(addr).Type != nil }

// finestView returns the view with the smallest elements among those over addr, if there is one.
func (g Region) finestView(addr uintptr) (finest View) {
	for _, v := range g.Views {
		if addr >= v.Addr && addr < v.End() && (finest.Type == nil || v.Elem().Size() < finest.Elem().Size()) {
			finest = v
		}
	}
	before, _ := slices.BinarySearchFunc(g.Backing, addr+1, func(v View, addr uintptr) int {
		return cmp.Compare(v.Addr, addr)
	})
	for i := before - 1; i >= 0 && finest.Type == nil; i-- {
		if addr < g.Backing[i].End() {
			finest = g.Backing[i]
		}
	}
	return finest
}
