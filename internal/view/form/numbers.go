package form

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/plumbing/number"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

// Count is the field of a whole number.
func Count(name, label string, n *int64) Field {
	value := strconv.FormatInt(*n, 10)
	return Field{doc.Field{Name: name, Label: label, Value: value, Columns: max(7, len(value))}, func(text string) (err error) {
		*n, err = number.Parse(text)
		return err
	}}
}

// Optional is [Count] for a number whose zero value stands for a default. That is written as nothing, never as 0.
func Optional(name, label string, n *int64) Field {
	f := Count(name, label, n)
	if *n == 0 {
		f.Value = ""
	}
	set := f.Set
	f.Set = func(text string) error {
		if *n = 0; strings.TrimSpace(text) == "" {
			return nil
		}
		if err := set(text); err != nil || *n > 0 {
			return err
		}
		return errors.New("it must be at least 1")
	}
	return f
}

// MaxCounts is the most numbers that [Counts] takes.
const MaxCounts = 200

// Counts is the field of a list of whole numbers.
func Counts(name, label string, all *[]int64) Field {
	return Field{doc.Field{Name: name, Label: label, Value: joined(*all), Columns: 32}, func(text string) error {
		words := strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ';' || unicode.IsSpace(r) })
		if *all = nil; len(words) == 0 || len(words) > MaxCounts {
			return fmt.Errorf("write 1 to %d numbers, such as 3, 10, 250", MaxCounts)
		}
		for _, word := range words {
			n, err := number.Parse(word)
			if err != nil {
				return fmt.Errorf("%s: %w", word, err)
			}
			if len(word) > 1 && word[0] == '0' {
				return errors.New("a comma or a space parts two numbers here: write a thousand as 1000")
			}
			*all = append(*all, n)
		}
		return nil
	}}
}

func joined(numbers []int64) string {
	return strings.Join(xslices.Map(numbers, func(n int64) string { return strconv.FormatInt(n, 10) }), ", ")
}
