package export

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/render/pinned"
	"github.com/slicelab/slicelab/internal/serve/export/page"
	"github.com/slicelab/slicelab/internal/testenv"
)

func TestAPageNeedsNoSetUp(t *testing.T) {
	home := t.TempDir()
	t.Setenv("SLICELAB_HOME", home)
	t.Setenv("SLICELAB_PICTURE_SERVER", "")
	got := string(testenv.Must(htmlFile(doc.Doc{Title: "</title><b>", Blocks: []doc.Block{{Text: "A sentence."}}})))
	for _, want := range []string{"<!DOCTYPE html>", "<title>&lt;/title&gt;&lt;b&gt;</title>", "A sentence.", "default-src"} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
	if left := testenv.Must(os.ReadDir(home)); len(left) > 0 {
		t.Errorf("the home holds %v", left)
	}
}

func TestDamagedEChartsIsNotUsed(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("SLICELAB_PICTURE_SERVER", filepath.Join(dir, "bin", "pictureserver"))
	testenv.WriteFile(t, filepath.Join(dir, pinned.ECharts.Name()), "cut short")
	testenv.WriteFile(t, filepath.Join(dir, page.ModelFile), "model")
	if got := installedScripts(); got.ECharts != nil || string(got.Model) != "model" {
		t.Errorf("got %q", got)
	}
}
