package workload

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/gocode/load"
)

// The hook that counts what -benchmem counts: a benchmark's last run, from its last
// reset, while its timer is on. A profile cannot forget, so which run and reset
// come last is learnt from a rehearsal, in which nothing is counted.
const (
	rehearsalEnv = "SLICELAB_REHEARSAL" // the file that a rehearsal writes and a later run reads
	timerHook    = `package slicelabheap

import (
	"os"
	"runtime"
	"strings"
	"testing"
)

var (
	current                   *testing.B
	depth                     int
	armed, timing, on, looped bool
	begins                    = map[string]int{} // so far, by benchmark; below 0 if it only runs others
	rehearsed                 map[string]int
	spent                     *[2]*int
)

func init() {
	if text, err := os.ReadFile(os.Getenv("` + rehearsalEnv + `")); err == nil {
		rehearsed = map[string]int{}
		for _, name := range strings.Split(string(text), "\n") {
			note(rehearsed, name)
		}
	}
	update()
	stopCounting()
}

func note(counts map[string]int, event string) {
	if strings.HasPrefix(event, "-") {
		counts[event[1:]] = -1
	} else if counts[event] >= 0 {
		counts[event]++
	}
}

func record(event string) {
	if note(begins, event); rehearsed == nil {
		f, _ := os.OpenFile(os.Getenv("` + rehearsalEnv + `"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0600)
		f.WriteString(event + "\n")
		f.Close()
	}
}

func begin() {
	name := current.Name()
	record(name)
	armed = rehearsed[name] > 0 && begins[name] >= rehearsed[name]
	update()
}

func update() {
	was := on
	if on = armed && timing; pauseCounts != nil {
		pauseCounts(!on)
	} else if on {
		runtime.MemProfileRate = 1
	} else if was {
		stopCounting()
	}
}

// Each processor records one more allocation after the rate has changed. So all
// but one are made anew, and that one is given something to record.
func stopCounting() {
	runtime.MemProfileRate = 0
	processors := runtime.GOMAXPROCS(1)
	for i := 0; i < 2; i++ {
		spent = new([2]*int)
	}
	runtime.GOMAXPROCS(processors)
}

func Enter(b *testing.B) {
	if current == nil && b != nil && b.Name() != "" {
		current, timing, looped = b, true, false
		begin()
	}
	if current != nil && current == b {
		depth++
	}
}

func Leave(b *testing.B) {
	if current != nil && current == b {
		if depth--; depth == 0 {
			current, armed = nil, false
			update()
		}
	}
}

func Looping() {
	if current != nil && !looped {
		looped = true
		begin()
	}
}

func Looped() { Timed(current).time(false) }

type B struct{ b *testing.B }

func Timed(b *testing.B) B { return B{b} }

func (t B) time(running bool) {
	if current != nil && current == t.b {
		timing = running
		update()
	}
}

func (t B) StartTimer() { t.b.StartTimer(); t.time(true) }
func (t B) StopTimer()  { t.b.StopTimer(); t.time(false) }

func (t B) ResetTimer() {
	if t.b.ResetTimer(); current != nil && current == t.b {
		begin()
	}
}

func (t B) Run(name string, f func(*testing.B)) bool {
	if current != nil && current == t.b {
		record("-" + current.Name())
		defer func(b *testing.B, d int) { current, depth = b, d }(current, depth)
		current, depth = nil, 0
	}
	return t.b.Run(name, func(b *testing.B) {
		Enter(b)
		defer Leave(b)
		f(b)
	})
}
`
)

// timers returns the edits that tell the hook what a file's benchmarks do with their timers.
func timers(file *load.File) (edits []edit.Edit) {
	f := edit.In(file)
	for n := range ast.Preorder(f.Syntax) {
		switch n := n.(type) {
		case *ast.FuncDecl:
			edits = append(edits, entering(f, n)...)
		case *ast.ForStmt: // the compiler treats this loop apart, so its condition must stay as it is
			if call, ok := n.Cond.(*ast.CallExpr); ok && methodOfB(file, call.Fun) == "Loop" {
				edits = append(edits, f.Insert(n.Body.Lbrace+1, " slicelabheap.Looping();"),
					f.Insert(n.End(), "; slicelabheap.Looped()"))
			}
		case *ast.SelectorExpr:
			if slices.Contains([]string{"StartTimer", "StopTimer", "ResetTimer", "Run"}, methodOfB(file, n)) {
				after := ")"
				if !isB(f.Info.TypeOf(n.X)) {
					after = ".B)" // it is embedded
				}
				edits = append(edits, f.Wrap(n.X, "slicelabheap.Timed(", after))
			}
		}
	}
	return edits
}

// entering returns the edits that tell the hook when a function begins and ends, if it is a benchmark.
func entering(f edit.File, fn *ast.FuncDecl) (edits []edit.Edit) {
	isNamedSo := f.IsTest() && fn.Recv == nil && fn.Body != nil && strings.HasPrefix(fn.Name.Name, "Benchmark")
	if !isNamedSo || fn.Type.Params.NumFields() != 1 || !isB(f.Info.TypeOf(fn.Type.Params.List[0].Type)) {
		return nil
	}
	b, name := fn.Type.Params.List[0], "slicelabB"
	if b.Names != nil && b.Names[0].Name != "_" {
		name = b.Names[0].Name
	} else {
		edits = append(edits, f.Replace(b.Pos(), b.End(), name+" "+f.Text(b.Type)))
	}
	calls := fmt.Sprintf(" slicelabheap.Enter(%s); defer slicelabheap.Leave(%[1]s);", name)
	return append(edits, f.Insert(fn.Body.Lbrace+1, calls))
}

func isB(t types.Type) bool { return t != nil && types.Unalias(t).String() == "*testing.B" }

// methodOfB returns the name of the method of a *testing.B that e selects, or "".
func methodOfB(f *load.File, e ast.Expr) string {
	selector, _ := e.(*ast.SelectorExpr)
	s := f.Info.Selections[selector]
	if s == nil || s.Kind() != types.MethodVal || !isB(s.Obj().(*types.Func).Signature().Recv().Type()) {
		return ""
	}
	field, _, _ := types.LookupFieldOrMethod(s.Recv(), true, f.Types, "B")
	if !isB(s.Recv()) && (field == nil || !isB(field.Type())) {
		return ""
	}
	return selector.Sel.Name
}
