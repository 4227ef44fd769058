package profile

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

func name(s report.Site) string { return s.String() + " " + doc.Cut(s.Variable, 24) }

func cost(c report.Cost) string {
	return doc.ShortSize(c.Bytes) + " in " + doc.Count(c.Allocations, "allocation")
}

func sizes(i report.Interval) string { return doc.ShortSize(i.Low) + " to " + doc.ShortSize(i.High) }

func percent(share float64) string {
	switch {
	case share >= 0.995 && share < 1:
		return ">99%"
	case share >= 0.0995:
		return fmt.Sprintf("%.0f%%", 100*share)
	case share >= 0.0005:
		return fmt.Sprintf("%.1f%%", 100*share)
	}
	return "<0.1%"
}

func share(part, whole int64) string { return percent(float64(part) / float64(max(whole, 1))) }

// difference tells two sizes apart that may be rounded to the same.
func difference(before, after int64) string {
	if after < before {
		return fmt.Sprintf("%s less (%s)", doc.ShortSize(before-after), share(before-after, before))
	}
	return fmt.Sprintf("%s more (%s)", doc.ShortSize(after-before), share(after-before, before))
}

func saving(c report.Cost) string {
	switch {
	case c.Bytes < 0:
		return fmt.Sprintf("saves %s for %s more", doc.Count(c.Allocations, "allocation"), doc.ShortSize(-c.Bytes))
	case c.Allocations < 0:
		return fmt.Sprintf("saves %s for %s more", doc.ShortSize(c.Bytes), doc.Count(-c.Allocations, "allocation"))
	}
	return fmt.Sprintf("saves %s and %s", doc.ShortSize(c.Bytes), doc.Count(c.Allocations, "allocation"))
}

func capital(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

func work(w report.Workload) string {
	text := map[report.Work]string{report.Tests: "the tests", report.Benchmarks: "the timed part of the benchmarks", report.Program: "the program"}[w.Kind]
	if text == "" {
		text = "the program that wrote " + filepath.Base(w.File)
	}
	if len(w.Args) > 0 {
		text += " (" + strings.Join(w.Args, " ") + ")"
	}
	return text
}

func isWriter(s report.Site) bool { return s.Via == report.Builder || s.Via == report.Buffer }

// action is the advice in a few words. Where there is no edit, it is what the site loses most.
func action(s report.Site) string {
	loss, loses := mainLoss(s)
	switch a := s.Advice; {
	case a.Action == report.Leave && a.Reason == report.NoRegrowth && loses:
		return shortLoss(s, loss)
	case a.Action == report.Leave && staysInUse(s):
		return "stays in use"
	case s.Via == report.ReadAll:
		return "read it at its size"
	case a.Action == report.Leave:
		return reasons[a.Reason].short
	case a.Action == report.Double:
		return "double it"
	case a.Action == report.Reserve && isWriter(s):
		return "Grow(" + a.Length + ")"
	case a.Action == report.Reserve:
		return "reserve " + a.Length
	case isWriter(s):
		return fmt.Sprintf("Grow(%d)", a.Cap)
	case a.Past > 0:
		return fmt.Sprintf("skip from cap %d to %d", a.Past, a.Cap)
	}
	return fmt.Sprintf("start at cap %d", s.Advice.Cap)
}

// staysInUse reports whether a site's bytes are many, and a third of them or more are alive.
func staysInUse(s report.Site) bool { return s.InUse.Bytes >= 1<<20 && 3*s.InUse.Bytes >= s.Bytes }

// keepers says how memory from a site comes to be kept by mistake.
func keepers(s report.Site) string {
	switch {
	case isWriter(s):
		return "A Buffer that is reset and used again, as in a pool, keeps the largest array that it ever had."
	case s.Via == report.Conversion || s.Via == report.Concat || s.Via == report.Call || s.Via == report.ReadAll:
		return "A small piece of a string or a slice keeps all of it: copy the piece, with strings.Clone or slices.Clone."
	}
	return "A short piece of a slice keeps its whole array, and so does a pointer that lies past another slice's len, as after s = s[:0]."
}

var why = map[report.Action]string{
	report.Reserve: "The code knows the length, or a bound on it, before it adds the first element, so one array is enough.",
	report.StartAt: "Starting there skips the smaller arrays, and saves more than it wastes on the slices that stay short. The number suits the input that was profiled.",
	report.Double:  "Past a few hundred elements append adds only about a quarter, so a long slice is copied many times.",
}

var reasons = map[report.Reason]struct{ short, long string }{
	report.NoRegrowth:   {"no regrowth", "Each one takes a single array here, so regrowth throws nothing away."},
	report.CostsBytes:   {"leave it: costs bytes", "Leave it. More room would save allocations, but take more bytes than it saves."},
	report.SavesLittle:  {"leave it: saves little", "Leave it. The best change saves too little to be worth a line."},
	report.Uncertain:    {"too few samples", "There are too few samples to be sure that a change would help. Profile for longer, or run the code under slicelab."},
	report.LadderUnread: {"lengths unknown", "There is no advice, because neither the profile nor the code tells how long these slices get."},
	report.Elsewhere:    {"starts elsewhere", "The slices arrive here with a capacity. To change that, go to where they are made."},
	report.Shared:       {"leave it: shared", "Leave it. It is also appended to under another name. With more spare room, the two could overwrite each other."},
	report.NoPlace:      {"give it room by hand", "No edit of a few lines here is sure to be safe and to help. If you know how long it gets, give it that room where it starts."},
	report.Covered:      {"see the same line", "This is generic code: the advice for its costliest element changes it too, and counts it in."},
	report.NotYours:     {"test or generated", "It is in a test or in generated code, which slicelab does not change."},
	report.InLibrary:    {"in a library", "That code is not in these packages. Call it less often, or see whether it has a form that takes a buffer of yours."},
	report.Accumulates:  {"use a strings.Builder", "Each addition copies the whole string so far. A strings.Builder adds to it in place."},
}

const readAllAdvice = "io.ReadAll cannot know the size, so it fills one array after another. If you know it, make a slice of that size and use io.ReadFull."

var unread = map[report.Unread]string{
	report.Skips:        "many elements are added at once, so a slice may come to an array from any smaller one, or from none",
	report.ManyStarts:   "slices arrive with many capacities, so an array may be one slice's first and another's last",
	report.Slides:       "the slice is cut from the front, like a queue, so its arrays do not get larger step by step",
	report.SharedLine:   "the line grows several slices, and the profile cannot tell them apart",
	report.UnknownElem:  "the element is a type parameter, and the callers do not say which type",
	report.OtherSizes:   "no slice of this element takes such blocks; the type may have changed since the profile was made",
	report.FewSamples:   "it has too few samples",
	report.BehindWriter: "it comes from elsewhere, so other lines may grow it too",
	report.NotSeen:      "it has only the sizes of the blocks, and not which of them were kept",
}

var kindNames = map[report.Via]string{
	report.Append: "append", report.Builder: "strings.Builder", report.Buffer: "bytes.Buffer",
	report.Slices: "package slices (Grow, Clone, Collect…)", report.Library: "Append functions of libraries",
	report.Make: "make", report.Literal: "slice literals", report.Conversion: "conversions ([]byte(s), string(b))", report.Concat: "concatenation",
	report.Moved: "slices copied off the stack", report.ReadAll: "io.ReadAll", report.Call: "other calls to libraries",
	report.Outside: "slices and strings at no line of yours", report.Testing: "package testing itself",
	report.Untold: "inside libraries, slices or not", report.NotSlices: "not slices (structs, maps, closures…)",
}

func shortKind(via report.Via) string {
	return cmp.Or(map[report.Via]string{report.Builder: "Builder", report.Buffer: "Buffer", report.Library: "Append…", report.Concat: "+",
		report.ReadAll: "ReadAll", report.Moved: "return"}[via], string(via))
}

// does has what a site does, with %s for the slice's type.
var does = map[report.Via]string{
	report.Append: "a %s grows by append", report.Builder: "a %s grows inside a strings.Builder", report.Buffer: "a %s grows inside a bytes.Buffer",
	report.Slices: "package slices allocates a %s", report.Library: "a %s grows inside an Append function of a library",
	report.Make: "make allocates a %s", report.Literal: "a literal, or the arguments of a variadic call, allocates a %s",
	report.Conversion: "a conversion copies text into a new %s", report.Concat: "concatenation copies strings into a new %s",
	report.Moved: "a %s that grew on the stack is copied to the heap, since it outlives its function",
}

var verdicts = map[report.Verdict]string{
	report.Proven: "in the patch", report.TooSmall: "left out: too little for the whole program",
	report.BreaksBuild: "dropped: it does not build", report.BreaksTest: "dropped: it breaks a test",
	report.ChangesOutput: "dropped: it changes what the program prints",
	report.Fitted:        "stays advice: fitted to this input", report.CostsElsewhere: "dropped: another benchmark gets worse",
	report.NotReached: "left out: this run does not reach it", report.NoHelp: "dropped: it does not help",
}
