package profile

import (
	"fmt"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

func name(s report.Site) string { return s.String() + " " + doc.Cut(s.Variable, 24) }

func cost(c report.Cost) string {
	return doc.Size(c.Bytes) + " in " + doc.Count(c.Allocations, "allocation")
}

func sizes(i report.Interval) string { return doc.Number(i.Low) + " to " + doc.Size(i.High) }

func percent(share float64) string {
	switch {
	case share >= 0.0995:
		return fmt.Sprintf("%.0f%%", 100*share)
	case share >= 0.0005:
		return fmt.Sprintf("%.1f%%", 100*share)
	}
	return "<0.1%"
}

func saving(c report.Cost) string {
	switch {
	case c.Bytes < 0:
		return fmt.Sprintf("saves %s for %s more", doc.Count(c.Allocations, "allocation"), doc.Size(-c.Bytes))
	case c.Allocations < 0:
		return fmt.Sprintf("saves %s for %s more", doc.Size(c.Bytes), doc.Count(-c.Allocations, "allocation"))
	}
	return fmt.Sprintf("saves %s and %s", doc.Size(c.Bytes), doc.Count(c.Allocations, "allocation"))
}

func isWriter(s report.Site) bool { return s.Via == report.Builder || s.Via == report.Buffer }

// action is the advice in a few words.
func action(s report.Site) string {
	switch a := s.Advice; {
	case a.Reason == report.Covered:
		return reasons[a.Reason].short
	case a.Action == report.Leave:
		return "leave it: " + reasons[a.Reason].short
	case a.Action == report.Double:
		return "double it"
	case a.Action == report.Reserve && isWriter(s):
		return "Grow(" + a.Length + ")"
	case a.Action == report.Reserve:
		return "reserve " + a.Length
	case isWriter(s):
		return fmt.Sprintf("Grow(%d)", a.Cap)
	}
	return fmt.Sprintf("start at cap %d", s.Advice.Cap)
}

var why = map[report.Action]string{
	report.Reserve: "The code knows the length, or a bound on it, before it adds the first element, so one array is enough.",
	report.StartAt: "Starting there skips the rungs below it, and saves more than it wastes on the slices that stay short.",
	report.Double:  "Past a few hundred elements append adds only about a quarter, so a long slice is copied many times.",
}

var reasons = map[report.Reason]struct{ short, long string }{
	report.NoRegrowth:   {"no regrowth", "Each slice takes one block here, so nothing is thrown away."},
	report.CostsBytes:   {"costs bytes", "More room would save allocations, but take more bytes than it saves. If you would make that trade, say how many bytes an allocation is worth."},
	report.SavesLittle:  {"saves little", "The best change saves too little to be worth a line."},
	report.Uncertain:    {"too few samples", "There are too few samples to be sure that a change would help. Profile for longer, or run the code under slicelab."},
	report.LadderUnread: {"nothing to price", "Without a ladder or a length that the code knows, no change can be priced."},
	report.Elsewhere:    {"starts elsewhere", "The slices arrive here with a capacity. To change that, go to where they are made."},
	report.Shared:       {"shared", "It is also appended to under another name. With more spare room, the two could overwrite each other."},
	report.NoPlace:      {"no small edit", "No edit of a few lines here reaches its growth safely. Whoever starts the slice could give it room."},
	report.Covered:      {"see the same line", "This is generic code: the advice for its costliest element changes it too, and counts it in."},
	report.NotYours:     {"test or generated", "It is in a test or in generated code."},
}

var unread = map[report.Unread]string{
	report.Skips:       "it is given many elements at once, so a slice may have come to a block from any rung, or from none",
	report.ManyStarts:  "slices arrive with many capacities, so a block may be one slice's first and another's last",
	report.Slides:      "the slice is cut from the front, like a queue, so its blocks do not climb",
	report.SharedLine:  "the line grows several slices, and the profile cannot tell them apart",
	report.UnknownElem: "the element is a type parameter, and the callers do not say which type",
	report.OtherSizes:  "no slice of this element grows into such blocks; the type may have changed since the profile was made",
	report.FewSamples:  "it has too few samples",
}

var growers = map[report.Via]string{
	report.Append: "by append", report.Builder: "inside a strings.Builder", report.Buffer: "inside a bytes.Buffer",
	report.Slices: "inside package slices", report.Library: "inside an Append function of a library",
}

var verdicts = map[report.Verdict]string{
	report.Proven: "in the patch", report.TooSmall: "left out: too little for the whole program",
	report.BreaksBuild: "dropped: it does not build", report.BreaksTest: "dropped: it breaks a test",
	report.ChangesOutput: "dropped: it changes what the program prints",
	report.Fitted:        "stays advice: fitted to this input", report.CostsElsewhere: "dropped: another benchmark gets worse",
	report.NotReached: "left out: this run does not reach it", report.NoHelp: "dropped: it does not help",
}
