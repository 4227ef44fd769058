package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// step is how the go command ran a tool.
type step struct{ Args, Env []string }

var tools = []string{"compile", "link"}

// record runs a tool. If it compiles main.go alone, or links, it notes how in the go command's temporary folder.
func record(args []string) error {
	tool := filepath.Base(args[0])
	sources := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return !strings.HasSuffix(arg, ".go") })
	here, _ := os.Getwd() // without it, nothing is noted
	if tool == "compile" && slices.Equal(sources, []string{filepath.Join(here, "main.go")}) || tool == "link" && slices.Contains(args, "-o") {
		env := slices.DeleteFunc(os.Environ(), func(v string) bool { return !strings.HasPrefix(v, "GO") })
		text, err := json.Marshal(step{args, env})
		if err := cmp.Or(err, os.WriteFile(filepath.Join(os.Getenv("GOTMPDIR"), tool), text, 0o600)); err != nil {
			return err
		}
	}
	return command(args[0], args[1:]...).Run()
}

// keep makes the steps in a build's temporary folder those to repeat, if both ran.
func (c cell) keep(work string) error {
	for _, tool := range tools {
		if _, err := os.Stat(filepath.Join(work, tool)); err != nil {
			return err
		}
	}
	if old, err := os.Readlink(c.path("")); err == nil {
		_ = cmp.Or(os.Remove(c.path("")), os.RemoveAll(old)) // then the link below fails
	}
	return os.Symlink(work, c.path(""))
}

func (c cell) path(name string) string { return filepath.Join(c.folder, "kept", name) }

// repeat builds the cell as an earlier one was built, unless it is that very cell again.
func (c cell) repeat(program string) error {
	if last, _ := os.ReadFile(c.path("source")); !bytes.Equal(last, c.source) {
		_ = os.Remove(c.path("source")) // there may be none
		for _, tool := range tools {
			if err := c.run(tool); err != nil {
				return err
			}
		}
		if err := os.WriteFile(c.path("source"), c.source, 0o600); err != nil {
			return err
		}
	}
	linked, err := os.ReadFile(c.path("program"))
	if err != nil {
		return err
	}
	_ = os.Remove(program) // there may be none, or one that still runs
	return os.WriteFile(program, linked, 0o755)
}

func (c cell) run(tool string) error {
	var s step
	text, err := os.ReadFile(c.path(tool))
	if err := cmp.Or(err, json.Unmarshal(text, &s)); err != nil {
		return err
	}
	for i, arg := range s.Args {
		switch {
		case tool == "link" && arg == "-o":
			s.Args[i+1] = c.path("program")
		case strings.HasPrefix(arg, "-buildid="): // with that of other source, the go command could take it for up to date
			s.Args[i] = "-buildid=quickbuild"
		}
	}
	cmd := exec.Command(s.Args[0], s.Args[1:]...)
	cmd.Env = append(os.Environ(), s.Env...)
	if printed, err := cmd.CombinedOutput(); err != nil || len(printed) > 0 {
		return errors.New("the go command must have its say")
	}
	return nil
}
