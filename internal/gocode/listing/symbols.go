package listing

import (
	"strconv"
	"strings"
)

// Symbol is the code of one function, as the compiler printed it.
type Symbol struct {
	Package, Name string
	Operations    []Operation // the first is its TEXT
}

// Operation is one line of a symbol, such as "\t0x0004 00004 (file.go:12)\tJLS\t78".
type Operation struct {
	Offset int
	File   string
	Line   int // 0 if it has no position
	Text   string
	// InEntry is set for the code that the assembler puts before the function's own.
	InEntry bool
}

// Symbols reads the functions of all packages in what the go command printed.
// It uses no regexp: there are too many lines.
func Symbols(output string) (symbols []*Symbol) {
	var pkg string
	var entered bool
	for line := range strings.Lines(output) {
		place, text, isOperation := strings.Cut(line, ")\t")
		name, _, startsSymbol := strings.Cut(line, " STEXT")
		switch {
		case strings.HasPrefix(line, "# "):
			pkg = strings.Fields(line)[1]
		case line[0] != '\t' && startsSymbol:
			symbols, entered = append(symbols, &Symbol{Package: pkg, Name: name}), false
		case !isOperation || symbols == nil || !strings.HasPrefix(line, "\t0x") || strings.HasPrefix(text, "PCDATA\t"):
		case strings.HasPrefix(text, "FUNCDATA\t"):
			entered = true
		default:
			op := readPlace(place)
			op.Text, op.InEntry = strings.ReplaceAll(strings.TrimSpace(text), "\t", " "), !entered
			s := symbols[len(symbols)-1]
			s.Operations = append(s.Operations, op)
		}
	}
	return symbols
}

// readPlace takes "\t0x0004 00004 (file.go:12". After a line directive, the real place follows in brackets.
func readPlace(text string) (op Operation) {
	offsets, place, _ := strings.Cut(text, " (")
	op.Offset, _ = strconv.Atoi(offsets[strings.LastIndexByte(offsets, ' ')+1:])
	place, _, _ = strings.Cut(place, "[")
	if colon := strings.LastIndexByte(place, ':'); colon >= 0 {
		op.File = place[:colon]
		op.Line, _ = strconv.Atoi(place[colon+1:])
	}
	return op
}
