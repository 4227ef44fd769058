package blame

import (
	"math"
	"time"

	"github.com/slicelab/slicelab/kernelext/blame/internal/freedom/caller"
	"github.com/slicelab/slicelab/kernelext/blame/internal/trial"
)

const (
	samples      = 20 // runs that measure how often a test fails
	sampleTime   = 20 * time.Second
	missedChance = 0.01 // that a trial passes though its fix does nothing
)

// investigateFlaky looks into a test that both passed and failed. If goroutines
// race for one cell, making them meet takes the luck out of it. Otherwise each
// trial is repeated, as often as the test's rate of failure calls for.
func (t *suspect) investigateFlaky() Verdict {
	sawItFail := !t.latent
	if t.inCompany = false; len(t.Points.All) > 0 {
		t.stress = t.withFreedom(caller.Meeting)
		if e := t.eventIn(t.run(t.stress)); e != nil {
			t.watchFor(*e)
			if t.investigateHarm(); len(t.proofs) > 0 {
				return blamed
			}
		}
	}
	t.stress, t.latent, t.harm = trial.Launch{}, false, nil
	investigate, rate := t.investigateFailing, t.failureRate()
	if rate == 0 && !sawItFail {
		t.stress, t.latent = withSpare(t.Sites), true
		investigate, rate = t.investigateStressed, t.failureRate()
	}
	if rate > 0 {
		if t.repeats = max(2, int(math.Log(missedChance)/math.Log(1-rate))); investigate() == blamed {
			return blamed
		}
	}
	return Flaky
}

// failureRate errs on the low side. It is 0 for a test that fails too seldom to be searched.
func (t *suspect) failureRate() float64 {
	var runs, failures float64
	for start := time.Now(); runs < samples && time.Since(start) < sampleTime; runs++ {
		if !t.passes(t.stress) {
			failures++
		}
	}
	if failures < 3 {
		return 0
	}
	return failures / (runs + 4)
}
