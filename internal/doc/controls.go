package doc

import "slices"

// Controls let a reader ask for the same picture with other values.
type Controls struct {
	Fields  []Field  `json:"fields"`
	State   any      `json:"state"` // what else it takes to draw it again
	Remarks []Remark `json:"remarks,omitempty"`
}

// Edits reports whether a field holds code.
func (c *Controls) Edits() bool {
	return slices.ContainsFunc(c.Fields, func(f Field) bool { return f.Code })
}

// Field is one value of [Controls].
type Field struct {
	Name     string    `json:"name"`
	Label    string    `json:"label"`
	Value    string    `json:"value"`
	Choices  []string  `json:"choices,omitempty"` // without them, it is typed
	Columns  int       `json:"columns,omitempty"` // how wide it is, if typed
	Hidden   bool      `json:"hidden,omitempty"`  // a button of the picture sets it
	More     bool      `json:"more,omitempty"`    // it is not one of the main ones
	Code     bool      `json:"code,omitempty"`    // it is the lines that the document's stepper follows
	Examples []Example `json:"examples,omitempty"`
}

// Example is a value for a field of code, which is a click away.
type Example struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Remark stands beside a line in a field of code.
type Remark struct {
	Line  int    `json:"line"`
	Text  string `json:"text"`
	Alert bool   `json:"alert,omitempty"`
}
