package bug

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/slicelab/slicelab/internal/bug/probe"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

const racingLesson = "05-goroutines"

// racingAppend is two goroutines that append to one variable, with nothing to put them
// in order. The probe holds one at the append until another comes. Any pause is a
// schedule that Go allows, so a meeting is a proof.
var racingAppend = &Kind{
	Name:    "racing-append",
	Summary: "two goroutines that append to one slice at the same time",
	Lesson:  racingLesson,
	Forms: map[string]Wording{
		"": {
			"Two goroutines both read {name} with len {len}, here and on {other}. Each stores its own result, " +
				"so what the first appended is lost.",
			orderThem,
		},
		"same": {
			"Two goroutines both read {name} with len {len} on this line. Each stores its own result, " +
				"so what the first appended is lost.",
			orderThem,
		},
		"unlocked": {
			"Two goroutines both appended to the slice as it was with len {len}, after the lock was let go. " +
				"Each stores its own result, so what the first appended is lost.",
			"Hold the lock from reading the slice until the result is stored.",
		},
	},
	Watch: func(p *Pass, n ast.Node) Sensor {
		call, _ := n.(*ast.CallExpr)
		if !p.Appends(n) || !p.InList(p.StatementOf(n)) {
			return 0
		}
		target := p.appendedTo(call)
		return sensorIf(p.Info.Types[target].Addressable() && p.Repeatable(target) && p.mayBeShared(target), Meet)
	},
	Judge: func(p *Pass) {
		for s := range p.observed(probe.Raced) {
			suspect := Suspect{Evidence: Seen, Other: s.OtherNode,
				Name: p.Text(p.AssignedTo(s.Node.(ast.Expr))), Len: s.Len}
			if s.OtherNode == s.Node {
				suspect.Form, suspect.Other = "same", nil
			}
			p.report(s, suspect)
		}
		for s := range p.observed(probe.Forked) {
			if call := s.Node.(*ast.CallExpr); p.updatesUnlocked(call) {
				p.report(s, Suspect{Form: "unlocked", Evidence: Seen, Name: p.Text(call.Args[0]), Len: s.Len})
			}
		}
	},
	Explains: func(race, other Suspect) bool {
		at := func(n ast.Node) bool {
			return n != nil && (syntax.Within(race.Node, n.Pos()) || syntax.Within(n, race.Node.Pos()))
		}
		return slices.Contains([]string{overwrite.Name, staleAlias.Name, dataRace.Name}, other.Kind) &&
			(at(other.Node) || at(other.Other))
	},
}

const orderThem = "Lock a mutex around the append, give each goroutine an index of its own, " +
	"or send the values to one goroutine that appends."

// updatesUnlocked reports whether an append's slice was read under a lock that has been let go, and its
// result is stored where that came from. In a loop, it may try again if another goroutine came first.
func (p *Pass) updatesUnlocked(call *ast.CallExpr) bool {
	unlocks := func(n ast.Node) bool { return p.Calls(n, "sync.Unlock", "sync.RUnlock") }
	slice := p.Origin(call)
	if v := p.Named(slice); v != nil && v.Kind() == types.LocalVar && len(p.Values(v)) > 0 {
		slice = p.Values(v)[0]
	}
	read := syntax.Contains(p.FuncAt(call), func(n ast.Node) bool {
		return unlocks(n) && slice.End() < n.Pos() && n.End() < call.Pos() &&
			!syntax.Is[*ast.DeferStmt](p.Parent(n)) && p.Parent(p.Parent(n)) == p.Parent(p.StatementOf(slice))
	})
	if getter, ok := slice.(*ast.CallExpr); ok {
		fn, own := p.Called(getter)
		read = read || own && syntax.Contains(fn.Body, unlocks)
	}
	return read && p.LoopAround(call) == nil && p.mayBecome(call, p.Origin(call))
}

// mayBeShared reports whether another goroutine could reach e: it is not a part of a variable of its own call.
func (p *Pass) mayBeShared(e ast.Expr) bool {
	v := p.StorageOf(e)
	if v == nil || v.Kind() == types.PackageVar {
		return true
	}
	for _, use := range p.Mentions(v) {
		if part, _ := p.Selected(use); !syntax.Within(p.FuncAt(use), v.Pos()) || p.Addressed(p.Parent(part)) == part {
			return true
		}
	}
	return false
}
