//go:build go1.21

package caller

// Argument goes on using a slice that it has passed.
var Argument = &Freedom{Name: "argument", after: checkArguments}

func checkArguments(f *Freedom, c *Call) {
	for _, l := range c.allLoans() {
		switch written := l.changed(0, l.of.len); {
		case written < 0 || !f.isOn(l.door):
		case l.returned || l.wasBlank():
			f.excuse(l.door, l.of.name)
		case !l.doubtful:
			f.report(sighting{door: l.door, slice: l.of.name}, l.snapshot, l.of.at(written), l.callers(l.of.len).clipped(), l.of.clipped())
		}
	}
}

// wasBlank reports whether the slice was passed to be filled.
func (l *loan) wasBlank() bool {
	for _, b := range []byte(l.was.bytes(0, l.of.len)) {
		if b != 0 {
			return false
		}
	}
	return true
}

// clipped leaves out the room, which plays no part here.
func (s span) clipped() span {
	s.cap = s.len
	return s
}
