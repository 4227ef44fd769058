package source

import (
	"go/ast"
	"slices"
	"strconv"
	"strings"
)

// Amount is at least as many elements as some statements add to a variable, in
// terms of values that are known before they run.
type Amount struct {
	Const int64
	terms []term
	// Each is added for every round of Loop.
	Loop *ast.RangeStmt
	Each *Amount
	// Signed lists the factors that might be negative.
	Signed []string
	Exact  bool // just that many are added
	// Certain is set if something is added whenever the amount is not 0, and
	// always if something is added in any case.
	Certain, always bool
}

type term struct {
	times   int64
	factors []factor
}

type factor struct {
	text string
	expr ast.Expr
	// risky is set if it could panic or race where it is read early.
	risky bool
}

func constantAmount(n int64) Amount {
	return Amount{Const: n, Exact: true, Certain: true, always: n > 0}
}

// Constant reports whether the amount is just a number.
func (a Amount) Constant() bool { return len(a.terms) == 0 && a.Loop == nil }

func (a Amount) zero() bool { return a.Constant() && a.Const == 0 }

// String writes the amount, without its Loop, as a Go expression.
func (a Amount) String() string {
	var parts []string
	for _, t := range a.terms {
		if t.times == 1 {
			parts = append(parts, t.product())
		} else {
			parts = append(parts, strconv.FormatInt(t.times, 10)+"*"+t.product())
		}
	}
	if a.Const != 0 || len(parts) == 0 {
		parts = append(parts, strconv.FormatInt(a.Const, 10))
	}
	return strings.Join(parts, " + ")
}

func (t term) product() string {
	var texts []string
	for _, f := range t.factors {
		texts = append(texts, f.text)
	}
	return strings.Join(texts, "*")
}

func (a Amount) factors() (all []factor) {
	for _, t := range a.terms {
		all = append(all, t.factors...)
	}
	return all
}

// plus is the amount of one statement after another. At most one has a Loop.
func (a Amount) plus(b Amount) Amount {
	a.Const, a.terms, a.Signed = a.Const+b.Const, slices.Clone(a.terms), slices.Concat(a.Signed, b.Signed)
	for _, t := range b.terms {
		if i := slices.IndexFunc(a.terms, func(u term) bool { return u.product() == t.product() }); i >= 0 {
			a.terms[i].times += t.times
		} else {
			a.terms = append(a.terms, t)
		}
	}
	if b.Loop != nil {
		a.Loop, a.Each = b.Loop, b.Each
	}
	a.Exact, a.always = a.Exact && b.Exact, a.always || b.always
	a.Certain = a.always || a.Certain && b.Certain
	return a
}

// or is the amount of one of two branches.
func (a Amount) or(b Amount) Amount {
	either := a.plus(b)
	either.Const, either.always = max(a.Const, b.Const), a.always && b.always
	either.Exact = either.Exact && either.Constant() && a.Const == b.Const
	either.Certain = either.always || either.zero()
	return either
}

// maybe is the amount of statements that may be skipped.
func (a Amount) maybe() Amount { return a.or(constantAmount(0)) }

// times is the amount of a loop. Its rounds are one term or a number.
func (a Amount) times(rounds Amount) Amount {
	count := term{times: rounds.Const}
	if !rounds.Constant() {
		count = rounds.terms[0]
	}
	product := Amount{Signed: slices.Concat(rounds.Signed, a.Signed), Exact: a.Exact && rounds.Exact,
		Certain: a.Certain && rounds.Certain, always: a.always && rounds.always}
	for _, t := range append(slices.Clip(a.terms), term{times: a.Const}) {
		switch t = (term{t.times * count.times, slices.Concat(count.factors, t.factors)}); {
		case len(t.factors) == 0:
			product.Const = t.times
		case t.times != 0:
			product.terms = append(product.terms, t)
		}
	}
	return product
}
