// Package notebook reads and writes Jupyter notebooks.
//
// Its types hold only the fields that slicelab knows. They are also the list of
// what may be published: any other field is gone once a notebook is written as JSON.
package notebook

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/slicelab/slicelab/sim"
)

// MaxBytes is the size of the largest notebook that is read.
const MaxBytes = 256 << 20

// Notebook is a notebook of format 4.
type Notebook struct {
	version
	Metadata Metadata `json:"metadata"`
	Cells    []Cell   `json:"cells"`
	file     []byte   // as it was read, with every field
}

type version struct {
	Format int `json:"nbformat"`
	Minor  int `json:"nbformat_minor"`
}

// Metadata describes a whole notebook.
type Metadata struct {
	Title    Label `json:"title,omitempty"`
	Lang     Label `json:"lang,omitempty"`
	Language Label `json:"language,omitempty"` // some editors keep the programming language here
	Slicelab struct {
		Part Label `json:"part"` // of a site
	} `json:"slicelab,omitzero"`
	Kernelspec   map[string]any `json:"kernelspec,omitempty"`
	LanguageInfo struct {
		Name    string `json:"name"`
		Version string `json:"version,omitempty"`
		Lexer   string `json:"pygments_lexer,omitempty"`
	} `json:"language_info,omitzero"`
}

// Parse reads a notebook.
func Parse(data []byte) (*Notebook, error) {
	nb := &Notebook{file: bytes.TrimPrefix(data, []byte("\uFEFF"))}
	switch err := json.Unmarshal(nb.file, nb); {
	case len(bytes.TrimSpace(nb.file)) == 0:
		return nil, errors.New("it is empty, not a notebook")
	case err != nil:
		return nil, fmt.Errorf("it is not a notebook in UTF-8, or is cut short: %w", err)
	case nb.Format != 4 || nb.Cells == nil:
		return nil, errors.New("it is not a notebook of format 4")
	}
	return nb, nil
}

// ForKernel returns the notebook as one of the slicelab kernel. It keeps every
// field that was read, because the result may replace the author's only copy.
func (nb *Notebook) ForKernel() ([]byte, error) {
	type fields = map[string]any
	var whole struct {
		version
		Metadata fields   `json:"metadata"`
		Cells    []fields `json:"cells"`
	}
	exact := json.NewDecoder(bytes.NewReader(nb.file))
	exact.UseNumber()
	if err := exact.Decode(&whole); err != nil {
		return nil, err
	}
	if whole.Metadata == nil {
		whole.Metadata = fields{}
	}
	whole.Metadata["kernelspec"] = fields{"name": "slicelab", "display_name": "Go (slicelab)", "language": "go"}
	for i, cell := range whole.Cells {
		if cell != nil {
			cell["source"] = nb.Cells[i].Source // gonb does not know "%%\r"
		}
	}
	return json.Marshal(whole)
}

// Repeating returns a notebook with each cell as many times in a row as times
// says. It ends where times does. A cell that is repeated may fail.
func (nb *Notebook) Repeating(times []int) (repeated *Notebook, err error) {
	repeated = &Notebook{version: version{4, 4}, Cells: []Cell{}} // in format 4.4, a cell has no id
	for i, cell := range nb.Cells[:min(len(times), len(nb.Cells))] {
		cell.ID, cell.Outputs = "", cell.Outputs[:0]
		if times[i] > 1 {
			cell.Metadata.Tags = []string{RaisesException}
		}
		for range times[i] {
			repeated.Cells = append(repeated.Cells, cell)
		}
	}
	repeated.file, err = json.Marshal(repeated)
	return repeated, err
}

// Origin returns the release and architecture that the saved outputs came from.
// What the notebook does not record is zero.
func (nb *Notebook) Origin() (t sim.Target) {
	for _, cell := range nb.Cells {
		t = cmp.Or(t, cell.Origin())
	}
	release, _ := sim.ParseRelease(nb.Metadata.LanguageInfo.Version)
	return cmp.Or(t, sim.Target{Go: release})
}

// Name identifies the cell at an index, for a message.
func (nb *Notebook) Name(i int) string {
	return strings.TrimSuffix(fmt.Sprintf("cell %d (%s)", i+1, nb.Cells[i].FirstLine()), " ()")
}
