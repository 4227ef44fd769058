package rows

import (
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/form"
	"github.com/slicelab/slicelab/sim"
)

// Form lets a reader choose a chart's columns. It gives no call, as the name of the rows is not known.
func (d *Data) Form(_ sim.Target, look *view.Look) form.Form {
	if look.X == "" || d.Total == 0 {
		return form.Form{}
	}
	if d.len() == d.Total { // else it is a sample already
		*d = d.sample()
	}
	all, numbers := d.names(false), d.names(true)
	x := form.Pick("x", "x", &look.X, all...)
	if look.Value != "" {
		scale := form.Axes(&look.Log) // a heat map has no button for it
		scale.Label, scale.Hidden, scale.Choices = "scale", false, []string{"linear", "log"}
		y, value := form.Pick("y", "y", &look.Y, all...), form.Pick("value", "shade", &look.Value, numbers...)
		return form.Form{Fields: []form.Field{x, y, value, scale.Folded()}}
	}
	by := form.Choice("by", "series", &look.By, append([]string{"(none)"}, all...)...)
	return form.Form{Fields: []form.Field{x, form.Pick("y", "y", &look.Y, numbers...), by, form.Axes(&look.Log)}}
}
