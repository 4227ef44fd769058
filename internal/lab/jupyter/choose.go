// Package jupyter finds or provisions JupyterLab, and runs its commands.
package jupyter

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/slicelab/slicelab/internal/gocode/proc"
	"github.com/slicelab/slicelab/internal/plumbing/safefile"
)

// Jupyter is how to start the two programs that slicelab uses.
type Jupyter struct {
	Lab, NBConvert []string
	Data           string `json:"-"` // the folder that holds kernels/slicelab
}

// findKernel is the setting with which Jupyter finds the kernel, wherever it would look by itself.
func (j Jupyter) findKernel() string {
	return "JUPYTER_PATH=" + strings.Join(append([]string{j.Data}, filepath.SplitList(os.Getenv("JUPYTER_PATH"))...), string(filepath.ListSeparator))
}

const choiceFile = "choice.json"

// OnPath identifies the JupyterLab on PATH, and changes when that does.
func OnPath() string {
	path, _ := exec.LookPath("jupyter-lab")
	info, err := os.Stat(path)
	if err != nil {
		return "none"
	}
	return fmt.Sprint(path, info.ModTime().Unix())
}

// Chosen returns what [Choose] settled on in dir.
func Chosen(dir string) (j Jupyter, err error) {
	text, err := os.ReadFile(filepath.Join(dir, choiceFile))
	if err != nil {
		return Jupyter{}, err
	}
	if err := json.Unmarshal(text, &j); err != nil || len(j.Lab) == 0 || len(j.NBConvert) == 0 {
		return Jupyter{}, errors.New("the record of which Jupyter to use is damaged")
	}
	_, err = exec.LookPath(j.Lab[0])
	return j, err
}

// Choose settles on the JupyterLab 4 on PATH, or else on a private one in dir.
func Choose(ctx context.Context, dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	lab, _ := exec.LookPath("jupyter-lab")
	j := Jupyter{Lab: []string{lab}, NBConvert: []string{filepath.Join(filepath.Dir(lab), "jupyter-nbconvert")}}
	if !j.works(ctx) {
		var err error
		if j, err = private(ctx, dir); err != nil {
			return err
		}
	}
	text, err := json.Marshal(j)
	if err != nil {
		return err
	}
	return safefile.Write(filepath.Join(dir, choiceFile), text, 0o644)
}

func (j Jupyter) works(ctx context.Context) bool {
	version, err := command(ctx, j.Lab, "--version").Output()
	return err == nil && bytes.HasPrefix(version, []byte("4.")) && command(ctx, j.NBConvert, "--version").Run() == nil
}

func private(ctx context.Context, dir string) (Jupyter, error) {
	env, complete := filepath.Join(dir, "env"), filepath.Join(dir, "env", "complete")
	python := filepath.Join(env, "bin", "python") // a script's first line cannot hold a path with spaces
	j := Jupyter{Lab: quickly(python, "jupyterlab"), NBConvert: quickly(python, "nbconvert")}
	if _, err := os.Stat(complete); err == nil && j.works(ctx) {
		return j, nil
	}
	conda := func(tool string) [][]string {
		return [][]string{{tool, "create", "--yes", "--quiet", "--prefix", env, "--override-channels", "--channel", "conda-forge", "jupyterlab=4", "nbconvert"}}
	}
	const pinned = "jupyterlab>=4,<5"
	var failures []string
	for _, recipe := range [][][]string{
		conda("micromamba"), conda("mamba"), conda("conda"),
		{{"uv", "venv", env}, {"uv", "pip", "install", "--python", python, pinned, "nbconvert"}},
		{{"python3", "-m", "venv", env}, {python, "-m", "pip", "install", "--quiet", pinned, "nbconvert"}},
	} {
		if _, err := exec.LookPath(recipe[0][0]); err != nil {
			continue
		}
		err := os.RemoveAll(env)
		for _, step := range recipe {
			if err == nil {
				_, err = proc.Output(proc.Command(ctx, step[0], step[1:]...))
			}
		}
		if err == nil {
			return j, os.WriteFile(complete, nil, 0o644)
		}
		failures = append(failures, "\n"+err.Error())
	}
	return Jupyter{}, errors.New("put JupyterLab 4 on PATH, or install one of micromamba, mamba, conda, uv or Python 3 with venv" + strings.Join(failures, ""))
}

// quickly is "python -m" without one optional import. jsonschema would spend half of
// each start on grammars for IRIs, which no schema of Jupyter's uses.
func quickly(python, module string) []string {
	return []string{python, "-I", "-c", `import runpy, sys; sys.modules["rfc3987_syntax"] = None; runpy.run_module("` + module + `", run_name="__main__", alter_sys=True)`}
}

// command asks Jupyter to stop when ctx ends, so that it stops its kernels.
func command(ctx context.Context, program []string, args ...string) *exec.Cmd {
	cmd := proc.Command(ctx, program[0], slices.Concat(program[1:], args)...)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = 20 * time.Second
	return cmd
}
