package cli

import (
	"encoding/json"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/slicelab/slicelab/internal/plumbing/number"
	"github.com/slicelab/slicelab/internal/testenv"
)

// slicelab runs a command line, which a shell splits into words.
func slicelab(line string) (stdout, stderr string, status int) {
	words := string(testenv.Must(exec.Command("sh", "-c", `printf '%s\0' `+line).Output()))
	var out, errs strings.Builder
	status = Main(nil, strings.Split(strings.TrimSuffix(words, "\x00"), "\x00"), &out, &errs)
	return out.String(), errs.String(), status
}

func TestTranscriptsInTheDocs(t *testing.T) {
	pages := string(testenv.Must(os.ReadFile("../../docs/command.md"))) + string(
		testenv.Must(os.ReadFile("../../docs/model.md")),
	)
	transcripts := regexp.MustCompile("(?s)```console\n\\$ slicelab (.*?)\n(.*?)```").FindAllStringSubmatch(pages, -1)
	if len(transcripts) == 0 {
		t.Fatal("no transcripts")
	}
	for _, transcript := range transcripts {
		stdout, stderr, _ := slicelab(transcript[1])
		if diff := cmp.Diff(transcript[2], stdout+stderr); diff != "" {
			t.Errorf("slicelab %s: %s", transcript[1], diff)
		}
	}
}

func TestInputAsPeopleTypeIt(t *testing.T) {
	for _, args := range []string{
		"--go 1.22 --arch amd64 --len 1000000 --cap 1000000 --format json",
		"--go 'Go 1.22' --arch AMD64 --len 1_000_000 --cap 1,000,000 --format JSON",
		"--go go1.22.5 --arch x86_64 --len 1e6 --cap 01000000 --format ' json' --place Heap",
		"--go 1.22rc1 --arch aarch64 --len ' 1000000 ' --cap +1000000 --format json --type ' int64 '",
	} {
		var result struct{ Cap int64 }
		stdout, stderr, _ := slicelab("explain " + args)
		if err := json.Unmarshal([]byte(stdout), &result); err != nil || result.Cap != 1250304 {
			t.Errorf("%s: cap %d, %v %s", args, result.Cap, err, stderr)
		}
	}
}

func TestBadInput(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("SLICELAB_HOME", "home")
	inputs := map[string]string{
		"empty.ipynb": "",
		"cut.ipynb":   `{"nbformat": 4, "cells": [{"so`,
		"old.ipynb":   `{"nbformat": 3}`,
		"good.ipynb":  `{"nbformat": 4, "cells": []}`,
		"bad.go":      "s := 1\ns = nil\n",
		"huge.go":     strings.Repeat(" ", 1<<20),
	}
	for name, text := range inputs {
		testenv.WriteFile(t, name, text)
	}
	for line, cause := range map[string]string{
		"growth -n -5": "negative", "growth -n 99999999999999999999": "64 bits", "growth -n 1.5": "whole number",
		"growth -n 1e12 --arch 386": "overflows int", "growth -n 9e18": "out of range", "growth --place attic": "heap, stack or returned",
		"growth --go 1.5": "too old", "growth --go latest": "1.12 to 1.", "growth --arch sparc": "amd64, arm64",
		"growth --type 'struct{'": "expected", "growth --type ''": "expected", "growth --type int --size 8": "not both",
		"growth --format yaml": "unknown format", "growth -o missing/out.csv": "cannot write", "growth -o out.gif": "unknown format",
		"explain --len 5 --cap 2": "greater than cap", "classes -o out.png": "no chart", "classes --type '[1<<40]byte' --arch 386": "length",
		"verify --go 1.17": "differ", "frobnicate": "unknown command", "lab --port 70000": "65535", "lab a b": "at most 1",
		"run gone.ipynb -o out.html": "no such file", "run empty.ipynb -o out.html": "empty", "run cut.ipynb -o out.html": "cut short",
		"run old.ipynb -o out.html": "format 4", "run good.ipynb": ".ipynb or .html", "run good.ipynb -o missing/out.html": "cannot write",
		"check good.ipynb cut.ipynb": "cut.ipynb", "trace bad.go": "line 2", "trace huge.go": "limit", "trace .": "name the file to trace",
	} {
		if _, stderr, status := slicelab(line); status != 1 || strings.Count(stderr, "\n") != 1 ||
			!strings.Contains(stderr, cause) {
			t.Errorf("%s: status %d, said %q; want one line with %q", line, status, stderr, cause)
		}
	}
	if left := testenv.Must(os.ReadDir(".")); len(left) != len(inputs) {
		t.Errorf("files were left: %v", left)
	}
}

func TestTraceJSONAndStatus(t *testing.T) {
	t.Chdir(t.TempDir())
	testenv.WriteFile(t, "bug.go", "\uFEFFs := []int{1, 2}\r\nt := append(s[:1], 9)\r\nfmt.Println(s, t)\r\n")
	stdout, stderr, status := slicelab("trace bug.go --format json")
	for _, want := range []string{`"stdout":"[1 9] [1 9]\n"`, `"steps":[{"line":1,`, `"findings":[{"kind":"overwrite","line":2,`} {
		if status != 0 || !strings.Contains(stdout, want) {
			t.Errorf("no %s in %s%s", want, stdout, stderr)
		}
	}
	testenv.WriteFile(t, "fine.go", "fmt.Println([]int{1})")
	for file, want := range map[string]int{"bug.go": 3, "fine.go": 0} {
		if _, stderr, status := slicelab("trace --fail --no-cures " + file); status != want {
			t.Errorf("--fail on %s: status %d, want %d\n%s", file, status, want, stderr)
		}
	}
}

func FuzzCount(f *testing.F) {
	for _, seed := range []string{"1_000", "-1,000", "2.5e3", "010", "1e99"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var first, second int64
		count := func(into *int64) parsed[int64] { return parsed[int64]{into, number.Parse, "int"} }
		if count(&first).Set(text) == nil && (count(&second).Set(count(&first).String()) != nil || first != second) {
			t.Errorf("%q is %d, then %d", text, first, second)
		}
	})
}
