package notebook

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/slicelab/slicelab/sim"
)

// The tags that slicelab obeys.
const (
	RemoveCell      = "remove-cell"
	RemoveInput     = "remove-input"
	RemoveOutput    = "remove-output"
	HideInput       = "hide-input"
	SkipExecution   = "skip-execution"
	RaisesException = "raises-exception"
)

// Cell is one cell.
type Cell struct {
	ID          string            `json:"id,omitempty"`
	Type        string            `json:"cell_type"`
	Source      Text              `json:"source"`
	Attachments map[string]Bundle `json:"attachments,omitempty"`
	Count       json.RawMessage   `json:"execution_count,omitempty"` // a number or null, in code only
	Outputs     []Output          `json:"outputs,omitzero"`
	Metadata    struct {
		Tags      []string `json:"tags,omitempty"`
		HideInput any      `json:"hide_input,omitempty"` // classic Jupyter's form of the tag
		RawType   Label    `json:"raw_mimetype,omitempty"`
		Slideshow struct {
			Type Label `json:"slide_type"`
		} `json:"slideshow,omitzero"`
	} `json:"metadata"`
}

// Tagged also knows other spellings, such as remove_cells, because a tag that is missed publishes a secret.
func (c Cell) Tagged(tag string) bool {
	plain := func(text string) string {
		return strings.TrimSuffix(strings.NewReplacer("-", "", "_", "", " ", "").Replace(strings.ToLower(text)), "s")
	}
	return slices.ContainsFunc(c.Metadata.Tags, func(given string) bool { return plain(given) == plain(tag) })
}

// IsNotes is true of a speaker's notes.
func (c Cell) IsNotes() bool { return c.Metadata.Slideshow.Type == "notes" }

// Removed is true of a cell whose text readers do not get.
func (c Cell) Removed() bool { return c.Tagged(RemoveCell) || c.Tagged(RemoveInput) || c.IsNotes() }

// Skipped is true of code that is tagged not to be run without a browser.
func (c Cell) Skipped() bool {
	return c.Type == "code" && slices.Contains(c.Metadata.Tags, SkipExecution)
}

// Origin returns the release and architecture that the cell's views recorded, or zero.
func (c Cell) Origin() (t sim.Target) {
	for _, out := range c.Outputs {
		if host := strings.Fields(out.Metadata.Host); len(host) >= 3 {
			t, _ = sim.ParseTarget(host[1], host[2])
		}
	}
	return t
}

// FirstLine returns the start of the cell's code, fit to print.
func (c Cell) FirstLine() string {
	for line := range strings.Lines(string(c.Source)) {
		if line = strings.TrimSpace(line); line != "" && line != "%%" {
			return Printable(fmt.Sprintf("%.60s", line))
		}
	}
	return ""
}

// Printable replaces the characters that a terminal would take for commands.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) || r == '\t' {
			return r
		}
		return unicode.ReplacementChar
	}, text)
}
