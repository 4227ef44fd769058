package noise

import "testing"

func TestDeparts(t *testing.T) {
	timed := []string{"total 6 in 4ms\n", "total 6 in 5ms\n"}
	for _, c := range []struct {
		steady         []string
		other          string
		anyOrder, want bool
	}{
		{timed, "total 7 in 3ms\n", false, true},
		{timed, "total 6 in 3ms\n", false, false},
		{timed, "total 6 in 3ms\nmore\n", false, true},
		{[]string{"at 0xc000012345\n"}, "at 0xc000054321\n", false, false},
		{[]string{"a\nb\n"}, "b\na\n", false, true},
		{[]string{"a\nb\n"}, "b\na\n", true, false},
		{[]string{""}, "a", false, true},
	} {
		if got := Departs(c.steady, []string{c.other}, c.anyOrder); got != c.want {
			t.Errorf("%+v: got %t", c, got)
		}
	}
}
