package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/strategies"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

const maxLengthsFile = 64 << 20

func strategiesCommand() *cobra.Command {
	var q strategies.Request
	var from, site, column string
	cmd := &cobra.Command{
		Use:   "strategies [LENGTH...]",
		Short: "Compare ways to build slices of given lengths",
		Example: "  slicelab strategies 1 2 2 3 40 --type string --place returned\n" +
			"  slicelab strategies --from orders.csv --column items\n" +
			"  slicelab strategies --from profile.json --site parse.go:42",
	}
	answers(cmd, &q)
	targetFlags(cmd, &q.Targets)
	elemFlags(cmd, &q.Element, "int")
	placeFlag(cmd, &q.Place)
	policyFlag(cmd, &q.Policies)
	countFlag(cmd, &q.Guess, "guess", "", 0, "a starting capacity to try (default: the median length)")
	countFlag(cmd, &q.Batch, "batch", "", 64, "elements per append, for the strategy in batches")
	cmd.Flags().
		StringVar(&from, "from", "", "read a `file` of lengths, a table, or the JSON of slicelab profile; "+
			"- is standard input")
	cmd.Flags().
		StringVar(&column, "column", "", "with a table: the `name` or number of the column that holds the lengths")
	cmd.Flags().
		StringVar(&site, "site", "", "with a profile: the site, as `FILE:LINE` (default: the first that could be read)")
	beforeRun(cmd, func() error { return readLengths(cmd, &q, from, site, column) })
	return cmd
}

func readLengths(cmd *cobra.Command, q *strategies.Request, from, site, column string) (err error) {
	text := []byte(strings.Join(cmd.Flags().Args(), " "))
	if (from == "") == (len(text) == 0) {
		return errors.New("give either lengths, such as 3 10 100, or --from and a file")
	}
	if from != "" {
		if text, err = readText(from, maxLengthsFile); err != nil {
			return err
		}
	}
	isProfile := bytes.HasPrefix(bytes.TrimSpace(text), []byte("{"))
	var read lengths
	switch {
	case column != "" && (from == "" || isProfile):
		return errors.New("--column goes with --from and a table")
	case isProfile:
		return takeSite(cmd, q, text, site)
	case site != "":
		return errors.New("--site goes with --from and the JSON of slicelab profile")
	case column != "":
		read, err = parseColumn(string(text), column)
	case from == "" && text[0] != '[':
		err = read.addWords(string(text), false)
	default:
		read, err = parseList(string(text))
	}
	q.Lengths = read
	return err
}

// takeSite fills in a site's lengths, and its element and target unless flags give them.
func takeSite(cmd *cobra.Command, q *strategies.Request, text []byte, place string) error {
	var r report.Report
	if err := json.Unmarshal(text, &r); err != nil {
		return fmt.Errorf("this is not the JSON of slicelab profile: %w", err)
	}
	site, err := r.Site(place)
	if err != nil {
		return err
	}
	for _, n := range site.Lengths() {
		q.Lengths = append(q.Lengths, int64(n))
	}
	q.Site = &strategies.Site{Place: site.String(), Counted: site.Counted != nil}
	switch {
	case site.Via == report.Buffer:
		return fmt.Errorf(
			"%v writes to a bytes.Buffer, which does not grow as append does: see slicelab growth --via buffer",
			site.Place,
		)
	case len(q.Lengths) == 0:
		return fmt.Errorf("the profile does not tell the lengths at %v: its ladder could not be read", site.Place)
	}
	if !cmd.Flags().Changed("type") && !cmd.Flags().Changed("size") {
		if q.Arch != nil {
			return fmt.Errorf("the profile has the element's size on %s only: with --arch, give --type too",
				r.Target.Arch)
		}
		q.Element = view.Element{
			From:     view.FromSize,
			Size:     site.Elem.Size,
			Pointers: site.Elem.Pointers,
			Name:     site.Elem.Name,
		}
	}
	if q.Go == nil {
		q.Go = []string{r.Target.Go.String()}
	}
	if q.Arch == nil {
		q.Arch = []string{r.Target.Arch}
	}
	return nil
}
