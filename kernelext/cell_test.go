//go:build slicelab_cell

package kernelext_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/slicelab/slicelab/internal/gocode/gotool"
	"github.com/slicelab/slicelab/internal/testenv"
)

// TestMain has the tests of this package go through a picture server, as cells do.
func TestMain(m *testing.M) {
	dir := testenv.Must(os.MkdirTemp("", "pictureserver"))
	defer os.RemoveAll(dir)
	testenv.Must(gotool.Output(context.Background(), "", nil, "build", "-o", dir, "../internal/cmd/pictureserver"))
	os.Setenv("SLICELAB_PICTURE_SERVER", filepath.Join(dir, "pictureserver"))
	m.Run()
}
