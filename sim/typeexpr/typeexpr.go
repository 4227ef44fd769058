// Package typeexpr lays out a type that is given as text, with the declarations
// that hold on the target architecture.
package typeexpr

import (
	"context"

	"github.com/slicelab/slicelab/internal/gocode/decls"
	"github.com/slicelab/slicelab/sim"
	"github.com/slicelab/slicelab/sim/layout"
	"github.com/slicelab/slicelab/sim/typeexpr/internal/syntax"
)

// MaxLength is the longest expression, in bytes, that is read.
const MaxLength = syntax.MaxLength

// Parse lays out a Go type expression such as "struct{age byte; name string}".
// A name may be qualified by a standard package ("time.Time"), an import path
// ("net/netip.Addr") or a folder ("./orders.Order"); only then is the go
// command run, in the current directory.
func Parse(ctx context.Context, expr string, t sim.Target) (layout.Type, error) {
	return ParseIn(ctx, "", expr, t)
}

// ParseInNotebook is [Parse], and under gonb it also knows the types that the
// notebook declares.
func ParseInNotebook(ctx context.Context, expr string, t sim.Target) (layout.Type, error) {
	return ParseIn(ctx, decls.CellFile(), expr, t)
}

// ParseIn is [Parse] with the types and constants of a Go file in scope. An
// empty file name adds none.
func ParseIn(ctx context.Context, file, expr string, t sim.Target) (layout.Type, error) {
	arch, _ := sim.ParseArch(t.Arch) // LayOut checks it
	return syntax.LayOut(expr, t, newLoader(ctx, arch, file).lookup, nil)
}
