package sandbox

import (
	"go/types"
	"maps"
	"slices"
	"unicode/utf8"
)

// table is a map.
type table struct {
	entries map[any]*entry // by [machine.identity]
	added   int
	self    pointer // for its address
}

type entry struct {
	key     value
	cell    pointer
	number  int // in the order of insertion
	deleted bool
}

// nilMap is the zero value of every map type.
var nilMap = &table{}

// inOrder returns the entries as they were inserted.
func (t *table) inOrder() []*entry {
	return slices.SortedFunc(maps.Values(t.entries), func(a, b *entry) int { return a.number - b.number })
}

// idOf is the identity of a key.
func (m *machine) idOf(key value) any { return m.identity(key, "hash of unhashable") }

func (m *machine) insert(t *table, key, v value, elem types.Type) {
	if t == nilMap {
		m.fail("assignment to entry in nil map")
	}
	id := m.idOf(key)
	e := t.entries[id]
	if e == nil {
		t.added++
		e = &entry{key: key, cell: newVariable(elem), number: t.added}
		t.entries[id] = e
	}
	m.store(e.cell, v)
}

func (t *table) delete(id any) {
	if e := t.entries[id]; e != nil {
		e.deleted = true
		delete(t.entries, id)
	}
}

// identity returns a Go value that is equal for equal values. A slice has one only for comparing with nil.
// If an interface holds what cannot be compared, the panic starts with refusal.
func (m *machine) identity(v value, refusal string) any {
	switch v := v.(type) {
	case text:
		return m.read(v)
	case header:
		return v.array == nil
	case boxed:
		if v.typ == nil {
			return nil
		}
		if !types.Comparable(v.typ) {
			m.fail("runtime error: %s type %s", refusal, typeName(v.typ))
		}
		m.boxes++
		if m.boxes > MaxDepth {
			m.stop(TooDeep, "")
		}
		defer func() { m.boxes-- }()
		return [2]any{typeName(v.typ), m.identity(v.value, refusal)}
	case aggregate:
		m.spend(1)
		h, half := header(v), v.len/2
		switch v.len {
		case 0:
			return nil
		case 1:
			return m.identity(h.at(0), refusal)
		}
		left, right := aggregate(h.cut(0, half, 0)), aggregate(h.cut(half, h.len, 0))
		return [2]any{m.identity(left, refusal), m.identity(right, refusal)}
	}
	return v
}

// iterator returns ok, the key and the value of a range loop's next round.
type iterator func() tuple

const smallMap = 8 // entries

func (m *machine) iterate(over value) iterator {
	if s, ok := over.(text); ok {
		next := 0
		return func() tuple {
			r, size := utf8.DecodeRuneInString(s.String()[next:])
			next += size
			return tuple{size > 0, int64(next - size), int64(r)}
		}
	}
	entries := over.(*table).inOrder()
	m.spend(int64(len(entries)))
	// The runtime starts a small map at any entry, and goes round.
	for start := 1; start < min(len(entries), smallMap) && m.otherwise(Doubt{Kind: MapOrder, which: start}); start++ {
		entries = append(entries[1:], entries[0])
	}
	return func() tuple {
		for len(entries) > 0 {
			e := entries[0]
			entries = entries[1:]
			if !e.deleted {
				return tuple{true, e.key, m.load(e.cell)}
			}
		}
		return tuple{false, nil, nil}
	}
}
