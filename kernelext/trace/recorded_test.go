package trace

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"hash/crc32"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/slicelab/slicelab/internal/bug"
	"github.com/slicelab/slicelab/internal/bug/probe"
	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/kernelext/trace/internal/program"
	"github.com/slicelab/slicelab/kernelext/trace/internal/snippet"
	"github.com/slicelab/slicelab/kernelext/trace/internal/trial"
)

// recording is all that running a program adds to its source: what was observed, and what
// each cure did. In it, a site is the index of a node, which a renaming leaves as it is.
type recording struct {
	Program      string
	Sum          uint32
	Exit         int    `json:",omitempty"`
	Printed      uint32 `json:",omitempty"` // the sum of its output, unless that varies
	Observations []probe.Observation
	Trials       map[string]recordedTrial `json:",omitempty"` // by kind and node
}

type recordedTrial struct {
	Outcome string
	Printed uint32
	Exit    int   `json:",omitempty"`
	Heap    *Heap `json:",omitempty"`
	Removed bool  `json:",omitempty"`
}

func sum(text string) uint32 { return crc32.ChecksumIEEE([]byte(text)) }

func nodesOf(code *syntax.File) []ast.Node {
	return slices.DeleteFunc(slices.Insert(slices.Collect(code.Nodes()), 0, nil), func(n ast.Node) bool {
		return syntax.Is[*ast.CommentGroup](n) || syntax.Is[*ast.Comment](n)
	})
}

func keyOf(c *trial.Case, nodes []ast.Node) string {
	if c.Cause.What == probe.Changed { // names may decide its kind, and not its cure
		return fmt.Sprint(slices.Index(nodes, c.Cause.Node))
	}
	return fmt.Sprint(c.Kind, " ", slices.Index(nodes, c.Node))
}

func record(p *program.Program, code string, seen twoRuns, cases []*trial.Case) recording {
	r, nodes := recording{Sum: sum(code), Trials: map[string]recordedTrial{}}, nodesOf(p.Code)
	if !trial.IsChancy(p.Code) {
		r.Printed = sum(program.Masked(Output{Stdout: seen.plain.Stdout, Panic: seen.plain.Panic}))
	}
	if seen.plain.Failed() {
		r.Exit = seen.plain.Exit
	}
	for _, s := range seen.observations {
		s.Site, s.Other, s.Kept, s.Step = slices.Index(nodes, s.Node), slices.Index(nodes, s.OtherNode), nil, 0
		r.Observations = append(r.Observations, s.Observation)
	}
	for _, c := range cases {
		if c.Outcome != "" || c.Removed {
			r.Trials[keyOf(c, nodes)] = recordedTrial{c.Outcome,
				sum(program.Masked(c.Run.Output)), c.Run.Exit, c.Heap, c.Removed}
		}
	}
	return r
}

// judge gives the verdicts on a program without building it, with other names if rename is set.
func (r recording) judge(t *testing.T, code string, rename func(number int) string) (result Result) {
	prepared, file, err := prepare(code)
	if err != nil {
		t.Fatal(err)
	}
	p := &program.Program{Snippet: prepared, Code: syntax.New(file)}
	if rename != nil {
		file, _ = typeCheck(renamed(file, rename)) // a renamed method may no longer fit a library's interface
		sensors := sensorsOf(p.Code)
		if p.Code = syntax.New(file); sensorsOf(p.Code) != sensors {
			t.Errorf("names such as %s change what is watched", rename(1))
		}
	}
	nodes, observations := nodesOf(p.Code), []bug.Observation{}
	for _, s := range r.Observations {
		observations = append(observations, bug.Observation{Observation: s,
			Node: nodes[s.Site], OtherNode: nodes[s.Other]})
	}
	cases := trial.Cases(p.Code, observations)
	for _, c := range cases {
		if tried, ok := r.Trials[keyOf(c, nodes)]; ok && c.Evidence != bug.MayBeMeant {
			c.Removed = tried.Removed
			c.Trial = trial.Trial{Outcome: tried.Outcome, Heap: tried.Heap,
				Run: program.Run{Output: Output{Stdout: fmt.Sprint(tried.Printed), Exit: tried.Exit}}}
		}
	}
	trial.Decide(p.Code, cases, program.Run{Output: Output{Exit: r.Exit}}, false)
	result.addVerdicts(p, cases)
	result.word("")
	return result
}

func prepare(code string) (prepared *snippet.Snippet, file *load.File, err error) {
	for _, bySymbols := range []bool{false, true} {
		if prepared, err = snippet.Prepare(code, bySymbols); err != nil {
			break
		}
		if file, err = typeCheck(prepared.Source); err == nil {
			break
		}
	}
	return prepared, file, err
}

func sensorsOf(code *syntax.File) (text string) {
	for i, n := range nodesOf(code)[1:] {
		if sensors := bug.NewPass(code).Sensors(n); sensors != nil {
			text += fmt.Sprint(i, sensors)
		}
	}
	return text
}

var standard = struct {
	sync.Mutex
	types.Importer
}{Importer: importer.Default()}

func typeCheck(source string) (_ *load.File, err error) {
	standard.Lock()
	defer standard.Unlock()
	f := &load.File{Path: "main.go", Source: []byte(source), Fset: token.NewFileSet(), Go: "go1.26", Info: &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{},
		Defs:  map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{},
		Scopes:     map[ast.Node]*types.Scope{}, Implicits: map[ast.Node]types.Object{},
	}}
	f.Syntax = testenv.Must(parser.ParseFile(f.Fset, f.Path, source, parser.ParseComments))
	f.Types, err = (&types.Config{Importer: standard.Importer, Error: func(error) {}}).Check("main",
		f.Fset, []*ast.File{f.Syntax}, f.Info)
	return f, err
}

// renamed gives every name of the program's own another, and drops its doc comments.
func renamed(f *load.File, rename func(number int) string) string {
	var edits []edit.Edit
	names := strings.Fields("_ main init Write Len") // these mean something to Go or to its library
	kept := len(names)
	for n := range ast.Preorder(f.Syntax) {
		if comment, ok := n.(*ast.Comment); ok && strings.HasPrefix(comment.Text, "// ") {
			edits = append(edits, edit.In(f).Replace(n.Pos(), n.End(), ""))
		}
		id, _ := n.(*ast.Ident)
		object := f.Info.ObjectOf(id)
		if _, declares := f.Info.Defs[id]; !declares && (object == nil || object.Pkg() != f.Types) ||
			syntax.Is[*types.PkgName](object) {
			continue
		}
		if !slices.Contains(names, id.Name) {
			names = append(names, id.Name)
		}
		if number := slices.Index(names, id.Name); number >= kept {
			name := []rune(rename(number))
			if id.IsExported() {
				name[0] = []rune(strings.ToUpper(string(name[0])))[0]
			}
			edits = append(edits, edit.In(f).Replace(id.Pos(), id.End(), string(name)))
		}
	}
	return string(edit.Apply(f.Source, edits))
}

// recordings is those of one kind, which are kept one to a line.
type recordings struct {
	sync.Mutex
	byProgram map[string]recording
	added     bool
}

func readRecordings(t *testing.T, kind string) *recordings {
	all, path := &recordings{byProgram: map[string]recording{}}, filepath.Join(catalogue, "recorded", kind+".jsonl")
	text, _ := os.ReadFile(path) // a program that is not recorded is traced
	for line := range bytes.Lines(text) {
		var r recording
		if err := json.Unmarshal(line, &r); err != nil {
			t.Fatal(err)
		}
		all.byProgram[r.Program] = r
	}
	t.Cleanup(func() {
		var lines []byte
		for _, name := range slices.Sorted(maps.Keys(all.byProgram)) {
			lines = append(append(lines, testenv.Must(json.Marshal(all.byProgram[name]))...), '\n')
		}
		if *rerecord && all.added {
			testenv.WriteFile(t, path, string(lines))
		}
	})
	return all
}

func (all *recordings) of(code string) (recording, bool) {
	all.Lock()
	defer all.Unlock()
	for _, r := range all.byProgram {
		if r.Sum == sum(code) {
			return r, true
		}
	}
	return recording{}, false
}

func (all *recordings) add(name string, r recording) {
	all.Lock()
	defer all.Unlock()
	r.Program = name
	all.byProgram[name], all.added = r, true
}
