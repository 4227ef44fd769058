// Package number reads whole numbers as people type them. Every cell links it,
// so it does without regexp and math/big.
package number

import (
	"errors"
	"strconv"
	"strings"
)

var (
	errSyntax = errors.New("write a whole number, such as 1000, 1_000 or 1e3")
	errRange  = errors.New("it is not a whole number that fits in 64 bits")
)

// Parse reads 1000, 1_000, 1,000 or 1e3. A leading zero does not make it octal.
func Parse(text string) (int64, error) {
	text = strings.ToLower(strings.TrimSpace(text))
	sign := ""
	if strings.HasPrefix(text, "-") || strings.HasPrefix(text, "+") {
		sign, text = text[:1], text[1:]
	}
	digits, err := ungroup(text)
	if mantissa, exponent, scientific := strings.Cut(text, "e"); scientific {
		digits, err = expand(mantissa, strings.TrimPrefix(exponent, "+"))
	}
	if err != nil {
		return 0, err
	}
	n, err := strconv.ParseInt(sign+digits, 10, 64)
	if err != nil {
		return 0, errRange
	}
	return n, nil
}

func isDigits(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

// ungroup takes commas only between thousands: in "1,5" one may be a decimal mark.
func ungroup(text string) (string, error) {
	groups := strings.Split(text, ",")
	thousands := len(groups) > 1
	if !thousands {
		groups = strings.Split(text, "_")
	}
	for i, group := range groups {
		if !isDigits(group) || thousands && (len(group) > 3 || i > 0 && len(group) < 3) {
			return "", errSyntax
		}
	}
	return strings.Join(groups, ""), nil
}

// expand moves the decimal point of the mantissa, exactly.
func expand(mantissa, exponent string) (string, error) {
	whole, fraction, hasPoint := strings.Cut(mantissa, ".")
	if !isDigits(whole) || hasPoint && !isDigits(fraction) || !isDigits(exponent) || len(exponent) > 2 {
		return "", errSyntax
	}
	shift, _ := strconv.Atoi(exponent)
	if fraction = strings.TrimRight(fraction, "0"); len(fraction) > shift {
		return "", errRange
	}
	return whole + fraction + strings.Repeat("0", shift-len(fraction)), nil
}
