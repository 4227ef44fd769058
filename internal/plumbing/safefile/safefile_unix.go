//go:build unix

package safefile

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

// writeDescriptor writes through a copy of fd, which shares its position.
// Opening its path again would start at the top of the file.
func writeDescriptor(fd int, data []byte) error {
	copied, err := syscall.Dup(fd)
	if err != nil {
		return err
	}
	stream := os.NewFile(uintptr(copied), "")
	_, err = stream.Write(data)
	return errors.Join(err, stream.Close())
}

func keepOwner(path string, old fs.FileInfo) {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok {
		_ = os.Chown(path, int(stat.Uid), int(stat.Gid)) // only root may give a file away
	}
}
