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

// sizeTable has two columns that name a row, and then its blocks, its bytes and each part that the whole has.
func sizeTable(whole inspect.Parts, head ...string) *doc.Table {
	names := xslices.Map(partsIn(whole), func(p part) string { return p.name })
	return &doc.Table{Head: append(append(head, "blocks", "size"), names...)}
}

func sizeRow(whole, bytes inspect.Parts, blocks int64, names ...string) doc.Row {
	row := doc.Row{Cells: append(names, doc.Number(blocks)), Tips: make([]string, 3)}
	addSize(&row, bytes.Bytes, "")
	for i, column := range allParts(whole) {
		if column.bytes != 0 {
			addSize(&row, allParts(bytes)[i].bytes, "")
		}
	}
	return row
}

func addSize(row *doc.Row, bytes int64, note string) {
	short := doc.ShortSize(bytes)
	if bytes == 0 {
		short = "–"
	}
	row.Cells, row.Tips = append(row.Cells, short), append(row.Tips, doc.Size(bytes)+note)
}

func pathTable(whole inspect.Parts, paths []inspect.Path) doc.Block {
	t := sizeTable(whole, "path", "type")
	shares := slices.ContainsFunc(paths, func(p inspect.Path) bool { return p.SharedWith != nil })
	if shares {
		t.Head = append(t.Head, "shared")
	}
	for _, p := range paths {
		name := shortPath(p.Path, 60)
		if p.Merged {
			name += " and below"
		} else if p.Repeats {
			name += ", at every level"
		}
		row := sizeRow(whole, p.Parts, p.Blocks, name, doc.Cut(describe.Type(p.Type), typeColumns))
		if row.Tips[0], row.Tips[1] = p.Path, p.Type; p.SharedWith != nil {
			addSize(&row, p.Shared+p.Elsewhere, ", with "+pathList(p.SharedWith))
		} else if shares {
			addSize(&row, 0, "")
		}
		t.Rows = append(t.Rows, row)
	}
	return doc.Block{Table: t}
}

// shortPath keeps the end of a long path, which tells it from its neighbours.
func shortPath(path string, limit int) string {
	return reversed(doc.Cut(reversed(doc.OneLine(path)), limit))
}

func reversed(text string) string {
	runes := []rune(text)
	slices.Reverse(runes)
	return string(runes)
}

func pathTables(d *doc.Doc, r inspect.Retained) {
	paths := xslices.Filter(r.Paths, func(p inspect.Path) bool { return p.Bytes+p.Elsewhere > 0 })
	d.Add(pathTable(r.Parts, paths[:min(len(paths), pathsShown)]))
	if len(paths) <= pathsShown {
		return
	}
	more := &doc.Fold{Summary: doc.Count(len(paths)-pathsShown, "more path"),
		PageOnly: len(paths) > 3*pathsShown}
	more.Blocks = []doc.Block{pathTable(r.Parts, paths[pathsShown:min(len(paths), pathsFolded)])}
	if d.Add(doc.Block{Fold: more}); more.PageOnly {
		d.Say("There are %s. The JSON and the CSV have them all.", doc.Count(len(paths), "path"))
	}
}

func classTable(r inspect.Retained) doc.Block {
	t := sizeTable(r.Parts, "class", "block")
	for _, c := range r.Classes {
		class, size := doc.Number(c.Class), doc.Size(c.Size)
		if c.Class == 0 {
			class, size = "–", "pages"
		}
		t.Rows = append(t.Rows, sizeRow(r.Parts, c.Parts, c.Blocks, class, size))
	}
	return doc.Block{Table: t}
}
