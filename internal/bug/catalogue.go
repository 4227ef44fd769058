// Package bug is the catalogue of slice bugs. Each kind has one file, with its
// names, its explanation, its cure, its lesson, and how a trace detects it. Its
// test programs are in testdata/NAME.txtar.
package bug

import (
	"cmp"
	"go/ast"
	"slices"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// Kinds is the catalogue. Where two explain one fault, the earlier names it.
var Kinds = []*Kind{
	racingAppend, deleteInRange, staleRange, droppedResult, lostAppend, lostWrite, leadingZeros, shortCopy, overwrite,
	staleElements, reusedBuffer, sharedRow, staleOriginal, changedArgument,
	shallowCopy, staleAlias, retained, quadraticGrowth, dataRace,
}

// Kind is a kind of bug.
type Kind struct {
	Name    string // in a trace
	Summary string // to follow "It looks for"
	Lesson  string // the notebook that teaches it, without its extension
	Flag    string // of the go command, without which it is not looked for
	// Forms is the ways in which a trace sees it come about.
	Forms map[string]Wording
	// Sites is its names in a blame, which tells apart the places where it can be
	// cured. Each has its explanation, in which %s stands for the slice.
	Sites map[string]string

	// Watch returns the sensor that a node needs, or 0. Appends, makes and
	// statements are watched without asking.
	Watch func(*Pass, ast.Node) Sensor
	// Judge reports the suspects among what was observed.
	Judge func(*Pass)
	// Explains, if set, reports whether a suspect of this kind is the cause of another, which is then dropped.
	Explains func(own, other Suspect) bool
}

// Wording is the sentences for a form of a bug. In them, {name} and the like stand for [Facts].
type Wording struct{ Explanation, Cure string }

// The lessons, and the cures, that several kinds have.
const (
	sharingLesson = "02-sharing"
	classicLesson = "04-classic-bugs"

	clipFirst  = "Make the append copy: clip the slice first with s[:n:n], or clone it."
	cloneFirst = "Work on a copy, made with slices.Clone."
	cloneKept  = "Keep a copy, made with slices.Clone."
	useIndex   = "Assign to the element by its index or key."
	storeBack  = "Store the changed value back where it came from."
	byPointer  = "Give the method a pointer receiver."
)

// Named returns the kind that has a name, in a trace or in a blame. For any other name it returns an empty kind.
func Named(name string) *Kind {
	if i := slices.IndexFunc(Kinds, func(k *Kind) bool { return k.Name == name || k.Sites[name] != "" }); i >= 0 {
		return Kinds[i]
	}
	return &Kind{Name: name}
}

// Facts is what a finding knows.
type Facts struct {
	Name, Func string
	Other      string // the second place concerned, as "line 7"
	Len, Count int
}

// english groups the digits of a number.
var english = message.NewPrinter(language.English)

// Word returns the sentences for a finding.
func (k *Kind) Word(form string, f Facts) Wording {
	name := strings.Join(strings.Fields(f.Name), " ")
	if runes := []rune(name); len(runes) > 60 {
		name = string(runes[:59]) + "…"
	}
	element := cmp.Or(name, "an element of another slice")
	if f.Func != "" {
		element = f.Func + "'s " + element
	}
	w := k.Forms[form]
	w.Explanation = strings.NewReplacer("{name}", name, "{element}", element, "{func}", f.Func,
		"{other}", f.Other, "{len}", english.Sprint(f.Len), "{count}", english.Sprint(f.Count)).Replace(w.Explanation)
	return w
}
