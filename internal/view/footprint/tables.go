package footprint

import (
	"slices"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/internal/view/internal/describe"
	"github.com/slicelab/slicelab/kernelext/inspect"
)

// The rows that stand outside a fold, and in all. JSON and CSV have every path.
const (
	pathsShown  = 10
	pathsFolded = 200
	typeColumns = 24
)

// sizes is a table whose rows end with their bytes, and with the parts that the whole has.
type sizes struct {
	*doc.Table
	parts []part
}

func newSizes(whole inspect.Parts, head ...string) sizes {
	t := sizes{&doc.Table{Head: append(head, "blocks", "size")}, partsIn(whole)}
	for _, p := range t.parts {
		t.Head = append(t.Head, p.name)
	}
	return t
}

func (t sizes) add(blocks int64, bytes inspect.Parts, cells ...string) *doc.Row {
	row := doc.Row{Cells: append(cells, doc.Number(blocks)), Tips: make([]string, len(cells)+1)}
	addSize(&row, bytes.Bytes)
	for _, p := range t.parts {
		addSize(&row, *p.in(&bytes))
	}
	t.Rows = append(t.Rows, row)
	return &t.Rows[len(t.Rows)-1]
}

func addSize(row *doc.Row, bytes int64) {
	short := doc.ShortSize(bytes)
	if bytes == 0 {
		short = "–"
	}
	row.Cells, row.Tips = append(row.Cells, short), append(row.Tips, doc.Size(bytes))
}

func pathTable(r inspect.Retained, paths []inspect.Path) doc.Block {
	t := newSizes(r.Parts, "path", "type")
	shares := slices.ContainsFunc(paths, func(p inspect.Path) bool { return p.Shared+p.Elsewhere > 0 })
	if shares {
		t.Head = append(t.Head, "shared")
	}
	for _, p := range paths {
		row := t.add(p.Blocks, p.Parts, pathName(p), doc.Cut(describe.Type(p.Type), typeColumns))
		if row.Tips[0], row.Tips[1] = p.Path, p.Type; shares {
			if addSize(row, p.Shared+p.Elsewhere); p.SharedWith != nil {
				row.Tips[len(row.Tips)-1] += ", with " + pathList(p.SharedWith)
			}
		}
	}
	return doc.Block{Table: t.Table}
}

func pathName(p inspect.Path) string {
	switch name := shortPath(p.Path, 60); {
	case p.Merged:
		return name + " and below"
	case p.Repeats:
		return name + ", at every level"
	default:
		return name
	}
}

// shortPath keeps the end of a long path, which tells it from its neighbours.
func shortPath(path string, limit int) string {
	runes := []rune(doc.OneLine(path))
	if doc.Columns(string(runes)) <= limit {
		return string(runes)
	}
	for runes = runes[max(len(runes)-limit, 0):]; len(runes) > 0 && doc.Columns(string(runes)) >= limit; {
		runes = runes[1:]
	}
	return "…" + string(runes)
}

func pathTables(d *doc.Doc, r inspect.Retained) {
	paths := xslices.Filter(r.Paths, func(p inspect.Path) bool { return p.Bytes+p.Elsewhere > 0 })
	d.Add(pathTable(r, paths[:min(len(paths), pathsShown)]))
	if len(paths) <= pathsShown {
		return
	}
	more := &doc.Fold{Summary: doc.Count(int64(len(paths)-pathsShown), "more path"), PageOnly: len(paths) > 3*pathsShown}
	more.Blocks = []doc.Block{pathTable(r, paths[pathsShown:min(len(paths), pathsFolded)])}
	if d.Add(doc.Block{Fold: more}); more.PageOnly {
		d.Say("There are %s. The JSON and the CSV have them all.", doc.Count(int64(len(paths)), "path"))
	}
}

func classTable(r inspect.Retained) *doc.Fold {
	t := newSizes(r.Parts, "class", "block")
	for _, c := range r.Classes {
		if c.Class == 0 {
			t.add(c.Blocks, c.Parts, "–", "pages")
		} else {
			t.add(c.Blocks, c.Parts, doc.Number(int64(c.Class)), doc.Size(c.Size))
		}
	}
	return &doc.Fold{Summary: "The same blocks by size class", Blocks: []doc.Block{{Table: t.Table}}}
}
