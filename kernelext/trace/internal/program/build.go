package program

import (
	"context"
	"go/version"
	"path/filepath"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/load"
)

const reportFlags = "-m -S"

// flag returns the last value that the user gave to a flag of the go command.
func (p *Program) flag(name string) (value string, given bool) {
	for _, flag := range p.flags {
		if key, text, _ := strings.Cut(strings.TrimLeft(flag, "-"), "="); key == name {
			value, given = text, text != "false"
		}
	}
	return value, given
}

// HasFlag reports whether the user gave one of some flags to the go command.
func (p *Program) HasFlag(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { _, given := p.flag(name); return given })
}

// gcflags adds to the user's flags for each package that is followed, which a later -gcflags would replace.
func (p *Program) gcflags(own string) []string {
	users, _ := p.flag("gcflags")
	if !strings.HasPrefix(users, "-") {
		_, users, _ = strings.Cut(users, "=")
	}
	// The go command ignores go.mod's go line for files that are named one by one.
	if p.InModule && p.Snippet != nil && p.Snippet.Whole &&
		version.Compare(version.Lang(p.Module.Go), "go"+p.Module.Target.Go.String()) < 0 {
		own += " -lang=" + version.Lang(p.Module.Go)
	}
	all := "-dwarf=false " + users + " " + own
	flags := []string{"-gcflags=" + all}
	if p.Snippet == nil && p.Code != nil {
		for _, path := range p.Followed() {
			flags = append(flags, "-gcflags="+path+"="+all)
		}
	}
	return flags
}

func (p *Program) overlay(files map[string][]byte) (*load.Overlay, error) {
	overlay, err := p.Module.Overlay(files)
	if err == nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.overlays = append(p.overlays, overlay)
	}
	return overlay, err
}

// CompilerOutput returns what the compiler says of the plain program.
// Unless that is a test, it need not wait for it to be linked.
func (p *Program) CompilerOutput(ctx context.Context) (string, error) {
	if p.IsTest() {
		_, printed, err := p.BuildPlain(ctx)
		return printed, err
	}
	flags := p.gcflags(reportFlags)
	if output, ok := p.earlyOutput[flags[0]]; ok {
		return output, nil
	}
	output, err := compileOnly(ctx, p.Module, flags...)
	return output, p.explain(err)
}

// compileEarly has the compiler's output ready when the program has been loaded, if it needs no module fetched.
func (p *Program) compileEarly(ctx context.Context, gcflags string) func(*load.Module) {
	return func(m *load.Module) {
		flags := []string{gcflags}
		if slices.Contains(m.BuildFlags, "-mod=mod") {
			flags = append(flags, "-mod=readonly") // go.mod is the loader's to change
		}
		if output, err := compileOnly(ctx, m, flags...); err == nil {
			p.earlyOutput = map[string]string{gcflags: output}
		}
	}
}

func compileOnly(ctx context.Context, m *load.Module, flags ...string) (string, error) {
	overlay, err := m.Overlay(nil)
	if err != nil {
		return "", err
	}
	defer overlay.Close()
	return overlay.Go(ctx, "list", slices.Concat([]string{"-export"}, flags, m.Patterns)...)
}

// BuildPlain builds the program as written, once.
func (p *Program) BuildPlain(ctx context.Context) (binary, printed string, err error) {
	p.plain.Do(func() { p.plain.binary, p.plain.printed, p.plain.err = p.Build(ctx, nil, reportFlags) })
	return p.plain.binary, p.plain.printed, p.plain.err
}

// Build makes a binary of the program with some files changed, and returns what the compiler printed.
func (p *Program) Build(
	ctx context.Context,
	files map[string][]byte,
	gcflags string,
	flags ...string,
) (binary, printed string, err error) {
	overlay, err := p.overlay(files)
	if err != nil {
		return "", "", err
	}
	binary, verb := filepath.Join(overlay.Dir, "program"), "build"
	if p.IsTest() {
		verb, flags = "test", append(flags, "-c", "-vet=off")
	}
	printed, err = overlay.Go(ctx, verb, slices.Concat(flags,
		[]string{"-o=" + binary}, p.gcflags(gcflags), p.Module.Patterns)...)
	return binary, printed, p.explain(err)
}
