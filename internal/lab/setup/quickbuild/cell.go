package main

import (
	"bytes"
	"fmt"
	"go/parser"
	"go/token"
	"hash/fnv"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// cell is the main.go of the current folder.
type cell struct {
	source []byte
	// folder holds what was recorded. Its name sums up all else that goes into the build.
	folder string
}

// The library, and what it shares with gonb, change only with a new set-up.
var installed = []string{"github.com/slicelab/slicelab/", "github.com/janpfeifer/gonb/"}

// readCell reports false unless the build takes nothing but main.go, the standard library and the installed one.
func readCell(runtime, goroot string) (c cell, ok bool) {
	c.source, _ = os.ReadFile("main.go") // what is missing or wrong is for the go command to report
	file, err := parser.ParseFile(token.NewFileSet(), "", c.source, parser.ImportsOnly)
	if err != nil || bytes.Contains(c.source, []byte("//go:")) || strings.Contains(os.Getenv("GOFLAGS"), "toolexec") || hasOtherSources() {
		return c, false
	}
	goMod, _ := os.ReadFile("go.mod")
	goWork, _ := os.ReadFile("go.work")
	if os.Getenv("GOWORK") != "" || bytes.Count(slices.Concat(goMod, goWork), []byte("=>")) > 1 || !usesOnly(string(goWork), filepath.Join(runtime, "lib")) {
		return c, false
	}
	var imports []string
	for _, spec := range file.Imports {
		path, _ := strconv.Unquote(spec.Path.Value)
		_, err := os.Stat(filepath.Join(goroot, "src", path))
		if err != nil && !slices.ContainsFunc(installed, func(prefix string) bool { return strings.HasPrefix(path, prefix) }) {
			return c, false
		}
		imports = append(imports, path)
	}
	slices.Sort(imports)
	sum := fnv.New128a()
	fmt.Fprintf(sum, "%q %q %q %q", imports, goMod, goWork, os.Environ())
	for _, path := range []string{filepath.Join(runtime, "lib", "go.mod"), filepath.Join(goroot, "bin", "go"), goEnvFile()} {
		if info, err := os.Stat(path); err == nil {
			fmt.Fprint(sum, path, info.ModTime())
		}
	}
	c.folder, err = filepath.Abs(fmt.Sprintf(".builds/%x", sum.Sum(nil)))
	return c, err == nil
}

// goEnvFile returns the one that go env -w writes.
func goEnvFile() string {
	if file := os.Getenv("GOENV"); file != "" {
		return file
	}
	config, _ := os.UserConfigDir() // without one, there is no such file
	return filepath.Join(config, "go", "env")
}

func hasOtherSources() bool {
	entries, _ := os.ReadDir(".")
	return slices.ContainsFunc(entries, func(e os.DirEntry) bool {
		return e.Name() != "main.go" && slices.Contains([]string{".go", ".s", ".syso", ".pgo"}, filepath.Ext(e.Name()))
	})
}

// usesOnly reports whether a go.work uses the current folder and one other.
func usesOnly(goWork, other string) bool {
	for line := range strings.Lines(goWork) {
		line = strings.Trim(strings.TrimPrefix(strings.TrimSpace(line), "use "), `"`)
		here, _ := os.Getwd()
		if !slices.Contains([]string{"", "(", ")", ".", here, other}, line) && !strings.HasPrefix(line, "go ") && !strings.HasPrefix(line, "toolchain ") {
			return false
		}
	}
	return strings.Contains(goWork, other)
}
