// Package notebook reads Jupyter notebooks.
package notebook

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/slicelab/slicelab/sim"
)

// MaxBytes is the size of the largest notebook that is read.
const MaxBytes = 256 << 20

// Notebook is the part of a notebook that slicelab reads.
type Notebook struct {
	Format   int    `json:"nbformat"`
	Cells    []Cell `json:"cells"`
	Metadata struct {
		Language struct{ Version string } `json:"language_info"`
	}
	whole map[string]any
}

// Cell is one cell.
type Cell struct {
	Type     string `json:"cell_type"`
	Source   Text
	Outputs  []Output
	Metadata struct{ Tags []string }
}

// Skipped is true of code that is tagged not to be run without a browser.
func (c Cell) Skipped() bool {
	return c.Type == "code" && slices.Contains(c.Metadata.Tags, "skip-execution")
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

// Origin returns the release and architecture that the saved outputs came from.
// What the notebook does not record is zero.
func (nb *Notebook) Origin() (t sim.Target) {
	for _, cell := range nb.Cells {
		if t = cell.Origin(); t.Go != 0 {
			return t
		}
	}
	t.Go, _ = sim.ParseRelease(nb.Metadata.Language.Version)
	return t
}

// Output is one output of a cell.
type Output struct {
	Type   string `json:"output_type"`
	Name   string // of a stream
	Text   Text
	Evalue string
	Data   struct {
		Plain    Text `json:"text/plain"`
		HTML     Text `json:"text/html"`
		Markdown Text `json:"text/markdown"`
		LaTeX    Text `json:"text/latex"`
		SVG      Text `json:"image/svg+xml"`
		PNG      Text `json:"image/png"`
	}
	Metadata struct {
		Host   string `json:"slicelab"`        // "Go 1.26 amd64"
		Result string `json:"slicelab_result"` // a packed outputmeta.Result
	}
}

// Text is a string that a notebook may store as a list of lines.
type Text string

// UnmarshalJSON reads either form.
func (t *Text) UnmarshalJSON(data []byte) error {
	lines := []string{""}
	err := json.Unmarshal(data, &lines[0])
	if err != nil {
		err = json.Unmarshal(data, &lines)
	}
	*t = Text(strings.ReplaceAll(strings.Join(lines, ""), "\r\n", "\n"))
	return err
}

// Parse reads a notebook of format 4.
func Parse(data []byte) (*Notebook, error) {
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, errors.New("it is empty, not a notebook")
	}
	var nb Notebook
	if err := json.Unmarshal(data, &nb); err != nil {
		return nil, fmt.Errorf("it is not a notebook in UTF-8, or is cut short: %w", err)
	}
	if nb.Format != 4 || nb.Cells == nil {
		return nil, errors.New("it is not a notebook of format 4")
	}
	exact := json.NewDecoder(bytes.NewReader(data))
	exact.UseNumber()
	return &nb, exact.Decode(&nb.whole)
}

// ForKernel returns the notebook, whole, as one of the slicelab kernel.
func (nb *Notebook) ForKernel() ([]byte, error) {
	metadata, _ := nb.whole["metadata"].(map[string]any)
	if metadata == nil {
		metadata = map[string]any{}
	}
	metadata["kernelspec"] = map[string]string{"name": "slicelab", "display_name": "Go (slicelab)", "language": "go"}
	nb.whole["metadata"] = metadata
	cells, _ := nb.whole["cells"].([]any)
	for i, cell := range cells {
		if fields, ok := cell.(map[string]any); ok && i < len(nb.Cells) {
			fields["source"] = nb.Cells[i].Source // gonb does not know "%%\r"
		}
	}
	return json.Marshal(nb.whole)
}

// Name identifies the cell at an index, for a message.
func (nb *Notebook) Name(i int) string {
	if line := nb.Cells[i].FirstLine(); line != "" {
		return fmt.Sprintf("cell %d (%s)", i+1, line)
	}
	return fmt.Sprintf("cell %d", i+1)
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

// Printable keeps a notebook's text from steering the terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) || r == '\t' {
			return r
		}
		return unicode.ReplacementChar
	}, text)
}
