package program

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/slicelab/slicelab/internal/gocode/noise"
	"github.com/slicelab/slicelab/internal/gocode/run"
)

// Output is what a run printed, and how it ended.
type Output struct {
	Stdout    string `json:"stdout"`
	Stderr    string `json:"stderr,omitempty"` // without a panic's report
	Panic     string `json:"panic,omitempty"`
	PanicLine int    `json:"panicLine,omitempty"`
	PanicFile string `json:"panicFile,omitempty"`
	Exit      int    `json:"exit"`
}

// Run is how one execution went.
type Run struct {
	Output
	Stopped run.Limit
	Took    time.Duration
}

var (
	crashReport = regexp.MustCompile(
		`(?s)(?:runtime: [^\n]*\n)*((?:panic: |fatal error: ).*?)` +
			`(?:\n\[signal [^\n]*)?\n\n(?:goroutine \d+ |runtime stack:)`,
	)
	stackLine   = regexp.MustCompile(`(?m)^\s+(\S.*\.go):(\d+)`)
	outOfMemory = regexp.MustCompile(`^fatal error: .*(out of memory|cannot allocate memory)`)
	raceReport  = regexp.MustCompile(`(?s)={18}\nWARNING: DATA RACE\n(.*?)\n\n(.*?)={18}\n|Found \d+ data race\(s\)\n`)
)

const exitAfterRace = 66

// read takes a crash's report out of what a program printed.
func (p *Program) read(ran run.Result) Run {
	r := Run{Output{Stdout: ran.Stdout, Stderr: ran.Stderr, Exit: ran.Exit}, ran.Stopped, ran.Took}
	if at := crashReport.FindStringSubmatchIndex(r.Stderr); at != nil && r.Exit == 2 {
		place := p.firstPlace(r.Stderr[at[1]:])
		r.Stderr, r.Panic, r.PanicFile, r.PanicLine = r.Stderr[:at[0]], r.Stderr[at[2]:at[3]], place.File, place.Line
	}
	if outOfMemory.MatchString(r.Panic) {
		r.Panic, r.Stopped = "", run.OverMemory
	}
	if max(len(r.Stdout), len(r.Stderr)) > MaxOutput {
		r.Stopped = cmp.Or(r.Stopped, run.OverOutput)
		r.Stdout, r.Stderr = r.Stdout[:min(len(r.Stdout), MaxOutput)], r.Stderr[:min(len(r.Stderr), MaxOutput)]
	}
	if r.Stopped != "" {
		r.Exit = -1
	}
	return r
}

// firstPlace returns the innermost call of a stack trace that is in the user's code.
func (p *Program) firstPlace(stack string) Place {
	for _, m := range stackLine.FindAllStringSubmatch(stack, -1) {
		line, _ := strconv.Atoi(m[2])
		if place, known := p.Locate("", m[1], line); known {
			return place
		}
	}
	return Place{}
}

// Races returns the two accesses of each report that the race detector printed.
func (p *Program) Races(r Run) (races [][2]Place) {
	for _, m := range raceReport.FindAllStringSubmatch(r.Stderr, -1) {
		earlier, _, _ := strings.Cut(m[2], "\n\n")
		// Where one access is all in a library, the go statement that led to it stands in.
		if race := [2]Place{cmp.Or(p.firstPlace(m[1]), p.firstPlace(m[2])),
			cmp.Or(p.firstPlace(earlier), p.firstPlace(m[0]))}; race[0].Line > 0 {
			races = append(races, race)
		}
	}
	return races
}

// Masked is all that a run showed, without what differs between runs for no reason of the program's.
func Masked(o Output) string {
	return noise.Masked(fmt.Sprintf("%s\n%s\n%s\n%v", o.Stdout,
		raceReport.ReplaceAllString(o.Stderr, ""), o.Panic, ownExit(o)))
}

// Failed reports whether a run ended badly. A report of the race detector does not count.
func (r Run) Failed() bool { return ownExit(r.Output) != 0 }

func ownExit(o Output) int {
	if o.Exit == exitAfterRace && raceReport.MatchString(o.Stderr) {
		return 0
	}
	return o.Exit
}
