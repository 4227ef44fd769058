package cli

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/slicelab/slicelab/internal/lab/notebook"
)

// readText reads a file, or standard input for "-", as UTF-8. It refuses one over the limit without reading it all.
func readText(path string, limit int) (_ []byte, err error) {
	in := os.Stdin
	if path != "-" {
		if in, err = os.Open(path); err != nil {
			return nil, err
		}
		defer in.Close()
	}
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(in, unicode.BOMOverride(transform.Nop)), int64(limit+1)))
	if len(text) > limit {
		return nil, fmt.Errorf("%s is over the limit of %d MiB", path, limit>>20)
	}
	return text, err
}

// readyFor reads notebooks, and only then sets up the lab to run them.
func (a app) readyFor(cmd *cobra.Command, paths ...string) (saved []*notebook.Notebook, l lab, err error) {
	for _, path := range paths {
		data, err := readText(path, notebook.MaxBytes)
		if err != nil {
			return nil, l, err
		}
		nb, err := notebook.Parse(data)
		if err != nil {
			return nil, l, fmt.Errorf("%s: %w", path, err)
		}
		saved = append(saved, nb)
	}
	l, err = a.ready(cmd)
	return saved, l, err
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
