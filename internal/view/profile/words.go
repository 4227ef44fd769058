package profile

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

func choose(condition bool, then, otherwise string) string {
	if condition {
		return then
	}
	return otherwise
}

func rounded(n float64, digits int) float64 {
	n, _ = strconv.ParseFloat(strconv.FormatFloat(n, 'g', digits, 64), 64) // it is a number
	return n
}

func name(s report.Site) string { return s.String() + " " + doc.Cut(s.Variable, 24) }

var count = doc.Count[int]

func cost(c report.Cost) string {
	return fmt.Sprint(size(c.Bytes), " in ", doc.Count(c.Allocations, "allocation"))
}

func sizes(i report.Interval) string { return fmt.Sprint(size(i.Low), " to ", size(i.High)) }

func share(part, whole int64) string {
	switch percent := 100 * float64(part) / float64(max(whole, 1)); {
	case percent >= 99.5 && part < whole:
		return ">99%"
	case percent < 0.05 && part > 0:
		return "<0.1%"
	default:
		return fmt.Sprintf(choose(percent >= 9.95, "%.0f%%", "%.1f%%"), percent)
	}
}

// difference tells two sizes apart that may be rounded to the same.
func difference(before, after int64) string {
	by := max(after-before, before-after)
	return fmt.Sprintf("%v %s (%s)", size(by), choose(after < before, "less", "more"), share(by, before))
}

func work(w report.Workload) string {
	text := map[report.Work]string{report.Tests: "the tests", report.Benchmarks: "the timed part of the benchmarks",
		report.Program: "the program", report.Saved: "the program that wrote " + filepath.Base(w.File)}[w.Kind]
	return choose(len(w.Args) > 0, text+" ("+strings.Join(w.Args, " ")+")", text)
}

// action is the advice in a few words. Where there is no edit, it is what the site certainly loses most.
func action(s report.Site) string {
	a := s.Advice
	switch a.Action {
	case report.Double:
		return "double it"
	case report.Reserve:
		return "reserve " + a.Length
	case report.StartAt:
		return choose(a.Past > 0, fmt.Sprintf("skip from cap %d to %d", a.Past, a.Cap),
			fmt.Sprint("start at cap ", a.Cap))
	}
	for _, l := range s.Losses {
		if a.Reason == report.NoRegrowth && l.Bound != report.AtMost && 10*l.Bytes >= s.Bytes {
			return share(l.Bytes, s.Bytes) + " " + losses[l.Kind]
		}
	}
	return choose(staysInUse(s), "stays in use",
		choose(s.Via == report.ReadAll, "read it at its size", reasons[a.Reason].short))
}

// staysInUse reports whether a site's bytes are many, and a third of them or more are alive.
func staysInUse(s report.Site) bool { return s.InUse.Bytes >= 1<<20 && 3*s.InUse.Bytes >= s.Bytes }

// keeper says how memory from a site comes to be kept by mistake.
func keeper(via report.Via) string {
	return choose(via.IsWriter(),
		"A Buffer that is reset and used again, as in a pool, keeps the largest array that it ever had.",
		"A short piece of a slice or a string keeps all of it, "+
			"and a pointer past a slice's len keeps what it points to.")
}

// worstCase says what a change that stays out of a patch would do on other input.
func worstCase(s report.Site) string {
	a := s.Advice
	if a.Risk == report.OneInput {
		return fmt.Sprintf("The number suits this input. On another, a slice of len %d would take %v.", a.Past+1,
			size(a.Cap*s.Elem.Size))
	}
	return map[report.Risk]string{
		report.AddsFewer: "The loop may add far fewer. At worst each call takes room for all, " +
			"and keeps it for one element.",
		report.Reachable: "Other code can reach the slice meanwhile. At worst the edit breaks a lock, " +
			"loses a write, or makes a nil slice non-nil.",
		report.Untrusted: "The loop may fail long before it gets there. " +
			"At worst a count from bad input takes all the memory.",
	}[a.Risk]
}

var why = map[report.Action]string{
	report.Reserve: "The code knows the length, or a bound on it, before the loop, so one array is enough.",
	report.StartAt: "That skips the smaller arrays, at the cost of more room for the slices that stay short.",
	report.Double: "Past a few hundred elements append adds only about a quarter, " +
		"so a long slice is copied many times.",
}

var reasons = map[report.Reason]struct{ short, long string }{
	report.NoRegrowth: {"no regrowth", "Each one takes a single array here, so regrowth throws nothing away."},
	report.CostsBytes: {"leave it: costs bytes",
		"Leave it. More room would save allocations, but take more bytes than it saves."},
	report.SavesLittle: {"leave it: saves little", "Leave it. The best change saves too little to be worth a line."},
	report.Uncertain: {"too few samples",
		"There are too few samples to be sure that a change would help. Profile for longer, " +
			"or run the code under slicelab."},
	report.LadderUnread: {"lengths unknown", "There is no advice, because it is not known how long these slices get."},
	report.Elsewhere: {"starts elsewhere",
		"The slices arrive here with many capacities. To change that, go to where they are made."},
	report.Shared: {"leave it: shared",
		"Leave it. It is also appended to under another name. With more spare room, " +
			"the two could overwrite each other."},
	report.NoPlace: {"give it room by hand",
		"No small edit here is sure to help. If you know how long it gets, give it that room where it starts, " +
			"or use it again."},
	report.Covered: {"see the same line",
		"This is generic code: the advice for its costliest element changes it too, and counts it in."},
	report.NotYours: {"test or generated",
		"It is in a test or in generated code, which slicelab does not change."},
	report.InLibrary: {"in a library",
		"That code is not in these packages. Call it less often, " +
			"or see whether it has a form that takes a buffer of yours."},
	report.Accumulates: {"use a strings.Builder",
		"Each addition copies the whole string so far. A strings.Builder adds to it in place."},
	report.OwnerUnknown: {"find who passes the writer",
		"It grows behind an io.Writer, and its owner is unknown: no line on the stack names it. " +
			"Call Grow on it where it is made."},
}

var unread = map[report.Unread]string{
	report.Skips: "many elements are added at once, so a slice may come to an array from any smaller one, " +
		"or from none",
	report.ManyStarts:  "slices arrive with many capacities, so an array may be one slice's first and another's last",
	report.Slides:      "the slice is cut from the front, like a queue, so its arrays do not get larger step by step",
	report.SharedLine:  "the line grows several slices, and the profile cannot tell them apart",
	report.UnknownElem: "the element is a type parameter, and the callers do not say which type",
	report.OtherSizes: "no slice of this element takes such blocks; " +
		"the type may have changed since the profile was made",
	report.FewSamples:   "it has too few samples",
	report.BehindWriter: "it comes from elsewhere, so other lines may grow it too",
	report.NotSeen:      "it has only the sizes of the blocks, and not which of them were kept",
}

// vias has the names of each kind, and what a site of it does.
var vias = map[report.Via]struct{ short, long, does string }{
	report.Append:  {"append", "append", "a SLICE grows by append"},
	report.Builder: {"Builder", "strings.Builder", "a strings.Builder grows"},
	report.Buffer:  {"Buffer", "bytes.Buffer", "a bytes.Buffer grows"},
	report.Slices:  {"slices", "package slices (Grow, Clone, Collect…)", "package slices allocates a SLICE"},
	report.Library: {"Append…", "Append functions of libraries",
		"a SLICE grows inside an Append function of a library"},
	report.Make: {"make", "make", "make allocates a SLICE"},
	report.Literal: {"literal", "slice literals",
		"a literal, or the arguments of a variadic call, allocates a SLICE"},
	report.Conversion: {"conversion", "conversions ([]byte(s), string(b))",
		"a conversion copies text into a new array"},
	report.Concat: {"+", "concatenation", "concatenation copies strings into a new one"},
	report.Moved: {"return", "slices copied off the stack",
		"a SLICE that grew on the stack is copied to the heap"},
	report.ReadAll:   {"ReadAll", "io.ReadAll", "io.ReadAll reads into a slice that grows"},
	report.Call:      {"call", "other calls to libraries", "CALLEE allocates slices or strings"},
	report.Outside:   {long: "slices and strings at no line of yours"},
	report.Testing:   {long: "package testing itself"},
	report.Untold:    {long: "inside libraries, slices or not"},
	report.NotSlices: {long: "not slices (structs, maps, closures…)"},
}

var verdicts = map[report.Verdict]string{
	report.Proven:         "in the patch",
	report.BreaksBuild:    "dropped: it does not build",
	report.BreaksTest:     "dropped: it breaks a test",
	report.ChangesOutput:  "dropped: it changes the output",
	report.NotReached:     "left out: this run does not reach it",
	report.NoHelp:         "dropped: it does not help",
	report.Fitted:         "stays advice: fitted to this input",
	report.CostsElsewhere: "dropped: another benchmark gets worse",
}

var bounds = map[report.Bound]string{report.AtLeast: "at least ", report.AtMost: "up to "}

var losses = map[report.LossKind]string{report.UnusedRoom: "never used", report.Rounding: "is rounding",
	report.Padding: "is padding", report.OffStack: "could stay on the stack"}

func lossReason(s report.Site, l report.Loss) string {
	text := map[report.LossKind]string{
		report.UnusedRoom: choose(l.Bound == report.AtMost,
			"is room that was left in the last arrays. Their lengths are not known.",
			"is room that no append here fills: on average a slice has cap HAS, and gets to len NEEDS."),
		report.Rounding: "is rounding: memory comes in blocks of fixed sizes, so NEEDS B take a block of HAS.",
		report.Padding: "is padding between the fields of ELEM. " + choose(l.Needs < l.Has,
			"With the widest fields first, it would take NEEDS B in place of HAS.",
			"No order of them makes it smaller than HAS B."),
		report.OffStack: "could stay on the stack. The slice does not escape, " +
			"and is on the heap only because its size is not a constant. " +
			"Make it with a constant capacity, such as NEEDS, and let append take care of the longer ones.",
	}[l.Kind]
	return strings.NewReplacer("HAS", doc.Number(l.Has), "NEEDS", doc.Number(l.Needs), "ELEM",
		s.Elem.Name).Replace(text)
}
