package sandbox

import (
	"errors"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/slicelab/slicelab/sim"
)

// machine is one run of a program.
type machine struct {
	*program
	Result
	recorder
	analysis
	frame          *frame
	given          []bool // for each of the first doubts, whether to take the less likely answer
	doubts         []Doubt
	work           int64
	stdout, stderr strings.Builder
	elems          map[types.Type]sim.Elem
	addresses      map[*block]int64
	boxes          int // interfaces within interfaces that are being compared
	heapUsed       int64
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

// run records steps if it is the first run, which has no given answers.
func (p *program) run(given []bool) *machine {
	m := &machine{
		program: p, Result: Result{Steps: []Step{}, Problem: p.problem}, given: given,
		elems: map[types.Type]sim.Elem{}, addresses: map[*block]int64{},
	}
	if p.main == nil || p.main.Func("main") == nil {
		return m
	}
	for _, global := range p.globals {
		global.block.cells = nil
	}
	m.recording, m.names, m.times = given == nil, map[*block]int{}, map[token.Pos]int{}
	m.attempt(func() {
		if c := m.catch(m.start); c != nil {
			m.frame = c.frame
			m.Panic, m.PanicLine = "panic: "+m.sprintf("%v", []value{c.boxed}), m.line()
		}
	})
	m.work = min(m.work, MaxWork)
	m.attempt(m.finish)
	m.Stdout, m.Stderr = m.stdout.String(), m.stderr.String()
	return m
}

func (m *machine) start() {
	m.call(&closure{fn: m.main.Func("init")}, nil)
	m.call(&closure{fn: m.main.Func("main")}, nil)
}

// attempt runs f until it meets a problem. One in the source comes first.
func (m *machine) attempt(f func()) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case Problem:
			if m.Problem == nil {
				m.Problem = &cause
			}
		default:
			panic(cause)
		}
	}()
	f()
}

// catch returns the panic that ends f, if one does.
func (m *machine) catch(f func()) (c *crash) {
	running := m.frame
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *crash:
			c, m.frame, m.watched = cause, running, nil
		default:
			panic(cause)
		}
	}()
	f()
	return nil
}

func (m *machine) stop(kind ProblemKind, detail string) {
	panic(Problem{Line: m.line(), Kind: kind, Detail: detail})
}

func (m *machine) spend(work int64) {
	if m.work += min(work, MaxWork+1); m.work > MaxWork && !m.describing || work > MaxWork {
		m.stop(TooMuchWork, "")
	}
}

// fail panics as the runtime does.
func (m *machine) fail(message string) {
	pkg, _ := m.Import("errors") // a test imports every package
	panic(&crash{boxed{pkg.Scope().Lookup("runtimeError").Type(), newText(message)}, m.frame})
}

func (m *machine) notNil(ok bool) {
	if !ok {
		m.fail("runtime error: invalid memory address or nil pointer dereference")
	}
}

// modelled passes on an error of package sim.
func (m *machine) modelled(err error) {
	if errors.As(err, new(sim.Panic)) {
		m.fail(err.Error())
	} else if err != nil {
		m.stop(TooMuchWork, "")
	}
}

func (m *machine) write(to *strings.Builder, printed string) {
	if to.Len()+len(printed) > MaxOutput {
		m.stop(TooMuchOutput, "")
	}
	to.WriteString(printed)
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
	if m.notNil(c != nil); c.fn.Blocks == nil {
		return m.intrinsics(c.fn, args)
	}
	f := &frame{code: m.codeOf(c.fn), caller: m.frame, site: site, pos: c.fn.Pos(), firstCall: len(m.calls)}
	if m.frame != nil {
		f.depth = m.frame.depth + 1
	}
	if m.spend(int64(len(f.code.registers)) / 8); f.depth > MaxDepth {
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
	values := make(tuple, len(registers))
	for i, r := range registers {
		values[i] = f.registers[r]
	}
	return values
}
