package sandbox

import (
	"cmp"
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"regexp"
	"slices"
	"strings"
)

// This file makes a Go file of what people paste: a whole package, bare statements, or
// functions beside statements. The file has the code twice. The first copy keeps the
// declarations, and the second is the body of main. So each part stays on its line.

// fences are those of Markdown, around the code.
var fences = regexp.MustCompile("\\A\\s*```\\w*|```\\s*\\z")

// part is a declaration or a statement that nothing encloses.
type part struct {
	start   int
	outline string // its first tokens outside brackets: "func IDENT ) } "
	isStray bool   // it closes a bracket that is not open, and must not close main
}

var brackets = map[token.Token]int{
	token.LPAREN: 1, token.LBRACK: 1, token.LBRACE: 1, token.RPAREN: -1, token.RBRACK: -1, token.RBRACE: -1,
}

// split also returns the number of brackets that are left open, and a bound on the depth of the syntax.
func split(code string) (parts []part, open, deepest int) {
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(code))
	s.Init(file, []byte(code), nil, 0)
	for ended, chain := true, 0; ; {
		pos, tok, _ := s.Scan()
		if tok == token.EOF {
			return parts, open, deepest
		}
		chain++
		if tok == token.SEMICOLON || tok == token.COMMA { // in a + b + c, each operand is deeper
			chain = 0
		}
		deepest = max(deepest, chain+4*open)
		if ended {
			parts = append(parts, part{start: file.Offset(pos)})
		}
		last := &parts[len(parts)-1]
		last.isStray = last.isStray || open+brackets[tok] < 0
		open = max(open+brackets[tok], 0)
		if open == 0 && len(last.outline) < len(methodStart) {
			last.outline += tok.String() + " "
		}
		ended = open == 0 && tok == token.SEMICOLON || last.outline == gonbMain
	}
}

// The outlines that start some parts.
const (
	gonbMain    = "% % "
	funcStart   = "func IDENT"
	methodStart = "func ) IDENT )"
)

// startsWith takes any of the outlines.
func (p part) startsWith(outlines ...string) bool {
	return slices.ContainsFunc(outlines, func(start string) bool { return strings.HasPrefix(p.outline, start) })
}

func (p part) declaresFunc() bool { return p.startsWith(funcStart, methodStart) }

func (p part) endsDeclarations() bool { return p.startsWith(funcStart, methodStart, gonbMain) }

func (p part) isStatement() bool {
	return !p.startsWith(funcStart, methodStart, "package", "import", "type", "const", "var")
}

var (
	startOfMain = regexp.MustCompile(`\Afunc\s+main\b`)
	notNewline  = regexp.MustCompile(`[^\n]+`)
)

func blank(text string) string { return notNewline.ReplaceAllString(text, "") }

func asFile(code string) string {
	parts, _, _ := split(code)
	hasMain := slices.ContainsFunc(parts, func(p part) bool { return startOfMain.MatchString(code[p.start:]) })
	hasFuncs := slices.ContainsFunc(parts, part.declaresFunc)
	var declarations, statements string
	for i, p := range slices.Backward(parts) {
		text := code[p.start:]
		code = code[:p.start]
		// Functions can use every type and constant, and the variables that come first.
		isShared := p.startsWith("type", "const")
		if p.startsWith("var") {
			comesFirst := !slices.ContainsFunc(parts[:i], part.isStatement)
			isShared = comesFirst && slices.ContainsFunc(parts[i:], part.endsDeclarations)
		}
		outside, inMain := blank(text), blank(text)
		switch {
		case p.startsWith("package", gonbMain):
		case hasMain || p.isStray || p.startsWith("import") || p.declaresFunc() || hasFuncs && isShared:
			outside = text
		default:
			inMain = text
		}
		declarations, statements = outside+declarations, inMain+statements
	}
	if hasMain {
		return "package main\n" + code + declarations
	}
	return "package main\n" + code + declarations + "\nfunc main() {\n" + code + statements + "\n}"
}

// parse returns the file. After a syntax error, it returns that of the lines before, with their blocks closed.
func (p *program) parse(code string) *ast.File {
	code = fences.ReplaceAllStringFunc(code, blank)
	lines := strings.SplitAfter(code, "\n")
	p.lines, p.lastLine = len(lines), 1+strings.Count(strings.TrimRight(code, " \t\n"), "\n")
	for {
		file, err := parser.ParseFile(p.Fset, "", asFile(code), parser.ParseComments)
		var faults scanner.ErrorList
		if !errors.As(err, &faults) {
			return file
		}
		line := p.lineOf(file.FileStart + token.Pos(faults[0].Pos.Offset))
		p.problem = cmp.Or(p.problem, &Problem{Line: line, Kind: Syntax, Detail: faults[0].Msg})
		lines = lines[:max(min(line, len(lines))-1, 0)]
		code = strings.Join(lines, "")
		if _, open, _ := split(code); open > 0 {
			code += "panic(" + stopName + "())" + strings.Repeat("}", open)
		}
		code += strings.Repeat("\n", p.lines-1-len(lines))
	}
}

// lineOf gives the same line for both copies of the code.
func (p *program) lineOf(pos token.Pos) int {
	line := p.Fset.PositionFor(pos, false).Line - 1
	if secondCopy := p.lines + 1; line > secondCopy {
		line -= secondCopy
	}
	return max(min(line, p.lastLine), 1)
}

// maxExpansion keeps out types and constants that double with each line, which would hang the type checker.
const maxExpansion = 2e5

// expansion has the size of each type and constant, if the names in it were written out.
type expansion map[ast.Node]float64

func (e expansion) of(root ast.Node) (size float64) {
	if size, known := e[root]; known {
		return size
	}
	e[root] = 0 // for a type that points at itself
	ast.Inspect(root, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Field:
			size += float64(max(len(n.Names), 1)) * e.of(n.Type)
		case *ast.IndexExpr:
			size += e.of(n.X) * e.of(n.Index)
		case *ast.Ident:
			size++
			if n.Obj != nil && (n.Obj.Kind == ast.Typ || n.Obj.Kind == ast.Con) {
				size += e.of(n.Obj.Decl.(ast.Node))
			}
		default:
			return true
		}
		return false
	})
	e[root] = size
	return size
}
