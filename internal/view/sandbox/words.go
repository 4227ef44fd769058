package sandbox

import (
	"fmt"
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/internal/sandbox"
	"github.com/slicelab/slicelab/internal/view/internal/describe"
	"github.com/slicelab/slicelab/sim"
)

func outcome(c sandbox.Call, rules sim.Rules) string {
	capacity := doc.Number(c.Cap)
	switch {
	case c.To == "":
		return c.Func + " had no element to keep, so it took no array."
	case c.Converted != nil:
		return fmt.Sprintf("%s copied the string to array %s, with cap %s (%s).", c.Func, c.To, capacity, describe.WhyArray(*c.Converted))
	case c.Grown == nil:
		return fmt.Sprintf("%s had room, and stayed in array %s: len %s, cap %s.", c.Func, c.To, doc.Number(c.Len), capacity)
	case c.From == "":
		return fmt.Sprintf("%s took a new array, %s, with cap %s: %s.", c.Func, c.To, capacity, describe.WhyCap(rules, *c.Grown))
	}
	return fmt.Sprintf("%s outgrew cap %s in array %s, and copied to a new array, %s, with cap %s: %s.",
		c.Func, doc.Number(c.Grown.OldCap), c.From, c.To, capacity, describe.WhyCap(rules, *c.Grown))
}

func offHeap(c sandbox.Call, t sim.Target) string {
	if c.OffHeap == nil {
		return ""
	}
	return fmt.Sprintf(" That is on the heap. If the slice does not escape, Go %v may use a stack buffer, and give cap %s.", t.Go, otherCaps(c))
}

func otherCaps(c sandbox.Call) string {
	return strings.Join(xslices.Map(c.OffHeap, doc.Number), " or ")
}

// changed returns the listed overwrites that left another value.
func changed(c sandbox.Call) []sandbox.Overwrite {
	return xslices.Filter(c.Overwrites, func(o sandbox.Overwrite) bool { return o.Old != o.New })
}

func elementOf(o sandbox.Overwrite) string { return fmt.Sprintf("%s[%d]", o.Name, o.Index) }

func overwrites(c sandbox.Call) string {
	listed := changed(c)
	if len(listed) == 0 {
		listed = c.Overwrites
	}
	each := xslices.Map(listed, func(o sandbox.Overwrite) string {
		return fmt.Sprintf("%s over %s, which was %s", o.New, elementOf(o), o.Old)
	})
	if more := len(c.Overwrites) - len(listed) + c.MoreOverwrites; more > 0 {
		each = append(each, "and over "+doc.Count(int64(more), "more element"))
	}
	return c.Func + " wrote " + strings.Join(each, "; ") + "."
}

// inBrief stands beside the call's line.
func inBrief(c sandbox.Call) string {
	switch changed := changed(c); {
	case len(changed) > 0 && c.MoreOverwrites > 0:
		return "wrote over " + elementOf(changed[0]) + " and more"
	case len(changed) > 0:
		return "wrote over " + doc.List(xslices.Map(changed, elementOf))
	case c.To == "":
		return "no array"
	case c.Grown == nil && c.Converted == nil:
		return "stayed in array " + c.To
	case c.OffHeap != nil:
		return fmt.Sprintf("new array %s, cap %s (%s if it does not escape)", c.To, doc.Number(c.Cap), otherCaps(c))
	}
	return fmt.Sprintf("new array %s, cap %s", c.To, doc.Number(c.Cap))
}

func problem(p sandbox.Problem) string {
	const useTrace = " Trace runs any Go."
	switch detail := doc.Cut(p.Detail, 40); p.Kind {
	case sandbox.Outside:
		return "The sandbox does not take " + detail + "." + useTrace
	case sandbox.OpenOrder:
		return "Go may read " + detail + " before or after the call that changes it. Trace shows what one compiler does."
	case sandbox.TooManyRounds:
		return "Stopped after " + doc.Number(sandbox.MaxRounds) + " rounds." + useTrace
	case sandbox.TooMuchWork:
		return "That is too many elements for the sandbox." + useTrace
	case sandbox.TooMuchOutput:
		return "Stopped, as it prints over " + doc.Size(sandbox.MaxOutput) + "." + useTrace
	}
	return "This does not compile: " + doc.Cut(p.Detail, 160) + "."
}
