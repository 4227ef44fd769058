package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/slicelab/slicelab/internal/plumbing/number"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/sim"
)

// parsed is a flag whose text a function reads. kind is what the help calls its value.
type parsed[T any] struct {
	into  *T
	parse func(string) (T, error)
	kind  string
}

func (p parsed[T]) Set(text string) (err error) {
	*p.into, err = p.parse(text)
	return err
}

func (p parsed[T]) String() string { return fmt.Sprint(*p.into) }
func (p parsed[T]) Type() string   { return p.kind }

// countFlag takes a whole number as people type it: 1000, 1_000, 1,000 or 1e3.
func countFlag(cmd *cobra.Command, into *int64, name, short string, value int64, usage string) {
	*into = value
	cmd.Flags().VarP(parsed[int64]{into, number.Parse, "int"}, name, short, usage)
}

// wordFlag takes a keyword in any letter case.
func wordFlag[T ~string](cmd *cobra.Command, into *T, name, usage string) {
	keyword := func(text string) (T, error) { return T(strings.ToLower(strings.TrimSpace(text))), nil }
	cmd.Flags().Var(parsed[T]{into, keyword, "string"}, name, usage)
}

func placeFlag(cmd *cobra.Command, place *sim.Place) {
	wordFlag(cmd, place, "place", "where the slice lives: heap (the default), stack or returned")
	beforeRun(cmd, func() error { return place.UnmarshalText([]byte(*place)) })
}

func policyFlag(cmd *cobra.Command, policies *view.Policies) {
	usage := "`rules` of growth: go (the default), a factor such as 1.5x, c++, rust, java or python; one or several"
	cmd.Flags().Func("policy", usage, func(text string) error { return policies.Add(strings.Split(text, ",")...) })
}

// stringFlags adds the ways to start from a converted string.
func stringFlags(cmd *cobra.Command, start *view.Start) {
	for name, c := range map[string]sim.Conversion{"from-string": sim.OfVariable, "from-constant": sim.OfConstant} {
		usage := "with --type byte or rune: start from this `text`, converted from a " + string(c)
		cmd.Flags().Func(name, usage, func(text string) error {
			start.Conversion, start.Text = c, text
			return nil
		})
	}
	cmd.MarkFlagsMutuallyExclusive("from-string", "from-constant")
}

func targetFlags(cmd *cobra.Command, t *view.Targets) {
	cmd.Flags().StringSliceVar(&t.Go, "go", nil, "Go releases, such as 1.17,1.26, or all (default: this one)")
	cmd.Flags().StringSliceVar(&t.Arch, "arch", nil, "architectures, such as amd64,386, or all (default: this one)")
}

// elemFlags adds the ways to give an element. fallback is the type if none is given.
func elemFlags(cmd *cobra.Command, e *view.Element, fallback string) {
	cmd.Flags().StringVar(&e.Expr, "type", fallback,
		"the element: a type such as 'struct{a int; b string}', time.Time or ./orders.Order")
	countFlag(cmd, &e.Size, "size", "", 0, "the element by its size in bytes, in place of --type")
	cmd.Flags().BoolVar(&e.Pointers, "pointers", false, "with --size: the element holds pointers")
	beforeRun(cmd, func() error {
		switch bySize, byType := cmd.Flags().Changed("size"), cmd.Flags().Changed("type"); {
		case bySize && byType:
			return errors.New("give --type or --size, not both")
		case bySize:
			e.From = view.FromSize
		case e.Pointers:
			return errors.New("--pointers goes with --size: a type says whether it holds pointers")
		case byType || fallback != "":
			e.From = view.FromExpr
		}
		return nil
	})
}

// writerFlags adds bytes.Buffer and strings.Builder, with which the element is byte unless it is given.
func writerFlags(cmd *cobra.Command, w *view.Writer, e *view.Element, growUsage string) {
	cmd.Flags().StringSliceVar(&w.Via, "via", nil, "add bytes through append, buffer (bytes.Buffer), "+
		"newbuffer (bytes.NewBuffer([]byte{})) or builder (strings.Builder); several, or all")
	countFlag(cmd, &w.Grow, "grow", "", 0, growUsage)
	beforeRun(cmd, func() error {
		if w.Via != nil && !cmd.Flags().Changed("type") {
			e.Expr = "byte"
		}
		return nil
	})
}

// beforeRun adds to what a command does once its flags are read.
func beforeRun(cmd *cobra.Command, step func() error) {
	earlier := cmd.PreRunE
	cmd.PreRunE = func(cmd *cobra.Command, args []string) error {
		if earlier != nil {
			if err := earlier(cmd, args); err != nil {
				return err
			}
		}
		return step()
	}
}
