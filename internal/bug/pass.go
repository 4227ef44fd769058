package bug

import (
	"cmp"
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
	Keep                      // a slice, or a variable for which [Pass.Beside] is not nil
	Rows                      // as Keep, for the slices within a struct, a slice or a map too
	Decode                    // an argument for which [DecodedSlices] is not nil
	Cut                       // a cut for which [CutFrom] is not nil
	Meet                      // an append to what other goroutines may reach
	Piece                     // a slice or string
	Reserve                   // a make with a capacity
	Reset                     // a statement for which [ResetBuffer] is not nil
	Assign                    // the left side of an assignment
	Loop                      // a loop for which [Pass.LoopedOver] is not nil
	Copy                      // a call to copy
	Census                    // a statement
)

// Observation is what a sensor saw, at its node.
type Observation struct {
	probe.Observation
	Node, OtherNode ast.Node
}

// Evidence is how much the traced run shows by itself.
type Evidence int

// The degrees of evidence.
const (
	LikelyMeant Evidence = iota - 3 // as Shares, and told last
	Shares                          // a note if the cure changes the outcome
	Excused                         // as Shares, for what looks like a bug but for a name, a comment or an idiom
	NeedsCure                       // a finding only if the cure changes the outcome
	Seen                            // a finding unless the cure is tried and changes nothing
	MayBeMeant                      // never more than a note
)

// Suspect is a place that may be at fault.
type Suspect struct {
	Kind, Form  string
	Cause       Observation
	Evidence    Evidence
	Node, Other ast.Node
	Name, Func  string
	Len, Count  int
	Cure        *Cure
	// Deletes is set if it deletes from a slice, which a loop may be to blame for.
	Deletes bool
}

// Pass is one program, and once it has run, what was observed.
type Pass struct {
	*syntax.File
	observations []Observation
	suspects     []Suspect
	unreported   []*share
	kind         string
}

// NewPass returns a pass that can tell which sensors a program needs.
func NewPass(f *syntax.File) *Pass { return &Pass{File: f} }

// Sensors returns those that the kinds want on a node.
func (p *Pass) Sensors(n ast.Node) (sensors []Sensor) {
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
func Suspects(f *syntax.File, observations []Observation) []Suspect {
	p := &Pass{File: f, observations: observations}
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

func (p *Pass) observed(kinds ...probe.What) iter.Seq[Observation] {
	return func(yield func(Observation) bool) {
		for _, s := range p.observations {
			if slices.Contains(kinds, s.What) && !yield(s) {
				return
			}
		}
	}
}

func (p *Pass) observationAt(n ast.Node, what probe.What) (Observation, bool) {
	for s := range p.observed(what) {
		if s.Node == n {
			return s, true
		}
	}
	return Observation{}, false
}

func (p *Pass) saw(n ast.Node, what probe.What) bool {
	_, found := p.observationAt(n, what)
	return found
}

// report is [Pass.add], unless the node has a suspect of this kind with as much evidence.
func (p *Pass) report(cause Observation, s Suspect) {
	if !slices.ContainsFunc(p.suspects, func(other Suspect) bool {
		return other.Kind == p.kind && other.Node == cmp.Or(s.Node, cause.Node) &&
			(other.Evidence != MayBeMeant || s.Evidence == MayBeMeant)
	}) {
		p.add(cause, s)
	}
}

// add adds a suspect, at the step of an observation.
func (p *Pass) add(cause Observation, s Suspect) {
	s.Kind, s.Cause, s.Node = p.kind, cause, cmp.Or(s.Node, cause.Node)
	p.suspects = append(p.suspects, s)
}

func sensorIf(wanted bool, sensor Sensor) Sensor {
	if wanted {
		return sensor
	}
	return 0
}
