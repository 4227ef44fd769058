package shop

import "testing"

func TestCheapest(t *testing.T) {
	if got := Cheapest([]int{30, 10, 20}); got != 10 {
		t.Errorf("got %d, want 10", got)
	}
}

func TestDiscount(t *testing.T) {
	prices := []int{30, 10}
	if Discount(prices); prices[0] != 27 {
		t.Errorf("got %v, want [27 9]", prices)
	}
}
