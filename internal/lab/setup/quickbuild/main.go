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
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

// recordFlag starts the arguments when the go command runs a tool through this one.
const recordFlag = "-record"

func main() {
	var err error
	if os.Args[1] == recordFlag {
		err = record(os.Args[2:])
	} else {
		err = build(os.Args[1], os.Args[2:])
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		os.Exit(max(exit.ExitCode(), 1))
	} else if err != nil {
		fmt.Fprintln(os.Stderr, "slicelab:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd.Run()
}

// build takes the command line GO build -o PROGRAM.
func build(runtime string, goBuild []string) error {
	c, ok := readCell(runtime, filepath.Dir(filepath.Dir(goBuild[0])))
	self, err := os.Executable()
	if !ok || len(goBuild) != 4 || err != nil || strings.Contains(self, "'") {
		return run(goBuild)
	}
	program := goBuild[3]
	if read(c.folder+"compile") != nil && read(c.folder+"link") != nil {
		if c.repeat(program) == nil {
			return nil
		}
		if err := run(goBuild); err != nil {
			return err // the cell has an error, and the record is still good
		}
		return os.RemoveAll(c.folder)
	}
	if err := cmp.Or(os.RemoveAll(c.folder), os.MkdirAll(c.folder, 0o700)); err != nil {
		return err
	}
	cmd := exec.Command(goBuild[0], "build", "-work", "-toolexec='"+self+"' "+recordFlag, "-o", program)
	cmd.Env = append(os.Environ(), "GOTMPDIR="+c.folder)
	printed, err := cmd.CombinedOutput()
	fmt.Fprintf(os.Stderr, "%s", regexp.MustCompile(`WORK=/.*\n`).ReplaceAll(printed, nil))
	return err
}

// read returns nil for a file that cannot be read. The go command reports those that matter.
func read(path string) []byte {
	data, _ := os.ReadFile(path)
	return data
}
