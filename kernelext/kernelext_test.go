package kernelext_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"unsafe"

	"github.com/slicelab/slicelab/internal/gocode/gotool"
	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/kernelext"
	"github.com/slicelab/slicelab/kernelext/inspect"
	"github.com/slicelab/slicelab/sim"
)

// printed returns what show writes to standard output.
func printed(show func()) string {
	file := testenv.Must(os.CreateTemp("", "printed"))
	defer os.Remove(file.Name())
	defer func(stdout *os.File) { os.Stdout = stdout }(os.Stdout)
	os.Stdout = file
	show()
	return string(testenv.Must(io.ReadAll(io.NewSectionReader(file, 0, 1<<30))))
}

var local = regexp.MustCompile(
	`(?m)^measured · .*|^  [A-Z]+ is (on|in) .*|^In this run: .*|^(name|byte|word) +(type|word|before) .*(\n.+)*`,
)

// anywhere prints a measured view without its label, its blocks and its table of addresses.
func anywhere(show func()) {
	for line := range strings.Lines(local.ReplaceAllString(printed(show), "")) {
		if line != "\n" && !strings.HasPrefix(line, "In this run") && !strings.HasPrefix(line, "Built with") {
			os.Stdout.WriteString(line)
		}
	}
}

func TestHelpersMakeNothingEscape(t *testing.T) {
	var caps [11]int
	printed(func() {
		var unseen, inspected, named, row, edited, sizes, plain, mixed, addressed, looped, cast []int
		unseen = append(unseen, 1)
		inspected = append(inspected, 1)
		named = append(named, 1)
		row = append(row, 1)
		edited = append(edited, 1)
		sizes = append(sizes, 1)
		plain = append(plain, 1)
		mixed = append(mixed, 1)
		addressed = append(addressed, 1)
		looped = append(looped, 1)
		cast = append(cast, 1)
		var values [2]inspect.Value
		for i := range values {
			values[i] = kernelext.Named("looped", looped[i:])
		}
		kernelext.Memory(values[:]...)
		kernelext.Memory(plain, plain[1:]).SaveAs()
		record, header := struct{ field []int }{addressed}, cast
		kernelext.Memory[any](mixed, "text", &record, kernelext.Named("named", named),
			(*sliceHeader)(unsafe.Pointer(&header)), kernelext.SaveAs())
		kernelext.Waste(kernelext.Sizes(sizes...), kernelext.Lengths(sizes...))
		kernelext.Inspect(inspected, kernelext.SaveAs())
		kernelext.Inspect([][]int{row})
		kernelext.Memory(kernelext.Named("named", named))
		kernelext.Edit(edited, kernelext.SetLen(0), kernelext.Within(edited))
		caps = [...]int{
			cap(unseen),
			cap(inspected),
			cap(named),
			cap(row),
			cap(edited),
			cap(sizes),
			cap(plain),
			cap(mixed),
			cap(addressed),
			cap(looped),
			cap(cast),
		}
	})
	if slices.Min(caps[:]) != slices.Max(caps[:]) {
		t.Errorf("caps %v: the first was not looked at", caps)
	}
}

func TestOptionsMakeNothingEscape(t *testing.T) {
	var unseen, spread []string
	unseen = append(unseen, "1.26")
	spread = append(spread, "1.26")
	options := []kernelext.Option{
		kernelext.Go(spread...),
		kernelext.Arch(spread[:0]...),
		kernelext.SaveAs(spread[:0]...),
	}
	printed(func() { kernelext.SizeClasses(options...) })
	if cap(spread) != cap(unseen) {
		t.Errorf("cap %d, and %d when not spread into an option", cap(spread), cap(unseen))
	}
}

func TestOptionsReachTheView(t *testing.T) {
	array, figure := []int64{1, 2, 3}, filepath.Join(t.TempDir(), "growth.svg")
	for want, show := range map[string]func(){
		"for a []string":                func() { kernelext.SizeClasses(kernelext.Elem[string]()) },
		"3 at a time":                   func() { kernelext.Growth[int](9, kernelext.Batch(3)) },
		"guessed cap 7":                 func() { kernelext.Strategies[int]([]int{5, 9}, kernelext.Guess(7)) },
		"cap 64: cap 143":               func() { kernelext.Explain[any](64, 64, 1, kernelext.Bytes(8), kernelext.Pointers(), go126, amd64) },
		"cap 2: cap 3":                  func() { kernelext.Explain[int](2, 2, 1, kernelext.Returned(), go126, amd64) },
		"after: len 2, cap 2, at A + 0": func() { kernelext.Edit(array[1:], kernelext.MoveData(-8), kernelext.Within(array)) },
	} {
		if got := printed(show); !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
	printed(func() {
		kernelext.Growth[int](100_000, kernelext.Plot(kernelext.Cost), kernelext.LogAxes(), kernelext.SaveAs(figure))
	})
	if svg := string(testenv.Must(os.ReadFile(figure))); !strings.Contains(svg, ">bytes so far<") ||
		!strings.Contains(svg, ">10<") {
		t.Error("the figure is not of the cost, with a tick at 10")
	}
}

func TestBadArgumentsPanicWithTheCause(t *testing.T) {
	for cause, call := range map[string]func(){
		"cannot be negative":      func() { kernelext.Growth[int](-1) },
		"greater than cap":        func() { kernelext.Explain[int](3, 2, 1) },
		"use 1.12 to 1.":          func() { kernelext.SizeClasses(kernelext.Go("2")) },
		"use one of amd64":        func() { kernelext.Make[int](1, 1, kernelext.Arch("vax")) },
		"expected":                func() { kernelext.Layout[any](kernelext.Type("struct{")) },
		"too large for 386":       func() { kernelext.Layout[any](kernelext.Type("[1<<30]int"), kernelext.Arch("386")) },
		"write Growth[any]":       func() { kernelext.Growth[int](1, kernelext.Type("byte")) },
		"does not take":           func() { kernelext.Explain[int](1, 1, 1, kernelext.Batch(2)) },
		"only with Bytes":         func() { kernelext.Growth[int](1, kernelext.Pointers()) },
		"unknown plot":            func() { kernelext.Growth[int](1, kernelext.Plot("pie")) },
		"only growth on the heap": func() { kernelext.Growth[int](1, kernelext.Stack(), kernelext.Measured()) },
		"must be byte or rune":    func() { kernelext.Growth[float32](9, kernelext.FromString("hi")) },
		"leave both 0":            func() { kernelext.Explain[byte](2, 2, 1, kernelext.FromConstant("hi")) },
		"cannot be measured":      func() { kernelext.Growth[byte](9, kernelext.FromString("hi"), kernelext.Measured()) },
		"use Inspect":             func() { kernelext.Show([]int{1}) },
		"it is nil":               func() { kernelext.Show(nil) },
		"result is empty":         func() { kernelext.Show(sim.Appended{}) },
		"check the error":         func() { failed, _ := inspect.Of(3); kernelext.Show(failed) },
		"guess of 0":              func() { kernelext.Strategies[int]([]int{1}, kernelext.Guess(0)) },
		"one target at a time": func() {
			kernelext.Explain[int](1024, 1024, 1, kernelext.Go("1.17", "1.22"), kernelext.SaveAs(filepath.Join(t.TempDir(), "two.svg")))
		},
		"not a slice":    func() { kernelext.Inspect(3) },
		"edit refused":   func() { kernelext.Edit([]int{1}, kernelext.SetLen(2)) },
		"unknown format": func() { kernelext.Growth[int](1, kernelext.SaveAs("out.gif")) },
		"cannot write":   func() { kernelext.Growth[int](1, kernelext.SaveAs(filepath.Join(t.TempDir(), "no", "out.csv"))) },
		"line 2":         func() { kernelext.Trace("s := 1\ns = \"x\"") },
	} {
		func() {
			defer func() {
				err, _ := recover().(error)
				testenv.WantError(t, err, cause)
			}()
			call()
		}()
	}
}

func TestSave(t *testing.T) {
	dir := t.TempDir()
	g := testenv.Must(sim.Host().Growth(sim.Elem{Size: 8, Name: "=cmd()"}, sim.Workload{N: 9}))
	for name, start := range map[string]string{"g.JSON": "{", "g.csv": "source,go", "g.txt": "Growing", "g.svg": "<?xml", "g.png": "\x89PNG", "g.pdf": "%PDF"} {
		if out := printed(func() { kernelext.Save(&g, filepath.Join(dir, name)) }); out != "" {
			t.Errorf("Save printed %q", out)
		}
		if saved := string(testenv.Must(os.ReadFile(filepath.Join(dir, name)))); !strings.HasPrefix(saved, start) {
			t.Errorf("%s starts %.20q", name, saved)
		}
	}
	var back sim.Growth
	if err := json.Unmarshal(testenv.Must(os.ReadFile(filepath.Join(dir, "g.JSON"))),
		&back); err != nil || back.Target != g.Target ||
		!slices.Equal(back.Steps, g.Steps) {
		t.Errorf("read back %+v, %v", back, err)
	}
	if table := string(testenv.Must(os.ReadFile(filepath.Join(dir, "g.csv")))); strings.Contains(table, ",=cmd") ||
		!strings.Contains(table, ",'=cmd()") {
		t.Errorf("a formula got into the CSV:\n%s", table)
	}
}

func TestConcurrentOutputsStayWhole(t *testing.T) {
	one := printed(func() { kernelext.Growth[int](100, kernelext.Measured()) })
	all := printed(func() {
		var wg sync.WaitGroup
		for range 8 {
			wg.Go(func() { kernelext.Growth[int](100, kernelext.Measured()) })
		}
		wg.Wait()
	})
	if all != strings.Repeat(one, 8) {
		t.Errorf("got:\n%s", all)
	}
}

// A program that is built for release has no sources or go command to fall back on.
func TestAnotherProgramSavesPicturesByItself(t *testing.T) {
	dir := t.TempDir()
	// With -trimpath it cannot find its sources either, but every package is compiled again.
	trimmed := fmt.Sprint("-trimpath=", os.Getenv("CI") != "")
	testenv.Must(gotool.Output(t.Context(), "", nil, "build", "-ldflags=-s", trimmed, "-o", dir, "./testdata/saver"))
	saver := exec.Command(filepath.Join(dir, "saver"))
	saver.Dir, saver.Env = dir, []string{}
	if out, err := saver.CombinedOutput(); err != nil || !bytes.HasPrefix(out, []byte("Growing")) {
		t.Fatalf("%v: %s", err, out)
	}
	if !bytes.Contains(testenv.Must(os.ReadFile(filepath.Join(dir, "g.svg"))), []byte("<svg")) {
		t.Error("g.svg holds no picture")
	}
}
