package main

import (
	"bytes"
	"cmp"
	"fmt"
	"go/parser"
	"go/token"
	"hash/fnv"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// cell is the main.go of the current folder.
type cell struct {
	source []byte
	// folder holds what was recorded, and ends in a slash. Its name sums up all else that goes into the build.
	folder string
}

var (
	// installed is the library, and what it shares with gonb. They change only with a new set-up.
	installed = regexp.MustCompile(`^github\.com/(?:slicelab/slicelab|janpfeifer/gonb)/`)
	// plainFlags are known to name no file. Any other may, as -overlay does, and that file may change.
	plainFlags = regexp.MustCompile(`^(?:\s*(?:--?(?:tags|buildvcs|trimpath|race|modcacherw|p|vet|count)(?:=\S*)?|` +
		`-gcflags=-dwarf=false|'?-ldflags=-s(?: -T=\w+)?'?)(?:\s+|$))*\s*$`)
	sourceFile = regexp.MustCompile(`\.(?:go|s|syso|pgo)$`)
)

// readCell reports false unless the build takes nothing but main.go, the standard library and the installed one.
func readCell(runtime, goroot string) (c cell, ok bool) {
	c.source = read("main.go")
	file, err := parser.ParseFile(token.NewFileSet(), "", c.source, parser.ImportsOnly)
	if err != nil || bytes.Contains(c.source, []byte("//go:")) || !plainFlags.MatchString(os.Getenv("GOFLAGS")) {
		return c, false
	}
	goMod, goWork := read("go.mod"), read("go.work")
	if hasOtherSources() || os.Getenv("GOWORK") != "" || hasOtherModules(goMod, goWork, runtime+"/lib") {
		return c, false
	}
	var imports []string
	for _, spec := range file.Imports {
		path := strings.Trim(spec.Path.Value, `"`)
		if _, err := os.Stat(goroot + "/src/" + path); err != nil && !installed.MatchString(path) {
			return c, false
		}
		imports = append(imports, path)
	}
	slices.Sort(imports)
	sum := fnv.New128a()
	fmt.Fprintf(sum, "%q %q %q %q", imports, goMod, goWork, os.Environ())
	config, _ := os.UserConfigDir()
	goEnvFile := cmp.Or(os.Getenv("GOENV"), config+"/go/env") // go env -w writes it
	for _, path := range []string{runtime + "/lib/go.mod", goroot + "/bin/go", goEnvFile} {
		if info, err := os.Stat(path); err == nil {
			fmt.Fprint(sum, path, info.ModTime())
		}
	}
	here, err := os.Getwd()
	c.folder = fmt.Sprintf("%s/.builds/%x/", here, sum.Sum(nil))
	return c, err == nil
}

func hasOtherSources() bool {
	names, _ := filepath.Glob("*") // the pattern is valid
	return slices.ContainsFunc(names, func(name string) bool {
		return name != "main.go" && sourceFile.MatchString(name)
	})
}

// hasOtherModules reports whether the workspace uses or replaces any module but the cell's and the library.
func hasOtherModules(goMod, goWork []byte, library string) bool {
	work, err := modfile.ParseWork("go.work", goWork, nil)
	isLibrary := func(use *modfile.Use) bool { return use.Path == library }
	return err != nil || len(work.Use) > 2 || !slices.ContainsFunc(work.Use, isLibrary) ||
		bytes.Count(goMod, []byte("=>"))+len(work.Replace) > 1
}
