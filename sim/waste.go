package sim

import "fmt"

// The bounds of a [WasteMap].
const (
	MaxWasteCells = 10_000
	maxWasteSide  = 200
)

// WasteMap is the share of a slice's block that holds no element, after
// appending one element at a time from nil on the heap.
type WasteMap struct {
	Source   Source      `json:"source"`
	Target   Target      `json:"target"`
	Pointers bool        `json:"pointers"`
	Sizes    []int64     `json:"sizes"`
	Lengths  []int64     `json:"lengths"`
	Cells    []WasteCell `json:"cells"` // by size, then by length
}

// WasteCell is one element size at one length.
type WasteCell struct {
	Size   int64   `json:"size"`
	Len    int64   `json:"len"`
	Cap    int64   `json:"cap"`
	Bytes  int64   `json:"bytes"`  // of the last block
	Unused int64   `json:"unused"` // Bytes less the elements: spare capacity, waste and header
	Share  float64 `json:"share"`  // Unused / Bytes
}

// Waste sweeps element sizes against lengths. All must be positive.
func (t Target) Waste(sizes, lengths []int64, pointers bool) (WasteMap, error) {
	if n := len(sizes) * len(lengths); n == 0 || n > MaxWasteCells || max(len(sizes), len(lengths)) > maxWasteSide {
		return WasteMap{}, fmt.Errorf("%d sizes by %d lengths: give 1 to %d of each, and at most %d pairs",
			len(sizes), len(lengths), maxWasteSide, MaxWasteCells)
	}
	m := WasteMap{Source: Simulated, Target: t.renamed(), Pointers: pointers, Sizes: sizes, Lengths: lengths}
	for _, size := range sizes {
		for _, length := range lengths {
			if size <= 0 || length <= 0 {
				return WasteMap{}, fmt.Errorf("size %d, length %d: both must be positive", size, length)
			}
			g, err := t.Growth(Elem{Size: size, Pointers: pointers}, Workload{N: length})
			if err != nil {
				return WasteMap{}, err
			}
			bytes := g.Steps[len(g.Steps)-1].Bytes
			unused := bytes - size*length
			m.Cells = append(m.Cells, WasteCell{size, length, g.Cap, bytes, unused, float64(unused) / float64(bytes)})
		}
	}
	return m, nil
}
