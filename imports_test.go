package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/gocode/gotool"
	"github.com/slicelab/slicelab/internal/testenv"
)

// What each part of the project may not depend on, directly or not.
var importRules = []struct {
	why       string
	env       []string
	list      string // arguments of go list
	forbidden string
}{
	{"the model is arithmetic", nil, "./sim ./sim/layout", `slicelab/(internal|kernelext)|^os/exec`},
	{"a document stands alone", nil, "./internal/doc", `slicelab/(sim|kernelext|internal/[^d])|gonum|echarts`},
	{"renderers know no feature", nil, "./internal/render/...", `slicelab/(sim|kernelext|internal/(view|live))`},
	{
		"quiet packages draw nothing",
		nil,
		"./kernelext/bench ./kernelext/inspect ./kernelext/measure ./kernelext/trace ./kernelext/blame " +
			"./kernelext/profile",
		`slicelab/internal/(doc|view|render|lab)`,
	},
	{
		"pictures know no renderer",
		nil,
		"./internal/serve/pictures",
		`slicelab/internal/(render|serve/export|lab|cli)|gonum`,
	},
	{
		"a cell links little",
		nil,
		"-tags=slicelab_cell,slicelab_alone ./kernelext",
		`gonbui$|^net$|^regexp|^math/big|^compress|gonum|echarts|^go/|x/tools|google/pprof|template|slicelab/internal/(render|serve/pictures|lab)`,
	},
	{
		"a browser has no processes",
		[]string{"GOOS=js", "GOARCH=wasm"},
		"./internal/cmd/browsermodel",
		`^os/exec|gonum|kernelext/trace`,
	},
}

func TestDirectionOfImports(t *testing.T) {
	for _, rule := range importRules {
		args := append([]string{"list", "-deps"}, strings.Fields(rule.list)...)
		deps := testenv.Must(gotool.Output(t.Context(), "", rule.env, args...))
		if found := regexp.MustCompile(`(?m)^.*(?:` + rule.forbidden + `).*`).Find(deps); found != nil {
			t.Errorf("%s, but %s depends on %s", rule.why, rule.list, found)
		}
	}
}
