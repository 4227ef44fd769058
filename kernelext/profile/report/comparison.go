package report

import "github.com/slicelab/slicelab/sim"

// Comparison sets a profile against an earlier one. Its costs are what was
// allocated, or with [Report.Live] what was in use.
type Comparison struct {
	File   string `json:"file"`   // the earlier report or heap profile
	Before Cost   `json:"before"` // of the whole program
	After  Cost   `json:"after"`
	// Noise is how many bytes two profiles of the same code may differ by.
	Noise   int64    `json:"noise"`
	Changes []Change `json:"changes"` // those beyond noise, the most grown first
	// OtherWork and OtherTarget are the earlier report's, if they differ from this one's.
	OtherWork   *Workload   `json:"otherWork,omitempty"`
	OtherTarget *sim.Target `json:"otherTarget,omitempty"`
	// Budget is how many bytes the whole program may grow by, if one was given.
	Budget *int64 `json:"budget,omitempty"`
	// OverBudget is set if it grew by more than that, and by more than Noise.
	OverBudget bool `json:"overBudget"`
}

// Change is what one variable of one function cost in both profiles. Its place is
// the present one, or the earlier one if it is gone.
type Change struct {
	Place
	Function string `json:"function"`
	Variable string `json:"variable"` // "" for the function as a whole
	Before   Cost   `json:"before"`
	After    Cost   `json:"after"`
}
