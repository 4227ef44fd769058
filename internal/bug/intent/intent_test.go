package intent

import "testing"

func TestOnlyWholeWordsCount(t *testing.T) {
	for _, c := range []struct {
		hint    Hint
		yes, no []string
	}{
		{Output, []string{"out", "outBuf", "read_buf", "DST2", "JSONOut"}, []string{"accounts", "outliers", "buffers", "destinations", "выход", ""}},
		{InPlace, []string{"DoubleInPlace", "double_in_place"}, []string{"inPlaces"}},
		{Reordering, []string{"sortByAge"}, []string{"sorted", "reversed", "topRank", "ordering"}},
		{PromisesCopy, []string{"Clone makes one.", "Items returns a deep copy of it.", "The input is never modified."}, []string{"Copyright", "Items is not a copy."}},
		{AdmitsSharing, []string{"It works in-place.", "The result is only valid until Next."}, []string{"It is in a place."}},
	} {
		for _, text := range c.yes {
			if !c.hint.In(text) {
				t.Errorf("%q is missed", text)
			}
		}
		if c.hint.In(c.no...) {
			t.Errorf("one of %q is taken for a hint", c.no)
		}
	}
}
