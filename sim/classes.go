package sim

// Class is one size class of the allocator.
type Class struct {
	Class      int     `json:"class"`
	Bytes      int64   `json:"bytes"`
	Span       int64   `json:"span"`       // bytes in the run of pages that objects are cut from
	Objects    int64   `json:"objects"`    // per span
	TailWaste  int64   `json:"tailWaste"`  // bytes left at the end of a span
	WorstWaste float64 `json:"worstWaste"` // the share of a span lost if every object is as small as the class allows
	// With an element: how many fit, the bytes that are then too few for another,
	// and whether growth from nil, one element at a time, lands on this class.
	Fits   int64 `json:"fits,omitempty"`
	Waste  int64 `json:"waste,omitempty"`
	Landed bool  `json:"landed,omitempty"`
}

// ClassTable is the size classes of a target.
type ClassTable struct {
	Source  Source  `json:"source"`
	Target  Target  `json:"target"`
	Elem    *Elem   `json:"elem,omitempty"`
	Classes []Class `json:"classes"`
	// Large holds, with an element, the first steps of that growth that are
	// rounded to pages.
	Large []Step `json:"large,omitempty"`
}

const largeStepsListed = 4

// Classes returns the size classes, smallest first.
func (t Target) Classes() (ClassTable, error) {
	if err := t.check(); err != nil {
		return ClassTable{}, err
	}
	table := ClassTable{Source: Simulated, Target: t.renamed()}
	smallest := int64(1)
	classes := t.rules().classes
	for i, size := range classes.bytes {
		span := classes.pages[i] * PageSize
		c := Class{Class: i + 1, Bytes: size, Span: span, Objects: span / size, TailWaste: span % size}
		c.WorstWaste = float64(span-c.Objects*smallest) / float64(span)
		table.Classes = append(table.Classes, c)
		smallest = size + 1
	}
	return table, nil
}

// ClassesFor returns the size classes as a slice of e meets them.
func (t Target) ClassesFor(e Elem) (ClassTable, error) {
	if err := t.checkElem(e); err != nil {
		return ClassTable{}, err
	}
	table, err := t.Classes()
	if table.Elem = &e; err != nil || e.Size == 0 {
		return table, err
	}
	for i, c := range table.Classes {
		if e.Pointers && t.HeaderAbove() > 0 && c.Bytes > t.HeaderAbove() {
			c.Bytes -= headerSize
		}
		if c.Bytes >= e.Size {
			table.Classes[i].Fits, table.Classes[i].Waste = c.Bytes/e.Size, c.Bytes%e.Size
		}
	}
	for capacity := int64(0); len(table.Large) < largeStepsListed; {
		s, fails := t.step(e, Workload{}, capacity, capacity, 1)
		if fails != nil {
			break // a huge element reaches the largest allocation first
		}
		if capacity = s.Cap; s.Class > 0 {
			table.Classes[s.Class-1].Landed = true
		} else {
			table.Large = append(table.Large, s)
		}
	}
	return table, nil
}
