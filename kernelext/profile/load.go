package profile

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/slicelab/slicelab/internal/gocode/gotool"
	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/gocode/run"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sliceindex"
	"github.com/slicelab/slicelab/kernelext/profile/internal/workload"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

func (p *profiler) load(ctx context.Context) (err error) {
	var flags load.TestFlags
	if !p.Program {
		if flags, err = load.SplitTestFlags(p.Args); err != nil {
			return err
		}
	}
	p.Progress("building")
	c := load.Config{Dir: p.Dir, Patterns: p.Packages, Tests: !p.Program, BuildFlags: flags.Build}
	if len(c.Patterns) == 0 {
		c.Patterns = []string{"./..."}
	}
	m, err := loadModule(ctx, c)
	if err != nil {
		return err
	}
	p.module, p.index, p.name = m, sliceindex.New(m.Files), m.Path
	if other := m.Packages[0].Module; other != nil {
		p.name = other.Path
	} else if m.Packages[0].PkgPath != load.LooseFiles {
		p.name = "std"
	}
	switch {
	case p.From != "" && !p.Patch:
	case p.Program:
		p.work, err = workload.Program(m, p.Args)
	default:
		p.work, err = workload.Tests(m, flags)
	}
	if p.work == nil {
		return err
	}
	p.work.Timeout, p.work.Progress = timeLimit(p.Timeout, m.WithGOFLAGS(flags)), p.Progress
	if p.work.Kind == report.Program {
		p.work.Input = run.NewInput(p.Stdin, workload.MaxInput)
	}
	return nil
}

// timeLimit is the one that was asked for, or else leaves go test's -timeout time to name the test that hangs.
func timeLimit(asked time.Duration, flags load.TestFlags) time.Duration {
	forTests, err := time.ParseDuration(flags.Value("timeout"))
	switch {
	case asked > 0:
		return asked
	case err == nil && forTests <= 0:
		return 0
	}
	return max(DefaultTimeout, forTests+time.Minute)
}

// loadModule also takes packages of the standard library or of a dependency,
// each with those of its family that it imports: go/parser with go/token.
func loadModule(ctx context.Context, c load.Config) (*load.Module, error) {
	m, err := load.Packages(ctx, c)
	if errors.Is(err, load.ErrNoModule) {
		if c.Dir = standardLibrary(ctx, c.Patterns); c.Dir != "" {
			m, err = load.Packages(ctx, c)
		}
	}
	if err != nil {
		return nil, err
	}
	for _, p := range m.Packages {
		family, _, _ := strings.Cut(p.PkgPath, "/")
		if p.Module != nil {
			family = p.Module.Path
		}
		for path := range p.Imports {
			if (p.Module == nil || !p.Module.Main) && strings.HasPrefix(path+"/", family+"/") {
				c.Dependencies = append(c.Dependencies, family)
			}
		}
	}
	if c.Dependencies == nil {
		return m, nil
	}
	return load.Packages(ctx, c)
}

// standardLibrary returns its folder if all the patterns name packages of it.
func standardLibrary(ctx context.Context, patterns []string) string {
	root, err := gotool.Output(ctx, os.TempDir(), nil, "env", "GOROOT")
	src := filepath.Join(strings.TrimSpace(string(root)), "src")
	for _, pattern := range patterns {
		_, missing := os.Stat(filepath.Join(src, strings.TrimSuffix(pattern, "/...")))
		if err != nil || missing != nil || strings.HasPrefix(pattern, ".") {
			return ""
		}
	}
	return src
}
