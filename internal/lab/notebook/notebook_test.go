package notebook_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/lab/notebook"
	"github.com/slicelab/slicelab/internal/testenv"
)

func withOutput(host, text string) *notebook.Notebook {
	return testenv.Must(notebook.Parse(fmt.Appendf(nil, `{"nbformat": 4, "cells": [{"cell_type": "code", "source": ["%%%%\n", "f()"], "outputs": [
		{"output_type": "display_data", "metadata": {"slicelab": %q}, "data": {"text/plain": %s, "image/png": %[1]q}}]}]}`, host, testenv.Must(json.Marshal(text)))))
}

func TestCompare(t *testing.T) {
	const then, now = "Go 1.25 amd64", "Go 1.26 arm64"
	for _, c := range []struct{ saved, fresh, change string }{
		{"measured · Go 1.25 amd64", "measured · Go 1.26 arm64", ""},
		{"Data 0xc000012345  len 3", "Data  0x2ae88b106030 len 3", ""},
		{"&{824634330112 3 8}", "&{48203948102931 3 8}", ""},
		{"BenchmarkX-2  100  12.5 ns/op  8 B/op\ntook 1.2ms", "BenchmarkX-8 2000  9 ns/op  8 B/op\ntook 980µs", ""},
		{"a\nIn this run: B starts where A ends.", "a", ""},
		{"len 5, cap 8", "len 5, cap 6", "cell 1 (f()), saved with Go 1.25 amd64: 8 became 6"},
		{"cap 1079109685248", "cap 1079109685249", "1079109685248 became"},
		{"mask 0xff 12 ns/op 8 B/op", "mask 0xff 12 ns/op 16 B/op", "8 became 16"},
		{`array A: ["1s"]`, `array A: ["2s"]`, `"1s" became "2s"`},
		{`[{0xc000012345 " a"}]`, `[{0x2ae88b106030 "  a"}]`, `" a" became "  a"`},
		{`[{"ab… {0xc000012345 "c"}]`, `[{"ab… {0x2ae88b106030 "c"}]`, ""},
		{"one", "one\ntwo", "(nothing) became two"},
	} {
		got := strings.Join(notebook.Compare(withOutput(then, c.saved), withOutput(now, c.fresh)), "")
		if !strings.Contains(got, c.change) || c.change == "" && got != "" {
			t.Errorf("%q against %q: %q", c.saved, c.fresh, got)
		}
	}
}

func TestComparePrinted(t *testing.T) {
	printing := func(text string) *notebook.Notebook {
		return testenv.Must(notebook.Parse(fmt.Appendf(nil, `{"nbformat": 4, "cells": [{"outputs": [{"output_type": "stream", "name": "stdout", "text": %q}]}]}`, text)))
	}
	for _, c := range []struct {
		saved, fresh string
		same         bool
	}{
		{"[824634330112 3 8]", "[48203948102931 3 8]", true},
		{"[824634330112 3 8]", "[48203948102931 3 6]", false},
		{"{c000012345 3 8}", "{2ae88b106030 3 8}", true},
		{`{"data":"0xc000012345"}`, `{"data":"0x2ae88b106030"}`, true},
		{"2026/12/30 01:02:03 cap 8", "2027/01/02 04:05:06 cap 8", true},
		{"cap 100000000000", "cap 100000000001", false},
		{"1798595957018814000", "1798595957521772000", false},
	} {
		if got := notebook.Compare(printing(c.saved), printing(c.fresh)); (got == nil) != c.same {
			t.Errorf("%q against %q: %q", c.saved, c.fresh, got)
		}
	}
}

func TestForKernelKeepsTheRest(t *testing.T) {
	nb := testenv.Must(notebook.Parse([]byte("\uFEFF{\"nbformat\": 4,\r\n" + `"metadata": {"kernelspec": {"name": "gonb"}, "mine": 12345678901234567890},
		"cells": [{"cell_type": "code", "metadata": {"vscode": {}}, "source": ["%%\r\n", "f()"]}]}`)))
	got := string(testenv.Must(nb.ForKernel()))
	for _, want := range []string{`"name":"slicelab"`, `"mine":12345678901234567890`, `"vscode":{}`, `"source":"%%\nf()"`} {
		if !strings.Contains(got, want) {
			t.Errorf("no %s in %s", want, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(`{"nbformat": 4, "cells": [{"source": "x", "outputs": [{"text": ["a"]}]}, null]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		if nb, err := notebook.Parse(data); err == nil {
			testenv.Must(nb.ForKernel())
			if changes := notebook.Compare(nb, nb); changes != nil {
				t.Errorf("it differs from itself: %v", changes)
			}
		}
	})
}
