// Package sandbox follows statements about slices with no toolchain, so that a
// browser can. It takes a small part of Go, and refuses the rest. Package sim
// gives every capacity, as on the heap.
//
// Each statement is checked and turned into a closure, and then the closures run.
package sandbox

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"regexp"
	"strings"

	"github.com/slicelab/slicelab/sim"
)

// The limits of a program.
const (
	MaxSource = 8 << 10 // bytes
	MaxRounds = 10_000  // of all its loops together
	MaxWork   = 1 << 19 // elements that it reads and writes
	MaxOutput = 16 << 10
)

// machine holds one program, as it is checked and as it runs.
type machine struct {
	Result
	recorder
	source string // what was parsed
	line   int    // of the statement at hand
	// scope is the variables that have been declared, and block is where the innermost block's begin.
	scope        []*variable
	block, loops int
	parts        *[]operand // the expressions of the statement at hand
	probing      bool       // the program is over, and nothing is written any more
	literals     map[string]header
	rounds, work int64
	out          strings.Builder
}

// Run follows a program up to its end, its panic, or its first [Problem].
func Run(code string, t sim.Target) (Result, error) {
	t, err := t.Canonical()
	if err != nil {
		return Result{}, err
	}
	if len(code) > MaxSource {
		return Result{}, fmt.Errorf("the program is %d bytes long: the limit is %d", len(code), MaxSource)
	}
	code = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\uFEFF", "").Replace(code)
	m := &machine{Result: Result{Source: sim.Simulated, Target: t, Code: code, Steps: []Step{}}, literals: map[string]header{}}
	var program []statement
	m.attempt(func() {
		for _, s := range m.parse() {
			program = append(program, m.outermost(s))
		}
	})
	m.attempt(func() { sequence(program)() })
	m.finish()
	return m.Result, nil
}

// attempt runs f until the program panics or has a problem.
func (m *machine) attempt(f func()) {
	switch cause := caught(f).(type) {
	case Problem:
		m.Problem = &cause
	case crash:
		m.Panic, m.PanicLine = cause.String(), m.line
		m.OtherPanics = m.otherPanics()
	}
}

// caught returns the [Problem] or the [crash] that ends f, if one does.
func caught(f func()) (cause any) {
	defer func() {
		switch cause = recover(); cause.(type) {
		case nil, Problem, crash:
		default:
			panic(cause)
		}
	}()
	f()
	return nil
}

// crash is a panic of the program.
type crash string

func (c crash) String() string { return "panic: " + string(c) }

func (m *machine) stop(kind ProblemKind, format string, args ...any) {
	panic(Problem{Line: m.line, Kind: kind, Detail: fmt.Sprintf(format, args...)})
}

// require refuses what the compiler would.
func (m *machine) require(ok bool, format string, args ...any) {
	if !ok {
		m.stop(Invalid, format, args...)
	}
}

func (m *machine) outside(n ast.Node) { m.stop(Outside, "%s", m.text(n)) }

func (m *machine) since(release sim.Release, what string) {
	m.require(m.Target.Go >= release, "%s needs Go %v or later", what, release)
}

func (m *machine) spend(elements int64) {
	if m.work += min(elements, MaxWork+1); m.work > MaxWork {
		m.stop(TooMuchWork, "")
	}
}

const (
	comment = `//.*\n|(?s:/\*.*?\*/)`
	imports = `import\s*(([\w.]+ )?"[^"]*"|\((` + comment + `|[^)])*\))`
)

// surroundings is what comes with pasted statements, and plays no part.
var surroundings = regexp.MustCompile(`\A([\s;]|` + comment + `|package\s+\w+|` + imports + `|%%|func\s+main\s*\(\)|\x60{3}\w*)*|\x60{3}\s*\z`)

// parse returns the statements before the first syntax error.
func (m *machine) parse() []ast.Stmt {
	m.source = "package p; func _() {" + surroundings.ReplaceAllStringFunc(m.Code, func(text string) string {
		return strings.Repeat("\n", strings.Count(text, "\n"))
	}) + "\n}"
	file, err := parser.ParseFile(token.NewFileSet(), "", m.source, parser.SkipObjectResolution)
	if len(file.Decls) == 0 { // it gave up after ten lines with errors, and err has the best words for the first
		file, _ = parser.ParseFile(token.NewFileSet(), "", m.source, parser.SkipObjectResolution|parser.AllErrors)
	}
	body := file.Decls[0].(*ast.FuncDecl).Body
	list := body.List
	if len(list) == 1 {
		if main, ok := list[0].(*ast.BlockStmt); ok {
			list = main.List
		}
	}
	if faults := (scanner.ErrorList{}); errors.As(err, &faults) {
		m.Problem = &Problem{Line: m.lineAt(token.Pos(faults[0].Pos.Offset + 1)), Kind: Syntax, Detail: faults[0].Msg}
	} else if len(file.Decls) > 1 {
		m.Problem = &Problem{Line: m.lineAt(body.Rbrace), Kind: Syntax, Detail: "unexpected }"}
	}
	for i, s := range list {
		if m.Problem != nil && m.lineAt(s.End()-1) >= m.Problem.Line {
			m.line = m.lineAt(s.Pos())
			if strings.HasPrefix(m.text(s), "func") { // a declaration, which is valid elsewhere
				m.Problem = &Problem{Line: m.line, Kind: Outside, Detail: "a function"}
			}
			return list[:i]
		}
	}
	return list
}

// lineAt counts from 1, and ends at the program's last line.
func (m *machine) lineAt(pos token.Pos) int {
	before := m.source[:max(min(int(pos)-1, len(m.source)), 0)]
	return 1 + min(strings.Count(before, "\n"), strings.Count(strings.TrimRight(m.Code, " \t\n"), "\n"))
}

// text is the first line of a node's source.
func (m *machine) text(n ast.Node) string {
	end := min(int(n.End())-1, len(m.source))
	first, _, _ := strings.Cut(m.source[min(int(n.Pos())-1, end):end], "\n")
	return strings.TrimSuffix(first, " {")
}
