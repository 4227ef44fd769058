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

	"github.com/slicelab/slicelab/internal/gocode/proc"
	"github.com/slicelab/slicelab/internal/plumbing/safefile"
)

const choiceFile = "/choice.json"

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
	text, _ := os.ReadFile(dir + choiceFile)
	if json.Unmarshal(text, &j) != nil || len(j.Lab) == 0 || len(j.NBConvert) == 0 {
		return j, errors.New("the record of which Jupyter to use is missing or damaged: run slicelab install")
	}
	_, err = exec.LookPath(j.Lab[0])
	return j, err
}

// Choose settles on the JupyterLab 4 on PATH, or else on a private one in dir.
func Choose(ctx context.Context, dir string) error {
	err := os.MkdirAll(dir, 0o755)
	lab, _ := exec.LookPath("jupyter-lab")
	j := Jupyter{Lab: []string{lab}, NBConvert: []string{filepath.Dir(lab) + "/jupyter-nbconvert"}}
	if err == nil && !j.works(ctx) {
		j, err = private(ctx, dir+"/env")
	}
	if err != nil {
		return err
	}
	text, _ := json.Marshal(j) // strings cannot fail
	return safefile.Write(dir+choiceFile, text, 0o644)
}

func (j Jupyter) works(ctx context.Context) bool {
	version, _ := j.command(ctx, j.Lab, "--version").Output()
	return bytes.HasPrefix(version, []byte("4.")) && j.command(ctx, j.NBConvert, "--version").Run() == nil
}

// private installs JupyterLab in the folder env, with the first tool that can.
func private(ctx context.Context, env string) (Jupyter, error) {
	// Python is called by name, because a script's first line cannot hold a path with spaces.
	python, complete := env+"/bin/python", env+"/complete"
	j := Jupyter{Lab: runModule(python, "jupyterlab"), NBConvert: runModule(python, "nbconvert")}
	if _, err := os.Stat(complete); err == nil && j.works(ctx) {
		return j, nil
	}
	conda := func(tool string) [][]string {
		return [][]string{{tool, "create", "--yes", "--quiet", "--prefix", env,
			"--override-channels", "--channel", "conda-forge", "jupyterlab=4", "nbconvert"}}
	}
	const jupyterLab = "jupyterlab>=4,<5"
	failures := errors.New("put JupyterLab 4 on PATH, " +
		"or install one of micromamba, mamba, conda, uv or Python 3 with venv")
	for _, recipe := range [][][]string{
		conda("micromamba"), conda("mamba"), conda("conda"),
		{{"uv", "venv", env}, {"uv", "pip", "install", "--python", python, jupyterLab, "nbconvert"}},
		{{"python3", "-m", "venv", env}, {python, "-m", "pip", "install", "--quiet", jupyterLab, "nbconvert"}},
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
		failures = errors.Join(failures, err)
	}
	return j, failures
}

// runModule is "python -m" without one optional import. jsonschema would spend half of
// each start on grammars for IRIs, which no schema of Jupyter's uses.
func runModule(python, module string) []string {
	return []string{python, "-I", "-c", `import runpy, sys; sys.modules["rfc3987_syntax"] = None; ` +
		`runpy.run_module("` + module + `", run_name="__main__", alter_sys=True)`}
}
