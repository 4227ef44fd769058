package trace

import (
	"flag"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/slicelab/slicelab/internal/bug"
	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/internal/testenv"
)

var spellingSeed = flag.Uint64("seed", 0, "choose other rewrites of the test programs, which are then traced")

// Each test program is rewritten in ways that keep its output. It must then have a finding only if it had one before.
func TestSpellingDecidesNothing(t *testing.T) {
	var mu sync.Mutex
	var compared int
	var changed []string
	recordings := readRecordings(t, "rewritten")
	t.Cleanup(func() {
		slices.Sort(changed)
		report := t.Logf
		if 50*len(changed) > compared {
			report = t.Errorf
		}
		report("%d of %d verdicts changed:\n%s", len(changed), compared, strings.Join(changed, "\n"))
	})
	for _, kind := range bug.Kinds {
		originals := readRecordings(t, kind.Name)
		for _, file := range testenv.Must(txtar.ParseFile(filepath.Join(catalogue, kind.Name+".txtar"))).Files {
			name := kind.Name + "/" + file.Name
			t.Run(name, func(t *testing.T) {
				code, ways := rewritten(string(file.Data), rand.New(rand.NewPCG(*spellingSeed, uint64(sum(name)))))
				recorded, known := recordings.of(code)
				if !known || *all || *rerecord {
					t.Parallel()
					recorded, _ = traceProgram(t, code, kind.Flag)
					recordings.add(name, recorded)
				}
				r := recorded.judge(t, code, nil)
				if original, _ := originals.of(string(file.Data)); ways == nil || original.Printed != recorded.Printed {
					t.Logf("%v did not keep the output", ways)
					return
				}
				mu.Lock()
				defer mu.Unlock()
				if compared++; (len(r.Findings) > 0) != strings.Contains(string(file.Data), "// want: ") {
					changed = append(changed, fmt.Sprint(name, ways, named(r.Findings), named(r.Notes)))
					t.Log(code)
				}
			})
		}
	}
}

// A rewrite returns its edits for one node.
type rewrite struct {
	name     string
	declares string
	edits    func(rewriter, ast.Node) []edit.Edit
}

var rewrites = []rewrite{
	{"loops", "", rewriter.otherLoop},
	{"helper",
		"func show(values ...any) { fmt.Println(values...) }\nfunc order[E cmp.Ordered](s []E) { slices.Sort(s) }\n" +
			"func set[E any](s []E, i int, v E) { s[i] = v }\n", rewriter.helper},
	{"temporary", "", rewriter.temporary},
	{"type", "type ints []int\ntype strs []string\n", rewriter.namedType},
	{"whole", "", rewriter.wholeCut},
	{"var", "", rewriter.declaration},
}

var lineDirective = regexp.MustCompile(`/\*line .*?\*/|(?m)^//line .*\n`)

// rewritten makes up to three kinds of rewrite, each wherever it applies.
func rewritten(code string, random *rand.Rand) (_ string, ways []string) {
	for _, i := range random.Perm(len(rewrites)) {
		_, file, _ := prepare(code)
		r := rewriter{syntax.New(file), edit.In(file)}
		var edits []edit.Edit
		for n := range r.Nodes() {
			edits = append(edits, rewrites[i].edits(r, n)...)
		}
		next := lineDirective.ReplaceAllString(string(edit.Apply(file.Source, edits)), "") + rewrites[i].declares
		if _, _, err := prepare(next); edits != nil && err == nil && len(ways) < 3 {
			code, ways = next, append(ways, rewrites[i].name)
		}
	}
	return code, ways
}

type rewriter struct {
	*syntax.File
	in edit.File
}

func (r rewriter) replace(start, end token.Pos, format string, args ...any) []edit.Edit {
	return []edit.Edit{r.in.Replace(start, end, fmt.Sprintf(format, args...))}
}

func (r rewriter) otherLoop(n ast.Node) []edit.Edit {
	if step, ok := n.(*ast.IncDecStmt); ok {
		return r.replace(step.TokPos, step.End(), " %c= 1", step.Tok.String()[0])
	}
	loop, ok := n.(*ast.RangeStmt)
	if !ok || loop.Tok != token.DEFINE || !r.Repeatable(loop.X) {
		return nil
	}
	key, over := r.Text(loop.Key), r.Text(loop.X)
	if key == "_" {
		key = fmt.Sprint("at", r.Line(loop.Pos()))
	}
	switch _, counts := r.Constant(loop.X); {
	case counts:
		return r.replace(loop.Key.Pos(), loop.X.End(), "%s := 0; %[1]s < %s; %[1]s++", key, over)
	case !r.IsSlice(loop.X):
		return nil
	case loop.Value == nil:
		return r.replace(loop.X.Pos(), loop.X.End(), "len(%s)", over)
	}
	return r.replace(loop.Key.Pos(), loop.Body.Lbrace+1,
		"%s := range %s { %s := %[2]s[%[1]s];", key, over, r.Text(loop.Value))
}

func (r rewriter) helper(n ast.Node) []edit.Edit {
	switch n := n.(type) {
	case *ast.CallExpr:
		if r.Calls(n, "fmt.Println") {
			return r.replace(n.Pos(), n.Lparen, "show")
		}
		if r.Calls(n, "sort.Ints", "sort.Strings", "sort.Float64s", "slices.Sort") {
			return r.replace(n.Pos(), n.Lparen, "order")
		}
	case *ast.AssignStmt:
		if element, ok := n.Lhs[0].(*ast.IndexExpr); ok && len(n.Lhs) == 1 && n.Tok == token.ASSIGN &&
			r.IsSlice(element.X) {
			return append(r.replace(n.Pos(), n.Rhs[0].Pos(), "set(%s, %s, ", r.Text(element.X), r.Text(element.Index)),
				r.in.Insert(n.End(), ")"))
		}
	}
	return nil
}

// temporary gives a name to a cut or a call that is assigned or returned.
func (r rewriter) temporary(n ast.Node) []edit.Edit {
	var values []ast.Expr
	switch n := n.(type) {
	case *ast.AssignStmt:
		values = n.Rhs
	case *ast.ReturnStmt:
		values = n.Results
	}
	if len(values) != 1 || !r.InList(n) || !r.IsSlice(values[0]) ||
		!syntax.Is[*ast.CallExpr](values[0]) && !syntax.Is[*ast.SliceExpr](values[0]) {
		return nil
	}
	name, start := fmt.Sprint("v", r.Offset(n.Pos())), r.Source[r.Offset(n.Pos()):r.Offset(values[0].Pos())]
	return append(r.replace(n.Pos(), values[0].Pos(), "%s := ", name),
		r.in.Insert(n.End(), fmt.Sprintf("; %s%s", start, name)))
}

func (r rewriter) namedType(n ast.Node) []edit.Edit {
	if t, ok := n.(*ast.ArrayType); ok {
		if name := map[string]string{"[]int": "ints", "[]string": "strs"}[r.Text(t)]; name != "" {
			return r.replace(n.Pos(), n.End(), "%s", name)
		}
	}
	return nil
}

// wholeCut writes s[0:len(s)] for a variable that is assigned, returned, or passed to other than a built-in.
func (r rewriter) wholeCut(n ast.Node) []edit.Edit {
	name, _ := n.(*ast.Ident)
	if !syntax.Is[*types.Var](r.Info.Uses[name]) || !r.IsSlice(name) {
		return nil
	}
	if r.AssignedTo(name) == nil && !syntax.Is[*ast.ReturnStmt](r.Parent(n)) &&
		!syntax.IsFuncCall(r.Info, r.Parent(n)) {
		return nil
	}
	return r.replace(n.Pos(), n.End(), "%s[0:len(%[1]s)]", name.Name)
}

func (r rewriter) declaration(n ast.Node) []edit.Edit {
	assign, ok := n.(*ast.AssignStmt)
	if !ok || assign.Tok != token.DEFINE || !r.InList(n) {
		return nil
	}
	if slices.ContainsFunc(assign.Lhs, func(e ast.Expr) bool { return r.Info.Uses[e.(*ast.Ident)] != nil }) {
		return nil
	}
	return append(r.replace(assign.TokPos, assign.TokPos+2, "="), r.in.Insert(n.Pos(), "var "))
}
