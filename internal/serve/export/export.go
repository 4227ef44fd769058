// Package export turns an answer into the bytes of a file or of a notebook's output.
package export

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/plumbing/safefile"
	"github.com/slicelab/slicelab/internal/render/csv"
	"github.com/slicelab/slicelab/internal/render/plot"
	"github.com/slicelab/slicelab/internal/render/pprof"
	"github.com/slicelab/slicelab/internal/render/text"
	"github.com/slicelab/slicelab/internal/view"
)

// FormatOf returns the format that a file's name asks for.
func FormatOf(path string) string {
	path = strings.ToLower(path)
	if strings.HasSuffix(path, ".pb.gz") {
		return "pprof"
	}
	extension := strings.TrimPrefix(filepath.Ext(path), ".")
	return cmp.Or(formatNames[extension], extension)
}

// formatNames has the formats whose extension is not their name.
var formatNames = map[string]string{"txt": "text", "htm": "html", "md": "markdown"}

// Formats are those that [Encode] knows.
var Formats = []string{"text", "json", "csv", "html", "svg", "png", "pdf"}

// toolFormats are read by Go's own tools. Each suits one kind of result.
var toolFormats = []string{"pprof", "bench"}

// CheckFormat fails unless format is among the known ones.
func CheckFormat(format string, known []string) error {
	if slices.Contains(known, format) {
		return nil
	}
	cause := "unknown format %q"
	if slices.Contains(Formats, format) {
		cause = "there is no chart or table to write as %q"
	}
	return fmt.Errorf(cause+": use %s", format, strings.Replace(strings.Join(known, ", "), "text", "text (.txt)", 1))
}

// CheckSave fails now if [Save] would fail for the path alone.
func CheckSave(path string) error {
	if err := CheckFormat(FormatOf(path), Formats); err != nil && !slices.Contains(toolFormats, FormatOf(path)) {
		return fmt.Errorf("cannot save %s: %w", path, err)
	}
	if isKept(path) {
		return nil
	}
	_, err := safefile.Reserve(path)
	return err
}

// Encode returns an answer as text, json, csv, html, svg, png or pdf, a footprint as pprof, or timings as bench.
func Encode(a view.Answer, look view.Look, format string) ([]byte, error) {
	if format == "json" {
		data, err := json.Marshal(a.Result)
		return append(data, '\n'), err
	}
	look.Format = format
	d, err := a.Doc(look)
	if err != nil {
		return nil, err
	}
	switch format {
	case "text":
		return []byte(text.Render(d)), nil
	case "csv":
		return csv.Render(d)
	case "pprof":
		return pprof.Render(d)
	case "bench":
		if timings, ok := a.Result.(interface{ GoFormat() []byte }); ok {
			return timings.GoFormat(), nil
		}
		return nil, errors.New("only the result of one Bench can be written in Go's benchmark format")
	case "html":
		return htmlFile(d)
	case "svg", "png", "pdf":
		return plot.File(d, format)
	}
	return nil, CheckFormat(format, Formats)
}

// FontAdvice says what to install, if an answer lacks a font in one of the formats. Else it is empty.
func FontAdvice(a view.Answer, look view.Look, formats ...string) string {
	if !slices.Contains(formats, "png") && !slices.Contains(formats, "pdf") {
		return ""
	}
	d, _ := a.Doc(look) // Encode has reported any error
	return plot.FontAdvice(d)
}

// KeepFiles is the environment variable under which [Save] replaces no file, so
// that checking a notebook leaves its saved figures and tables alone.
const KeepFiles = "SLICELAB_KEEP_FILES"

func isKept(path string) bool {
	_, err := os.Stat(path)
	return err == nil && os.Getenv(KeepFiles) != ""
}

// Save writes an answer in the format that the path ends in.
func Save(a view.Answer, look view.Look, path string) error {
	data, err := Encode(a, look, FormatOf(path))
	if err != nil {
		return fmt.Errorf("cannot save %s: %w", path, err)
	}
	if isKept(path) {
		return nil
	}
	return safefile.Write(path, data, 0o644)
}
