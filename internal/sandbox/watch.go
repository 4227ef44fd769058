package sandbox

import (
	"regexp"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// This file records what each append did, and whose elements it wrote over.

// appending are the functions of package slices whose calls are reported as an append is.
var appending = regexp.MustCompile(`^slices\.(Clone|Compact|Concat|Delete|Grow|Insert|Replace).*`)

// watch makes a call. If it is the user's append or the like, it records what that did.
func (m *machine) watch(site *ssa.Call, callee value, args []value) value {
	if isCallOf(site, stepName) {
		m.afterStatement(m.marks[site.Pos()])
		return nil
	}
	if !m.isWatching() {
		return m.call(callee, site, args...)
	}
	name := ""
	if isCallOf(site, "append") {
		name = "append"
	} else if fn := site.Call.StaticCallee(); fn != nil && fn.Origin() != nil {
		name = appending.FindString(fn.Origin().String())
	}
	outer := m.watched
	m.watched = nil
	if name != "" {
		m.watched = &Call{Func: name, replaced: map[pointer]value{}}
	}
	result := m.call(callee, site, args...)
	if name != "" {
		m.record(m.watched, result.(header))
	}
	m.watched = outer
	return result
}

func (m *machine) record(c *Call, result header) {
	if !m.isWatching() {
		return
	}
	c.Line, c.Len, c.Cap = m.line(), result.len, result.cap
	if result.cap > 0 {
		c.to = result.array
		if c.Grown == nil && c.Converted == nil && c.from == nil {
			c.from = c.to
		}
	}
	if len(c.replaced) > 0 && len(m.Steps) < maxSteps {
		m.findOverwrites(c)
	}
	m.calls = append(m.calls, c)
}

// noteStore is told of each store before it is made.
func (m *machine) noteStore(p pointer, v value) {
	if h, ok := v.(header); ok {
		if h.array != nil {
			h.array.reached = max(h.array.reached, h.offset+h.len)
		}
		m.dropOverwrites(func(o Overwrite) bool { return o.holder == p })
	}
	if c := m.watched; c != nil && p.index < p.block.reached && p.block.fields == nil && c.replaced[p] == nil {
		c.replaced[p] = m.load(p)
	}
	for ; p.block != nil && len(m.changed) < 4*cellsShown; p = p.block.within {
		if p.block.number > 0 && p.peek() != v && !slices.Contains(m.changed, p) {
			m.changed = append(m.changed, p)
		}
	}
}

// dropOverwrites forgets some of the running statement's, as of a slice that it goes on to assign.
func (m *machine) dropOverwrites(drop func(Overwrite) bool) {
	for _, c := range m.calls[min(m.frame.firstCall, len(m.calls)):] {
		c.Overwrites = slices.DeleteFunc(c.Overwrites, drop)
	}
}

func (m *machine) findOverwrites(c *Call) {
	m.describing = true
	for _, h := range m.holders(maxRows) {
		if h.frame == m.frame {
			h.scope = ""
		}
		start := len(c.Overwrites)
		for p, old := range c.replaced {
			if i := p.index - h.offset; p.block == h.array && i >= 0 && i < h.len && h.kind != "ptr" {
				was, now := m.spell(p.block, old), m.spell(p.block, p.peek())
				c.Overwrites = append(c.Overwrites, Overwrite{h.name, h.scope, i, was, now, h.cell, h.frame})
			}
		}
		slices.SortFunc(c.Overwrites[start:], func(a, b Overwrite) int { return int(a.Index - b.Index) })
	}
	m.describing, c.replaced = false, nil
}
