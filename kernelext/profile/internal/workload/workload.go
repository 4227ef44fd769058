// Package workload builds and runs a module's tests, benchmarks or program: to
// profile it, to check a patch, and to time it.
package workload

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/tools/go/packages"

	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/gocode/run"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// DefaultBenchtime replaces a benchmark's duration: counts can be compared only
// if every run does the same work.
const DefaultBenchtime = "100x"

// Workload is something to run, on any version of a module.
type Workload struct {
	report.Workload
	Module   *load.Module
	flags    load.TestFlags
	packages []*packages.Package
	// Progress is told what is about to run.
	Progress func(string)
	// Input is the standard input of every run of a program. It may be nil.
	Input *run.Input
	// Timeout limits each run, unless it is 0.
	Timeout time.Duration
	// Reached are the user's files that changed while altered code ran in a copy.
	Reached []string

	rehearsals map[string][]byte // by package
}

// Tests returns the tests of the module's packages, or its one program if there
// are neither tests nor flags for them.
func Tests(m *load.Module, flags load.TestFlags) (*Workload, error) {
	if len(m.Tested) == 0 {
		if w, err := Program(m, flags.Custom); err == nil && len(flags.Binary) == 0 {
			return w, nil
		}
		return nil, fmt.Errorf("%s has no tests, no benchmarks and no single main program to run", names(m.Packages))
	}
	flags = m.WithGOFLAGS(flags)
	w := &Workload{Module: m, flags: flags, packages: m.Tested, rehearsals: map[string][]byte{}}
	if w.Kind = report.Tests; flags.Value("bench") != "" {
		if w.Kind = report.Benchmarks; !strings.HasSuffix(flags.Value("benchtime"), "x") {
			w.flags = flags.Without("benchtime")
			w.flags.Binary = append(w.flags.Binary, "-test.benchtime="+DefaultBenchtime)
		}
	}
	w.flags = w.flags.Without("memprofile", "memprofilerate", "outputdir")
	for _, flag := range slices.Concat(flags.Build, w.flags.Binary, flags.Custom) {
		w.Args = append(w.Args, strings.Replace(flag, "-test.", "-", 1))
	}
	w.Packages = paths(w.packages)
	return w, nil
}

// Program returns the one main package among the module's packages, run with arguments.
func Program(m *load.Module, args []string) (*Workload, error) {
	mains := xslices.Filter(m.Packages, func(p *packages.Package) bool { return p.Name == "main" })
	if len(mains) != 1 {
		return nil, fmt.Errorf("%s has %d main programs: name one", names(m.Packages), len(mains))
	}
	return &Workload{Workload: report.Workload{Kind: report.Program, Packages: paths(mains), Args: args},
		Module: m, packages: mains, flags: m.WithGOFLAGS(load.TestFlags{})}, nil
}

func paths(all []*packages.Package) []string {
	return xslices.Map(all, func(p *packages.Package) string { return p.PkgPath })
}

func names(all []*packages.Package) string {
	if len(all) > 1 {
		return fmt.Sprintf("%s (with %d more packages)", all[0].PkgPath, len(all)-1)
	}
	return all[0].PkgPath
}
