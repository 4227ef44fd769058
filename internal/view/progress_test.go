package view_test

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/slicelab/slicelab/internal/view"
)

func TestStepsShowOnlyWhatLasts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var shown []string
		set, stop := view.Env{Progress: func(line string) { shown = append(shown, line) }}.Steps("tool")
		set("quick")
		time.Sleep(time.Second)
		set("slow")
		time.Sleep(16 * time.Second)
		stop()
		if want := []string{"tool: slow (2s)", "tool: slow (16s)"}; !slices.Equal(shown, want) {
			t.Errorf("got %q, want %q", shown, want)
		}
	})
}
