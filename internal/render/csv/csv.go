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
	records := xslices.Map(d.Data, func(row []any) []string { return xslices.Map(row, cell) })
	var out bytes.Buffer
	err := csv.NewWriter(&out).WriteAll(records)
	return out.Bytes(), err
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
