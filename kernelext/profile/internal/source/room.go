package source

import (
	"go/ast"
	"go/types"
	"slices"
)

// Room is a place to make room for all that a run of statements adds to a slice.
type Room struct {
	*Write          // one of those that follow
	Before ast.Stmt // the first of the statements
	// Amount is nil if the code does not know it by then.
	Amount *Amount
	// Own is set if the slice is the function's own, and as it was declared until
	// then: with a capacity of Cap.
	Own bool
	Cap int64
	// Origin is where an Own slice is declared, if room can as well be made there.
	Origin *Origin
	// Always is set if something is added whenever Before is reached.
	Always bool
}

func (v *Variable) within(f *File, n ast.Node) (writes []*Write) {
	for _, w := range v.Writes {
		if w.File == f && holds(n, w.Call.Pos()) {
			writes = append(writes, w)
		}
	}
	return writes
}

// Room returns where to make room for the writes that were seen to allocate, or nil.
func (v *Variable) Room(seen []*Write) *Room {
	w := seen[0]
	if !w.File.Editable() || w.Copies || v.Slides {
		return nil
	}
	if r := v.ownRoom(w); r != nil || w.Writer() {
		return r
	}
	var outermost *Room
	for loop := range w.at.Enclosing((*ast.RangeStmt)(nil), (*ast.ForStmt)(nil), (*ast.FuncLit)(nil)) {
		if _, isFunc := loop.Node().(*ast.FuncLit); isFunc {
			break
		}
		if r := v.loopRoom(w, loop, seen); r != nil {
			outermost = r
		}
	}
	return outermost
}

func (v *Variable) ownRoom(w *Write) *Room {
	f := w.File
	if v.Local == nil || v.Managed || len(v.Origins) > 1 || len(v.Origins) == 0 && v.Local.Kind() != types.ResultVar || !v.All(Nil, Empty, Fixed) {
		return nil
	}
	block, body := v.home(w)
	run := v.run(f, block)
	for len(run) == 1 && v.branch(f, run[0]) != nil {
		block = v.branch(f, run[0])
		run = v.run(f, block)
	}
	if len(run) == 0 || len(v.within(f, block)) != len(v.Writes) || len(v.Origins) == 1 && v.Origins[0].at.Node().Pos() > run[0].Pos() {
		return nil
	}
	r := &Room{Write: w, Before: run[0], Own: true}
	r.count(v, run, contains(body, func(n ast.Node) bool {
		_, isFunc := n.(*ast.FuncLit)
		return isFunc && f.mentions(n, v.Local)
	}))
	if len(v.Origins) == 1 {
		r.Cap = v.Origins[0].Cap
		r.findOrigin(v, statements(block))
	}
	return r
}

// findOrigin sets Origin if nothing between it and Before can skip that or change the amount.
func (r *Room) findOrigin(v *Variable, list []ast.Stmt) {
	declared := slices.IndexFunc(list, func(s ast.Stmt) bool { return holds(s, v.Local.Pos()) })
	if declared < 0 || !holds(list[declared], v.Origins[0].at.Node().Pos()) {
		return
	}
	between := list[declared+1 : slices.Index(list, r.Before)]
	for _, s := range between {
		c := counter{File: r.File, v: v}
		c.statement(s)
		unsettled := func(x factor) bool { return c.declaredIn(x.expr, s) || c.assignedIn(x.expr, s) || x.risky && c.guarded }
		if c.exits(s, false) || r.Amount != nil && slices.ContainsFunc(r.Amount.factors(), unsettled) {
			return
		}
	}
	r.Origin = &v.Origins[0]
}

// home returns the block that declares a local variable, and its function's body.
func (v *Variable) home(w *Write) (block, body ast.Node) {
	for c := range w.at.Enclosing() {
		var function *ast.BlockStmt
		switch n := c.Node().(type) {
		case *ast.FuncDecl:
			function = n.Body
		case *ast.FuncLit:
			function = n.Body
		}
		switch declares := holds(c.Node(), v.Local.Pos()); {
		case !declares:
		case function != nil && v.Local.Kind() == types.ResultVar:
			return function, function
		case function != nil:
			return block, function
		case block == nil && statements(c.Node()) != nil:
			block = c.Node()
		}
	}
	return nil, nil
}

// run returns a block's statements from the first that writes to the last.
func (v *Variable) run(f *File, block ast.Node) []ast.Stmt {
	list := statements(block)
	for len(list) > 0 && len(v.within(f, list[0])) == 0 {
		list = list[1:]
	}
	for len(list) > 0 && len(v.within(f, list[len(list)-1])) == 0 {
		list = list[:len(list)-1]
	}
	if len(list) > 0 && holds(list[0], v.Local.Pos()) {
		return nil // it is declared in the head of an if or a for
	}
	return list
}

// branch returns the one branch of a statement that has all the writes, or nil.
func (v *Variable) branch(f *File, s ast.Stmt) ast.Node {
	var branches []ast.Stmt
	switch s := s.(type) {
	case *ast.BlockStmt:
		return s
	case *ast.IfStmt:
		branches = []ast.Stmt{s.Body, s.Else}
	case *ast.SwitchStmt:
		branches = s.Body.List
	case *ast.TypeSwitchStmt:
		branches = s.Body.List
	}
	for _, b := range branches {
		if statements(b) != nil && len(v.within(f, b)) == len(v.Writes) {
			return b
		}
	}
	return nil
}

func (r *Room) count(v *Variable, run []ast.Stmt, shared bool) {
	f := r.File
	c := counter{File: f, v: v, shared: shared || v.Local == nil || v.Local.Kind() != types.LocalVar}
	a := c.list(run)
	first, _ := run[0].(*ast.AssignStmt)
	r.Always = !c.failed && a.always || first != nil && v.within(f, first)[0].Count > 0 && v.within(f, first)[0].Statement() == first
	if c.failed || a.zero() || a.Loop != nil && len(a.Signed) > 0 {
		return
	}
	region := &ast.BlockStmt{Lbrace: run[0].Pos(), List: run, Rbrace: run[len(run)-1].End() - 1}
	unsettled := func(x factor) bool { return f.declaredIn(x.expr, region) || f.assignedIn(x.expr, region) }
	early := a.factors()
	if a.Loop != nil {
		early = append(early, factor{expr: a.Loop.X})
		if slices.ContainsFunc(a.Each.factors(), func(x factor) bool { return !f.declaredIn(x.expr, a.Loop) && unsettled(x) }) {
			return
		}
	}
	if !slices.ContainsFunc(early, unsettled) {
		r.Amount = &a
	}
}

// Straggles reports whether a write comes after Before and runs at most once.
func (r *Room) Straggles(w *Write) bool {
	for loop := range w.at.Enclosing((*ast.RangeStmt)(nil), (*ast.ForStmt)(nil)) {
		if loop.Node().Pos() >= r.Before.Pos() {
			return false
		}
	}
	return w.Listed() && w.Call.Pos() > r.Before.End()
}
