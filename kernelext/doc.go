// Package kernelext is what a notebook cell calls: one call, one picture.
// Outside a notebook the same call prints text.
//
// Each helper is shorthand for getting a result from one of the quiet packages
// (sim, inspect, measure, trace) and passing it to [Show]. Given a bad argument,
// a helper in a notebook prints one line and fails the cell; elsewhere it panics
// with that error. Helpers are safe to call from several goroutines.
package kernelext
