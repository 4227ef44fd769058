package sandbox

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

const (
	maxSteps         = 100
	stepsInLoops     = 30  // after this many, a statement has a step only when it first runs
	headersInLoops   = 300 // or after this many headers, which take most of a redraw
	roundsShown      = 4   // a statement has a step this many times, and then only if it does more than fill room
	overwritesListed = 4
)

// recorder is what the first run gathers for its steps.
type recorder struct {
	recording  bool
	describing bool    // it is busy with a step, which is not the program's work
	calls      []*Call // those of the steps so far, and then those that await one
	shownCalls int
	watched    *Call // the call that is running
	times      map[token.Pos]int
	headers    int // in all the steps
	folded     int64
	changed    []pointer // since the last step
	arrays     []*block  // that have been shown
	lastFrame  *frame
}

// isWatching reports whether the user's own code is running, and is being recorded.
func (m *machine) isWatching() bool { return m.recording && m.frame.code.own }

// afterStore gives a function a step once its last parameter is in place, if any of them holds a header.
func (m *machine) afterStore(store *ssa.Store) {
	f := m.frame
	params := f.code.Params
	if len(params) == 0 || store.Val != params[len(params)-1] || m.times[f.code.Pos()] >= roundsShown {
		return
	}
	f.pos = bodyOf(f.code.Syntax()).Lbrace
	isOwn := func(h holder) bool { return h.frame == f }
	if slices.ContainsFunc(m.holders(0), isOwn) && m.isDue(f.code.Pos()) {
		m.step(m.lineOf(f.pos), functionName(f.code.Function))
	}
}

func functionName(fn *ssa.Function) string {
	if fn.Parent() != nil {
		return "a func in " + strings.TrimPrefix(functionName(fn.Parent()), "a func in ")
	}
	name, _, _ := strings.Cut(fn.Name(), "[")
	return name
}

// isDue counts a statement's run, and reports whether it gets a step.
func (m *machine) isDue(statement token.Pos) bool {
	m.times[statement]++
	times := m.times[statement]
	isNotable := func(c *Call) bool { return c.Grown != nil || len(c.Overwrites) > 0 }
	notable := slices.ContainsFunc(m.calls[m.shownCalls:], isNotable)
	hasRoom := len(m.Steps) < stepsInLoops && m.headers < headersInLoops
	return hasRoom && (times <= roundsShown || notable) || times == 1 && len(m.Steps) < maxSteps
}

// afterStatement gives a loop or an if a step at its end, only if it did anything after its last one.
func (m *machine) afterStatement(s ast.Stmt) {
	if !m.recording || s == nil {
		return
	}
	if isSimple(s) {
		m.stepOrFold(m.isDue(s.Pos()), s.Pos())
	} else if m.folded > 0 || len(m.calls) > m.shownCalls || len(m.changed) > 0 {
		m.frame.pos = s.End()
		m.stepOrFold(len(m.Steps) < maxSteps, s.End()-1)
	}
	m.frame.firstCall = len(m.calls)
}

func (m *machine) stepOrFold(due bool, pos token.Pos) {
	if due {
		m.step(m.lineOf(pos), "")
	} else {
		m.folded, m.calls, m.lastFrame = m.folded+1, m.calls[:m.shownCalls], m.frame
	}
}

// beforeReturn gives a step to a return statement that appends. The function's own slices end with it.
func (m *machine) beforeReturn() {
	if f := m.frame; m.isWatching() && len(m.calls) > max(m.shownCalls, f.firstCall) {
		m.dropOverwrites(func(o Overwrite) bool { return o.frame == f })
		m.stepOrFold(m.isDue(f.pos), f.pos)
	}
}

func (m *machine) step(line int, entered string) {
	m.describing = true
	s := Step{Line: line, Entered: entered, Folded: m.folded, Stdout: int64(len(m.Stdout))}
	s.Calls = slices.Clone(m.calls[m.shownCalls:])
	s.Memory = m.snapshot(s.Calls)
	m.headers += len(s.Headers)
	for _, c := range s.Calls {
		c.From, c.To = m.nameOf(c.from), m.nameOf(c.to)
	}
	for _, v := range m.frame.visible() {
		if t := v.cell.typ(); is(t, types.IsNumeric|types.IsBoolean) {
			s.Scalars = append(s.Scalars, Scalar{v.name, m.brief(v.cell.peek(), t)})
		}
	}
	m.Steps, m.shownCalls, m.folded, m.changed, m.describing = append(m.Steps, s), len(m.calls), 0, nil, false
}

// finish gives a panic its step, and any statements that still lack one.
func (m *machine) finish() {
	m.frame = cmp.Or(m.frame, m.lastFrame)
	if m.recording && (m.Panic != "" || m.folded > 0) {
		m.step(m.line(), "")
	}
	for _, c := range m.calls {
		c.Overwrites = append(c.Changed(), slices.DeleteFunc(c.Overwrites, Overwrite.changes)...)
		if more := len(c.Overwrites) - overwritesListed; more > 0 {
			c.Overwrites, c.MoreOverwrites = c.Overwrites[:overwritesListed], more
		}
	}
}
