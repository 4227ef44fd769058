// Package packed compresses a stored result. It stands apart so that a cell need not link gzip.
package packed

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"io"
	"strings"

	"github.com/slicelab/slicelab/internal/stored"
)

const maxUnpacked = 256 << 20

// Encode returns a result as compressed text.
func Encode(r stored.Result) (string, error) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	if err := json.NewEncoder(w).Encode(r); err != nil {
		return "", err
	}
	err := w.Close()
	return base64.StdEncoding.EncodeToString(packed.Bytes()), err
}

// Decode is the reverse of [Encode].
func Decode(packed string) (r stored.Result, err error) {
	text, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(packed)))
	if err != nil {
		return r, err
	}
	err = json.NewDecoder(io.LimitReader(text, maxUnpacked)).Decode(&r)
	return r, err
}
