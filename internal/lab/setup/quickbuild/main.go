// Quickbuild stands in for go build -o PROGRAM on a notebook's cell.
//
// A third of such a build goes to finding that the imports have not changed. Where
// they cannot have, this repeats the two commands that the go command ran for the
// last cell with those imports: the compiler and the linker. Anything else, and
// any failure, is left to the go command.
//
//	quickbuild RUNTIME GO build -o PROGRAM
package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// recordFlag starts the arguments when the go command runs a tool through this one.
const recordFlag = "-record"

func main() {
	var err error
	if os.Args[1] == recordFlag {
		err = record(os.Args[2:])
	} else {
		err = build(os.Args[1], os.Args[2], os.Args[3:])
	}
	if exit := (*exec.ExitError)(nil); errors.As(err, &exit) {
		os.Exit(max(exit.ExitCode(), 1))
	} else if err != nil {
		fmt.Fprintln(os.Stderr, "slicelab:", err)
		os.Exit(1)
	}
}

func command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd
}

func build(runtime, goCommand string, args []string) error {
	c, ok := readCell(runtime, filepath.Dir(filepath.Dir(goCommand)))
	self, err := os.Executable()
	if !ok || len(args) != 3 || err != nil || strings.Contains(self, "'") {
		return command(goCommand, args...).Run()
	}
	if c.repeat(args[2]) == nil {
		return nil
	}
	// The cell may have an error. What was recorded stays until a build has replaced it.
	if err := os.MkdirAll(c.folder, 0o700); err != nil {
		return err
	}
	work, err := os.MkdirTemp(c.folder, "")
	if err != nil {
		return err
	}
	var printed bytes.Buffer
	cmd := command(goCommand, "build", "-work", "-toolexec='"+self+"' "+recordFlag, "-o", args[2])
	cmd.Env, cmd.Stderr = append(os.Environ(), "GOTMPDIR="+work), &printed
	err = cmd.Run()
	for line := range strings.Lines(printed.String()) {
		if !strings.HasPrefix(line, "WORK=") {
			fmt.Fprint(os.Stderr, line)
		}
	}
	if err != nil || c.keep(work) != nil {
		_ = os.RemoveAll(work) // it goes with the notebook's folder at the latest
	}
	return err
}
