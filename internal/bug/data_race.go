package bug

import "github.com/slicelab/slicelab/internal/bug/probe"

// dataRace is a report of Go's race detector, in a program that was built with -race.
var dataRace = &Kind{
	Name:    "data-race",
	Summary: "a report of the race detector",
	Lesson:  racingLesson,
	Flag:    "race",
	Forms: map[string]Wording{
		"": {
			"The race detector saw this line and {other} use the same memory in two goroutines, " +
				"with nothing to put them in order.",
			"Lock a mutex around both, or hand the value over on a channel.",
		},
	},
	Judge: func(p *Pass) {
		for s := range p.observed(probe.RaceReported) {
			p.report(s, Suspect{Evidence: Seen, Other: s.OtherNode})
		}
	},
}
