package notebook

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/kernelext/internal/view"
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

// What differs from run to run: addresses, timings, and the shape of a benchmark's line.
var noise = regexp.MustCompile(`0x[0-9a-f]{5,}…?|0x[0-9a-f]*…|\{(?:Data:)?\d{12,15}\b|` +
	`(?:-\d+\s+\d+\s+|\b\d+\s+)?\b[\d.]+ ns/op|\b[\d.]+ MB/s|\b(?:\d+h)?(?:\d+m)?[\d.]+(?:ns|µs|ms|s)\b|` +
	`(?m:^(?:goos|goarch|pkg|cpu): .*)|gonb_[0-9a-f]{8}`)

var packedData = regexp.MustCompile(`(?s)<script.*?</script>|<[^>]*>`)

// results returns a cell's outputs as lines: each stream, then the rich outputs.
// The order between those is not reliable.
func (c Cell) results() []string {
	text := map[string]string{}
	for _, out := range c.Outputs {
		if text[out.Name] += string(out.Text); out.Type != "stream" {
			text[""] += cmp.Or(string(out.Data.Plain), packedData.ReplaceAllString(string(out.Data.HTML), " "), out.Evalue) + "\n"
		}
	}
	return slices.DeleteFunc(strings.Split(text["stdout"]+"\n"+text["stderr"]+"\n"+text[""], "\n"), func(line string) bool {
		return strings.TrimSpace(line) == "" || strings.HasPrefix(line, view.AsidePrefix)
	})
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
	values := func(line string) []string {
		return strings.Fields(noise.ReplaceAllString(unlabel.Replace(line), " _ "))
	}
	origin := "an unknown Go release"
	if then.Go != 0 {
		origin = strings.TrimSpace("Go " + then.Go.String() + " " + then.Arch)
	}
	for i := range min(len(saved.Cells), len(fresh.Cells)) {
		if change := firstChange(saved.Cells[i].results(), fresh.Cells[i].results(), values); change != "" {
			changes = append(changes, fmt.Sprintf("%s, saved with %s: %s", saved.nameOf(i), origin, change))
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

func firstChange(saved, fresh []string, values func(string) []string) string {
	for i := range max(len(saved), len(fresh)) {
		was, is := values(at(saved, i)), values(at(fresh, i))
		for j := range max(len(was), len(is)) {
			if at(was, j) != at(is, j) {
				return view.Visible(fmt.Sprintf("%s became %s\n  saved: %.300s\n  now:   %.300s", at(was, j), at(is, j), at(saved, i), at(fresh, i)))
			}
		}
	}
	return ""
}
