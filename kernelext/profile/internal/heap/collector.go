package heap

import (
	"fmt"
	"strings"

	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// Annotate adds what the runtime's own records tell. A line of the list is an
// address and its [Frame.Maker], or else the first address, allocations and bytes
// of a sample of the collector's. That is charged to no line, and stays in the total.
func (p *Profile) Annotate(list string) {
	type key struct {
		address uint64
		report.Cost
	}
	listed, makers := map[key]int{}, map[uint64]string{}
	for line := range strings.Lines(list) {
		var k key
		if _, err := fmt.Sscan(line, &k.address, &k.Allocations, &k.Bytes); err == nil {
			listed[k]++
		} else if _, maker, ok := strings.Cut(strings.TrimSpace(line), " "); ok {
			makers[k.address] = maker[strings.LastIndexByte(maker, '.')+1:]
		}
	}
	for _, f := range p.Frames {
		f.Maker = makers[f.Address]
	}
	for i, s := range p.Samples {
		if k := (key{s.Stack[0].Address, s.Cost}); listed[k] > 0 {
			listed[k]--
			p.Samples[i].Stack = []*Frame{{}}
		}
	}
}
