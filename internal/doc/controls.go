package doc

// Controls let a reader ask for the same picture with other values.
type Controls struct {
	Fields []Field `json:"fields"`
	State  any     `json:"state"` // what else it takes to draw it again
}

// Field is one value of [Controls].
type Field struct {
	Name    string   `json:"name"`
	Label   string   `json:"label"`
	Value   string   `json:"value"`
	Choices []string `json:"choices,omitempty"` // without them, it is typed
	Columns int      `json:"columns,omitempty"` // how wide it is, if typed
	Hidden  bool     `json:"hidden,omitempty"`  // a button of the picture sets it
}
