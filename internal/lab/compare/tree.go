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

// Data is compared as a tree of map[string]any, []any and leaf. An absent value is nil.

// leaf is a value in a view's data.
type leaf struct {
	text string
	key  string // the text, less what the view knows to be no result
}

// perRun is the key of a value that belongs wholly to one run.
const perRun = "(of one run)"

// reading is how to make a tree of one view's data.
type reading struct {
	*comparer
	outputmeta.Noise
	unshared []string // the fields that only one of the two versions has
}

// tree returns a result's data. other is a result of the same picture from the other side, or nil.
func (c *comparer) tree(result, other *outputmeta.Result) any {
	r := reading{comparer: c, Noise: result.Noise}
	if other != nil {
		r.Addresses, r.Varies, r.Wording = slices.Concat(r.Addresses, other.Addresses), slices.Concat(r.Varies, other.Varies), slices.Concat(r.Wording, other.Wording)
		r.unshared = slices.DeleteFunc(slices.Concat(result.Fields, other.Fields), func(field string) bool {
			return slices.Contains(result.Fields, field) && slices.Contains(other.Fields, field)
		})
	}
	var data any
	exact := json.NewDecoder(bytes.NewReader(result.Data))
	exact.UseNumber()
	_ = exact.Decode(&data) // packed.Decode has parsed it
	return map[string]any{result.Picture: r.value("", data, false)}
}

func (r reading) value(name string, v any, addresses bool) any {
	if slices.Contains(r.Varies, name) {
		return leaf{fmt.Sprint(v), perRun}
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
			if slices.Contains(r.Varies, name+"."+key) {
				fields[key] = leaf{fmt.Sprint(field), perRun}
			} else if !slices.Contains(r.Wording, key) && !slices.Contains(r.unshared, key) && !slices.Contains(r.unshared, name+"."+key) {
				fields[key] = r.value(key, field, addresses)
			}
		}
		return fields
	}
	text := fmt.Sprint(v)
	switch {
	case addresses:
		return leaf{text, withoutAddresses(text)}
	case name == "go" && r.isOwnRelease(text):
		return leaf{text, "(release)"}
	}
	return leaf{text, text}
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

func leaves(v any) (all []leaf) {
	switch v := v.(type) {
	case leaf:
		return []leaf{v}
	case []any:
		for _, item := range v {
			all = append(all, leaves(item)...)
		}
	case map[string]any:
		for _, field := range v {
			all = append(all, leaves(field)...)
		}
	}
	return all
}
