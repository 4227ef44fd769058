// Package csv renders the flat data of a document.
package csv

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

// Render returns the data with its head first.
func Render(d doc.Doc) ([]byte, error) {
	if len(d.Data) == 0 {
		return nil, errors.New("this picture holds no table: save the result that it was drawn from")
	}
	var out bytes.Buffer
	w := csv.NewWriter(&out)
	for _, row := range d.Data {
		if len(row) == 1 && cell(row[0]) == "" { // readers pass over a blank line
			w.Flush()
			out.WriteString(`""`)
		}
		_ = w.Write(xslices.Map(row, cell)) // a buffer takes all
	}
	w.Flush()
	return out.Bytes(), nil
}

// cell keeps a spreadsheet from taking text for a formula.
func cell(value any) string {
	text, isText := value.(string)
	if !isText {
		return fmt.Sprint(value)
	}
	text = doc.Visible(text)
	if start := strings.TrimSpace(text); start != "" && strings.ContainsRune("=+-@", rune(start[0])) {
		return "'" + text
	}
	return text
}
