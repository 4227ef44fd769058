package median

import "testing"

func TestMedianKeepsTheOrder(t *testing.T) {
	xs := []int{3, 1, 2}
	if Median(xs); xs[0] != 3 {
		t.Errorf("the input is now %v", xs)
	}
}
