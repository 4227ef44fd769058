//go:build !unix

package safefile

import (
	"errors"
	"io/fs"
)

func writeDescriptor(int, []byte) error { return errors.ErrUnsupported }

func keepOwner(string, fs.FileInfo) {}
