package shop

// Page is a page of the shop, with the trail of names that leads to it.
type Page struct{ Trail []string }

// Child returns a page one level down.
func (p Page) Child(name string) Page {
	return Page{append(p.Trail, name)}
}
