// Package inspect reads live slice and string headers into plain data, and says
// which of them share memory.
//
// Nothing here makes a slice escape, so looking does not move a slice from the
// stack to the heap. Like any read, it must not race with a write.
package inspect

import (
	"fmt"
	"runtime"

	"github.com/slicelab/slicelab/internal/live"
	"github.com/slicelab/slicelab/sim"
)

// The limits of one snapshot.
const (
	// MaxValues is the most values that it takes.
	MaxValues = 1000
	// MaxHeaders is the most headers within them that it reads. Past that, it
	// reads only the rows at the ends of a slice.
	MaxHeaders = live.MaxHeaders
)

// The parts of a [Snapshot].
type (
	// Contents is Headers, the Arrays that they look into, and a count of Omitted rows.
	Contents = live.Memory
	// Header is the Data, Len and Cap of one slice or string, with the Array
	// and the byte Offset that Data points at.
	Header = live.Header
	// Array is what the headers reach of one allocation, with the Cells near its boundaries.
	Array = live.Array
	// Block is the Place of an array and, on the heap, the Bytes and Class of
	// its block and its Offset there.
	Block = live.Block
	// Cell is the Index and the formatted Value of one element.
	Cell = live.Cell
	// Address is a place in memory.
	Address = live.Address
)

// Snapshot is some headers and their arrays at one instant. Of many rows it
// lists a few, but its arrays and overwrites are worked out from them all.
type Snapshot struct {
	Source sim.Source `json:"source"`
	Target sim.Target `json:"target"`
	Contents
	// Overwrites has every listed slice whose next append is harmful, and
	// MoreOverwrites counts the other such rows.
	Overwrites     []Overwrite `json:"overwrites,omitempty"`
	MoreOverwrites int         `json:"moreOverwrites,omitempty"`
	// OmittedSharing is how many of the omitted rows are in an array with another header.
	OmittedSharing int `json:"omittedSharing,omitempty"`
	// StringValues counts the strings within elements that show only as values.
	StringValues int `json:"stringValues,omitempty"`
	// Partial is set if some headers may not have been read. Nothing here speaks
	// for them. Unread says where they are: in a "map", "closure", "channel" or
	// "library", behind an "unsafe" pointer, or past the limit of "depth" or "count".
	Partial bool     `json:"partial,omitempty"`
	Unread  []string `json:"unread,omitempty"`
	// Single marks a snapshot of the first header alone; any others are its rows.
	Single bool `json:"single,omitempty"`
}

// Of takes a snapshot of one slice or string, under the name "s".
func Of[T any](v T) (Snapshot, error) { return OfNamed("s", v) }

// OfNamed is [Of] under another name.
func OfNamed[T any](name string, v T) (Snapshot, error) {
	s, err := MemoryOf([]string{name}, v)
	s.Single = len(s.Headers) > 0
	return s, err
}

// Memory takes one snapshot of all the values, and of the slices and strings
// within their elements, through pointers and interfaces. A map is not read,
// and makes the snapshot Partial. Memory reads no element outside v[:cap(v)],
// and its cost depends on the number of headers, not on the size of their arrays.
func Memory(values ...Value) (Snapshot, error) { return MemoryOf(nil, values...) }

// MemoryOf is [Memory] for values that need not come from [Named]; to mix types,
// make T any. Those that have no name in names are "arg1", "arg2" and so on.
func MemoryOf[T any](names []string, values ...T) (s Snapshot, err error) {
	if len(values) == 0 || len(values) > MaxValues {
		return Snapshot{}, fmt.Errorf("%d values to look at: give 1 to %d", len(values), MaxValues)
	}
	live.RetryIfStackMoves(func(r *live.Reader) {
		found := live.Finder{Reader: r, Rows: live.RowsShown, Strings: true, Once: true, Thorough: true}
		for i := range values {
			first := len(found.Views)
			if err = find(&found, labelOf(names, i, len(values)), live.Hide(&values[i])); err != nil {
				return
			}
			if first < len(found.Views) {
				found.Views[first].First = true
			}
		}
		s = snapshotOf(r, found.Views)
		s.Source, s.Target, s.Partial, s.Unread = sim.Measured, sim.Host(), found.Unread != nil, found.Unread
		s.Omitted += found.Omitted
	})
	runtime.KeepAlive(values)
	if err != nil {
		return Snapshot{}, err
	}
	return s, nil
}
