package sandbox

import (
	"go/ast"
	"slices"
)

// Within a statement, Go orders calls, but not the reading of an element beside
// them. Where that decides the outcome, only a real compiler can tell.

// access is elements that a part of the running statement has read or changed.
type access struct {
	header
	by ast.Node
}

func (m *machine) noteRead(h header, by ast.Node) { m.reads = append(m.reads, access{h, by}) }

func (m *machine) noteChange(a *array, at int64, call ast.Node) {
	if a.name != "" {
		a.changed = append(a.changed, at)
	}
	if call != nil {
		m.writes = append(m.writes, access{header{array: a, offset: at}, call})
	}
}

// otherPanics tries each part of the statement that has panicked, since a compiler may take any of them first.
func (m *machine) otherPanics() (others []string) {
	calls := m.calls
	m.probing = true
	for _, part := range *m.parts {
		if text, panics := caught(func() { part.eval() }).(crash); panics && text.String() != m.Panic && !slices.Contains(others, text.String()) {
			others = append(others, text.String())
		}
	}
	m.calls = calls
	return others
}

// checkOrder ends an evaluation.
func (m *machine) checkOrder() {
	within := func(inner, outer ast.Node) bool { return outer.Pos() <= inner.Pos() && inner.End() <= outer.End() }
	for _, r := range m.reads {
		for _, w := range m.writes {
			if r.array == w.array && r.offset <= w.offset && w.offset < r.offset+r.len && !within(r.by, w.by) && !within(w.by, r.by) {
				m.stop(OpenOrder, "%s", m.text(r.by))
			}
		}
	}
	m.reads, m.writes = m.reads[:0], m.writes[:0]
}
