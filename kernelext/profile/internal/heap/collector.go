package heap

import (
	"fmt"
	"strings"
)

// Annotate adds what the runtime's own records tell. A line of the list is an address
// and its [Frame.Maker], or else the mark of a sample of the collector's. That is
// charged to no line, and stays in the total.
func (p *Profile) Annotate(list string) {
	listed, makers := map[string]int{}, map[string]string{}
	for line := range strings.SplitSeq(list, "\n") {
		address, maker, _ := strings.Cut(line, " ")
		listed[line], makers[address] = listed[line]+1, maker[strings.LastIndexByte(maker, '.')+1:]
	}
	for _, f := range p.Frames {
		f.Maker = makers[fmt.Sprint(f.Address)]
	}
	for i, s := range p.Samples {
		if mark := s.mark(); listed[mark] > 0 {
			listed[mark]--
			p.Samples[i].Stack = []*Frame{{}}
		}
	}
}

// mark has the lines of 16 frames, since samples from one address often cost the same.
func (s Sample) mark() string {
	mark := fmt.Appendf(nil, "gc %d %d %d", s.Allocations, s.Bytes, s.Stack[0].Address)
	for i := 0; i < min(len(s.Stack), 16) && !strings.HasPrefix(s.Stack[i].Function, "runtime."); i++ {
		mark = fmt.Append(append(mark, ' '), s.Stack[i].Line)
	}
	return string(mark)
}
