// Package outputmeta is the result that a view's output carries in a notebook, so
// that a later run can be compared with it as data and not as wording.
package outputmeta

import (
	"encoding/json"
)

// The keys of an output's metadata.
const (
	HostKey   = "slicelab"        // where the cell ran, as "Go 1.26 amd64"
	ResultKey = "slicelab_result" // a packed [Result]
)

// Result is the data behind one output, and what its view knows of that data.
type Result struct {
	Picture string          `json:"picture"`
	Data    json.RawMessage `json:"data"` // as Save writes it
	// Fields is every key that the data could have, which tells a key that a later
	// version adds from one that was left out for being empty.
	Fields []string `json:"fields,omitempty"`
	Noise
}

// Noise names keys of the data, at any depth, whose values are not all results.
type Noise struct {
	// Addresses hold text in which each 0x… outside quotes is an address.
	Addresses []string `json:"addresses,omitempty"`
	// Varies hold what belongs to one run, such as a timing.
	Varies []string `json:"varies,omitempty"`
	// Wording hold sentences, whose facts are under other keys too.
	Wording []string `json:"wording,omitempty"`
}
