// Package export writes results to files.
package export

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/query"
	"github.com/slicelab/slicelab/internal/safefile"
	"github.com/slicelab/slicelab/internal/view"
)

// Painter encodes the picture of a document. It is a parameter so that a
// program which only writes data need not link a plotting library.
type Painter func(d view.Doc, format string) ([]byte, error)

// FormatOf returns the format that a file's name asks for.
func FormatOf(path string) string {
	format := strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
	if format == "txt" {
		return "text"
	}
	return format
}

// IsPicture reports whether a format needs a [Painter].
func IsPicture(format string) bool { return slices.Contains([]string{"svg", "png", "pdf"}, format) }

// Encode returns a result as text, json, csv, svg, png or pdf.
func Encode(result any, look query.Look, format string, paint Painter) ([]byte, error) {
	doc, err := view.Of(result, look)
	switch {
	case err != nil:
		return nil, err
	case format == "text":
		return []byte(doc.Text()), nil
	case format == "json":
		text, err := json.Marshal(result)
		return append(text, '\n'), err
	case format == "csv":
		return encodeCSV(doc.Data)
	case IsPicture(format):
		return paint(doc, format)
	}
	return nil, fmt.Errorf("unknown format %q: use text (.txt), json, csv, svg, png or pdf", format)
}

// KeepFiles is the environment variable under which [Save] replaces no file, so
// that checking a notebook leaves its saved figures and tables alone.
const KeepFiles = "SLICELAB_KEEP_FILES"

// Save writes a result in the format that the path ends in.
func Save(result any, look query.Look, path string, paint Painter) error {
	data, err := Encode(result, look, FormatOf(path), paint)
	if err != nil {
		return fmt.Errorf("cannot save %s: %w", path, err)
	}
	if _, err := os.Stat(path); err == nil && os.Getenv(KeepFiles) != "" {
		return nil
	}
	return safefile.Write(path, data, 0o644)
}

func encodeCSV(rows [][]any) ([]byte, error) {
	records := make([][]string, len(rows))
	for i, row := range rows {
		for _, value := range row {
			cell := fmt.Sprint(value)
			if text, isText := value.(string); isText {
				cell = inert(view.Visible(text))
			}
			records[i] = append(records[i], cell)
		}
	}
	var out bytes.Buffer
	err := csv.NewWriter(&out).WriteAll(records)
	return out.Bytes(), err
}

// inert keeps a spreadsheet from taking text for a formula.
func inert(text string) string {
	if start := strings.TrimSpace(text); start != "" && strings.ContainsRune("=+-@", rune(start[0])) {
		return "'" + text
	}
	return text
}
