package footprint

import (
	"fmt"
	"slices"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/live/footprint"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/internal/view/internal/describe"
	"github.com/slicelab/slicelab/kernelext/inspect"
)

const mostRemarks = 3 // of one kind

func document(r inspect.Retained) doc.Doc {
	d := doc.Doc{Title: "The heap that " + r.Name + " keeps alive", Label: describe.Label(r.Source, r.Target),
		Profile: profile(r)}
	record(&d, r)
	if r.Bytes == 0 {
		d.Say("None: all that it reaches is on the stack or in static data.")
		sayUncounted(&d, r)
		return d
	}
	d.Say("%s in %s, of which %s is in use.", doc.ShortSize(r.Bytes), doc.Count(r.Blocks, "block"),
		doc.ShortSize(r.Used))
	d.Add(doc.Block{Scene: treemap(r)})
	sayLosses(&d, r)
	sayUncounted(&d, r)
	pathTables(&d, r)
	sayShared(&d, r)
	sayOpaque(&d, r)
	d.AddFold("The same blocks by size class", classTable(r))
	return d
}

// pathList names a few paths, none at great length.
func pathList(paths []string) string {
	return doc.ShortList(xslices.Map(paths, func(path string) string { return shortPath(path, 60) }), mostRemarks)
}

// sayShared tells of the paths whose shared blocks are a twentieth of the whole, or more.
func sayShared(d *doc.Doc, r inspect.Retained) {
	shared := xslices.Filter(r.Paths, func(p inspect.Path) bool { return 20*p.Shared >= r.Bytes })
	for _, p := range shared[:min(len(shared), mostRemarks)] {
		d.Say("%s of %s is shared: %s can reach it too. It is counted once.", doc.ShortSize(p.Shared), p.Path,
			pathList(p.SharedWith))
	}
}

var opaque = map[footprint.Opaque]string{
	footprint.Closure: "a closure", footprint.Channel: "a channel", footprint.Unsafe: "an unsafe.Pointer",
	footprint.Library: "a library's own fields",
}

func sayUncounted(d *doc.Doc, r inspect.Retained) {
	var opaque, offHeap []string
	for _, p := range r.Paths {
		if p.Uncounted && p.Opaque != "" {
			opaque = append(opaque, p.Path)
		} else if p.Uncounted {
			offHeap = append(offHeap, p.Path)
		}
	}
	if opaque != nil {
		d.Alert("Not counted: whatever is behind %s. That is on the stack, and has no type to follow.",
			pathList(opaque))
	}
	if offHeap != nil {
		d.Say("Not counted: any elements that were cut off the front of %s. Go does not record where an array "+
			"on the stack or in static data starts. Such elements keep their memory alive. "+
			"To free it, call clear(q[:n]) before q = q[n:], or move a local slice with slices.Clone.",
			pathList(offHeap))
	}
}

func sayOpaque(d *doc.Doc, r inspect.Retained) {
	var counted []string
	for _, p := range r.Paths {
		if p.Opaque != "" && p.Bytes > 0 {
			counted = append(counted, fmt.Sprintf("%s (%s, %s)", p.Path, opaque[p.Opaque], doc.ShortSize(p.Bytes)))
		}
	}
	if counted != nil {
		d.Say("Counted but not entered, so all taken as used: %s.", doc.ShortList(counted, mostRemarks))
	}
	if slices.ContainsFunc(r.Paths, func(p inspect.Path) bool { return p.Merged }) {
		d.Say("There are more than %s paths. Those marked \"and below\" also hold the bytes of the paths that "+
			"go on from them.", doc.Number(footprint.MaxPaths))
	}
}

func record(d *doc.Doc, r inspect.Retained) {
	d.Record("source", "go", "arch", "path", "type", "blocks", "bytes", "used", "spare", "unseen", "stale", "padding",
		"rounding", "shared", "elsewhere")
	for _, p := range r.Paths {
		d.Record(r.Source, r.Target.Go, r.Target.Arch, p.Path, p.Type, p.Blocks, p.Bytes, p.Used, p.Spare, p.Unseen,
			p.Stale, p.Padding, p.Rounding, p.Shared, p.Elsewhere)
	}
}

// profile has each path under those that it continues, as a call is under its callers.
func profile(r inspect.Retained) (samples []doc.Sample) {
	parents := map[string]string{}
	for _, p := range r.Paths {
		parents[p.Path] = p.Parent
	}
	for _, p := range r.Paths {
		s := doc.Sample{Bytes: p.Bytes, Blocks: p.Blocks, Unused: p.Unused()}
		for path := p.Path; path != ""; path = parents[path] {
			s.Stack = append(s.Stack, path)
		}
		samples = append(samples, s)
	}
	return samples
}
