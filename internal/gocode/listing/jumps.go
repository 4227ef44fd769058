package listing

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	// A number that is data has a $ before it, except as an address in a move.
	absoluteJump = regexp.MustCompile(`^([A-LN-Z][\w.]* (?:.*, )?)(\d+)$`)
	// riscv64 counts bytes from the jump, and arm guards its constants with a jump to itself.
	relativeJump = regexp.MustCompile(`^((?:B(?:EQ|NE|LT|GE)U?|JAL|JMP) [^$]*?)(?:\$(-?\d+)|0\(PC\))$`)
)

// destination returns the index of the instruction that i jumps to, or -1, and
// the text of i up to its offset.
func (f Function) destination(i Instruction) (to int, start string) {
	m, base := absoluteJump.FindStringSubmatch(i.Text), 0
	if m == nil {
		m, base = relativeJump.FindStringSubmatch(i.Text), i.Offset
	}
	if m == nil {
		return -1, ""
	}
	offset, _ := strconv.Atoi(m[2])
	return f.at(base + offset), m[1]
}

// markTail finds the end of the stack check, which most architectures put last in the function.
func (f Function) markTail() {
	growsStack := func(i Instruction) bool { return strings.HasPrefix(i.RuntimeCall(), "morestack") }
	for _, i := range f.Instructions {
		if i.Part != Entry {
			return
		}
		to, _ := f.destination(i)
		if to < 0 || f.Instructions[to].Part == Entry || !slices.ContainsFunc(f.Instructions[to:], growsStack) {
			continue
		}
		for ; to < len(f.Instructions); to++ {
			tail := &f.Instructions[to]
			tail.Part, tail.Line, tail.Inlined = MoreStack, 0, ""
		}
	}
}

// labelJumps numbers its labels on from those of the functions before.
func (f Function) labelJumps(count *int) {
	isTarget := map[int]bool{}
	for _, i := range f.Instructions {
		to, _ := f.destination(i)
		isTarget[to] = true
	}
	for n := range f.Instructions {
		if isTarget[n] {
			*count++
			f.Instructions[n].Label = "L" + strconv.Itoa(*count)
		}
	}
	for n, i := range f.Instructions {
		if to, start := f.destination(i); to >= 0 {
			label := f.Instructions[to].Label
			f.Instructions[n].Target, f.Instructions[n].Text = label, start+label
		}
	}
}
