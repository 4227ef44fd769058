package probe

// This file holds the steps back until the program gets to where the user wants them from.

var begun bool

// holdBack switches off the hooks of all statements but those that wait for the start.
func holdBack() {
	for i, site := range plan.Sites {
		spent[i] = site.Steps && !site.Begins && !site.Leads
	}
}

// hasBegun begins the steps if a site is the one to begin at. The sensors then get their rounds afresh.
func hasBegun(site int) bool {
	if !begun && plan.Sites[site].Begins && !stopped {
		begun = true
		clear(hits)
		clear(spent[:len(hits)])
		clear(silent[:len(hits)])
	}
	return begun
}
