package expected

import (
	"reflect"
	"testing"
)

func TestFind(t *testing.T) {
	for src, want := range map[string]*Output{
		"f()\n// Output: [1 2]":                                 {Text: "[1 2]"},
		"f() // why\r\n// output:\r\n// a\r\n//\r\n//  b\r\n":   {Text: "a\n\n b"},
		"func main() {\n// Output:\n// a\n}\n// g.\nfunc g(){}": {Text: "a"},
		"func main() {\n}\n\n/* Output:\na\n*/":                 {Text: "a"},
		"f()\n// Unordered output:\n// b\n// a":                 {Text: "b\na", Unordered: true},
		"f()\n// Output:":                                       {},
		"// Output: a\nf()":                                     nil,
		"f()\n// Output: a\n\n// The end.":                      nil,
		"func main() { for {\n// Output: a\n}\nf()\n}":          nil,
		"s := `\n// Output: a`":                                 nil,
	} {
		if got := Find(src); !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v, want %+v", src, got, want)
		}
	}
}

func TestCompare(t *testing.T) {
	for _, c := range []struct {
		output  Output
		printed string
		want    *Difference
	}{
		{Output{Text: "a\n\nb"}, "\na \r\n\n\nb\n", nil},
		{Output{Text: "a\nb", Unordered: true}, "b\na\n", nil},
		{Output{Text: "a\nb"}, "b\na\n", &Difference{1, "a", "b"}},
		{Output{Text: "a\nb"}, "a\n", &Difference{2, "b", ""}},
		{Output{}, "a\n", &Difference{1, "", "a"}},
	} {
		if got := c.output.Compare(c.printed); !reflect.DeepEqual(got, c.want) {
			t.Errorf("%+v and %q: got %+v, want %+v", c.output, c.printed, got, c.want)
		}
	}
}
