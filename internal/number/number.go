// Package number reads whole numbers as people type them.
package number

import (
	"errors"
	"math/big"
	"regexp"
	"strings"
)

var syntax = regexp.MustCompile(`^[+-]?(\d+(_\d+)*|\d{1,3}(,\d{3})+|\d+(\.\d+)?[eE]\+?\d{1,2})$`)

// Parse reads 1000, 1_000, 1,000 or 1e3. A leading zero does not make it octal.
func Parse(text string) (int64, error) {
	text = strings.TrimSpace(text)
	if !syntax.MatchString(text) {
		return 0, errors.New("write a whole number, such as 1000, 1_000 or 1e3")
	}
	n, _ := new(big.Rat).SetString(strings.NewReplacer("_", "", ",", "").Replace(text))
	if !n.IsInt() || !n.Num().IsInt64() {
		return 0, errors.New("it is not a whole number that fits in 64 bits")
	}
	return n.Num().Int64(), nil
}
