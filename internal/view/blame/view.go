package blame

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/slicelab/slicelab/internal/bug/cure"
	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/internal/view/internal/describe"
	"github.com/slicelab/slicelab/kernelext/blame"
)

func document(r blame.Result) doc.Doc {
	d := doc.Doc{
		Title: fmt.Sprintf("Blame: %s in %s", headline(r), r.Module),
		Label: describe.Label(r.Source, r.Target),
	}
	d.Record("file", "line", "kind", "latent", "func", "code", "cured", "tests")
	if r.StoppedAfter > 0 {
		d.Alert("The time limit of %v ended the search, so there may be more to find. "+
			"Raise it, or choose fewer packages or tests.",
			time.Duration(r.StoppedAfter*float64(time.Second)))
	}
	describe.Reached(&d, r.Reached)
	for _, f := range r.Findings {
		finding(&d, r, f)
		d.Record(f.File, f.Line, f.Kind, f.Latent, f.Func, f.Code, f.Cured, strings.Join(names(r, f.Tests), " "))
	}
	if slices.ContainsFunc(r.Findings, func(f blame.Finding) bool { return f.Freedom != "" }) {
		d.Say("If a line means to share, say so in its function's doc comment, or end it with the comment // %s.",
			cure.AcceptMark)
	}
	if r.DiffDir != "" && len(r.Findings) > 0 {
		d.Say("The diffs apply in the folder %s, counted from the module's root.", r.DiffDir)
	}
	patch(&d, r)
	notes(&d, r)
	unexplained(&d, r)
	if len(d.Blocks) > 0 {
		d.Add(doc.Block{Heading: "What was tried"})
	}
	summary(&d, r)
	return d
}

func headline(r blame.Result) string {
	switch {
	case len(r.Findings) > 0:
		return count(len(r.Findings), "finding")
	case r.StoppedAfter > 0:
		return "stopped early, with no finding so far"
	case r.Passed+r.Failed == 0:
		return "no test was run"
	}
	return "no finding"
}

func summary(d *doc.Doc, r blame.Result) {
	switch {
	case r.Tested == 0:
		d.Alert("Nothing was checked: there are no test files in %s. A fix is judged by tests.",
			count(r.Packages, "package"))
		return
	case r.Since != nil && r.Since.Tests == 0:
		d.Alert("Nothing was checked: %s changed since %s, and no test reaches a change.",
			count(r.Since.Functions, "function"), doc.OneLine(r.Since.Ref))
		return
	case r.Passed+r.Failed == 0 && r.StoppedAfter == 0:
		d.Alert("Nothing was checked: no test ran. The flags match none, or all were skipped.")
		return
	}
	if r.Since != nil {
		d.Say("Only what changed since %s was tried: %s, which %s can reach.", doc.OneLine(r.Since.Ref),
			count(r.Since.Functions, "function"), count(r.Since.Tests, "test"))
	}
	d.Say("As written, %s passed and %s failed, in %s with %s where slices may come to share an array. "+
		"The search took %s of the tests.",
		count(r.Passed, "test"), doc.Number(r.Failed), count(r.Tested, "package"), count(r.Sites, "site"),
		count(r.Runs, "run"))
	if r.Passed > 0 && r.StoppedAfter == 0 {
		stress(d, r)
	}
	if len(r.LeftAlone) > 0 {
		d.Say("No site was tried in %s, which slicelab cannot rewrite: cgo is one reason.", some(r.LeftAlone))
	}
}

func stress(d *doc.Doc, r blame.Result) {
	text := fmt.Sprintf("In the passing tests, %s took a new array. "+
		"The tests ran again with spare capacity in every such array", count(r.Grown, "append"))
	if r.Grown == 0 {
		text = "In the passing tests, no append took a new array, so none was given spare capacity"
	} else if len(r.Findings)+len(r.Unexplained) == 0 {
		text += ", and still passed"
	}
	if r.Doors > 0 {
		text += ". The tests also ran as a less careful caller, who leaves room behind its slices, " +
			"uses its buffers again and appends to what it is given"
	}
	d.Say("%s. Code that no test reaches was not checked.", text)
	if len(r.Untested) > 0 {
		list := xslices.Map(r.Untested, func(p blame.Place) string { return where(p) + " " + p.Func })
		d.Say("No passing test reached the sites in %s.", count(len(list), "function"))
		d.AddFold("Functions that were not checked", doc.Block{Code: strings.Join(list, "\n")})
	}
}

func patch(d *doc.Doc, r blame.Result) {
	p := r.Patch
	if p == nil {
		return
	}
	d.Add(doc.Block{Heading: "The patch"})
	if name := cmp.Or(p.File, "The patch"); p.Cures == 0 {
		d.Say("%s is empty: there is no fix that is safe to put in it.", name)
	} else {
		d.Say("%s fixes %s. With all of it applied, %s passed.", name, count(p.Cures, "line"), count(p.Passed, "test"))
	}
	if len(p.Outdated) > 0 {
		d.Say("The expected output of %s must then be brought up to date.", some(p.Outdated))
	}
	for _, left := range p.LeftOut {
		d.Alert("It leaves out the fix at %s. %s", where(left.Place), leftOutBecause[left.Reason])
	}
	if p.Cures > 0 && p.Command != "" {
		d.Say("To apply it, run this in a terminal, or in a cell with ! in front:")
		d.Add(doc.Block{Code: p.Command})
	}
}

var leftOutBecause = map[string]string{
	"hides-write": "It hides a write from the caller, and no test fails without it. " +
		"A caller that no test covers may rely on that write: check the callers, and apply its diff by hand.",
	"uses-index": byIndex,
	"downloaded": "Its file is in the module cache.",
	"conflict":   "Together with the others, it fails a test.",
}

// excuses says what a function does with a slice, and why that is only a note.
var excuses = map[string]string{
	"documented": "shares the array of %s, and a doc comment says so",
	"accepted":   "shares the array of %s, and its comment accepts that",
	"returned":   "uses the array of %s and returns a slice of it, as append does. A caller must go on with the result",
	"filled":     "writes to %s, which a test passed empty or all zero, to be filled",
	"stretched":  "stretches %s to its capacity, and may write to all of it",
	"refilled":   "returns the front of a buffer that it fills for each call, so %s has room that is not the caller's",
	"view":       "keeps the array of %s, which a later call changed",
	"purpose":    "writes to %s and returns nothing else, so that seems to be its purpose",
	"relied-on":  "writes to %s, and a test fails without that write",
	"unproven":   "shares the array of %s in a way that could harm a caller, but no fix was proven",
}

func notes(d *doc.Doc, r blame.Result) {
	if len(r.Notes) == 0 {
		return
	}
	d.Add(doc.Block{Heading: count(len(r.Notes), "note") + ": sharing that may be meant"})
	d.AddFirst(xslices.Map(r.Notes, func(n blame.Finding) doc.Block {
		return doc.Block{Text: fmt.Sprintf("%s: %s "+excuses[n.Excuse]+".", where(n.Place), cmp.Or(n.Func, "this line"),
			sliceName(n))}
	}), testsShown, "more note")
}

const listed = 5

func some(items []string) string { return doc.ShortList(items, listed-1) }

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

func output(t blame.Test) doc.Block { return doc.Block{Code: cmp.Or(t.Output, "(it printed nothing)")} }
