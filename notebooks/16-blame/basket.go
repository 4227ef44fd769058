// Package shop is the module that lesson 16 searches. Its tests pass, and it has bugs.
package shop

import "slices"

// Cheapest returns the lowest of some prices.
func Cheapest(prices []int) int {
	slices.Sort(prices)
	return prices[0]
}

// Discount takes a tenth off each price.
func Discount(prices []int) {
	for i := range prices {
		prices[i] -= prices[i] / 10
	}
}
