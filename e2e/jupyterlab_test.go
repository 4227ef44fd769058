//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/chromedp/chromedp"

	"github.com/slicelab/slicelab/internal/testenv"
)

// sharedLab is the server of every test that needs no settings of its own. It is under a sub-path, as on a hub.
var sharedLab = once(func() (*server, func(), error) {
	scratch := testenv.Must(os.MkdirTemp("", "e2e"))
	dir := testenv.Must(os.MkdirTemp(scratch, ""))
	s, err := shared.with("JUPYTERLAB_WORKSPACES_DIR="+scratch).
		startServer(dir, "--", "--ServerApp.base_url=/user/ada/", "--expose-app-in-browser")
	return s, func() { _ = s.interrupt(); _ = os.RemoveAll(scratch) }, err
})

// openInLab shows a notebook of the shared lab's folder, in a workspace of its own.
func (b *browser) openInLab(path string) {
	b.Helper()
	s, name := sharedLab(b), filepath.Base(path)
	b.do(
		chromedp.Navigate(
			s.url + "lab/workspaces/" + strings.TrimSuffix(name, ".ipynb") + "/tree/" + name + "?token=" + s.token,
		),
	)
	b.Cleanup(func() {
		var sessions []struct{ ID, Path string }
		_ = s.call("GET", "sessions", "", &sessions) // what is left ends with the server
		for _, session := range sessions {
			if session.Path == name {
				_ = s.call("DELETE", "sessions/"+session.ID, "", nil)
			}
		}
	})
}

// runInLab opens a new notebook in JupyterLab, starts to run all its cells, and returns its file.
func (b *browser) runInLab(cells ...string) (path string) {
	b.Helper()
	file := testenv.Must(os.CreateTemp(sharedLab(b).dir, "nb*.ipynb"))
	file.Close()
	path = writeNotebook(b, file.Name(), cells...)
	testenv.WriteFile(b, path, strings.Replace(read(path), `"gonb"`, `"slicelab"`, 1))
	b.openInLab(path)
	b.until(
		`jupyterapp.shell.currentWidget.sessionContext.session.kernel.connectionStatus == "connected" && !document.getElementById("jupyterlab-splash")`,
	)
	b.value(`jupyterapp.commands.execute("notebook:run-all-cells")`)
	return path
}
