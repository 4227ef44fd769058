//go:build go1.21

package caller

// Reuse fills a buffer with other data as soon as a method that may not keep it returns.
var Reuse = &Freedom{Name: "reuse", Spoils: true, after: spoilArguments}

// Contracts are those methods, by name, with the types of their parameters and results.
// The interfaces of io, encoding and database/sql all say that they must copy.
var Contracts = map[string]string{
	"Write":           "[]byte int error",
	"WriteAt":         "[]byte int64 int error",
	"UnmarshalJSON":   "[]byte error",
	"UnmarshalText":   "[]byte error",
	"UnmarshalBinary": "[]byte error",
	"GobDecode":       "[]byte error",
	"Scan":            "any error",
}

func spoilArguments(f *Freedom, c *Call) {
	for _, l := range c.loans {
		if c.contract && f.isOn(c.door) {
			l.settle()
			l.spoilt = true
			f.spoil(sighting{door: c.door, slice: l.of.name}, l.callers(l.of.len).clipped())
		}
	}
}

// spoil overwrites all of a buffer. Only a test that then fails shows any harm.
func (f *Freedom) spoil(s sighting, buffer span) {
	f.log(s, "")
	buffer.spoil(0, buffer.cap)
	checkTracks(&buffer)
}
