package compare

import (
	"slices"
	"strings"
)

// Where the order of a list varies, its items cannot be compared place by place.
// They are compared by facts, which hold of an item wherever it stands.

// fact is a value, or values that belong together.
type fact struct {
	kind           int
	setting, value string
}

// The kinds of fact.
const (
	oneValue = iota
	together // in one line, field or object
	factKinds
)

// tally counts facts.
type tally map[fact]int

// mostInGroup is the number of words past which a group is a list, and not one item.
const mostInGroup = 16

// lineFacts counts each token, and which words stand together. A date that is
// not today's counts twice: the saved run's may be a result, or its own today.
func (c *comparer) lineFacts(setting, line string, all tally) {
	tokens := c.tokens(line)
	tokenFacts(setting, tokens, all)
	isDate := func(t token) bool { return t.kind == timestamp && !c.clock.shows(t.text) }
	if slices.ContainsFunc(tokens, isDate) {
		for i, t := range tokens {
			if isDate(t) {
				tokens[i].key = t.text
			}
		}
		tokenFacts(setting+" dated", tokens, all)
	}
}

// tokenFacts puts marks in no group, since those at the ends of a list go with whichever item is there.
func tokenFacts(setting string, tokens []token, all tally) {
	for _, t := range tokens[:len(tokens)-1] {
		all[fact{oneValue, setting, t.key}]++
	}
	for way, startsGroup := range groupings {
		var words []string
		for i, t := range tokens {
			if i == len(tokens)-1 || startsGroup(t) {
				groupFacts(setting+way, words, all)
				words = words[:0]
			}
			if t.isWord() {
				words = append(words, t.key)
			}
		}
	}
}

// groupings are the ways in which a line may be made of items.
var groupings = map[string]func(token) bool{
	" line":     func(token) bool { return false },
	" brackets": func(t token) bool { return t.isMark("[]{}()") },
	" commas":   func(t token) bool { return t.isMark("[]{}(),;") },
	" spaces":   func(t token) bool { return t.isMark("[]{}(),;") || t.space != "" },
}

// groupFacts counts the words in their order, and each two of them, as one may be noise.
func groupFacts(setting string, words []string, all tally) {
	if len(words) < 2 {
		return
	}
	all[fact{together, setting, strings.Join(words, " ")}]++
	for i := 0; i < len(words) && len(words) <= mostInGroup; i++ {
		for _, other := range words[:i] {
			all[fact{together, setting, min(other, words[i]) + " with " + max(other, words[i])}]++
		}
	}
}

// lostFact finds a fact that each fresh run has equally often, and saved less often.
func lostFact(saved tally, fresh []tally) *change {
	for kind, facts := range lacking(saved, fresh) {
		if len(facts) == 0 || len(fresh) >= fewestRepeats && len(facts) <= lostByChance(fresh, kind) {
			continue
		}
		return &change{was: "a value in a list whose order varies", is: slices.Min(facts)}
	}
	return nil
}

// lacking returns the values of the facts that the others agree on, and that run has less often.
func lacking(run tally, others []tally) (lost [factKinds][]string) {
	for f, n := range others[0] {
		if run[f] < n && agree(others, func(t tally) int { return t[f] }) {
			lost[f.kind] = append(lost[f.kind], f.value)
		}
	}
	return lost
}

// lostByChance judges each fresh run as if it were the saved one, and returns how many
// facts at least two of them lack. The last item of a list lacks its "or" in every run.
func lostByChance(fresh []tally, kind int) int {
	counts := make([]int, len(fresh))
	for i, run := range fresh {
		counts[i] = len(lacking(run, slices.Delete(slices.Clone(fresh), i, i+1))[kind])
	}
	slices.Sort(counts)
	return counts[len(counts)-2]
}
