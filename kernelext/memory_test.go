package kernelext_test

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"unsafe"

	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/kernelext"
	"github.com/slicelab/slicelab/kernelext/inspect"
)

type sliceHeader = reflect.SliceHeader //nolint:staticcheck // tutorials use it

var headerLine = regexp.MustCompile(`(?m)^(.*): len \d`)

func wantNames(t *testing.T, want string, show func()) {
	t.Helper()
	var names []string
	for _, m := range headerLine.FindAllStringSubmatch(printed(show), -1) {
		names = append(names, m[1])
	}
	if got := strings.Join(names, " | "); got != want {
		t.Errorf("named %s, want %s", got, want)
	}
}

func TestNamesComeFromTheCall(t *testing.T) {
	quiet, loud, array := []int{1, 2, 3}, []int{4}, [2]int{}
	rows, record := [][]int{quiet, loud}, struct{ items []int }{quiet}
	wantNames(t, "quiet", func() { kernelext.Inspect(quiet) })
	wantNames(t, "record.items", func() { kernelext.Inspect(record.items, kernelext.SaveAs()) })
	wantNames(t, "rows[0] | rows[1]", func() { kernelext.Memory(rows...) })
	wantNames(t, "array | record.items | quiet | mine",
		func() { kernelext.Memory[any](&array, &record, &quiet, kernelext.Named("mine", loud)) })
	wantNames(t, "quiet | loud | quiet | loud", func() {
		twice := func() { kernelext.Inspect(quiet); kernelext.Inspect(loud) }
		twice()
		twice()
	})
	wantNames(t, "quiet | quiet[1:2] | append(loud, 1, 2) | append(make([]int, 0, 100),…", func() {
		kernelext.
			Memory(
				quiet, // a comment, with (a bracket
				quiet[1:2],
				append(loud,
					1, 2),
				append(make([]int, 0, 100), 1, 2, 3, 4),
			)
	})
}

func TestALongExpressionIsNotCalledByAnotherName(t *testing.T) {
	s := []int{1}
	wantNames(t, "append(s, 1000, 2000, 3000,…", func() { kernelext.Inspect(append(s, 1000, 2000, 3000, 4000)) })
	wantNames(t, "append(s, 1000, 2000, 3000,… | arg2",
		func() { kernelext.Memory(append(s, 1000, 2000, 3000, 4000), append(s, 1000, 2000, 3000, 5000)) })
}

func TestACallThatCannotBeToldGetsNoName(t *testing.T) {
	quiet, loud, look := []int{1}, []int{2}, kernelext.Inspect[[]int]
	wantNames(t, "arg1", func() { look(quiet) })
	wantNames(t, "arg1 | arg1", func() { defer kernelext.Inspect(quiet); kernelext.Inspect(loud) })
	wantNames(t, "arg1",
		func() { []func(){func() { kernelext.Inspect(quiet) }, func() { kernelext.Inspect(loud) }}[1]() })
}

func TestErrorsNameTheVariable(t *testing.T) {
	count, s, look := 3, []int{1}, kernelext.Inspect[int]
	for cause, call := range map[string]func(){
		`"count" has type int`:        func() { kernelext.Inspect(count) },
		`"count+1" has type int`:      func() { kernelext.Memory[any](s, count+1) },
		"the value has type int":      func() { look(count) },
		`"nil" is nil`:                func() { kernelext.Memory[any](s, nil) },
		"go after its values":         func() { kernelext.Memory[any](kernelext.SaveAs(), s) },
		"Memory does not take":        func() { kernelext.Memory[any](s, go126) },
		"Inspect does not take":       func() { kernelext.Inspect(s, go126) },
		"0 values to look at: give 1": func() { kernelext.Memory[inspect.Value]() },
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

func TestLooksCanBeSaved(t *testing.T) {
	dir, quiet := t.TempDir(), []int{1, 2}
	sh := (*sliceHeader)(unsafe.Pointer(&quiet))
	printed(func() {
		kernelext.Inspect(quiet, kernelext.SaveAs(filepath.Join(dir, "one.svg")))
		kernelext.Memory[any](quiet, sh, kernelext.SaveAs(filepath.Join(dir, "mixed.txt")))
		kernelext.Memory(quiet, quiet[1:]).SaveAs(filepath.Join(dir, "plain.csv"), filepath.Join(dir, "plain.json"))
	})
	for name, want := range map[string]string{"one.svg": ">quiet<", "mixed.txt": "The Data of sh is the address of quiet[0].", "plain.csv": "quiet[1:]", "plain.json": `"name":"quiet[1:]"`} {
		if saved := string(testenv.Must(os.ReadFile(filepath.Join(dir, name)))); !strings.Contains(saved, want) {
			t.Errorf("no %q in %s", want, name)
		}
	}
}
