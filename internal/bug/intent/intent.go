// Package intent holds all that slicelab guesses from English names and comments.
// Many programs have neither. So a hint may put findings in order, or turn one into
// a note. It never makes a finding, and never silences one.
package intent

import (
	"regexp"
	"slices"
	"strings"
)

// Hint is phrases of whole words, parted by commas. A word may list its forms, as in "is|are".
// A phrase that starts with "^" counts only at the start of a text.
type Hint string

// The hints in a name.
const (
	// InPlace is a function whose job is to change what it is given.
	InPlace Hint = "in place, inplace, mutate, ^fill"
	// Reordering is a function whose job is to put a slice in order.
	Reordering Hint = "^sort|order|reorder|arrange|shuffle|reverse|normalize|normalise|" +
		"canonicalize|partition|heapify|rank"
	// Output is a parameter that is there to be written.
	Output Hint = "dst|dest|out|output|buf|into|scratch|memo|cache|acc|seen|visited"
	// Changing is a function that is there to change something.
	Changing Hint = "^add|append|push|pop|put|insert|remove|delete|modify|change|update|mutate|" +
		"fill|set|apply|swap|scale|step"
	// Showing is a function that is there to tell about a value.
	Showing Hint = "print|println|printf|show|display|preview|dump|render|describe|report|local|locally, " +
		"^log|logf|debug|info|warn|error|trace|write|emit|say"
	// Padding is zeros that are meant.
	Padding Hint = "pad|padded|padding|zero|zeros|zeroes|blank|blanks|silence|reserved|delay|delayed|shift|shifted|" +
		"indent|margin|offset|head|header|leading|sentinel|dummy|warmup|gap|lag"
	// Earlier is a slice that is there to show how things were.
	Earlier Hint = "before|prev|previous|snap|snapshot|backup|saved|frozen"
	// Alias is a second name that is meant to share.
	Alias Hint = "alias|aliased|view|same|shared|ref|mirror|window|shallow|live"
)

// The hints in a function's name and comment.
const (
	// ChangesArgument says that it changes what it is given.
	ChangesArgument Hint = "in place, modifies|mutates|reorders|rearranges|sorts|overwrites|owns, takes ownership"
	// AsItWas says that a loop is to see things as they were when it began.
	AsItWas Hint = "as it|they was|were, at the start, snapshot, only the original, a copy"
	// PromisesCopy says that it makes a copy, and so is at fault if it makes none.
	PromisesCopy Hint = "^copy|clone|snapshot, returns|makes|creates|keeps|stores a|an copy|snapshot, " +
		"returns|makes|creates|keeps|stores a|an * copy|snapshot, its own copy|snapshot, " +
		"is|are not|never modified|changed|overwritten, does not modify|change|retain|keep|alias|share, " +
		"never modifies|changes|retains|keeps|aliases|shares"
	// AdmitsSharing warns that it shares, so that its caller is at fault.
	AdmitsSharing Hint = "only|being|longer valid, valid only|until, overwritten by, in place, " +
		"aliases|shares|ownership, must|should|do not modify|retain|keep, " +
		"must|should not be modified|changed|retained|reused, " +
		"alias|aliased|share|shared|sharing|retains|owns|subslice|subslices, sub slice|slices, " +
		"is|are a part|view|window of|into, slice|slices of the original, " +
		"same|underlying array|storage|memory|buffer|data|bytes, not a copy, not copied|copies, without copying, " +
		"no copy, points|point into, " +
		"may|will|can be overwritten|reused|invalidated, may change on|after, may change the contents, until the next"
)

// In reports whether one of some names or sentences holds a phrase of the hint.
func (h Hint) In(texts ...string) bool {
	for _, text := range texts {
		words := word.FindAllString(upperRun.ReplaceAllString(text, "$1 $2"), -1)
		for phrase := range strings.SplitSeq(string(h), ", ") {
			phrase, anchored := strings.CutPrefix(phrase, "^")
			for i := 0; i < len(words) && (i == 0 || !anchored); i++ {
				if starts(words[i:], strings.Fields(phrase)) {
					return true
				}
			}
		}
	}
	return false
}

var (
	upperRun = regexp.MustCompile(`(\p{Lu})(\p{Lu}\p{Ll})`) // as in "HTTPHeader"
	word     = regexp.MustCompile(`\p{Lu}?\p{Ll}+|\p{Lu}+`)
)

func starts(words, phrase []string) bool {
	return len(words) >= len(phrase) && slices.EqualFunc(words[:len(phrase)], phrase, func(word, forms string) bool {
		return forms == "*" || slices.Contains(strings.Split(forms, "|"), strings.ToLower(word))
	})
}
