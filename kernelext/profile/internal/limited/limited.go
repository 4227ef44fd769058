// Package limited reads a saved profile or report, and refuses one that would fill the memory.
package limited

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
)

// Most is the most bytes that a file may hold, once it is unzipped. A profile of a million samples has about 45 MiB.
const Most = 128 << 20

// ReadFile returns what a file holds, unzipped.
func ReadFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, Most+1))
	if err == nil && len(data) <= Most && isZipped(data) {
		if data, err = unzip(data); err != nil || isZipped(data) {
			return nil, fmt.Errorf("%s is cut short or damaged: save it again", path)
		}
	}
	if len(data) > Most {
		return nil, fmt.Errorf("%s holds over %d MiB, which is the limit for a profile or a report", path, Most>>20)
	}
	return data, err
}

func isZipped(data []byte) bool { return bytes.HasPrefix(data, []byte{0x1f, 0x8b}) }

func unzip(data []byte) ([]byte, error) {
	unzipped, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(unzipped, Most+1))
}
