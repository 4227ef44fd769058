package live

import "strconv"

// Address is a place in memory. In JSON it is hexadecimal text.
type Address uint64

// String returns the address as "0xc000012345".
func (a Address) String() string { return "0x" + strconv.FormatUint(uint64(a), 16) }

// MarshalText writes the address as [Address.String] does.
func (a Address) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalText reads what [Address.MarshalText] writes.
func (a *Address) UnmarshalText(text []byte) error {
	n, err := strconv.ParseUint(string(text), 0, 64)
	*a = Address(n)
	return err
}

// Memory is some headers, and the arrays that they look into, at one instant.
type Memory struct {
	Headers []Header `json:"headers"`
	Arrays  []Array  `json:"arrays"`
	Omitted int      `json:"omitted,omitempty"` // rows of nested slices that are not drawn
}

// Header is a slice, a string or an array variable.
type Header struct {
	Name string `json:"name"`
	Type string `json:"type"`
	// "slice", "string", "array", a bare header's or, in a trace, "ptr" to an element
	Kind     string  `json:"kind"`
	Scope    string  `json:"scope,omitempty"` // in a trace, the function that holds it
	Data     Address `json:"data"`
	Len      int64   `json:"len"`
	Cap      int64   `json:"cap"` // equal to Len, except in a slice
	ElemSize int64   `json:"elemSize"`
	// Array names the array that Data points into, if any is known, and Offset
	// is the bytes from its first known element. With a Cap or an ElemSize of
	// zero, the header holds none of that array.
	Array  string `json:"array,omitempty"`
	Offset int64  `json:"offset"`
	// Omitted marks a row that is not drawn, and is listed only because a warning
	// names it. Such rows come last.
	Omitted bool `json:"omitted,omitempty"`
}

// The kinds of a bare header.
const (
	SliceHeader  = "sliceHeader"
	StringHeader = "stringHeader"
)

// IsBare reports whether the header is a reflect.SliceHeader or the like, whose
// Data is only a number.
func (h Header) IsBare() bool { return h.Kind == SliceHeader || h.Kind == StringHeader }

// HasCap reports whether Cap is a word of the header.
func (h Header) HasCap() bool { return h.Kind == "slice" || h.Kind == SliceHeader }

// Holds reports whether any memory can be reached through the header.
func (h Header) Holds() bool { return h.Cap > 0 && h.ElemSize > 0 }

// Array is a run of memory in one allocation, from the first element that a
// header reaches to the last. The allocation may start earlier and end later.
type Array struct {
	Name     string  `json:"name"`
	Data     Address `json:"data"`
	Elem     string  `json:"elem"` // empty if the cells are parts of larger elements, of no one type
	CellSize int64   `json:"cellSize"`
	Len      int64   `json:"len"`               // in cells
	Cells    []Cell  `json:"cells"`             // of a long array, only those near a boundary
	Omitted  int     `json:"omitted,omitempty"` // rows that look into it and are not drawn
	Hex      bool    `json:"hex,omitempty"`     // the cells are bytes of text, written in hexadecimal
	Block    *Block  `json:"block,omitempty"`   // nil if it is not known
}

// Cell is one element of an [Array].
type Cell struct {
	Index int64  `json:"index"`
	Value string `json:"value"`
	Full  string `json:"full,omitempty"` // the value at length, if Value is cut short
	// Omitted is the most that a row which is not drawn has to do with the cell.
	Omitted Claim `json:"omitted,omitempty"`
	// In text, the rune that starts at this byte, and its length in bytes.
	Rune    string `json:"rune,omitempty"`
	RuneLen int    `json:"runeLen,omitempty"`
	Changed bool   `json:"changed,omitempty"` // in a trace, since the step before
}

// Claim is what a header has to do with a cell.
type Claim string

// The claims, from the weakest.
const (
	WithinCap  Claim = "cap"
	WithinLen  Claim = "len"
	Overwrites Claim = "overwrites" // its next append would, and the cell is within another's len
)

// ArrayName returns "A" to "Z", then "AA" and so on, for 0, 1, 2 and on.
func ArrayName(i int) string {
	letter := string(rune('A' + i%26))
	if i < 26 {
		return letter
	}
	return ArrayName(i/26-1) + letter
}
