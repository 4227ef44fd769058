package html

import "github.com/slicelab/slicelab/internal/doc"

// levels is the TreemapLevel list of treemap.js.
func levels(s *doc.Scene) (all []map[string]any) {
	for _, l := range s.Levels {
		var areas []map[string]any
		for _, a := range l.Areas {
			areas = append(areas,
				map[string]any{"box": [4]int{a.X, a.Y, a.W, a.H}, "tip": doc.Visible(a.Tip), "opens": a.Opens})
		}
		all = append(all, map[string]any{
			"name":   doc.OneLine(l.Name),
			"above":  l.Above,
			"areas":  areas,
			"svg":    string(SVG(l.Scene)),
			"alt":    doc.Visible(l.Scene.Alt),
			"width":  l.Scene.Width,
			"height": l.Scene.Height,
		})
	}
	return all
}
