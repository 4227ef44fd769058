package trial

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/slicelab/slicelab/internal/bug"
	"github.com/slicelab/slicelab/internal/bug/cure"
	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/kernelext/trace/internal/program"
	"github.com/slicelab/slicelab/kernelext/trace/internal/snippet"
)

const (
	maxCures = 8 // that are built
	// More cures than this are first tried behind switches, in one build.
	builtAtOnce = 2
	// Of a program that varies, so many runs as written and as cured must agree. One
	// in a thousand features that are left to the toss of a coin does.
	samples = 5
)

// MaxRuns is the most times that a program runs.
const MaxRuns = 60

// Baseline is the program as written, and what is known of it.
type Baseline struct {
	Program *program.Program
	Runner  *program.Runner
	Binary  string
	Plain   program.Run
	Others  []program.Run // further runs that are as good
	Varies  bool          // it may print something else each time
	// Concurrent has all runs of a trial made on one processor. A goroutine then runs on until it
	// waits, so a buffer that it reuses too early is spoilt every time, and not now and then.
	Concurrent bool
	// Long is set if a loop had many rounds. A clip in one takes quadratic time, unless it is behind a switch.
	Long bool
	// IsRight, if set, tells a run that does what the user expects. The plain run does not.
	IsRight func(program.Run) bool
	// Obstacle says why no cure may be tried, if that is so.
	Obstacle string
}

// trials runs cures.
type trials struct {
	Baseline
	written *sample
	spent   time.Duration
	built   int // cures
	// switched has each of sites behind a switch.
	switched variant
	sites    int
}

// sample is the runs so far of a program without a cure.
type sample struct {
	job  program.Job
	runs []program.Run
}

var errLimit = errors.New("the cures have had their runs or their time")

// Try gives each case that has a cure an outcome, as far as the limits allow.
func Try(ctx context.Context, b Baseline, all []*Case) error {
	t := &trials{Baseline: b, written: &sample{program.Job{Binary: b.Binary},
		append([]program.Run{b.Plain}, b.Others...)}}
	if b.Concurrent {
		t.written.runs = nil
	}
	var cases []*Case
	for _, c := range all {
		switch c.Skipped = b.Obstacle; {
		case c.Cure == nil || c.Skipped != "" || c.Evidence == bug.MayBeMeant && b.IsRight == nil:
		case b.Plain.Output == (program.Output{}) && !c.Cure.Frees && b.IsRight == nil:
			c.Skipped = "silent"
		default:
			cases = append(cases, c)
		}
	}
	slices.SortStableFunc(cases, func(a, b *Case) int { return int(b.Evidence - a.Evidence) })
	// What can only be a note gets the runs that are left.
	notes := slices.IndexFunc(append(cases, nil), func(c *Case) bool { return c == nil || c.Evidence < bug.NeedsCure })
	err := t.buildSwitched(ctx, cases)
	for _, group := range [][]*Case{cases[:notes], cases[notes:]} {
		if err == nil {
			err = t.screen(ctx, group)
		}
		if err == nil {
			err = t.tryEach(ctx, group)
		}
	}
	if errors.Is(err, errLimit) {
		return nil
	}
	return err
}

// buildSwitched puts every clip and clone behind a switch in one build, unless there are few.
func (t *trials) buildSwitched(ctx context.Context, cases []*Case) (err error) {
	if len(cases) <= builtAtOnce && !t.Long && !t.Program.Code.Uses(capCalls) {
		return nil
	}
	var sites []*cure.Site
	clones := map[int]func(string) []edit.Edit{}
	for i, c := range cases {
		if c.site = c.Cure.Site; c.site != nil {
			c.site.ID, sites = i, append(sites, c.site)
		} else if c.Cure.Clones != nil {
			c.site, clones[i] = &cure.Site{ID: i}, c.Cure.Clones
		}
	}
	edits := append(cure.Switches(t.Program.Module, sites), cure.SwitchedClones(t.Program.Module, clones)...)
	if len(edits) == 0 {
		return nil
	}
	t.sites = len(cases)
	t.switched.files, err = cure.Overlay(t.Program.Module, edits)
	variants := []*variant{&t.switched}
	if cases[0].Evidence >= bug.NeedsCure { // the likeliest cure is built beside it, since it will most often be needed
		variants = append(variants, &cases[0].cured)
	}
	return cmp.Or(err, t.buildAll(ctx, variants...))
}

// screen clears the clips and clones that make no difference. Behind a switch
// they keep the capacity, so a program that only prints one is cleared too.
func (t *trials) screen(ctx context.Context, cases []*Case) error {
	base, readsCaps := t.written, t.Program.Code.Uses(capCalls)
	if readsCaps { // the switches may themselves change a capacity
		base = &sample{job: program.Job{Binary: t.switched.binary}}
	}
	for _, c := range cases {
		if c.site == nil || t.switched.binary == "" {
			continue
		}
		setting := cure.Setting{Cured: []*cure.Site{c.site}}
		if c.site.Kind == cure.Piece {
			setting = cure.Setting{Moved: setting.Cured}
		}
		tried, err := t.compare(ctx, base, program.Job{Binary: t.switched.binary, Env: setting.Env(t.sites)}, c.Cure)
		if err != nil {
			return err
		}
		// If the switches changed the output, they may have hidden the bug.
		mayHide := c.Evidence == bug.Seen && !t.Varies &&
			program.Masked(base.runs[0].Output) != program.Masked(t.Plain.Output)
		isEnoughForANote := c.Evidence < bug.NeedsCure && !tried.Proves && !readsCaps
		if tried.Outcome == Same && !mayHide || isEnoughForANote {
			c.Trial = tried
		}
	}
	return nil
}

// variant is the program with some files changed. It has no binary if it does not compile.
type variant struct {
	files  map[string][]byte
	binary string
}

func (t *trials) buildAll(ctx context.Context, variants ...*variant) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, v := range slices.DeleteFunc(variants, func(v *variant) bool { return v.binary != "" }) {
		group.Go(func() error {
			binary, _, err := t.Program.Build(ctx, v.files, "")
			if errors.As(err, new(*snippet.CompileError)) || errors.As(err, new(*load.BuildError)) {
				return nil
			}
			v.binary = binary
			return err
		})
	}
	return group.Wait()
}

// tryEach builds each cure just as it is shown, and runs it.
func (t *trials) tryEach(ctx context.Context, cases []*Case) error {
	cases = slices.DeleteFunc(slices.Clone(cases), func(c *Case) bool { return c.Outcome != "" })
	cases = cases[:min(len(cases), maxCures-t.built)]
	t.built += len(cases)
	metered, variants := &variant{binary: t.Binary}, []*variant{}
	for _, c := range cases {
		if variants = append(variants, &c.cured); censusFor(t.Program.Code, c.Cure) != nil {
			metered = &variant{files: edit.InPlace(censusFor(t.Program.Code, c.Cure)...)}
		}
	}
	err := t.buildAll(ctx, append(variants, metered)...)
	var heaps []int64 // as written
	for _, c := range cases {
		switch {
		case err != nil:
		case c.cured.binary == "":
			c.Skipped = "build"
		case !c.Cure.Frees:
			c.Trial, err = t.compare(ctx, t.written, program.Job{Binary: c.cured.binary}, c.Cure)
		case metered.binary != "":
			if heaps == nil {
				_, heaps, err = t.weigh(ctx, metered.binary)
			}
			err = errors.Join(err, t.compareHeaps(ctx, c, heaps))
		}
	}
	return err
}

// again runs a version of the program. A clip in a long loop takes quadratic time, so it gets no more than it should
// need.
func (t *trials) again(ctx context.Context, j program.Job) (program.Run, error) {
	if t.Runner.Runs >= MaxRuns || t.spent > 2*t.Runner.Timeout {
		return program.Run{}, errLimit
	}
	j.Timeout = 2*time.Second + 5*t.Plain.Took
	if t.Concurrent {
		j.Env = append(slices.Clip(j.Env), "GOMAXPROCS=1")
	}
	r, err := t.Runner.Run(ctx, j)
	t.spent += r.Took
	return r, err
}

// compare runs a cure until it is clear whether it changes the output.
func (t *trials) compare(ctx context.Context, base *sample, j program.Job, c *bug.Cure) (Trial, error) {
	var cured []program.Run
	proves := t.IsRight != nil
	for len(cured) == 0 || t.Varies && len(cured) < samples {
		if len(base.runs) == len(cured) {
			r, err := t.again(ctx, base.job)
			if base.runs = append(base.runs, r); err != nil {
				return Trial{}, err
			}
		}
		r, err := t.again(ctx, j)
		// A run that was stopped tells nothing, unless it had printed something else by then.
		if r.Stopped != "" && (c.MayNotEnd || !t.Varies && !strings.HasPrefix(t.Plain.Stdout, r.Stdout)) {
			r.Stdout = r.Stdout[:min(len(r.Stdout), 2*len(t.Plain.Stdout)+1)]
			return Trial{Outcome: Broke, Run: r}, err
		}
		if cured = append(cured, r); err != nil || r.Stopped != "" {
			return Trial{}, err
		}
		if proves = proves && t.IsRight(r); !differ(base.runs, cured, c.Reorders && !proves) {
			return Trial{Outcome: Same, Run: cured[0]}, nil
		}
	}
	tried := Trial{Outcome: Changed, Run: cured[0], Proves: proves}
	if cured[0].Failed() && !t.Plain.Failed() {
		tried.Outcome = Broke
	}
	if t.Concurrent {
		tried.OnOneProcessor = &base.runs[0].Output
	}
	return tried, nil
}
