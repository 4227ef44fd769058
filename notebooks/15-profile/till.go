package till

type Item struct {
	Name  string
	Cents int
}

type Basket struct {
	Items   []Item
	Coupons []string
}

func (b *Basket) Scan(it Item) {
	b.Items = append(b.Items, it)
}

func (b *Basket) Redeem(code string) {
	b.Coupons = append(b.Coupons, code)
}

func (b *Basket) Receipt() []string {
	var lines []string
	for _, it := range b.Items {
		lines = append(lines, it.Name)
	}
	return lines
}

type Journal struct{ sold []Item }

func (j *Journal) Record(it Item) {
	j.sold = append(j.sold, it)
}

func (b *Basket) Label() []byte {
	label := make([]byte, 0, 512)
	label = append(label, "Thank you!"...)
	return label
}
