package bench

import (
	"fmt"
	"runtime/debug"
	"strings"
	"sync"
	"time"
)

// epoch lets time.Since read the monotonic clock alone, which takes half as long as time.Now.
var epoch = time.Now()

// clockCost is what timeOne gives for a function that does nothing: the least mean of several, as some are interrupted.
var clockCost = sync.OnceValue(func() time.Duration {
	const calls = 100
	least := time.Hour
	for range 100 {
		var took time.Duration
		for range calls {
			took += timeOne(func(int) int { return 0 }, 0)
		}
		least = min(least, took/calls)
	}
	return least
})

// buildWarnings names the flags of this program's build that distort its timings.
func buildWarnings(build *debug.BuildInfo, known bool) (warnings []string) {
	if !known {
		return nil
	}
	for _, flag := range build.Settings {
		unoptimised := strings.Contains(flag.Value, "-N") || strings.Contains(flag.Value+" ", "-l ")
		if flag.Key == "-race" || flag.Key == "-gcflags" && unoptimised {
			warnings = append(warnings, fmt.Sprintf("The program was built with %s=%s. "+
				"Its times and allocations are not those of a normal, optimised build.", flag.Key, flag.Value))
		}
	}
	return warnings
}
