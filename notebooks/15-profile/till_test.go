package till

import "testing"

func TestEmptyReceipt(t *testing.T) {
	if new(Basket).Receipt() != nil {
		t.Error("an empty basket has a receipt")
	}
}

var (
	last    *Basket
	receipt []string
	label   []byte
)

func serve(journal *Journal, items, coupons int) {
	last = &Basket{}
	for range items {
		last.Scan(Item{"tea", 250})
		journal.Record(Item{"tea", 250})
	}
	for range coupons {
		last.Redeem("SPRING")
	}
	receipt, label = last.Receipt(), last.Label()
}

// On a usual day nine baskets in ten hold 20 to 36 items, and the others 60.
func BenchmarkDay(b *testing.B) {
	for b.Loop() {
		var journal Journal
		for n := range 1000 {
			items := 20 + n%17
			if n%10 == 0 {
				items = 60
			}
			serve(&journal, items, 1+n%3/2)
		}
	}
}

// At lunch a basket holds a sandwich and a drink.
func BenchmarkLunch(b *testing.B) {
	for b.Loop() {
		var journal Journal
		for range 100 {
			serve(&journal, 2, 0)
		}
	}
}
