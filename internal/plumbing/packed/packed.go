// Package packed turns data into text that an output can carry: JSON, gzipped, in base64.
// A cell does not link it.
package packed

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"io"
	"strings"
)

const maxUnpacked = 256 << 20

// Encode returns data as compressed text.
func Encode(data any) (string, error) {
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, 4) // the default takes twice as long, to save a few percent
	if err := json.NewEncoder(w).Encode(data); err != nil {
		return "", err
	}
	err := w.Close()
	return base64.StdEncoding.EncodeToString(packed.Bytes()), err
}

// Decode is the reverse of [Encode].
func Decode[T any](packed string) (data T, err error) {
	text, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(packed)))
	if err != nil {
		return data, err
	}
	err = json.NewDecoder(io.LimitReader(text, maxUnpacked)).Decode(&data)
	return data, err
}
