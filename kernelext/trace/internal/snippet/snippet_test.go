package snippet

import (
	"errors"
	"strings"
	"testing"
)

func FuzzPrepare(f *testing.F) {
	for _, seed := range []string{"var a, b = 1, 2\nfunc f() { _ = a }\nx := b",
		"import \"os\"\nfor i := 0; ; {}", "}\nfunc g() {", "```go\nx\n```", "import (;\"os\")"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, code string) {
		p, err := Prepare(code, false)
		var bad *CompileError
		if errors.As(err, &bad) && (bad.Line < 1 || bad.Line > strings.Count(code, "\n")+strings.Count(code, "\r")+1) {
			t.Errorf("line %d is not in the source", bad.Line)
		}
		if err == nil && p.file.Name.Name != "main" {
			t.Errorf("package %s", p.file.Name.Name)
		}
	})
}
