package hooks

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/kernelext/trace/internal/program"
)

// findInlined matches "inlining call to F", which may name F's package, with "can inline F".
func (r *report) findInlined(p *program.Program) {
	names := map[string]string{} // of the packages
	for _, f := range p.Code.Files {
		names[f.Package.PkgPath] = f.Types.Name()
	}
	own := map[string]verdict{}
	for _, v := range r.verdicts {
		if name, ok := strings.CutPrefix(v.text, "can inline "); ok {
			own[v.pkg+" "+name], own[names[v.pkg]+"."+name] = v, v
		}
	}
	r.inlined, r.inlinedAbroad = map[string]bool{}, map[program.Place]bool{}
	r.inlinedFuncs, r.inlinedOn = map[program.Place]bool{}, map[program.Place]bool{}
	for _, v := range r.verdicts {
		name, inlines := strings.CutPrefix(v.text, "inlining call to ")
		if callee := cmp.Or(own[v.pkg+" "+name], own[name]); inlines && callee.text != "" {
			if callee.pkg != v.pkg {
				r.inlinedAbroad[callee.Place] = true
			}
			prefix := path.Join(path.Dir(callee.pkg), strings.ReplaceAll(path.Base(callee.pkg), ".", "%2e"))
			if names[callee.pkg] == "main" && !p.IsTest() {
				prefix = "main"
			}
			r.inlined[prefix+"."+strings.TrimPrefix(callee.text,
				"can inline ")], r.inlinedFuncs[callee.Place], r.inlinedOn[v.Place] = true, true, true
		}
	}
}

const iteratorLines = 300

// inliningProfile returns a profile under which the instrumented program, whose
// functions are too large to inline, is inlined as this one was. Inlining
// decides what escapes, and so which slices get a stack buffer. The compiler
// treats callees and call sites as hot independently of one another.
func (r *report) inliningProfile() string {
	if len(r.inlined) == 0 {
		return ""
	}
	callees, linesIn := slices.Sorted(maps.Keys(r.inlined)), map[string][]int{}
	for at := range r.inlinedOn {
		linesIn[at.File] = append(linesIn[at.File], at.Line)
	}
	var edges []string
	for _, caller := range r.functions {
		for _, line := range caller.hotLines(linesIn, callees) {
			edges = append(edges, fmt.Sprintf("%s\n%s\n%d 1\n", caller.symbol, callees[0], line-caller.start.Line))
		}
	}
	for _, callee := range callees {
		edges = append(edges, fmt.Sprintf("main.main\n%s\n%d 1\n", callee, 1<<20)) // an offset that no line has
	}
	slices.Sort(edges) // each package that uses a generic function compiles it, and no edge may come twice
	return "GO PREPROFILE V1\n" + strings.Join(slices.Compact(edges), "")
}

// hotLines returns the lines with an inlined call, in every file that the function has code from.
func (f *function) hotLines(linesIn map[string][]int, callees []string) (lines []int) {
	if f.start.Line == 0 {
		return nil
	}
	seen := map[string]bool{}
	for _, i := range f.instructions {
		if i.Line > 0 && !seen[i.File] {
			seen[i.File], lines = true, append(lines, linesIn[i.File]...)
		}
	}
	// The body of a range over a function is called from a line of the iterator,
	// which is not reported and may be in the standard library.
	if len(lines) > 0 && slices.ContainsFunc(callees, func(symbol string) bool {
		return strings.Contains(symbol, "-range") && (len(linesIn) == 1 || strings.HasPrefix(symbol, f.symbol))
	}) {
		for line := range max(iteratorLines, slices.Max(lines)) {
			lines = append(lines, line+1)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(lines)))
}
