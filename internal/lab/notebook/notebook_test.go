package notebook_test

import (
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/lab/notebook"
	"github.com/slicelab/slicelab/internal/testenv"
)

func TestForKernelKeepsTheRest(t *testing.T) {
	nb := testenv.Must(
		notebook.Parse(
			[]byte(
				"\uFEFF{\"nbformat\": 4,\r\n" + `"metadata": {"kernelspec": {"name": "gonb"}, "mine": 12345678901234567890},
		"cells": [{"cell_type": "code", "metadata": {"vscode": {}}, "source": ["%%\r\n", "f()"]}]}`,
			),
		),
	)
	got := string(testenv.Must(nb.ForKernel()))
	for _, want := range []string{`"name":"slicelab"`, `"mine":12345678901234567890`, `"vscode":{}`, `"source":"%%\nf()"`} {
		if !strings.Contains(got, want) {
			t.Errorf("no %s in %s", want, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(`{"nbformat": 4, "cells": [{"source": "x", "outputs": [{"text": ["a"]}]}, null]}`))
	f.Fuzz(func(_ *testing.T, data []byte) {
		if nb, err := notebook.Parse(data); err == nil {
			testenv.Must(nb.ForKernel())
			testenv.Must(nb.Repeating([]int{2, 1}))
		}
	})
}
