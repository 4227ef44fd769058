// Package describe holds the wording that several pictures share.
package describe

import (
	"fmt"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/sim"
)

// Type writes "byte" and "any" where reflect has "uint8" and "interface {}", and shortens a long name.
func Type(name string) string {
	if rest, ok := strings.CutSuffix(name, "uint8"); ok && (rest == "" || strings.HasSuffix(rest, "]")) {
		return rest + "byte"
	}
	return doc.Cut(strings.NewReplacer("interface {}", "any", "]uint8;", "]byte;", "]uint8 ", "]byte ").Replace(name),
		120)
}

// Slice names the type of a slice of e.
func Slice(e sim.Elem) string {
	if e.Name == "" {
		return "[]T"
	}
	return "[]" + Type(e.Name)
}

// Holder names what grows: a slice of e, a bytes.Buffer or a strings.Builder.
func Holder(e sim.Elem, via sim.Via) string {
	if via == sim.ViaAppend {
		return Slice(e)
	}
	return via.Name()
}

// Elem gives the size of e, and whether it holds pointers.
func Elem(e sim.Elem) string {
	text := doc.Size(e.Size) + " elements, no pointers"
	if e.Pointers {
		text = doc.Size(e.Size) + " elements with pointers"
	}
	if e.Inferred {
		text += " (layout inferred)"
	}
	return text
}

// Label says where numbers come from, and then whatever more is given.
func Label(source sim.Source, target sim.Target, more ...string) string {
	return PolicyLabel(source, target, sim.Policy{}, more...)
}

// Place says where a slice lives.
func Place(p sim.Place) string {
	switch p {
	case sim.Stack:
		return "never escapes"
	case sim.Returned:
		return "escapes only by return, not from make, cap read"
	}
	return "on the heap"
}

// Targets names several targets briefly: "Go 1.18–1.21, 1.24 amd64, arm64".
func Targets(targets []sim.Target) string {
	byArch := xslices.GroupBy(targets, func(t sim.Target) string { return fmt.Sprint(t.Arch, t.Assumed()) })
	alike := xslices.GroupBy(byArch,
		func(ts []sim.Target) string { return fmt.Sprint(nameReleases(ts), ts[0].Assumed()) })
	return strings.Join(xslices.Map(alike, func(group [][]sim.Target) string {
		name := "Go " + nameReleases(group[0]) + " " + strings.Join(
			xslices.Map(group, func(ts []sim.Target) string { return ts[0].Arch }),
			", ",
		)
		if group[0][0].Assumed() {
			name += " (assumed)"
		}
		return name
	}), "; ")
}

// TargetsInBrief is [Targets] for a legend, under a label that has them in full.
// It counts the architectures if they are many, and each has the same releases.
func TargetsInBrief(targets []sim.Target) string {
	byArch := xslices.GroupBy(targets, func(t sim.Target) string { return t.Arch })
	if len(byArch) <= 4 || len(xslices.GroupBy(byArch, nameReleases)) > 1 {
		return Targets(targets)
	}
	return fmt.Sprintf("Go %s %s and %d more architectures", nameReleases(targets), targets[0].Arch, len(byArch)-1)
}

func nameReleases(targets []sim.Target) string {
	releases := slices.Compact(
		slices.Sorted(slices.Values(xslices.Map(targets, func(t sim.Target) sim.Release { return t.Go }))),
	)
	var runs []string
	for len(releases) > 0 {
		n := 1
		for n < len(releases) && releases[n] == releases[n-1]+1 {
			n++
		}
		run := releases[0].String()
		if n > 1 {
			run += "–" + releases[n-1].String()
		}
		runs, releases = append(runs, run), releases[n:]
	}
	return strings.Join(runs, ", ")
}
