package trace

import (
	"cmp"
	"strconv"
	"strings"
)

// wording is the sentences for a kind of finding. In them, {name} and the like stand for its facts.
type wording struct{ message, cure string }

const (
	clipFirst  = "Make the append copy: clip the slice first with s[:n:n], or clone it."
	cloneFirst = "Work on a copy, made with slices.Clone."
	cloneKept  = "Keep a copy, made with slices.Clone."
	useIndex   = "Assign to the element by its index or key."
	storeBack  = "Store the changed value back where it came from."
	byPointer  = "Give the method a pointer receiver."
	returnIt   = "Return the new slice and assign it in the caller, or pass a pointer to the slice."
)

// wordings is by kind and form.
var wordings = map[string]wording{
	"overwrite/append": {"This append had spare capacity, so it wrote over {element}, which is in the same array.", clipFirst},
	"overwrite/filter": {"This append filters in place: its slice was cut from the original on line {other}, so it wrote over {element}.",
		"Collect into a slice of its own: start from nil, or from s[:0:0]."},
	"overwrite/shared": {"This append had spare capacity, so its result is still in the array of {name}, and a write to one changes both.", clipFirst},

	"stale-alias/slice": {"This write does not reach {element}: the append on line {other} left them in different arrays.",
		"After an append, use only the slice that it returned, and take other views of it again."},
	"stale-alias/pointer": {"This write does not reach {element}: the pointer still points into the array that the append on line {other} left behind.",
		"Keep an index in place of a pointer, or make it a slice of pointers."},

	"lost-append/parameter": {"{func} appended to its own copy of the header, so the caller's slice keeps its old len.", returnIt},
	"lost-append/receiver":  {"{func} has a value receiver, so it appended to a copy of {name}, and the caller's keeps its old len.", byPointer},
	"lost-append/range":     {"{name} belongs to the loop's copy of an element, so the element does not get this append.", useIndex},
	"lost-append/element":   {"{name} is a copy of a header, made on line {other}, so the original does not get this append.", storeBack},
	"lost-append/shadow":    {"This := declares a new {name}, so the {name} of line {other} does not change.", "Assign with = in place of :=."},
	"lost-append/dropped":   {"The call on line {other} drops the result of this append, so {name} keeps its old len.", "Assign the result."},

	"lost-write/parameter": {"{func} changed {name} in its own copy, which the caller never sees.", "Return the new value and assign it in the caller, or pass a pointer."},
	"lost-write/receiver":  {"{func} has a value receiver, so it changed {name} in a copy, which the caller never sees.", byPointer},
	"lost-write/range":     {"{name} belongs to the loop's copy of an element, so the element does not change.", useIndex},
	"lost-write/element":   {"{name} belongs to a copy, made on line {other}, so the original does not change.", storeBack},
	"lost-write/address":   {"{name} is the loop's copy of an element, so a write through this pointer misses the element.", "Take the address of the element, by its index."},

	"leading-zeros/": {"The make on line {other} gave the slice len {len}, so this append adds after zeros that were never written.",
		"Use make([]T, 0, n) to reserve room, or assign to the elements by index."},
	"leading-zeros/buffer": {"bytes.NewBuffer takes its argument as contents, so what is written comes after the zeros of this make.",
		"Use make([]byte, 0, n) to reserve room."},
	"short-copy/": {"copy never makes room: {name} has len {len}, so it took {len} of {count} elements.",
		"Give the destination the length of the source, or use slices.Clone or append."},
	"dropped-result/": {"{func} returns the new slice, and that is dropped, so {name} keeps its old len.", "Assign the result."},
	"stale-original/": {"{func} moves the elements within the array of {name}, which is still read as though it were unchanged.",
		"Use only the result, or pass a clone."},

	"delete-in-range/": {"The loop on line {other} goes on after this deletion has moved the elements of {name}, so it passes one over.",
		"Use slices.DeleteFunc, go backwards, or range over a clone."},
	"delete-in-range/callee": {"This loop goes on after line {other} has deleted from its slice and moved the elements, so it passes one over.",
		"Range over a clone, go backwards, or use slices.DeleteFunc."},

	"reused-buffer/lent":  {"{name} returns its own buffer, which was filled again while this slice was still in use.", cloneKept},
	"reused-buffer/kept":  {"{name} is kept here without a copy, and its array is then filled again.", cloneKept},
	"shared-row/":         {"Each row is the same slice, {name}, so a write to one shows in all of them.", "Make or clone a slice for each row."},
	"shallow-copy/slice":  {"This copies the header of {name} and not its elements, so a later write shows in both.", cloneKept},
	"shallow-copy/struct": {"This copies {name} with the headers in it and not their elements, so a later write shows in both.", "Clone each slice in the struct too."},

	"changed-argument/sorted":    {"{func} reorders {name} in place, and that array is its caller's too.", cloneFirst},
	"changed-argument/rewritten": {"{func} treats {name} as its own, but this write is to its caller's array.", cloneFirst},
	"changed-argument/alias":     {"Line {other} made {name} another name for a slice, not a copy, so this reorders the original too.", cloneFirst},

	"retained/piece": {"{element} holds {len} bytes, yet it keeps an array of {count} bytes alive.",
		"Copy the part that you keep, with slices.Clone or strings.Clone."},
	"retained/pointers": {"This leaves pointers in the array of {name}, outside its len, and they keep alive what they point at.",
		"Zero the elements that you drop, with clear. slices.Delete does so itself."},
	"quadratic-growth/": {"{name} was copied whole {count} times on its way to len {len}, so the work grows with the square of its length.",
		"Let append grow it, which multiplies the capacity. To build it from the front, append and then reverse."},
}

// word fills in the sentences of a finding from its facts.
func (f *Finding) word() {
	name := strings.Join(strings.Fields(f.Name), " ")
	if runes := []rune(name); len(runes) > 60 {
		name = string(runes[:59]) + "…"
	}
	element := cmp.Or(name, "an element of another slice")
	if f.Func != "" {
		element = f.Func + "'s " + element
	}
	facts := strings.NewReplacer("{name}", name, "{element}", element, "{func}", f.Func,
		"{other}", strconv.Itoa(f.OtherLine), "{len}", strconv.Itoa(f.Len), "{count}", strconv.Itoa(f.Count))
	w := wordings[f.Kind+"/"+f.Form]
	f.Message, f.Cure = facts.Replace(w.message), w.cure
}
