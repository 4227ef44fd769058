package blame

import (
	"context"
	"math"
	"time"

	"github.com/slicelab/slicelab/kernelext/blame/internal/freedom/caller"
	"github.com/slicelab/slicelab/kernelext/blame/internal/trial"
)

const (
	samples      = 20 // runs that measure how often a test fails
	sampleTime   = 20 * time.Second
	missedChance = 0.01 // that a trial passes though its cure does nothing
)

// investigateFlaky looks into a test that both passed and failed. If goroutines
// race for one cell, making them meet takes the luck out of it. Otherwise each
// trial is repeated, as often as the test's rate of failure calls for.
func (t *suspect) investigateFlaky(ctx context.Context) Verdict {
	runner, sawItFail := t.suite.runner, !t.latent
	if t.inCompany = false; len(runner.Doors.All) > 0 {
		t.stress = withFreedom(caller.Meeting, runner, runner.Doors.All...)
		if seen, ok := t.sighting(t.run(ctx, t.stress.Launch)); ok {
			if t.watchFor(seen); t.investigateHarm(ctx) == blamed && len(t.proofs) > 0 {
				return blamed
			}
			t.harm = nil
		}
	}
	t.stress, t.latent = asWritten(), false
	investigate, rate := t.investigateFailing, t.failureRate(ctx, t.stress.Launch)
	if rate == 0 && !sawItFail {
		t.stress, t.latent = withSpare(runner.Sites), true
		investigate, rate = t.investigateLucky, t.failureRate(ctx, t.stress.Launch)
	}
	if rate > 0 {
		if t.repeats = max(2, int(math.Log(missedChance)/math.Log(1-rate))); investigate(ctx) == blamed {
			return blamed
		}
	}
	return Flaky
}

// failureRate errs on the low side. It is 0 for a test that fails too seldom to be searched.
func (t *suspect) failureRate(ctx context.Context, l trial.Launch) float64 {
	var runs, failures float64
	for start := time.Now(); runs < samples && time.Since(start) < sampleTime; runs++ {
		if !t.passes(ctx, l) {
			failures++
		}
	}
	if failures < 3 {
		return 0
	}
	return failures / (runs + 4)
}
