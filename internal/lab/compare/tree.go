package compare

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"

	"github.com/slicelab/slicelab/internal/doc/outputmeta"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

// perRun stands in a tree for a value that belongs wholly to one run.
const perRun = "(of one run)"

// reading is an output as a tree of map[string]any, []any and string. An absent value is nil.
type reading struct {
	*comparer
	outputmeta.Noise
	unshared []string // the fields that only one of the two versions has

	tree   any
	values []string // of the tree's leaves, with their addresses
	ofRun  []string // the values that perRun stands for
}

// read makes the tree of an output. What a result of the same picture on the other side calls noise is noise here too.
func (c *comparer) read(o output, otherSide []output) *reading {
	r := &reading{comparer: c}
	if o.image != "" {
		r.tree = map[string]any{"image": r.setAside(o.image)}
		return r
	}
	if o.result == nil {
		r.tree = r.value("", o.text, false)
		return r
	}
	other := o.result
	for _, candidate := range otherSide {
		if candidate.picture() == o.picture() {
			other = candidate.result
		}
	}
	r.Addresses = slices.Concat(o.result.Addresses, other.Addresses)
	r.Varies = slices.Concat(o.result.Varies, other.Varies)
	r.Wording = slices.Concat(o.result.Wording, other.Wording)
	r.unshared = append(xslices.Without(o.result.Fields, other.Fields),
		xslices.Without(other.Fields, o.result.Fields)...)
	var data any
	exact := json.NewDecoder(bytes.NewReader(o.result.Data))
	exact.UseNumber()
	_ = exact.Decode(&data) // packed.Decode has parsed it
	r.tree = map[string]any{o.picture(): r.value("", data, false)}
	return r
}

func (r *reading) setAside(v any) string {
	r.ofRun = append(r.ofRun, fmt.Sprint(v))
	return perRun
}

// value returns the tree of v, which is stored under the key name.
func (r *reading) value(name string, v any, addresses bool) any {
	if slices.Contains(r.Varies, name) {
		return r.setAside(v)
	}
	addresses = addresses || slices.Contains(r.Addresses, name)
	switch v := v.(type) {
	case nil:
		return nil
	case []any:
		return xslices.Map(v, func(item any) any { return r.value(name, item, addresses) })
	case map[string]any:
		fields := map[string]any{}
		for key, field := range v {
			isUnshared := slices.Contains(r.unshared, key) || slices.Contains(r.unshared, name+"."+key)
			if slices.Contains(r.Varies, name+"."+key) {
				fields[key] = r.setAside(field)
			} else if !isUnshared && !slices.Contains(r.Wording, key) {
				fields[key] = r.value(key, field, addresses)
			}
		}
		return fields
	}
	text := fmt.Sprint(v)
	r.values = append(r.values, text)
	switch {
	case addresses:
		return withoutAddresses(text)
	case name == "go" && r.isOwnRelease(text):
		return "(release)"
	}
	return text
}

var quotedOrAddress = regexp.MustCompile(`"(?:[^"\\…]|\\.)*["…]|0x[0-9a-f]*…?`) // a view cuts a long value short

func withoutAddresses(text string) string {
	return quotedOrAddress.ReplaceAllStringFunc(text, func(match string) string {
		if match[0] == '"' || match == "0x0" { // nil is a result
			return match
		}
		return "0x…"
	})
}
