package notebook

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/sim"
)

// Origin returns the release and architecture that the saved outputs came from.
// What the notebook does not record is zero.
func (nb *Notebook) Origin() (t sim.Target) {
	for _, cell := range nb.Cells {
		for _, out := range cell.Outputs {
			if host := strings.Fields(out.Metadata.Host); len(host) >= 3 {
				t, _ = sim.ParseTarget(host[1], host[2])
				return t
			}
		}
	}
	t.Go, _ = sim.ParseRelease(nb.Metadata.Language.Version)
	return t
}

var packedData = regexp.MustCompile(`(?s)<script.*?</script>|<[^>]*>`)

// results returns the lines that a cell printed, and those of its rich outputs.
// The order between streams, and between them and the rest, is not reliable.
func (c Cell) results() (printed, drawn []string) {
	text := map[string]string{}
	for _, out := range c.Outputs {
		if text[out.Name] += string(out.Text); out.Type != "stream" {
			text[""] += cmp.Or(string(out.Data.Plain), packedData.ReplaceAllString(string(out.Data.HTML), " "), out.Evalue) + "\n"
		}
	}
	lines := func(text string) []string {
		return slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool {
			return strings.TrimSpace(line) == "" || strings.HasPrefix(line, doc.AsidePrefix)
		})
	}
	return lines(text["stdout"] + "\n" + text["stderr"]), lines(text[""])
}

// Compare returns a message for each cell whose results differ between the
// saved notebook and a fresh run of it.
func Compare(saved, fresh *Notebook) (changes []string) {
	then, now := saved.Origin(), fresh.Origin()
	// A label that names the machine's own release or architecture is no result.
	var labels []string
	if then.Go != now.Go && then.Go != 0 {
		labels = append(labels, "Go "+then.Go.String(), "Go", "Go "+now.Go.String(), "Go")
	}
	if then.Arch != now.Arch && then.Arch != "" && now.Arch != "" {
		labels = append(labels, " "+then.Arch, "", " "+now.Arch, "")
	}
	unlabel := strings.NewReplacer(labels...)
	printed := func(was, is string) (string, string) { return printedChange(unlabel.Replace(was), unlabel.Replace(is)) }
	drawn := func(was, is string) (string, string) { return drawnChange(unlabel.Replace(was), unlabel.Replace(is)) }
	origin := "an unknown Go release"
	if then.Go != 0 {
		origin = strings.TrimSpace("Go " + then.Go.String() + " " + then.Arch)
	}
	for i := range min(len(saved.Cells), len(fresh.Cells)) {
		wasPrinted, wasDrawn := saved.Cells[i].results()
		isPrinted, isDrawn := fresh.Cells[i].results()
		if change := cmp.Or(firstChange(wasPrinted, isPrinted, printed), firstChange(wasDrawn, isDrawn, drawn)); change != "" {
			changes = append(changes, fmt.Sprintf("%s, saved with %s: %s", saved.Name(i), origin, change))
		}
	}
	return changes
}

func at(items []string, i int) string {
	if i < len(items) {
		return items[i]
	}
	return "(nothing)"
}

func firstChange(saved, fresh []string, change func(was, is string) (string, string)) string {
	for i := range max(len(saved), len(fresh)) {
		if was, is := change(at(saved, i), at(fresh, i)); was != is {
			return doc.Visible(fmt.Sprintf("%s became %s\n  saved: %.300s\n  now:   %.300s", was, is, at(saved, i), at(fresh, i)))
		}
	}
	return ""
}
