package sandbox

import "slices"

const (
	maxSteps         = 100
	stepsInLoops     = 30 // after this many, a statement has a step only when it first runs
	roundsShown      = 4  // a statement has a step this many times, and then only if it does more than fill room
	overwritesListed = 4
)

// recorder is what the machine gathers for its next step.
type recorder struct {
	visible       []*variable
	calls         []Call
	assigned      []slot
	reads, writes []access
	folded        int64
	arrays        []*array // that have been shown
}

// done ends a statement that has now run that many times.
func (m *machine) done(times int) {
	m.settle()
	notable := slices.ContainsFunc(m.calls, func(c Call) bool { return c.Grown != nil || len(c.Overwrites) > 0 })
	if len(m.Steps) < stepsInLoops && (times <= roundsShown || notable) || times == 1 && len(m.Steps) < maxSteps {
		m.step()
	} else {
		m.folded, m.calls = m.folded+1, m.calls[:0]
	}
}

// settle drops the overwrites of headers that the statement has since replaced.
func (m *machine) settle() {
	for i := range m.calls {
		c := &m.calls[i]
		c.Overwrites = slices.DeleteFunc(c.Overwrites, func(o Overwrite) bool { return slices.Contains(m.assigned, o.holder) })
		rank := func(o Overwrite) int { return map[bool]int{true: 1}[o.Old == o.New] }
		slices.SortStableFunc(c.Overwrites, func(a, b Overwrite) int { return rank(a) - rank(b) })
		if more := len(c.Overwrites) - overwritesListed; more > 0 {
			c.Overwrites, c.MoreOverwrites = c.Overwrites[:overwritesListed], more
		}
	}
	m.assigned = m.assigned[:0]
}

func (m *machine) step() {
	s := Step{Line: m.line, Calls: m.calls, Folded: m.folded, Stdout: int64(m.out.Len())}
	s.Memory = m.snapshot()
	for i := range s.Calls {
		s.Calls[i].From, s.Calls[i].To = m.nameOf(s.Calls[i].from), m.nameOf(s.Calls[i].to)
	}
	for _, v := range m.visible {
		if v.typ.elem == nil {
			s.Scalars = append(s.Scalars, Scalar{v.name, brief(v.value, v.typ)})
		}
	}
	for _, a := range m.arrays {
		a.changed = nil
	}
	m.Steps, m.calls, m.folded = append(m.Steps, s), nil, 0
}

// finish gives a panic its step, and any statements that still lack one.
func (m *machine) finish() {
	if m.Stdout = m.out.String(); m.Panic != "" || m.folded > 0 {
		m.settle()
		m.step()
	}
}
