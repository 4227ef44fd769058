package blame

import (
	"fmt"
	"math"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/slicelab/slicelab/internal/gocode/load"
)

// The flags that decide which tests run, and how. The rest add benchmarks, write
// profiles or change the output, and would do so in every run.
var passedOn = regexp.MustCompile(`^-test\.(run|skip|count|cpu|parallel|short|shuffle|timeout)(=|$)`)

func readFlags(args []string) (load.TestFlags, error) {
	flags, err := load.SplitTestFlags(args)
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

func (s *session) patience() time.Duration {
	timeout, err := time.ParseDuration(s.flags.Value("timeout"))
	switch {
	case err != nil:
		return min(hungAfter, s.timeout/3) // which leaves time to look into it
	case timeout <= 0:
		return math.MaxInt64
	}
	return timeout
}

// sideBySide is how many packages are tested at once: as for go test.
func (s *session) sideBySide() int {
	for _, flag := range s.flags.Build {
		if n, err := strconv.Atoi(strings.TrimPrefix(flag, "-p=")); err == nil && n > 0 {
			return n
		}
	}
	return runtime.GOMAXPROCS(0)
}

// arguments are those of a test binary that runs only some of the user's choice
// of tests, or all of it but some.
func (s *session) arguments(only, except []string) []string {
	// The runs have their own watchdog, which can tell one slow test from many.
	args := append(filter(s.flags.Binary, passedOn.MatchString), "-test.timeout=0")
	if len(only) > 0 {
		args = append(args, "-test.run="+exactly(only))
	}
	if len(except) > 0 {
		args = append(args, "-test.skip="+strings.TrimSuffix(exactly(except)+"|"+s.flags.Value("skip"), "|"))
	}
	return append(args, s.flags.Custom...)
}

func exactly(tests []string) string { return "^(" + strings.Join(tests, "|") + ")$" }
