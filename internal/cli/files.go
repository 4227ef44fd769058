package cli

import (
	"fmt"
	"io"
	"os"

	"golang.org/x/term"

	"github.com/slicelab/slicelab/internal/lab/notebook"
)

// readNotebook refuses a file over the limit without reading it all.
func readNotebook(path string) (*notebook.Notebook, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, notebook.MaxBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > notebook.MaxBytes {
		return nil, fmt.Errorf("%s is over the limit of %d bytes", path, notebook.MaxBytes)
	}
	nb, err := notebook.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return nb, nil
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
