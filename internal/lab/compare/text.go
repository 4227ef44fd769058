package compare

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

// bytesTolerance is how far a benchmark's B/op may move. It is an average, which
// takes in whatever else the program allocated meanwhile.
const bytesTolerance = 0.01

func itself(text string) string { return text }

func linesOf(text string) []string {
	if text = strings.TrimSuffix(text, "\n"); text == "" {
		return nil
	}
	return strings.Split(text, "\n")
}

// textComparer compares the lines of one text.
type textComparer struct {
	*comparer
	resized  []string  // the saved lines in which a value that was set aside has another width
	respaced []*change // the lines whose spaces changed, perhaps only because a column moved
	// twins has the saved value of each place that varies, by its values in all fresh runs.
	twins map[string]string
}

func (c *comparer) textComparer() *textComparer {
	return &textComparer{comparer: c, twins: map[string]string{}}
}

func (c *comparer) text(saved string, fresh []string) *change {
	if saved == fresh[0] {
		return nil
	}
	t := c.textComparer()
	if ch := t.lines(saved, fresh); ch != nil {
		return ch
	}
	for _, ch := range t.respaced {
		if every(t.resized, func(line string) bool { return line == ch.saved }) {
			return ch
		}
	}
	return c.sameSharing(saved, fresh)
}

// lines compares all but the spaces between columns, which it only notes.
func (t *textComparer) lines(saved string, fresh []string) *change {
	return sequence[string]{
		key: itself, show: showLine, compare: t.line,
		facts: func(line string, all tally) { t.lineFacts("", line, all) },
	}.change(t.comparer, linesOf(saved), xslices.Map(fresh, linesOf))
}

func showLine(line string) string { return cmp.Or(strings.TrimSpace(line), "an empty line") }

func (t token) String() string { return cmp.Or(t.text, nothing) }

func (t *textComparer) line(_ int, saved string, fresh []string) *change {
	if saved == fresh[0] && agree(fresh, itself) {
		return nil
	}
	was, are := t.tokens(saved), xslices.Map(fresh, t.tokens)
	tokens := sequence[token]{key: func(t token) string { return t.key }, show: token.String, compare: t.token}
	if ch := tokens.change(t.comparer, was, are); ch != nil {
		ch.saved, ch.fresh = saved, fresh[0]
		return ch
	}
	if every(are, func(tokens []token) bool { return len(tokens) == len(was) }) {
		return t.spacing(was, are, &change{was: "the spacing", is: "different", saved: saved, fresh: fresh[0]})
	}
	return nil
}

// spacing compares the spaces of a line whose tokens have passed. Spaces count, as
// an empty string in a slice is only that, unless they pad a value that was set aside.
func (t *textComparer) spacing(saved []token, fresh [][]token, ch *change) *change {
	resized := func(i int) bool { return i >= 0 && len(saved[i].text) != len(fresh[0][i].text) }
	for i, was := range saved {
		isPadding := was.kind == machine || was.kind == perOp || resized(i-1)
		switch {
		case resized(i):
			t.resized = append(t.resized, ch.saved)
		case was.space == fresh[0][i].space || isPadding:
		case !agree(column(fresh, i), func(t token) string { return t.space }):
		case was.depth > 0:
			return ch
		default:
			t.respaced = append(t.respaced, ch)
		}
	}
	return nil
}

func (t *textComparer) token(_ int, saved token, fresh []token) *change {
	switch twin := t.twinOf(saved, fresh); {
	case twin != saved.text:
		return &change{was: twin + " and " + saved.text, is: "one value twice"}
	case saved.text == fresh[0].text:
		return nil
	case t.explained(saved, fresh):
		t.aside++
		return nil
	}
	return &change{was: saved.String(), is: fresh[0].String()}
}

// twinOf returns the saved value at the first place that has varied just as this one.
func (t *textComparer) twinOf(saved token, fresh []token) string {
	texts := xslices.Map(fresh, token.String)
	values, changes := strings.Join(texts, " "), len(slices.Compact(texts))-1
	// A place that seldom changes may share its few exceptions with another by chance.
	if saved.kind != plain || !saved.isWord() || 4*changes < len(fresh) {
		return saved.text
	}
	t.twins[values] = cmp.Or(t.twins[values], saved.text)
	return t.twins[values]
}

func (c *comparer) explained(saved token, fresh []token) bool {
	is, varies := fresh[0], !agree(fresh, token.String)
	switch {
	case saved.text == "" || is.text == "":
		return false
	case saved.kind == perOp && every(fresh, func(t token) bool { return t.key == saved.key }):
		tolerance := map[string]float64{" B/op": bytesTolerance}[saved.key]
		return within(saved.number(), xslices.Map(fresh, token.number), tolerance)
	case saved.key != is.key:
		return varies || c.then.Arch == "" && is.text == c.now.Arch && isArch(saved.text)
	case saved.kind == timestamp:
		return varies || c.clock.shows(is.text)
	}
	return true
}

// number returns the value of a perOp token. It is zero if the text has two points.
func (t token) number() float64 {
	n, _ := strconv.ParseFloat(strings.TrimSuffix(t.text, t.key), 64)
	return n
}

// within allows the range of the fresh values, as much again on each side, and a share of the largest.
func within(saved float64, fresh []float64, tolerance float64) bool {
	low, high := slices.Min(fresh), slices.Max(fresh)
	margin := high - low + high*tolerance
	return low-margin <= saved && saved <= high+margin
}
