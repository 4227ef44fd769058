// Package snippet makes a whole program of pasted code.
package snippet

import (
	"errors"
	"fmt"
	"go/ast"
	"go/build/constraint"
	"go/parser"
	"go/scanner"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/decls"
)

// FileName is the file that line directives attribute the user's code to.
const FileName = "snippet.go"

// MaxSource is the most bytes of code.
const MaxSource = 64 << 10

// Snippet is the user's code made into a main package. Line directives keep
// every position that the toolchain reports on the user's own lines.
type Snippet struct {
	Code   string // as the user wrote it
	Source string
	Whole  bool // it has its own main
	Idle   bool // it has neither a main nor statements
	file   *ast.File
}

var codeFence = regexp.MustCompile("\\A(\\s*)```\\w*((?s).*?)```\\s*\\z")

// Prepare fills in what pasted code leaves out. Of the standard packages that
// share a name it takes the likeliest, unless it is told to go by their symbols.
func Prepare(code string, bySymbols bool) (*Snippet, error) {
	if len(code) > MaxSource {
		return nil, fmt.Errorf("the source is %d bytes long: the limit is %d", len(code), MaxSource)
	}
	code = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(code, "\uFEFF"))
	code = codeFence.ReplaceAllString(code, "$1$2")
	header, rest := cutHeader(code)
	d := draft{header: header, bySymbols: bySymbols, chunks: split(rest),
		lastLine: strings.Count(strings.TrimRight(code, " \t\n"), "\n") + 1}
	if len(d.chunks) == 0 {
		return nil, errors.New("the source is empty")
	}
	d.hasMain = slices.ContainsFunc(d.chunks, func(c chunk) bool { return c.isMain })
	for {
		p := &Snippet{Code: code, Source: d.render(), Whole: d.hasMain}
		var err error
		if p.file, err = parser.ParseFile(token.NewFileSet(), "main.go", p.Source, 0); err != nil {
			return nil, p.syntaxError(err)
		}
		if changed, err := d.complete(p.file); err != nil || !changed {
			p.Idle = !d.hasMain && !slices.ContainsFunc(d.chunks, d.inMain)
			return p, err
		}
	}
}

var (
	leadingComments = regexp.MustCompile(`\A(\s+|//.*|/\*(?s:.*?)\*/)*`)
	fileDirective   = regexp.MustCompile(`(?m)^[ \t]*(//go:(?:build|debug)[ \t].*)`)
)

// cutHeader takes out the directives that set a file's language version and its
// GODEBUG defaults. Other constraints go, as for a file that is named to go run.
func cutHeader(code string) (header, rest string) {
	top := leadingComments.FindString(code)
	for _, m := range fileDirective.FindAllStringSubmatch(top, -1) {
		if expr, err := constraint.Parse(m[1]); err != nil {
			header += m[1] + "\n\n"
		} else if release := constraint.GoVersion(expr); release != "" {
			header += "//go:build " + release + "\n\n"
		}
	}
	return header, fileDirective.ReplaceAllString(top, "") + code[len(top):]
}

// chunk is a declaration or a statement at the top level, with the comments before it.
type chunk struct {
	text         string
	line, column int
	first        token.Token
	declares     bool // whether it goes outside main
	isMain       bool
}

// split cuts the code at the semicolons outside all brackets.
func split(code string) (chunks []chunk) {
	file := token.NewFileSet().AddFile("", -1, len(code))
	var s scanner.Scanner
	s.Init(file, []byte(code), nil, 0)
	var outer []token.Token // the chunk's tokens outside brackets
	name, start, depth := "", 0, 0
	for done := false; !done; {
		pos, tok, lit := s.Scan()
		if done = tok == token.EOF; done || tok == token.SEMICOLON && depth <= 0 {
			end, at := file.Offset(pos), file.PositionFor(file.Pos(start), false)
			if lit == ";" {
				end++
			}
			if outer = append(outer, tok); outer[0] != token.PACKAGE && (len(outer) > 1 || lit == ";") {
				chunks = append(chunks, chunk{code[start:end], at.Line, at.Column, outer[0],
					isDeclaration(outer), outer[0] == token.FUNC && name == "main"})
			}
			outer, name, start = nil, "", end
			continue
		}
		if depth <= 0 {
			if outer = append(outer, tok); len(outer) == 2 {
				name = lit
			}
		}
		switch tok {
		case token.LPAREN, token.LBRACE, token.LBRACK:
			depth++
		case token.RPAREN, token.RBRACE, token.RBRACK:
			depth--
		}
	}
	return chunks
}

func isDeclaration(outer []token.Token) bool {
	starts := func(tokens ...token.Token) bool { return slices.Equal(outer[:min(len(outer), len(tokens))], tokens) }
	return starts(token.IMPORT) || starts(token.TYPE) || starts(token.FUNC, token.IDENT) ||
		starts(token.FUNC, token.LPAREN, token.IDENT, token.LPAREN)
}

func (p *Snippet) syntaxError(err error) error {
	var list scanner.ErrorList
	if !errors.As(err, &list) {
		return err
	}
	return p.ErrorAt(list[0].Pos.Line, "syntax error: "+list[0].Msg)
}

// ErrorAt returns the error for a line of the user's.
func (p *Snippet) ErrorAt(line int, message string) error {
	lines := strings.Split(strings.TrimRight(p.Code, " \t\n"), "\n")
	line = max(1, min(line, len(lines)))
	return &CompileError{line, message, strings.TrimSpace(lines[line-1])}
}

// CompileError is an error in code that does not compile.
type CompileError struct {
	Line    int
	Message string
	Code    string // the text of that line
}

func (e *CompileError) Error() string {
	return fmt.Sprintf("line %d: %s, in: %.100s", e.Line, e.Message, e.Code)
}

// Undeclared returns the names that the code uses, and neither declares nor imports.
func (p *Snippet) Undeclared() (names []string) {
	for _, id := range p.file.Unresolved {
		if !slices.ContainsFunc(p.file.Imports, func(spec *ast.ImportSpec) bool {
			return decls.ImportName(spec) == id.Name
		}) {
			names = append(names, id.Name)
		}
	}
	return names
}
