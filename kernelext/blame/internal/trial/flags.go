package trial

import (
	"fmt"
	"math"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

// The flags that decide which tests run, and how. The rest add benchmarks, write
// profiles or change the output, and would do so in every run.
var passedOn = regexp.MustCompile(`^-test\.(run|skip|count|cpu|parallel|short|shuffle|timeout)(=|$)`)

// Flags are those of go test, as the user gave them.
type Flags struct{ load.TestFlags }

// ReadFlags refuses those that would fail every run.
func ReadFlags(args []string) (flags Flags, err error) {
	flags.TestFlags, err = load.SplitTestFlags(args)
	if err != nil {
		return flags, err
	}
	if timeout := flags.Value("timeout"); timeout != "" {
		if _, err := time.ParseDuration(timeout); err != nil {
			return flags, fmt.Errorf("go test's -timeout takes a duration such as 30s, not %q", timeout)
		}
	}
	return flags, nil
}

// hungAfter is how long a test may take, unless -timeout says otherwise.
const hungAfter = time.Minute

// Patience is how long a test as written may be silent, in a search with a time limit.
func (f Flags) Patience(limit time.Duration) time.Duration {
	timeout, err := time.ParseDuration(f.Value("timeout"))
	switch {
	case err != nil:
		return min(hungAfter, limit/3) // which leaves time to look into it
	case timeout <= 0:
		return math.MaxInt64
	}
	return timeout
}

// SideBySide is how many packages are tested at once: as for go test.
func (f Flags) SideBySide() int {
	for _, flag := range f.Build {
		if n, err := strconv.Atoi(strings.TrimPrefix(flag, "-p=")); err == nil && n > 0 {
			return n
		}
	}
	return runtime.GOMAXPROCS(0)
}

// arguments are those of a test binary that runs only some of the user's choice
// of tests, or all of it but some.
func (f Flags) arguments(only, except []string) []string {
	args := xslices.Filter(f.Binary, passedOn.MatchString)
	if len(only) > 0 {
		args = append(args, "-test.run="+exactly(only))
	}
	if len(except) > 0 {
		args = append(args, "-test.skip="+strings.TrimSuffix(exactly(except)+"|"+f.Value("skip"), "|"))
	}
	return append(args, f.Custom...)
}

// TraceCommand returns the shell command that traces one test of the package in a folder.
func (f Flags) TraceCommand(dir, test string) string {
	here, _ := os.Getwd() // without it, the command names the whole path
	flags := slices.Concat(f.Build, xslices.Filter(f.Without("run", "count").Binary, passedOn.MatchString))
	flags = append(flags, "-run=^"+test+"$")
	if len(f.Custom) > 0 {
		flags = append(append(flags, "-args"), f.Custom...)
	}
	return "slicelab trace " + edit.ShellPath(here, dir) + " -- " + strings.Join(xslices.Map(flags, edit.ShellWord),
		" ")
}

func exactly(tests []string) string { return "^(" + strings.Join(tests, "|") + ")$" }
