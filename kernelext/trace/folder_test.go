package trace_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/kernelext/trace"
)

const shop = `
-- go.mod --
module example.com/shop
go 1.22
-- main.go --
package main
import ("fmt"; "example.com/shop/cart")
func main() {
	fmt.Println(small())
	a, b := two(cart.Basics())
	fmt.Println(a, b)
}
-- two.go --
package main
import "example.com/shop/cart"
func two(base cart.Cart) (a, b cart.Cart) { return base.With("tea"), base.With("jam") }
func small() int {
	var s []int32
	s = cart.Push(s, 1)
	return cap(s) + cart.Cap([]int(nil))
}
-- cart/cart.go --
package cart
type Cart struct{ Items []string }
var room = []int{4}
func Basics() Cart { return Cart{append(make([]string, 0, room[0]), "bag")} }
func (c Cart) With(item string) Cart {
	c.Items = append(c.Items, item)
	return c
}
func Cap[T any](s []T) int { return cap(s) }
func Rooms() int { return Cap(room) }
func Push(s []int32, v int32) []int32 { return append(s, v) }
-- cart/cart_test.go --
package cart_test
import ("testing"; "example.com/shop/cart")
func TestWith(t *testing.T) {
	base := cart.Basics()
	a := base.With("tea")
	base.With("jam")
	if a.Items[1] != "tea" { t.Fatal(a) }
}
func TestOther(t *testing.T) { panic("not chosen") }
`

func summary(r trace.Result) string {
	var files, findings []string
	for _, f := range r.Files {
		files = append(files, f.Name)
	}
	for _, f := range r.Findings {
		findings = append(findings, fmt.Sprint(f.File, ":", f.Line, " ", f.Kind, " ", f.Trials[0].Outcome))
	}
	return fmt.Sprint(findings, files, " from ",
		trace.Where(r.Steps[0].Place()), " exit ", r.Exit, r.Other, r.AffectedAt)
}

func TestFolderIsFollowedThroughItsPackages(t *testing.T) {
	t.Parallel()
	r := testenv.Must(trace.RunFile(t.Context(), unpack(t, shop), trace.Options{From: "Cart.With"}))
	if got, want := summary(
		r,
	), "[cart/cart.go:6 overwrite changed] [main.go cart/cart.go] from cart/cart.go:5 exit 0 <nil> []"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if last := r.Steps[len(r.Steps)-1]; last.Kind != "end" ||
		!slices.ContainsFunc(r.Steps, func(s trace.Step) bool {
			return s.Place() == trace.Place{File: "main.go", Line: 6}
		}) {
		t.Errorf("the steps do not go on in main: %+v", last)
	}
}

func TestOneTestIsFollowed(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(unpack(t, shop), "cart")
	r := testenv.Must(trace.RunFile(t.Context(), dir, trace.Options{TestFlags: []string{"-run", "TestWith"},
		From: "cart_test.go:5"}))
	if got, want := summary(
		r,
	), "[cart/cart.go:6 overwrite changed] [cart/cart_test.go cart/cart.go] from cart/cart.go:5 exit 1 <nil> []"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if !r.Findings[0].Proven {
		t.Error("the fix makes the test pass, and is not proven")
	}
	_, err := trace.RunFile(t.Context(), dir, trace.Options{})
	testenv.WantError(t, err, "-run TestX")
}
