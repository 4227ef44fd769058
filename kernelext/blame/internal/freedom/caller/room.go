//go:build go1.21

package caller

// Room passes a slice that has room behind it, and cares for what lies there: it
// may be the first part of a longer one.
var Room = &Freedom{Name: "room", after: checkRoom}

func checkRoom(f *Freedom, c *Call) {
	for _, l := range c.allLoans() {
		switch written := l.changed(l.of.len, l.of.cap); {
		case written < 0 || !f.isOn(l.door):
		case l.returned:
			f.excuse(l.door, l.of.name)
		case !l.doubtful:
			f.report(sighting{door: l.door, slice: l.of.name}, l.snapshot, l.of.at(written), l.callers(min(written+3, l.of.cap)), l.of)
		}
	}
}
