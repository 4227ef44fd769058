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

// record runs a tool. If it compiles main.go, or links, it notes how in the go command's temporary folder.
func record(args []string) error {
	tool := filepath.Base(args[0])
	mainFile, _ := filepath.Abs("main.go")
	compilesCell := tool == "compile" && args[len(args)-1] == mainFile
	if compilesCell || tool == "link" && slices.Contains(args, "-o") {
		env := slices.DeleteFunc(os.Environ(), func(v string) bool { return !strings.HasPrefix(v, "GO") })
		text, _ := json.Marshal(step{args, env}) // strings cannot fail
		if err := os.WriteFile(os.Getenv("GOTMPDIR")+tool, text, 0o600); err != nil {
			return err
		}
	}
	return run(args)
}

// repeat builds the cell as an earlier one was built, unless it is that very cell again.
func (c cell) repeat(program string) error {
	source, linked := c.folder+"source", c.folder+"program"
	if !bytes.Equal(read(source), c.source) {
		err := cmp.Or(os.RemoveAll(source), c.repeatStep("compile"))
		if err == nil { // with the id of other source, the go command could take the program for up to date
			err = c.repeatStep("link", "-buildid=quickbuild", "-o", linked)
		}
		if err == nil {
			err = os.WriteFile(source, c.source, 0o600)
		}
		if err != nil {
			return err
		}
	}
	binary, err := os.ReadFile(linked)
	if err != nil {
		return err
	}
	return cmp.Or(os.RemoveAll(program), os.WriteFile(program, binary, 0o755)) // the old one may still be running
}

// repeatStep runs a tool as it was recorded. The flags come last before its input, so they replace recorded ones.
func (c cell) repeatStep(tool string, flags ...string) error {
	var s step
	if err := json.Unmarshal(read(c.folder+tool), &s); err != nil {
		return err
	}
	cmd := exec.Command(s.Args[0], slices.Insert(s.Args, len(s.Args)-1, flags...)[1:]...)
	cmd.Env = append(os.Environ(), s.Env...)
	if printed, err := cmd.CombinedOutput(); err != nil || len(printed) > 0 {
		return errors.New("the tool failed or printed something, so go build must run and report it")
	}
	return nil
}
