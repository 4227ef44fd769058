package profile

import (
	"fmt"
	"slices"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// mainLoss returns what a site loses most, if that is certainly a tenth of its bytes.
func mainLoss(s report.Site) (report.Loss, bool) {
	i := slices.IndexFunc(s.Losses, func(l report.Loss) bool { return l.Bound != report.AtMost && 10*l.Bytes >= s.Bytes })
	if i < 0 {
		return report.Loss{}, false
	}
	return s.Losses[i], true
}

func shortLoss(s report.Site, l report.Loss) string {
	if l.Kind == report.OffStack {
		return "could stay on the stack"
	}
	what := map[report.LossKind]string{report.UnusedRoom: "never used", report.Rounding: "is rounding", report.Padding: "is padding"}
	return share(l.Bytes, s.Bytes) + " " + what[l.Kind]
}

// losses says what a site loses and why, from a hundredth of its bytes.
func losses(d *doc.Doc, s report.Site) {
	for _, l := range s.Losses {
		if 100*l.Bytes >= s.Bytes {
			bound := map[report.Bound]string{report.AtLeast: "at least ", report.AtMost: "up to "}[l.Bound]
			d.Say("Simulated, %s%s (%s) %s", bound, doc.ShortSize(l.Bytes), share(l.Bytes, s.Bytes), lossReason(s, l))
		}
	}
}

func lossReason(s report.Site, l report.Loss) string {
	has, needs := doc.Number(l.Has), doc.Number(l.Needs)
	switch {
	case l.Kind == report.UnusedRoom && l.Bound == report.AtMost:
		return "is room that was left in the last arrays. A profile does not hold their lengths."
	case l.Kind == report.UnusedRoom && s.Via.Grows():
		return fmt.Sprintf("is room that was never used: on average a slice ends with len %s and cap %s.", needs, has)
	case l.Kind == report.UnusedRoom:
		return fmt.Sprintf("is room that no append to %s fills: on average it is made with cap %s, and gets to len %s.", s.Variable, has, needs)
	case l.Kind == report.Rounding && l.Bound == report.AtMost:
		return fmt.Sprintf("is rounding: memory comes in blocks of fixed sizes, so as little as %s B takes a block of %s.", needs, has)
	case l.Kind == report.Rounding:
		return fmt.Sprintf("is rounding: memory comes in blocks of fixed sizes, so %s B take a block of %s.", needs, has)
	case l.Kind == report.Padding && l.Needs < l.Has:
		return fmt.Sprintf("is padding between the fields of %s. With the widest fields first, it would take %s B in place of %s.", s.Elem.Name, needs, has)
	case l.Kind == report.Padding:
		return fmt.Sprintf("is padding in %s, which aligns its fields. No order of them makes it smaller than %s B.", s.Elem.Name, has)
	}
	return fmt.Sprintf("could stay on the stack. The slice does not escape, and is on the heap only because its size is not a constant. "+
		"Make it with a constant capacity, such as %s, and let append take care of the longer ones.", needs)
}
