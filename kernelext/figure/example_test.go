package figure_test

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/slicelab/slicelab/kernelext/figure"
	"github.com/slicelab/slicelab/sim"
)

func growth() sim.Growth {
	t, _ := sim.ParseTarget("1.26", "amd64")
	g, _ := t.Growth(sim.Elem{Size: 8, Name: "int"}, sim.Workload{N: 2000})
	return g
}

func ExamplePlot() {
	p, _ := figure.Plot(growth(), figure.Unused)
	fmt.Println(p.Y.Label.Text, "against", p.X.Label.Text)
	// Output: unused bytes against len
}

func ExampleChart() {
	chart, _ := figure.Chart(growth(), figure.LogAxes)
	fmt.Println(chart.MultiSeries[0].Name, chart.XAxisList[0].Type)
	// Output: Go 1.26 amd64 log
}

func ExampleDraw() {
	p, _ := figure.Plot(growth())
	chart, _ := figure.Chart(growth())
	p.Y.Label.Text, chart.YAxisList[0].Name = "room", "room"
	f, err := figure.Draw("My own labels", p, chart) // for kernelext.Show
	fmt.Println(len(f.SVG) > 0, len(f.PNG) > 0, len(f.Option) > 0, err)
	// Output: true true true <nil>
}

func ExampleSave() {
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)
	err := figure.Save(growth(), filepath.Join(dir, "growth.pdf"), figure.Cost)
	saved, _ := os.ReadFile(filepath.Join(dir, "growth.pdf"))
	fmt.Printf("%.4s %v\n", saved, err)
	// Output: %PDF <nil>
}
