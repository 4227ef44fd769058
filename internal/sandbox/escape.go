package sandbox

import (
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"
)

// This file finds what escapes, with the compiler's rules. A graph says where values can
// flow. Storage escapes if its address can flow to a place that lives longer than it does.

// analysis is the graph of one run, which is built when the run first needs it.
type analysis struct {
	heap, writes *node // writes has every address that is written through
	roots        []*node
	detached     map[*ssa.Function]*instance // for calls whose caller does not know the function
}

// node is a value, or the storage of a variable, a literal or an append.
type node struct {
	depth   int // the deeper, the shorter it lives: of calls, and then of loops
	sources []edge

	escapes, written bool // of storage
	leaks            bool // what it holds flows out of its function, or is written through
}

// edge says that a node gets another's address (-1), its value (0), or what that points at (1).
type edge struct {
	from   *node
	derefs int
}

func (n *node) gets(from *node, derefs int) { n.sources = append(n.sources, edge{from, derefs}) }

// callDepth is more than any depth of loops.
const callDepth = 1 << 16

// instance is a function at one place in the tree of calls.
type instance struct {
	fn      *ssa.Function
	caller  *instance
	inlined bool
	depth   int
	outer   map[ssa.Value]located // the arguments, if it is inlined, and what the free variables stand for
	values  map[ssa.Value]*node
	storage map[ssa.Value]*node
	results []*node
	calls   map[ssa.Instruction]*instance
}

// located is a value of an instance.
type located struct {
	in *instance
	ssa.Value
}

// instanceOf returns the analysis of a running call.
func (m *machine) instanceOf(f *frame) *instance {
	fn := f.code.Function
	if f.instance == nil && f.caller != nil {
		f.instance = m.instanceOf(f.caller).calls[f.site]
	}
	if f.instance == nil || f.instance.fn != fn {
		if m.detached[fn] == nil {
			m.detach(newInstance(fn, nil, callDepth))
			m.solve()
		}
		f.instance = m.detached[fn]
	}
	return f.instance
}

func newInstance(fn *ssa.Function, caller *instance, depth int) *instance {
	return &instance{
		fn: fn, caller: caller, depth: depth, outer: map[ssa.Value]located{}, values: map[ssa.Value]*node{},
		storage: map[ssa.Value]*node{}, calls: map[ssa.Instruction]*instance{},
	}
}

// detach adds a function for callers that are not known.
func (m *machine) detach(in *instance) {
	m.detached[in.fn] = in
	m.expand(in, in.depth-1)
}

func (in *instance) node(v ssa.Value) *node {
	if in.values[v] == nil {
		in.values[v] = &node{depth: in.depth}
	}
	return in.values[v]
}

func (m *machine) newRoot(depth int) *node {
	root := &node{depth: depth}
	m.roots = append(m.roots, root)
	return root
}

func (m *machine) depthAt(in *instance, pos token.Pos) int {
	depth := in.depth
	for _, loop := range m.loops {
		if body := bodyOf(loop); in.fn.Pos() < loop.Pos() && body.Pos() < pos && pos < body.End() {
			depth++
		}
	}
	return depth
}

func (m *machine) allocates(in *instance, v ssa.Value, depth int) {
	in.storage[v] = m.newRoot(depth)
	in.node(v).gets(in.storage[v], -1)
}

func (m *machine) flow(to *node, in *instance, v ssa.Value, derefs int) {
	if m.hasPointers(v.Type()) {
		to.gets(in.node(v), derefs)
	}
}

// expand adds a function's flows to the graph.
func (m *machine) expand(in *instance, resultDepth int) {
	for range in.fn.Signature.Results().Len() {
		in.results = append(in.results, m.newRoot(resultDepth))
	}
	for _, b := range in.fn.Blocks {
		m.spend(8 * int64(len(b.Instrs)))
		for _, instruction := range b.Instrs {
			m.addFlows(in, instruction)
		}
	}
}

func (m *machine) addFlows(in *instance, instruction ssa.Instruction) {
	switch v := instruction.(type) {
	case *ssa.Alloc:
		pos := v.Pos()
		if isAlloc(v, "varargs") { // it has no position, but the stores that fill it have
			pos = (*(*v.Referrers())[0].(ssa.Value).Referrers())[0].Pos()
		}
		m.allocates(in, v, m.depthAt(in, pos))
	case *ssa.Store:
		root := located{in, rootOf(v.Addr)}.variable()
		if variable := root.in.storage[root.Value]; variable != nil {
			m.flow(variable, in, v.Val, 0)
		} else if m.flow(m.writes, in, v.Addr, 0); !staysInPlace(v) {
			m.flow(m.heap, in, v.Val, 0)
		}
	case *ssa.Return:
		for i, result := range v.Results {
			m.flow(in.results[i], in, result, 0)
		}
	case *ssa.MapUpdate:
		m.flow(m.heap, in, v.Key, 0)
		m.flow(m.heap, in, v.Value, 0)
	case *ssa.Panic:
		m.flow(m.heap, in, v.X, 0)
	case ssa.CallInstruction:
		m.addCall(in, v)
	case *ssa.Convert:
		if !is(v.Type(), types.IsConstType) {
			m.allocates(in, v, m.depthAt(in, v.Pos()))
		}
	case *ssa.BinOp, *ssa.Lookup:
	case ssa.Value:
		m.addValue(in, v, instruction.Operands(nil))
	}
}

// staysInPlace reports whether a store is like p.items = p.items[1:], which lets nothing out.
func staysInPlace(store *ssa.Store) bool {
	source := store.Val
	if part, ok := source.(*ssa.Slice); ok {
		source = part.X
	}
	base := loaded(rootOf(store.Addr))
	return base != nil && base == loaded(rootOf(loaded(source)))
}

// addValue adds a value that holds no address but those in its operands.
func (m *machine) addValue(in *instance, v ssa.Value, operands []*ssa.Value) {
	if !m.hasPointers(v.Type()) {
		return
	}
	if part, ok := v.(*ssa.Extract); ok {
		if site, _ := part.Tuple.(ssa.Instruction); in.calls[site] != nil {
			in.node(v).gets(in.calls[site].results[part.Index], 0)
			return
		}
	}
	if literal, ok := v.(*ssa.MakeClosure); ok {
		body := newInstance(literal.Fn.(*ssa.Function), in, in.frameDepth()+callDepth)
		body.capture(located{in, literal})
		m.detach(body)
	}
	derefs := 0
	if loaded(v) != nil {
		derefs = 1
	}
	for _, operand := range operands {
		if *operand != nil {
			m.flow(in.node(v), in, *operand, derefs)
		}
	}
}

// frameDepth is the depth of the function that an instance is inlined in, outside its loops.
func (in *instance) frameDepth() int { return in.depth / callDepth * callDepth }

func (in *instance) capture(literal located) {
	for i, v := range literal.Value.(*ssa.MakeClosure).Bindings {
		in.outer[in.fn.FreeVars[i]] = located{literal.in, v}
		in.node(in.fn.FreeVars[i]).gets(literal.in.node(v), 0)
	}
}

// solve walks back from each root. Storage that escapes is then a root that lives for ever.
func (m *machine) solve() {
	todo := append([]*node{m.heap, m.writes}, m.roots...)
	for len(todo) > 0 {
		root, fewest := todo[0], map[*node]int{}
		todo = todo[1:]
		var walk func(n *node, derefs int)
		walk = func(n *node, derefs int) {
			m.spend(1)
			outlived := root.depth < n.depth
			n.leaks = n.leaks || root.depth < n.depth/callDepth*callDepth
			if derefs < 0 && root == m.writes {
				n.written = true
				return
			}
			if derefs < 0 && outlived {
				n.escapes, n.depth, todo = true, 0, append(todo, n)
			}
			derefs = max(derefs, 0)
			if before, seen := fewest[n]; seen && before <= derefs {
				return
			}
			fewest[n] = derefs
			for _, e := range n.sources {
				walk(e.from, derefs+e.derefs)
			}
		}
		walk(root, 0)
	}
}
