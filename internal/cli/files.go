package cli

import (
	"fmt"
	"io"
	"os"

	"github.com/slicelab/slicelab/internal/lab/notebook"
)

// readAtMost reads a file, and refuses one over the limit without reading it all.
func readAtMost(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, limit+1))
	if int64(len(data)) > limit {
		return nil, fmt.Errorf("%s is over the limit of %d bytes", path, limit)
	}
	return data, err
}

func readNotebook(path string) (*notebook.Notebook, error) {
	data, err := readAtMost(path, notebook.MaxBytes)
	if err != nil {
		return nil, err
	}
	nb, err := notebook.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return nb, nil
}
