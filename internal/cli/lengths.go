package cli

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/slicelab/slicelab/internal/plumbing/number"
	"github.com/slicelab/slicelab/sim"
)

var (
	errTooManyLengths = fmt.Errorf("there are more than %d lengths, which is the limit", sim.MaxLengths)

	// surelyOne has commas and yet is no list: "1,200" in quotes, or 1,000, since no length starts with a zero.
	surelyOne = regexp.MustCompile(`^(?:"[^"]*"|\d{1,3}(?:,\d{3})*,0\d\d(?:,\d{3})*)$`)
	// These are how some countries write one number: 1,200 or 3,0, and 1 200.
	withCommas = regexp.MustCompile(`^(?:\d{1,3}(?:,\d{3})+|\d+,0+)$|\d,0\d\d\b`)
	withSpaces = regexp.MustCompile(`(?:^|[,;"\t]) *\d{1,3}(?:\p{Zs}\d{3})+ *(?:$|[,;"\t])|\d\p{Zs}0\d\d\b`)

	withPoint    = regexp.MustCompile(`^[1-9]\d{0,2}\.000$`)
	zeroFraction = regexp.MustCompile(`\.0+$`)
	nameLike     = regexp.MustCompile(`^[^\pL\d]*\pL`)
	severalNames = regexp.MustCompile(`[^,;\s] *[,;\t]\s*[^,;\s]`)
)

const mayBeOne = "%.40q may be one length or several: " +
	"write each as plain digits, with a comma and a space between them, or name a column with --column"

// lengths is a list that refuses to grow past the limit.
type lengths []int64

func (l *lengths) add(word string) error {
	n, err := number.Parse(zeroFraction.ReplaceAllString(word, ""))
	switch {
	case len(*l) == sim.MaxLengths:
		return errTooManyLengths
	case word == "":
		return errors.New("the length is missing")
	case withPoint.MatchString(word):
		return fmt.Errorf("%s may be %d or %[2]d000: write it without the point", word, n)
	case err != nil:
		return fmt.Errorf("%.40q as a length: %w", word, err)
	}
	*l = append(*l, n)
	return nil
}

// addWords adds the lengths between spaces, semicolons and commas. In brackets, 10,100 is two lengths, as in JSON.
func (l *lengths) addWords(text string, inBrackets bool) error {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return unicode.IsSpace(r) || r == ';' }) {
		word = strings.Trim(word, ",")
		isOne := surelyOne.MatchString(word)
		for part := range strings.FieldsFuncSeq(word, func(r rune) bool { return r == ',' && !isOne }) {
			if err := l.add(strings.Trim(part, `"`)); err != nil {
				return err
			}
		}
		if !isOne && !inBrackets && withCommas.MatchString(word) {
			return fmt.Errorf(mayBeOne, word)
		}
	}
	return nil
}

// parseList reads a slice as Go or JSON prints it, or else lines of lengths under
// an optional name. Lines that look like a table are refused.
func parseList(text string) (l lengths, err error) {
	if inner, ok := strings.CutPrefix(strings.TrimSpace(text), "["); ok {
		err = l.addWords(strings.TrimSuffix(inner, "]"), true)
		return l, err
	}
	header, lineNumber, widths := "", 0, map[int]bool{}
	for line := range strings.Lines(plainLines(text)) {
		line, lineNumber = strings.TrimSpace(line), lineNumber+1
		if header == "" && l == nil && nameLike.MatchString(line) {
			header = line
			continue
		}
		before := len(l)
		err = l.addWords(line, false)
		switch width := len(l) - before; {
		case severalNames.MatchString(header) && (err != nil || width > 1):
			err = fmt.Errorf("this is a table: choose the lengths with --column, from %.80q", header)
		case err == nil && withSpaces.MatchString(line):
			err = fmt.Errorf(mayBeOne, line)
		case err == nil && width > 1 && (widths[width] || header != ""):
			err = fmt.Errorf("%.40q is a row of a table: "+
				"choose the lengths with --column and a number from 1 to %d", line, width)
		default:
			widths[width] = true
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", lineNumber, err)
		}
	}
	return l, nil
}

var excelSeparator = regexp.MustCompile(`^"?sep=.*`)

// plainLines ends each line in \n, and empties Excel's first line, such as sep=;.
func plainLines(text string) string {
	return excelSeparator.ReplaceAllString(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "")
}
