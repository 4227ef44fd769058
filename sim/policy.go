package sim

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Policy is a rule of growth. The zero value is Go's own.
//
// A factor such as "1.5x", or a function given to [NewPolicy], replaces only Go's
// first guess: the guess is still rounded up to a block. The policies "c++", "rust",
// "java" and "python" give those libraries' capacities, and take just the bytes that they ask for.
type Policy struct {
	Name   string
	IsFunc bool // it comes from NewPolicy, whatever its name
	// guess is a pointer so that policies can be compared.
	guess *func(oldCap, need int64) int64
}

// RuleFunc is the Rule of a step under [NewPolicy]. A factor or a library gives its name as the Rule.
const RuleFunc Rule = "your function"

// MaxFactor is the largest factor that a policy may have.
const MaxFactor = 1000

// NewPolicy returns the policy whose first guess is what a function returns, which must be at least need.
func NewPolicy(name string, guess func(oldCap, need int64) int64) Policy {
	return Policy{Name: cmp.Or(name, "unnamed"), IsFunc: true, guess: &guess}
}

var policyAliases = map[string]string{"golang": "go", "cpp": "c++", "cpython": "python"}

// ParsePolicy reads "go", a library, or a factor such as "1.5x", in any letter case.
func ParsePolicy(text string) (Policy, error) {
	name := strings.ToLower(strings.TrimSpace(text))
	p := Policy{Name: cmp.Or(policyAliases[name], name)}
	if p.Name == "go" || p.Name == "" {
		return Policy{}, nil
	}
	if p.Library() != "" {
		return p, nil
	}
	factor, err := strconv.ParseFloat(strings.Trim(name, "x×* "), 64)
	switch {
	case err != nil:
		return Policy{}, fmt.Errorf("unknown policy %q: use go, c++, rust, java, python, or a factor such as 1.5x",
			text)
	case factor > 1 && factor <= MaxFactor:
		return Policy{Name: strconv.FormatFloat(factor, 'f', -1, 64) + "x"}, nil
	case factor > MaxFactor:
		return Policy{}, fmt.Errorf("the policy %q grows too much: the largest factor is %dx", text, MaxFactor)
	}
	return Policy{}, fmt.Errorf("the policy %q does not grow a slice: the factor must be over 1, such as 1.5x", text)
}

// canonical checks a policy whose Name the caller may have set, and spells that as [ParsePolicy] does.
func (p Policy) canonical() (Policy, error) {
	if !p.IsFunc {
		return ParsePolicy(p.Name)
	}
	if p.guess == nil || *p.guess == nil {
		return p, fmt.Errorf("the policy %q has no function", p.Name)
	}
	return p, nil
}

// Equal is ==. With it, go-cmp can compare the results that hold a policy.
func (p Policy) Equal(other Policy) bool { return p == other }

// IsGo reports whether the policy is Go's own.
func (p Policy) IsGo() bool { return p.Name == "" }

// Library names the library whose rule this is, with the version that was measured. It is empty for any other policy.
func (p Policy) Library() string {
	if p.IsFunc {
		return ""
	}
	return libraries[p.Name].title
}

// String returns the name, which is "go" for the zero value.
func (p Policy) String() string { return cmp.Or(p.Name, "go") }

// MarshalText writes the name.
func (p Policy) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText reads a name. One that [ParsePolicy] does not know gives a function's policy, without the function.
func (p *Policy) UnmarshalText(text []byte) (err error) {
	if *p, err = ParsePolicy(string(text)); err != nil {
		*p = Policy{Name: string(text), IsFunc: true}
	}
	return nil
}

func (w Workload) checkPolicy(e Elem) error {
	switch {
	case w.Policy.IsGo():
	case w.Via != ViaAppend:
		return fmt.Errorf("a %s has its own rule of growth: a policy goes only with append", w.Via.Name())
	case w.Policy.Library() == "":
	case w.Place != Heap || w.Conversion != "":
		return errors.New("a library's policy has no stack buffer and no string conversion: those are Go's")
	case e.Size == 0:
		return fmt.Errorf("the policy %q is not modelled for zero-size elements", w.Policy)
	}
	return nil
}

// grow chooses the capacity for a step that does not fit. It is not for Go's own policy.
func (p Policy) grow(e Elem, s Step) (Step, error) {
	switch s.Rule = Rule(p.Name); {
	case p.IsFunc:
		s.Rule, s.Guess = RuleFunc, (*p.guess)(s.OldCap, s.Need)
	case p.Library() != "":
		s.Guess, s.Exact = libraries[p.Name].grow(e, s), true
	default:
		s.Guess = max(s.Need, p.times(s.OldCap))
	}
	if s.Guess < s.Need {
		return s, fmt.Errorf("the policy %q does not grow enough: at cap %d it gives %d, and %d is needed",
			p, s.OldCap, s.Guess, s.Need)
	}
	return s, nil
}

// times multiplies by the policy's factor, and rounds down. A capacity that can be
// allocated is at most 2^48, so MaxFactor times that is still an int64.
func (p Policy) times(capacity int64) int64 {
	const unit = 1_000_000 // whole numbers keep 100 × 1.15 from coming out as 114.99…
	factor, _ := strconv.ParseFloat(strings.TrimSuffix(p.Name, "x"), 64)
	units := int64(math.Round(factor * unit))
	return capacity/unit*units + capacity%unit*units/unit
}
