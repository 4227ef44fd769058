package blame

import (
	"fmt"
	"strings"
	"time"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/internal/view/internal/describe"
	"github.com/slicelab/slicelab/kernelext/blame"
)

func document(r blame.Result) doc.Doc {
	d := doc.Doc{Title: fmt.Sprintf("Blame: %s in %s", headline(r), r.Module), Label: describe.Label(r.Source, r.Target)}
	d.Record("file", "line", "kind", "latent", "func", "code", "cured", "tests")
	if r.StoppedAfter > 0 {
		d.Alert("The time limit of %v ended the search, so there may be more to find. Raise it, or choose fewer packages or tests.",
			time.Duration(r.StoppedAfter*float64(time.Second)))
	}
	describe.Reached(&d, r.Reached)
	for _, f := range r.Findings {
		finding(&d, r, f)
		d.Record(f.File, f.Line, f.Kind, f.Latent, f.Func, f.Code, f.Cured, strings.Join(names(r, f.Tests), " "))
	}
	unexplained(&d, r)
	if len(d.Blocks) > 0 {
		d.Add(doc.Block{Heading: "What was tried"})
	}
	summary(&d, r)
	return d
}

func headline(r blame.Result) string {
	if len(r.Findings) == 0 {
		return "no finding"
	}
	return count(len(r.Findings), "finding")
}

func summary(d *doc.Doc, r blame.Result) {
	switch {
	case r.Tested == 0:
		d.Alert("Nothing was checked: there are no test files in %s. A cure is judged by tests.", count(r.Packages, "package"))
		return
	case r.Passed+r.Failed == 0 && r.StoppedAfter == 0:
		d.Alert("Nothing was checked: no test ran. The flags match none, or all were skipped.")
		return
	}
	d.Say("As written, %s passed and %s failed, in %s with %s where slices may come to share an array. The search took %s of the tests.",
		count(r.Passed, "test"), doc.Number(int64(r.Failed)), count(r.Tested, "package"), count(r.Sites, "site"), count(r.Runs, "run"))
	if r.Passed > 0 && r.StoppedAfter == 0 {
		stress(d, r)
	}
	if len(r.LeftAlone) > 0 {
		d.Say("No site was tried in %s, which slicelab cannot rewrite: cgo is one reason.", some(r.LeftAlone))
	}
}

func stress(d *doc.Doc, r blame.Result) {
	if r.Grown == 0 {
		d.Say("The passing tests made no append grow, so spare capacity had nothing to show.")
		return
	}
	text := fmt.Sprintf("The passing tests ran again with spare capacity after the %s that they made grow", count(r.Grown, "append"))
	if len(r.Findings)+len(r.Unexplained) == 0 {
		text += ", and still passed. Code that no test reaches was not checked"
	}
	d.Say("%s.", text)
}

const listed = 5

// some lists the first items, and counts the rest.
func some(items []string) string {
	if len(items) > listed {
		items = append(items[:listed-1:listed-1], fmt.Sprintf("%d more", len(items)-listed+1))
	}
	return doc.List(items)
}

func name(r blame.Result, t blame.Test) string {
	if r.Tested > 1 && t.Package != r.Module {
		return strings.TrimPrefix(t.Package, r.Module+"/") + "." + t.Name
	}
	return t.Name
}

func names(r blame.Result, tests []blame.Test) []string {
	return xslices.Map(tests, func(t blame.Test) string { return name(r, t) })
}

func where(p blame.Place) string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

func output(t blame.Test) doc.Block {
	if t.Output == "" {
		return doc.Block{Code: "(it printed nothing)"}
	}
	return doc.Block{Code: t.Output}
}
