package losses

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/profile/report"
	"github.com/slicelab/slicelab/sim"
)

var staysLocal = regexp.MustCompile(`(?m)([^/\\\n]+:\d+:\d+): make\(.* does not escape$`)

// askCompiler learns which makes of a computed size do not escape. If that fails, it learns nothing.
func (a Account) askCompiler(ctx context.Context, m *load.Module) {
	candidates := xslices.Filter(a, func(s *entry) bool {
		return s.large && s.Via == report.Make && s.Op.Count < 0 && s.Elem.Size > 0 && s.Sizes()[0] <= sim.MaxStackMake
	})
	if len(candidates) == 0 {
		return
	}
	o, err := m.Overlay(nil)
	if err != nil {
		return
	}
	defer o.Close()
	packages := xslices.Distinct(xslices.Map(candidates, func(s *entry) string { return s.Op.Package.Dir }))
	out, _ := o.Command(ctx, "list", append([]string{"-export", "-gcflags=-m"}, packages...)...).CombinedOutput()
	local := map[string]bool{} // by "package file:line:column"
	for section := range strings.SplitSeq("\n"+string(out), "\n# ") {
		pkg, _, _ := strings.Cut(section, "\n")
		for _, match := range staysLocal.FindAllStringSubmatch(section, -1) {
			local[pkg+" "+match[1]] = true
		}
	}
	for _, s := range candidates {
		f := s.Op.File
		at := f.Fset.Position(s.Op.Call().Lparen)
		s.local = local[fmt.Sprintf("%s %s:%d:%d", f.Package.PkgPath, filepath.Base(at.Filename), at.Line,
			at.Column)]
	}
}

// offStack finds the capacity that would keep nine in ten of a site's slices on the stack.
func (s *entry) offStack() report.Loss {
	loss := report.Loss{Kind: report.OffStack}
	var kept int64
	for _, block := range s.Sizes() {
		if !s.local || block > sim.MaxStackMake || 10*kept >= 9*s.Allocations {
			break
		}
		kept += s.Blocks[block].Allocations
		loss.Bytes, loss.Needs = loss.Bytes+s.Blocks[block].Bytes, block/s.Elem.Size
	}
	return loss
}
