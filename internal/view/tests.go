package view

import "time"

// Tests chooses tests or benchmarks in a user's module, as go test does.
type Tests struct {
	Dir       string
	Packages  []string
	TestFlags []string
}

// Limit bounds work that runs the user's code. Zero leaves it to the picture.
type Limit struct{ TimeLimit time.Duration }
