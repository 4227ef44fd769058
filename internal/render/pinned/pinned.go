// Package pinned names the one build of each browser library that slicelab runs.
// Set-up downloads them, and a file is used only if it has its checksum.
package pinned

import "path"

// File is a file in the dist folder of an npm package.
type File struct {
	Package   string // with its version
	Path      string
	Integrity string
}

const echarts, reveal, temml = "echarts@5.6.0", "reveal.js@6.0.2", "temml@0.13.5"

// The files: for charts, for slides, and for formulas.
var (
	ECharts = File{echarts, "echarts.min.js", "sha384-pPi0zxBAoDu6+JXW/C68UZLvBUUtU+7zonhif43rqj7pxsGyqyqzcian2Rj37Rss"}

	Reveal      = File{reveal, "reveal.js", "sha384-UilXW7W77EPIY5TmQGBrjhBPcfX40NqGwuIC8DGs6OeGTCxKy36B+DiOXtfqgk9S"}
	RevealStyle = File{reveal, "reveal.css", "sha384-rKClnwfQQ2b7LYSOAhRvm5m4LS7QKciQTAXBpVvr30y6oGB+ZBBXlpDnvFqlv5Eu"}
	RevealNotes = File{
		reveal,
		"plugin/notes.js",
		"sha384-XUVoTb/UbE06yoCUaqswCPKSUvPq3q4heijGsemnUSS/JEgW1lNnK0rKlNwjuz7O",
	}

	Temml      = File{temml, "temml.min.js", "sha384-2DxBMAMyQPU/ulFko5zwTJ4LW6npd0cN3UviUxXkcVnUiAH2EUPZrnIlcPSrctmf"}
	TemmlStyle = File{
		temml,
		"Temml-Local.css",
		"sha384-wrAonPpTrJ/7uzMC8LnKSeFSXi7NiAzdpkDAI+GD2Y5mFH9JFCJdHlscsQRFVr7x",
	}
	TemmlFont = File{temml, "Temml.woff2", "sha384-LaxjeGlcpmQ9LCVLOncZRvy232crRZmicSytmHoONEKkdqideRS5nJmUBAGKbJ7N"}
)

// CDN serves npm's packages.
const CDN = "https://cdn.jsdelivr.net/npm"

// Name is what the file is stored as.
func (f File) Name() string { return path.Base(f.Path) }

// URL is the file's address at a host that is laid out as [CDN] is.
func (f File) URL(host string) string { return host + "/" + f.Package + "/dist/" + f.Path }
