package portable

import (
	"go/ast"
	"slices"
	"strings"
	"unicode"
)

// given looks a name up among the types that the caller knows.
func (e evaluator) given(n ast.Expr) (t typ, ok bool) {
	text := e.source(n)
	if name, qualified := n.(*ast.SelectorExpr); qualified {
		if id, ok := name.X.(*ast.Ident); ok {
			text = e.Qualifier(id) + "." + name.Sel.Name
		}
	}
	mentioned := false
	for written, shape := range e.known {
		if strings.ReplaceAll(written, " ", "") == strings.ReplaceAll(text, " ", "") {
			return typ{Shape: shape}, true
		}
		mentioned = mentioned || slices.Contains(strings.FieldsFunc(written, endsName), text)
	}
	return typ{}, mentioned && e.behind
}

func endsName(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_./", r)
}
