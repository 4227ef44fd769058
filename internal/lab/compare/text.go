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
	moved   map[move]bool // the columns that a value of another width has moved
	spacing []spacing
	// twins has the saved value of each place that varies, by its values in all fresh runs.
	twins map[string]string
}

func (c *comparer) textComparer() *textComparer {
	return &textComparer{comparer: c, moved: map[move]bool{}, twins: map[string]string{}}
}

// move is where a token starts, as saved and in the first fresh run.
type move struct{ from, to int }

// spacing is a change of spaces, which may be no more than a column that moved.
type spacing struct {
	move
	*change
}

func (c *comparer) text(saved string, fresh []string) *change {
	if saved == fresh[0] {
		return nil
	}
	t := c.textComparer()
	if ch := t.lines(saved, fresh); ch != nil {
		return ch
	}
	for _, s := range t.spacing {
		if !t.moved[s.move] {
			return s.change
		}
	}
	return c.sameSharing(saved, fresh)
}

// lines compares all but the spacing, which it only notes.
func (t *textComparer) lines(saved string, fresh []string) *change {
	lines := sequence[string]{key: itself, show: showLine, compare: t.line, facts: func(line string, all tally) { t.lineFacts("", line, all) }}
	return lines.change(t.comparer, linesOf(saved), xslices.Map(fresh, linesOf))
}

func showLine(line string) string { return cmp.Or(strings.TrimSpace(line), "an empty line") }

func showToken(t token) string { return cmp.Or(t.text, nothing) }

func (t *textComparer) line(_ int, saved string, fresh []string) *change {
	if saved == fresh[0] && agree(fresh, itself) {
		return nil
	}
	was, are := t.tokens(saved), xslices.Map(fresh, t.tokens)
	tokens := sequence[token]{key: func(t token) string { return t.key }, show: showToken, compare: t.token}
	if ch := tokens.change(t.comparer, was, are); ch != nil {
		ch.saved, ch.fresh = saved, fresh[0]
		return ch
	}
	if every(are, func(tokens []token) bool { return len(tokens) == len(was) }) {
		t.noteSpacing(was, are, &change{was: "the spacing", is: "different", saved: saved, fresh: fresh[0]})
	}
	return nil
}

// noteSpacing follows the spaces of a line whose tokens have passed. Spaces count,
// as an empty string in a slice is only that, unless they pad a value that was set aside.
func (t *textComparer) noteSpacing(saved []token, fresh [][]token, ch *change) {
	resized := func(i int) bool { return i >= 0 && len(saved[i].text) != len(fresh[0][i].text) }
	shifted := false
	for i, was := range saved {
		is := fresh[0][i]
		if shifted = shifted || was.text != is.text; shifted {
			t.moved[move{was.col, is.col}] = true
		}
		padding := resized(i) || resized(i-1) || was.kind == machine || was.kind == perOp
		if was.space == is.space || padding || !agree(column(fresh, i), func(t token) string { return t.space }) {
			continue
		}
		switch {
		case was.depth == 0 && !shifted: // another line may show that the column moved
			t.spacing = append(t.spacing, spacing{move{was.col, is.col}, ch})
		case was.depth > 0 || was.col != is.col:
			t.spacing = append(t.spacing, spacing{move{-1, -1}, ch})
		}
	}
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
	return &change{was: showToken(saved), is: showToken(fresh[0])}
}

// twinOf returns the saved value at the first place that has varied just as this one.
func (t *textComparer) twinOf(saved token, fresh []token) string {
	text := func(t token) string { return t.text }
	if saved.kind != plain || !saved.isWord() || agree(fresh, text) || hasMajority(fresh) {
		return saved.text
	}
	values := strings.Join(xslices.Map(fresh, text), " ")
	t.twins[values] = cmp.Or(t.twins[values], saved.text)
	return t.twins[values]
}

// hasMajority is true of a place that mostly has one value, and may share its few exceptions with another by chance.
func hasMajority(fresh []token) bool {
	seen := map[string]int{}
	return slices.ContainsFunc(fresh, func(t token) bool { seen[t.text]++; return 4*seen[t.text] > 3*len(fresh) })
}

func (c *comparer) explained(saved token, fresh []token) bool {
	is, varies := fresh[0], !agree(fresh, func(t token) string { return t.text })
	switch {
	case saved.text == "" || is.text == "":
		return false
	case saved.kind == perOp && every(fresh, func(t token) bool { return t.key == saved.key }):
		return withinTolerance(saved, fresh)
	case saved.key != is.key:
		return varies || c.then.Arch == "" && is.text == c.now.Arch && isArch(saved.text)
	case saved.kind == timestamp:
		return varies || c.clock.shows(is.text)
	}
	return true
}

// withinTolerance allows the range of the fresh runs, as much again on each side, and the tolerance.
func withinTolerance(saved token, fresh []token) bool {
	number := func(t token) float64 {
		n, _ := strconv.ParseFloat(strings.TrimSuffix(t.text, t.key), 64) // zero if it has two points
		return n
	}
	numbers := xslices.Map(fresh, number)
	low, high := slices.Min(numbers), slices.Max(numbers)
	margin := high - low
	if saved.key == " B/op" {
		margin += high * bytesTolerance
	}
	return low-margin <= number(saved) && number(saved) <= high+margin
}
