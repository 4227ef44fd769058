package export

import (
	"html/template"
	"os"
	"path/filepath"
	"runtime"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/echarts"
	"github.com/slicelab/slicelab/internal/export/page"
	"github.com/slicelab/slicelab/internal/render/html"
	"github.com/slicelab/slicelab/internal/render/plot"
)

// htmlFile returns a document as a page of its own, to open or to put in an iframe.
func htmlFile(d doc.Doc) ([]byte, error) {
	fragment, err := html.Render(d, plot.Figure)
	if err != nil {
		return nil, err
	}
	p := page.Page{Title: doc.Visible(d.Title), Lang: "en", Body: template.HTML(`<main class="view">` + fragment + `</main>`)}
	return p.Alone(installedScripts(), "")
}

// installedScripts returns what an earlier set-up has left. Saving a view never starts one.
func installedScripts() page.Scripts {
	for _, dir := range runtimeFolders() {
		library, _ := os.ReadFile(filepath.Join(dir, echarts.File))
		model, _ := os.ReadFile(filepath.Join(dir, page.ModelFile))
		if echarts.Intact(library) {
			return page.Scripts{ECharts: library, Model: model}
		}
		if model != nil {
			return page.Scripts{Model: model}
		}
	}
	return page.Scripts{}
}

// runtimeFolders returns where set-up may have put its files: around the kernel
// that is running, in the home that the user names, or in the usual homes.
func runtimeFolders() []string {
	if server := os.Getenv("SLICELAB_PICTURE_SERVER"); server != "" {
		return []string{filepath.Dir(filepath.Dir(server))}
	}
	if home := os.Getenv("SLICELAB_HOME"); home != "" {
		return []string{filepath.Join(home, "runtime")}
	}
	folders := []string{"/opt/slicelab/runtime"}
	if data, err := userData(); err == nil {
		folders = append([]string{filepath.Join(data, "slicelab", "runtime")}, folders...)
	}
	return folders
}

func userData() (string, error) {
	if runtime.GOOS == "darwin" {
		return os.UserConfigDir()
	}
	if data := os.Getenv("XDG_DATA_HOME"); data != "" {
		return data, nil
	}
	user, err := os.UserHomeDir()
	return filepath.Join(user, ".local", "share"), err
}
