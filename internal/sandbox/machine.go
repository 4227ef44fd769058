package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/sim"
)

// machine is one run of a program.
type machine struct {
	*program
	Result
	recorder
	analysis
	frame    *frame
	unlikely []Doubt // those that this run gives the less likely answer
	doubts   []Doubt // all that it has met
	work     int64
	boxes    int // interfaces within interfaces that are being compared
	heapUsed int64
}

type closure struct {
	fn   *ssa.Function
	free []value
}

// frame is a call that is running.
type frame struct {
	code      *code
	registers []value
	caller    *frame
	site      ssa.Instruction // in the caller, if it made the call directly
	depth     int
	pos       token.Pos
	deferred  []func()
	crash     *crash // while deferred calls may still recover

	instance    *instance
	usedBuffers []buffer
	firstCall   int // of the running statement, in the recorder's list
}

// crash is a panic of the program.
type crash struct {
	boxed
	frame *frame
}

// run records steps if it is the first run, which takes the likely answer to every doubt.
func (p *program) run(unlikely []Doubt) *machine {
	m := &machine{
		program: p, Result: Result{Steps: []Step{}, Problem: p.problem}, unlikely: unlikely,
		recorder: recorder{recording: unlikely == nil, times: map[token.Pos]int{}},
		analysis: analysis{heap: &node{}, writes: &node{}, detached: map[*ssa.Function]*instance{}},
	}
	if p.main == nil || p.main.Func("main") == nil {
		return m
	}
	for _, global := range p.globals {
		global.block.cells, global.block.address = nil, 0
	}
	stopped := thrownBy[Problem](m.start)
	m.work = min(m.work, MaxWork)
	m.Problem = cmp.Or(m.Problem, stopped, thrownBy[Problem](m.finish)) // one in the source comes first
	return m
}

func (m *machine) start() {
	c := thrownBy[crash](func() {
		m.call(&closure{fn: m.main.Func("init")}, nil)
		m.call(&closure{fn: m.main.Func("main")}, nil)
	})
	if c != nil {
		m.frame, m.watched = c.frame, nil
		m.Panic, m.PanicLine = "panic: "+m.sprint(c.boxed), m.line()
	}
}

// thrownBy returns the *T that f panics with, or nil if f returns.
func thrownBy[T Problem | crash](f func()) (thrown *T) {
	defer func() {
		cause := recover()
		thrown, _ = cause.(*T)
		if thrown == nil && cause != nil {
			panic(cause)
		}
	}()
	f()
	return nil
}

// catch returns the program's panic that ends f, if one does, and goes back to the running frame.
func (m *machine) catch(f func()) *crash {
	running, watched := m.frame, m.watched
	c := thrownBy[crash](f)
	m.frame, m.watched = running, watched
	return c
}

func (m *machine) stop(kind ProblemKind, detail string) {
	panic(&Problem{Line: m.line(), Kind: kind, Detail: detail})
}

func (m *machine) spend(work int64) {
	m.work += min(work, MaxWork+1)
	if m.work > MaxWork && !m.describing || work > MaxWork {
		m.stop(TooMuchWork, "")
	}
}

// fail panics as the runtime does.
func (m *machine) fail(format string, args ...any) {
	pkg, _ := m.Import("errors") // a test imports every package
	panic(&crash{boxed{pkg.Scope().Lookup("runtimeError").Type(), newText(fmt.Sprintf(format, args...))}, m.frame})
}

func (m *machine) notNil(ok bool) {
	if !ok {
		m.fail("runtime error: invalid memory address or nil pointer dereference")
	}
}

// modelled passes on an error of package sim.
func (m *machine) modelled(err error) {
	if errors.As(err, new(sim.Panic)) {
		m.fail("%v", err)
	} else if err != nil {
		m.stop(TooMuchWork, "")
	}
}

func (m *machine) write(to *string, printed string) {
	if len(*to)+len(printed) > MaxOutput {
		m.stop(TooMuchOutput, "")
	}
	*to += printed
}

// line is the one that is running in the user's code.
func (m *machine) line() int {
	for f := m.frame; f != nil; f = f.caller {
		if f.code.own && m.isUsers(f.pos) {
			return m.lineOf(f.pos)
		}
	}
	return 1
}

// call runs a function. site is the instruction that calls it, or nil.
func (m *machine) call(callee value, site ssa.Instruction, args ...value) (result value) {
	if builtin, ok := callee.(*ssa.Builtin); ok {
		return m.builtin(builtin, site, args)
	}
	c := callee.(*closure)
	m.notNil(c != nil)
	if c.fn.Blocks == nil {
		return m.intrinsics(c.fn, args)
	}
	f := &frame{code: m.codeOf(c.fn), caller: m.frame, site: site, pos: c.fn.Pos(), firstCall: len(m.calls)}
	if m.frame != nil {
		f.depth = m.frame.depth + 1
	}
	m.spend(int64(len(f.code.registers)) / 8)
	if f.depth > MaxDepth {
		m.stop(TooDeep, "")
	}
	f.registers = slices.Clone(f.code.registers)
	copy(f.registers[1:], c.free)
	copy(f.registers[1+len(c.free):], args)
	m.frame = f
	if c.fn.Recover == nil {
		result = m.execute(c.fn.Blocks[0])
	} else if f.crash = m.catch(func() { result = m.execute(c.fn.Blocks[0]) }); f.crash != nil {
		m.runDeferred()
		result = m.execute(c.fn.Recover)
	}
	m.frame = f.caller
	return result
}

func (m *machine) runDeferred() {
	f := m.frame
	for last := len(f.deferred) - 1; last >= 0; last-- {
		next := f.deferred[last]
		f.deferred = f.deferred[:last]
		if c := m.catch(next); c != nil {
			f.crash = c
		}
	}
	if f.crash != nil {
		panic(f.crash)
	}
}

// method returns a method of a type, or nil.
func (m *machine) method(t types.Type, pkg *types.Package, name string) *closure {
	if found := m.MethodSets.MethodSet(t).Lookup(pkg, name); found != nil {
		return &closure{fn: m.MethodValue(found)}
	}
	return nil
}

// prepare returns the function and the arguments of a call.
func (m *machine) prepare(call *ssa.CallCommon, o *op) (callee value, args []value) {
	callee = m.frame.registers[o.in[0]]
	if call.IsInvoke() {
		receiver := callee.(boxed)
		m.notNil(receiver.typ != nil)
		callee, args = m.method(receiver.typ, call.Method.Pkg(), call.Method.Name()), []value{receiver.value}
	}
	return callee, append(args, m.frame.values(o.in[1:1+len(call.Args)])...)
}

func (f *frame) values(registers []int) tuple {
	return xslices.Map(registers, func(r int) value { return f.registers[r] })
}
