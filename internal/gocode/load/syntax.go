package load

import (
	"go/ast"
	"go/types"
	"strings"
)

// IsBlank reports whether n is the name _.
func IsBlank(n ast.Node) bool {
	name, ok := n.(*ast.Ident)
	return ok && name.Name == "_"
}

// IsString reports whether t, which may be nil, is a string type.
func IsString(t types.Type) bool {
	if t == nil {
		return false
	}
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&types.IsString != 0
}

// Indentation returns the spaces and tabs that text starts with.
func Indentation(text string) string { return text[:len(text)-len(strings.TrimLeft(text, " \t"))] }
