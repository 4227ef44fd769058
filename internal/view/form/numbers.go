package form

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/plumbing/number"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

// Count is the field of a whole number.
func Count(name, label string, n *int64) Field {
	value := digits(*n)
	return Field{
		doc.Field{Name: name, Label: label, Value: value, Columns: max(7, len(value))},
		func(text string) (err error) {
			*n, err = number.Parse(text)
			return err
		},
	}
}

// Optional is [Count] for a number whose zero value stands for a default. That is written as nothing, never as 0.
func Optional(name, label string, n *int64) Field {
	f := Count(name, label, n).Folded()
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

// Counts is the field of a list of whole numbers. "1,500" is one number, and "1, 500" and "3,5" are two.
func Counts(name, label string, all *[]int64) Field {
	return Field{doc.Field{Name: name, Label: label, Value: joined(*all), Columns: 32}, func(text string) error {
		*all = nil
		for _, word := range strings.Fields(strings.ReplaceAll(text, ";", " ")) {
			numbers, err := numbersIn(strings.Trim(word, ","))
			if err != nil {
				return fmt.Errorf("%s: %w", word, err)
			}
			*all = append(*all, numbers...)
		}
		if len(*all) == 0 || len(*all) > MaxCounts {
			return fmt.Errorf("write 1 to %d numbers, such as 3, 10, 250", MaxCounts)
		}
		return nil
	}}
}

var errOneOrSeveral = errors.New(
	"this may be one number or several: write plain digits, with a comma and a space between numbers",
)

// numbersIn reads a word that has no spaces.
func numbersIn(word string) (all []int64, err error) {
	parts := strings.FieldsFunc(word, func(r rune) bool { return r == ',' })
	hasLeadingZero := slices.ContainsFunc(parts, func(part string) bool { return len(part) > 1 && part[0] == '0' })
	n, err := number.Parse(word)
	switch isOne := err == nil && !strings.HasPrefix(word, "0,"); {
	case isOne && len(parts) > 1 && len(parts[0]) == 3 && !hasLeadingZero: // 100,200
		return nil, errOneOrSeveral
	case isOne && (len(parts) > 1 || !hasLeadingZero):
		return []int64{n}, nil
	case hasLeadingZero: // 5,1,000 or the end of 1 000
		return nil, errOneOrSeveral
	}
	for _, part := range parts {
		if n, err = number.Parse(part); err != nil {
			return nil, err
		}
		all = append(all, n)
	}
	return all, nil
}

func digits(n int64) string { return strconv.FormatInt(n, 10) }

func joined(numbers []int64) string { return strings.Join(xslices.Map(numbers, digits), ", ") }
