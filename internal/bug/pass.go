package bug

import (
	"go/ast"
	"iter"
	"slices"

	"github.com/slicelab/slicelab/internal/bug/probe"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// Sensor is a way of watching a node.
type Sensor int

// The sensors, and what they go on.
const (
	Reach   Sensor = iota + 1 // a simple statement or a return
	Keep                      // a slice or string, or a name that is given one
	Fields                    // a struct, for the slices in it
	Rows                      // a slice or map, for itself and the slices in its elements
	Decode                    // an argument for which [DecodedSlices] is not nil
	Cut                       // a cut for which [CutFrom] is not nil
	Meet                      // a statement that appends to what other goroutines may reach
	Piece                     // a slice or string
	Reserve                   // a make with a capacity
	Reset                     // a statement for which [ResetBuffer] is not nil
	Assign                    // the left side of an assignment
	Loop                      // a loop for which [LoopedOver] is not nil
	Copy                      // a call to copy
	Census                    // a statement
)

// Sighting is what a sensor saw, at its node.
type Sighting struct {
	probe.Sighting
	Node, OtherNode ast.Node
}

// Evidence is how much the traced run shows by itself.
type Evidence int

// The degrees of evidence.
const (
	NeedsCure  Evidence = iota // a finding only if the cure changes the outcome
	Seen                       // a finding unless the cure is tried and changes nothing
	Fallback                   // as Seen, unless a cure has proved a finding of its kind
	MayBeMeant                 // never more than a note
)

// Suspect is a place that may be at fault.
type Suspect struct {
	Kind, Form  string
	Cause       Sighting
	Evidence    Evidence
	Node, Other ast.Node
	Name, Func  string
	Len, Count  int
	Cure        *Cure
	// Deletes is set if it deletes from a slice, which a loop may be to blame for.
	Deletes bool
}

// Pass is one program, and once it has run, what was sighted.
type Pass struct {
	*syntax.File
	sightings []Sighting
	suspects  []Suspect
	kind      string
}

// Sensors returns those that the kinds want on a node.
func Sensors(f *syntax.File, n ast.Node) (sensors []Sensor) {
	p := &Pass{File: f}
	for _, c := range Kinds {
		if c.Watch == nil {
			continue
		}
		if sensor := c.Watch(p, n); sensor != 0 && !slices.Contains(sensors, sensor) {
			sensors = append(sensors, sensor)
		}
	}
	return sensors
}

// Suspects returns what the kinds make of a run, the most telling first.
func Suspects(f *syntax.File, sightings []Sighting) []Suspect {
	p := &Pass{File: f, sightings: sightings}
	for _, c := range Kinds {
		p.kind = c.Name
		c.Judge(p)
	}
	return slices.DeleteFunc(slices.Clone(p.suspects), func(s Suspect) bool {
		return slices.ContainsFunc(p.suspects, func(cause Suspect) bool {
			return Named(cause.Kind).Explains != nil && Named(cause.Kind).Explains(cause, s)
		})
	})
}

func (p *Pass) sighted(kinds ...probe.What) iter.Seq[Sighting] {
	return func(yield func(Sighting) bool) {
		for _, s := range p.sightings {
			if slices.Contains(kinds, s.What) && !yield(s) {
				return
			}
		}
	}
}

func (p *Pass) sightingAt(n ast.Node, what probe.What) (Sighting, bool) {
	for s := range p.sighted(what) {
		if s.Node == n {
			return s, true
		}
	}
	return Sighting{}, false
}

func (p *Pass) saw(n ast.Node, what probe.What) bool {
	_, found := p.sightingAt(n, what)
	return found
}

// report adds a suspect, at the step of a sighting, unless its node has one of this kind.
func (p *Pass) report(cause Sighting, s Suspect) {
	if s.Kind, s.Cause = p.kind, cause; s.Node == nil {
		s.Node = cause.Node
	}
	if !slices.ContainsFunc(p.suspects, func(other Suspect) bool {
		return other.Kind == s.Kind && other.Node == s.Node && (other.Evidence != Fallback || s.Evidence == Fallback) && (other.Evidence != MayBeMeant || s.Evidence == MayBeMeant)
	}) {
		p.suspects = append(p.suspects, s)
	}
}

func sensorIf(wanted bool, sensor Sensor) Sensor {
	if wanted {
		return sensor
	}
	return 0
}
