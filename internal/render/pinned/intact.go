// The browser's model needs only the names, and is smaller without the crypto packages.

//go:build !js

package pinned

import (
	"crypto/sha512"
	"encoding/base64"
	"os"
	"path/filepath"
)

// Intact reports whether data is the pinned build.
func (f File) Intact(data []byte) bool {
	sum := sha512.Sum384(data)
	return "sha384-"+base64.StdEncoding.EncodeToString(sum[:]) == f.Integrity
}

// Read returns the file as set-up has left it in dir, or nil if it is missing or damaged.
func (f File) Read(dir string) []byte {
	data, err := os.ReadFile(filepath.Join(dir, f.Name()))
	if err != nil || !f.Intact(data) {
		return nil
	}
	return data
}
