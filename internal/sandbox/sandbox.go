// Package sandbox runs a Go program with no toolchain, so that a browser can.
//
// go/types checks the program, go/ssa turns it into instructions, and a machine
// runs those over plain data. Package sim gives every capacity, and a model of the
// compiler's escape analysis says which slices get a stack buffer.
//
// Where the output could depend on something unknown, such as inlining, the machine
// notes a [Doubt]. The program is then run again with the other answer.
package sandbox

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/plumbing/expected"
	"github.com/slicelab/slicelab/sim"
)

// The limits of a program.
const (
	MaxSource = 16 << 10 // bytes
	MaxWork   = 1 << 21  // instructions, and elements read and written
	MaxDepth  = 400      // calls within calls
	MaxOutput = 16 << 10 // bytes

	maxRuns = 32
)

// Run follows a program up to its end, its panic, or its first [Problem].
func Run(code string, t sim.Target) (Result, error) {
	t, err := t.Canonical()
	if err != nil {
		return Result{}, err
	}
	if len(code) > MaxSource {
		return Result{}, fmt.Errorf("the program is %d bytes long: the limit is %d", len(code), MaxSource)
	}
	code = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\uFEFF", "").Replace(code)
	if _, _, depth := split(code); depth > MaxDepth { // a browser's stack is small
		return Result{}, errors.New("the program nests too deeply, or has too long an expression")
	}
	libraryInUse.Lock()
	defer libraryInUse.Unlock()
	p := compile(code, t)
	first := p.run(nil)
	r := first.Result
	r.Source, r.Target, r.Code, r.Expected = sim.Simulated, t, code, expected.Find(code)
	if r.Problem == nil {
		r.addOtherOutputs(first)
	}
	return r, nil
}

// addOtherOutputs runs the program with each other set of answers to its doubts, fewest changes first.
func (r *Result) addOtherOutputs(first *machine) {
	runs, work := []*machine{first}, int64(0)
	seen := map[[2]string]bool{{r.Stdout, r.Panic}: true}
	for i := 0; i < len(runs); i++ {
		earlier := runs[i]
		untried := earlier.doubts
		for _, settled := range earlier.unlikely {
			untried = untried[slices.Index(untried, settled)+1:]
		}
		for _, doubt := range untried {
			if len(runs) == maxRuns || work+first.work > MaxWork {
				r.Untried = true
				return
			}
			other := first.run(append(slices.Clip(earlier.unlikely), doubt))
			runs, work = append(runs, other), work+other.work
			r.Untried = r.Untried || other.Problem != nil
			if outcome := [2]string{other.Stdout, other.Panic}; other.Problem == nil && !seen[outcome] {
				seen[outcome], doubt.Panic = true, other.Panic
				r.OtherOutputs, r.Doubts = append(r.OtherOutputs, other.Stdout), append(r.Doubts, doubt)
			}
		}
	}
}

// otherwise reports whether this run takes the less likely answer to a doubt.
func (m *machine) otherwise(doubt Doubt) bool {
	if !slices.Contains(m.doubts, doubt) {
		m.doubts = append(m.doubts, doubt)
	}
	return slices.Contains(m.unlikely, doubt)
}
