package load

import (
	"go/ast"
	"regexp"
)

var testName = regexp.MustCompile(`^(Test|Example|Fuzz)($|\P{Ll})`)

// IsTestFunc reports whether go test runs a function as a test, an example or a fuzz target.
func IsTestFunc(f *File, decl *ast.FuncDecl) bool {
	return f.IsTest() && decl.Recv == nil && decl.Body != nil && decl.Name.Name != "TestMain" &&
		testName.MatchString(decl.Name.Name)
}
