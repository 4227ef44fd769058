package compare

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/doc/outputmeta"
	"github.com/slicelab/slicelab/internal/lab/notebook"
	"github.com/slicelab/slicelab/internal/plumbing/packed"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

// results is what one run of a cell gave. The order between the streams, and
// between them and the rest, is not reliable.
type results struct {
	stdout, stderr string
	failure        string
	outputs        []output
	omitted        string // what was cut from the text as being of one run
}

// output is a rich output.
type output struct {
	text   string
	result *outputmeta.Result // if a view stored one
	image  string             // a digest, if an image is all that it has
}

func (o output) picture() string {
	if o.result == nil {
		return ""
	}
	return o.result.Picture
}

// outline is what a run that broke off would not share with one that did not.
func (r results) outline() string { return fmt.Sprint(r.failure != "", len(r.outputs)) }

func resultsOf(cell notebook.Cell) (r results) {
	var stdout, stderr strings.Builder
	var report string
	for _, out := range cell.Outputs {
		switch page := string(out.Data.HTML); {
		case out.Name == "stdout":
			stdout.WriteString(string(out.Text))
		case out.Type == "stream":
			stderr.WriteString(string(out.Text))
		case out.Type == "error":
			r.failure = failure(out.Evalue, report)
		case strings.Contains(page, ".gonb-err-location"):
			report = page
		default:
			r.outputs = append(r.outputs, r.outputOf(out))
		}
	}
	r.stdout, r.stderr = r.cut(ofOneRun, asShown(stdout.String())), r.cut(ofOneRun, asShown(stderr.String()))
	return r
}

var markup = regexp.MustCompile(`(?s)<script.*?</script>|<style.*?</style>|<[^>]*>`)

func (r *results) outputOf(out notebook.Output) (o output) {
	page := strings.Join(strings.Fields(html.UnescapeString(markup.ReplaceAllString(string(out.Data.HTML), " "))), " ")
	o.text = r.cut(ofOneRun, cmp.Or(string(out.Data.Plain), string(out.Data.Markdown), string(out.Data.LaTeX), page))
	if out.Metadata.Host != "" { // only a view has asides
		o.text = r.cut(aside, o.text)
	}
	if result, err := packed.Decode[outputmeta.Result](out.Metadata.Result); err == nil {
		o.result = &result
	} else if o.text == "" {
		o.image = fmt.Sprintf("%x", sha256.Sum256([]byte(out.Data.PNG+out.Data.SVG+out.Data.HTML)))
	}
	return o
}

// ofOneRun finds what describes a run and its machine: a stack trace, and from
// the testing package a benchmark's heading and a test's time.
var ofOneRun = regexp.MustCompile(`(?m)^goroutine \d+ .*:\n(?:.*\n\t.*\n)+|` +
	`^goos: .*\ngoarch: .*\n(?:pkg: .*\n)?(?:cpu: .*\n)?|^(\s*--- (?:PASS|FAIL|SKIP): \S+) \([\d.]+s\)`)

var aside = regexp.MustCompile(`(?m)^\s*` + doc.AsidePrefix + `.*\n?`)

func (r *results) cut(noise *regexp.Regexp, text string) string {
	r.omitted += strings.Join(noise.FindAllString(text, -1), "")
	return noise.ReplaceAllString(text, "$1")
}

// asShown applies carriage returns and backspaces, as JupyterLab does before it saves.
func asShown(text string) string {
	return redrawn.ReplaceAllStringFunc(text, func(line string) string {
		var shown []rune
		col := 0
		for _, r := range line {
			switch {
			case r == '\r':
				col = 0
			case r != '\b':
				shown, col = slices.Replace(shown, col, min(col+1, len(shown)), r), col+1
			case col > 0:
				shown, col = slices.Delete(shown, col-1, col), col-1
			}
		}
		return string(shown)
	})
}

var redrawn = regexp.MustCompile(`.*[\r\x08].*`)

var (
	programEnded = regexp.MustCompile(`^(?:exit status|signal:) `)
	reportMarkup = regexp.MustCompile(`(?s)<style>.*?</style>|<span class="gonb-cell-line-info">.*?</span>|` +
		`<div class="gonb-err-context">.*?</div></div>\n|</?(?:div|span)\b[^>]*>`)
	errorPlace = regexp.MustCompile(`^# .*|^.*main(?:_test)?\.go:\d+(?::\d+)?: `)
)

// failure returns why a cell failed. In JupyterLab, gonb puts the compiler's
// messages in a report of their own; without a browser they are the error.
func failure(evalue, report string) string {
	if report != "" && !programEnded.MatchString(evalue) {
		evalue = reportMarkup.ReplaceAllString(report, "")
	}
	text := "failed:"
	for line := range strings.Lines(evalue) {
		if line = errorPlace.ReplaceAllString(strings.TrimSpace(line), ""); line != "" {
			text += " " + line
		}
	}
	return text
}

func (c *comparer) results(saved results, fresh []results) *change {
	if saved.omitted != fresh[0].omitted {
		c.aside++
	}
	part := func(of func(results) string) (string, []string) { return of(saved), xslices.Map(fresh, of) }
	ch := cmp.Or(c.text(part(func(r results) string { return r.stdout })),
		c.text(part(func(r results) string { return r.stderr })),
		c.text(part(func(r results) string { return r.failure })))
	if saved.stdout != "" && saved.stderr != "" {
		ch = cmp.Or(ch, c.sameSharing(part(func(r results) string { return r.stdout + "\n" + r.stderr })))
	}
	return cmp.Or(ch, c.outputs(saved.outputs, xslices.Map(fresh, func(r results) []output { return r.outputs })))
}
