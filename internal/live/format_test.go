package live

import (
	"reflect"
	"regexp"
	"strings"
	"testing"
)

var global int

func TestFormatCutsAtOnePlaceWhateverTheAddress(t *testing.T) {
	type element struct {
		before string
		a, b   *int
		after  string
	}
	address := regexp.MustCompile(`0x[0-9a-f]+`)
	for n := range maxValueBytes {
		masked := func(p *int) string {
			return address.ReplaceAllString(
				Format(reflect.ValueOf(element{strings.Repeat("-", n), p, p, strings.Repeat("z", 60)})),
				"_",
			)
		}
		if short, long := masked(&global), masked(new(int)); short != long {
			t.Errorf("%s\n%s", short, long)
		}
	}
}
