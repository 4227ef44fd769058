package html

import (
	"cmp"
	"fmt"
	"html"
	"html/template"

	"github.com/slicelab/slicelab/internal/doc"
)

const svgStart = `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%[2]d" viewBox="0 0 %[1]d %[2]d" ` +
	`font-family="Menlo,Consolas,'DejaVu Sans Mono','Liberation Mono',monospace" xml:space="preserve">
<rect width="100%%" height="100%%" rx="4" fill="%[3]s"/>
`

// SVG returns a diagram as a file. A trace draws hundreds, for which a template is too slow.
func SVG(s *doc.Scene) []byte {
	svg := fmt.Appendf(nil, svgStart, s.Width, s.Height, doc.Paper)
	for _, b := range s.Boxes {
		svg = fmt.Appendf(
			svg,
			`<rect x="%d.5" y="%d.5" width="%d" height="%d" fill="%s" stroke="%s"%s%s/>`+"\n",
			b.X,
			b.Y,
			b.W,
			b.H,
			cmp.Or(b.Fill, "none"),
			b.Stroke,
			when(b.Dashed, ` stroke-dasharray="3 2"`),
			when(b.Bold, ` stroke-width="2.5"`),
		)
	}
	for _, l := range s.Labels {
		svg = fmt.Appendf(
			svg,
			`<text x="%d" y="%d" font-size="%d" fill="%s"%s%s>%s%s</text>`+"\n",
			l.X,
			l.Y,
			l.Size,
			l.Color,
			when(l.Centred, ` text-anchor="middle"`),
			when(l.Bold, ` font-weight="bold"`),
			html.EscapeString(l.Text),
			when(l.Full != "", "<title>"+html.EscapeString(doc.OneLine(l.Full))+"</title>"),
		)
	}
	return append(svg, "</svg>\n"...)
}

func when(wanted bool, markup string) string {
	if wanted {
		return markup
	}
	return ""
}

func diagramURL(s *doc.Scene) template.URL { return dataURL("image/svg+xml", SVG(s)) }
