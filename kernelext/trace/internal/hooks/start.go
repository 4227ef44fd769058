package hooks

import (
	"fmt"
	"go/ast"
	"slices"
	"strconv"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/kernelext/trace/internal/program"
)

// beginAt marks where the steps begin: at "Func", "Type.Method" or "pkg.Func", or at "12" or "file.go:12".
func (in *instrumenter) beginAt(from string) error {
	if from = strings.TrimSpace(from); from == "" {
		return nil
	}
	begins := in.functionNamed(strings.NewReplacer("(", "", "*", "", ")", "").Replace(from))
	colon := strings.LastIndex(from, ":")
	if line, err := strconv.Atoi(from[colon+1:]); err == nil {
		begins = in.lineNamed(strings.TrimPrefix(from[:max(colon, 0)], "./"), line)
	}
	found := false
	for site, n := range in.Nodes {
		if !in.Plan.Sites[site].Steps || !begins(site) {
			continue
		}
		in.Plan.Sites[site].Begins, found = true, true
		for fn := in.FuncAt(n); fn != nil; fn = in.Enclosing(fn, syntax.IsFunc) {
			in.Plan.Sites[in.entries[fn]].Leads = true
		}
	}
	if !found {
		return fmt.Errorf(
			"the steps cannot begin at %q: name a function, or a line that has a statement, as in Add, Store.Add, "+
				"12 or store.go:12",
			from,
		)
	}
	return nil
}

func (in *instrumenter) functionNamed(name string) func(site int) bool {
	return func(site int) bool {
		decl, ok := in.Nodes[site].(*ast.FuncDecl)
		return ok && strings.HasSuffix("."+in.At(decl.Pos()).Types.Name()+"."+in.FullName(decl), "."+name)
	}
}

// lineNamed takes any file whose path ends so. Without one it takes the first, which holds main or the tests.
func (in *instrumenter) lineNamed(file string, line int) func(site int) bool {
	places := []program.Place{{File: in.program.NameOf(in.File.File), Line: line}}
	if file != "" && len(in.Files) > 1 {
		places = nil
		for _, f := range in.Files {
			if name := in.program.NameOf(f); strings.HasSuffix("/"+name, "/"+file) ||
				strings.HasSuffix(file, "/"+name) {
				places = append(places, program.Place{File: name, Line: line})
			}
		}
	}
	return func(site int) bool { return slices.Contains(places, in.Places[site]) }
}
