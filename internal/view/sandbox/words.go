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

func outcome(c *sandbox.Call, rules sim.Rules) string {
	to := doc.Sprintf("%s, with cap %d", c.To, c.Cap)
	switch {
	case c.To == "":
		return c.Func + " had no element to keep, so it took no array."
	case c.Func == sandbox.Move:
		return fmt.Sprintf("The slice is now shared, so it moved from the stack to the heap: to array %s.", to)
	case c.Converted != nil:
		return fmt.Sprintf("%s copied the string to array %s (%s).", c.Func, to, describe.WhyArray(*c.Converted))
	case c.Grown == nil:
		return doc.Sprintf("%s had room, and stayed in array %s: len %d, cap %d.", c.Func, c.To, c.Len, c.Cap)
	}
	did := doc.Sprintf("outgrew cap %d in array %s, and copied to a new array,", c.Grown.OldCap, c.From)
	switch c.From {
	case "":
		did = "took a new array,"
	case c.To:
		did = "is still on the stack, and took more of array"
	}
	return fmt.Sprintf("%s %s %s: %s.", c.Func, did, to, describe.WhyCap(rules, *c.Grown))
}

func elementOf(o sandbox.Overwrite) string {
	return strings.TrimSuffix(fmt.Sprintf("%s[%d] of %s", o.Name, o.Index, o.Scope), " of ")
}

func overwrites(c *sandbox.Call) string {
	listed := c.Changed()
	if len(listed) == 0 {
		listed = c.Overwrites
	}
	each := xslices.Map(listed, func(o sandbox.Overwrite) string {
		return fmt.Sprintf("%s over %s, which was %s", o.New, elementOf(o), o.Old)
	})
	if more := len(c.Overwrites) - len(listed) + c.MoreOverwrites; more > 0 {
		each = append(each, "and over "+doc.Count(more, "more element"))
	}
	return c.Func + " wrote " + strings.Join(each, "; ") + "."
}

// inBrief stands beside the call's line.
func inBrief(c *sandbox.Call) string {
	switch changed := c.Changed(); {
	case len(changed) > 0 && c.MoreOverwrites > 0:
		return "wrote over " + elementOf(changed[0]) + " and more"
	case len(changed) > 0:
		return "wrote over " + doc.List(xslices.Map(changed, elementOf))
	case c.To == "":
		return "no array"
	case c.Func == sandbox.Move:
		return doc.Sprintf("moved to the heap: array %s, cap %d", c.To, c.Cap)
	case c.Grown == nil && c.Converted == nil:
		return "stayed in array " + c.To
	case c.OnStack:
		return doc.Sprintf("array %s on the stack, cap %d", c.To, c.Cap)
	}
	return doc.Sprintf("new array %s, cap %d", c.To, c.Cap)
}

func problem(p sandbox.Problem) string {
	const useTrace = " Trace runs any Go."
	switch detail := doc.Cut(p.Detail, 60); p.Kind {
	case sandbox.Outside:
		return "The sandbox does not take " + detail + "." + useTrace
	case sandbox.TooDeep:
		return "Stopped, as calls are " + doc.Number(sandbox.MaxDepth) + " deep." + useTrace
	case sandbox.TooMuchWork:
		return "Stopped, as that is too much work for the sandbox." + useTrace
	case sandbox.TooMuchOutput:
		return "Stopped, as it prints over " + doc.Size(sandbox.MaxOutput) + "." + useTrace
	}
	return "This does not compile: " + doc.Cut(p.Detail, 160) + "."
}

// why says what another output depends on.
func why(d sandbox.Doubt) string {
	switch d.Kind {
	case sandbox.Inlining:
		return "It depends on whether the compiler inlines " + d.Name + ", which decides what can stay on the stack."
	case sandbox.Capture:
		return "A func uses " + d.Name + ", which may get a buffer on the stack if the compiler inlines that func."
	case sandbox.Temporary:
		return "Of several appends such as append(s[:0], x), only the first may get a buffer on the stack."
	case sandbox.ReadOrder:
		return "Go does not say whether a statement reads a variable before or after a call that changes it. " +
			"The compiler usually reads it after, as above."
	}
	return "A range over a map has no fixed order, so other orders are possible too."
}

// unsolved says what keeps an exercise from being solved.
func unsolved(r Result) string {
	switch {
	case r.Problem != nil:
		return fmt.Sprintf("it stops at line %d.", r.Problem.Line)
	case r.Panic != "":
		return fmt.Sprintf("it panics at line %d.", r.PanicLine)
	}
	d, verb := r.Difference(), "is"
	if r.Expected.Compare(r.Stdout) == nil {
		verb = "may be"
	}
	return fmt.Sprintf("line %d of the output %s %s, and should be %s.", d.Line, verb, quoted(d.Got), quoted(d.Want))
}

func quoted(line string) string {
	if line == "" {
		return "empty"
	}
	return "“" + doc.Cut(line, 200) + "”"
}
