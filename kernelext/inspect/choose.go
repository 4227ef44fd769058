package inspect

import (
	"reflect"
	"slices"

	"github.com/slicelab/slicelab/internal/live"
)

// This file chooses the headers that a picture draws. No choice depends on where
// an array lies, so every run of a program makes the same.

type role uint8

const (
	omitted role = iota
	drawn
	asValue // a string that shows only as the value of its element
)

// The most that are drawn, besides the first header of each value.
const (
	drawnOfOneValue = 3*live.RowsShown - 1
	drawnInAll      = 256
	surprisesDrawn  = 4 // arrays
)

func (s *survey) choose(r *live.Reader) {
	s.roles = make([]role, len(s.views))
	s.leaveStringsAsValues(r)
	inAll, ofValue := 0, 0
	for i, v := range s.views {
		switch hasRoom := inAll < drawnInAll && ofValue < drawnOfOneValue; {
		case v.First:
			s.roles[i], ofValue = drawn, 0
		case hasRoom && s.roles[i] == omitted && !v.Middle:
			s.roles[i], inAll, ofValue = drawn, inAll+1, ofValue+1
		}
	}
	s.drawSurprises()
}

func isStringElement(v live.View) bool { return v.Element && v.Type.Kind() == reflect.String }

func hidesBytes(b *Block) bool { return b != nil && b.Unseen > 0 }

// leaveStringsAsValues spares the picture an array for each string of a
// []string, unless the string is part of something, or there is a text that it
// might have been part of.
func (s *survey) leaveStringsAsValues(r *live.Reader) {
	hasText := slices.ContainsFunc(s.views, func(v live.View) bool {
		return !v.Element && v.Type.Kind() == reflect.String
	})
	for i, v := range s.views {
		if isStringElement(v) && !hasText {
			s.roles[i] = asValue
		}
	}
	for _, g := range s.regions {
		isPart := func(v live.View) bool { return !isStringElement(v) || v.Addr != g.Start || v.End() != g.End }
		if slices.ContainsFunc(g.Views, isPart) || hidesBytes(r.BlockOf(g)) {
			for _, i := range g.Members {
				s.roles[i] = omitted
			}
		}
	}
}

// drawSurprises adds rows from the middle where the ends give no hint of what those do.
func (s *survey) drawSurprises() {
	if !slices.Contains(s.roles, omitted) {
		return
	}
	room, overlapping := surprisesDrawn, live.Regions(s.views)
	for _, surprise := range []func(live.Region) []int{s.unseenOverwrite, s.unseenSharing} {
		for i := 0; i < len(overlapping) && room > 0; i++ {
			rows := surprise(overlapping[i])
			for _, row := range rows {
				s.roles[row] = drawn
			}
			if rows != nil {
				room--
			}
		}
	}
}

func (s *survey) unseenOverwrite(g live.Region) []int {
	harmful := slices.IndexFunc(g.Members, func(i int) bool { return s.victims[i] > 0 })
	isShown := slices.ContainsFunc(g.Members, func(i int) bool { return s.victims[i] > 0 && s.roles[i] == drawn })
	if harmful < 0 || isShown {
		return nil
	}
	o := s.overwriteBy(g.Members[harmful])
	return []int{o.Appender, o.Victims[0].Header}
}

func (s *survey) unseenSharing(g live.Region) []int {
	if len(g.Members) < 2 || s.count(g, omitted) == 0 || s.count(g, drawn) > 1 {
		return nil
	}
	return g.Members[:2]
}

func (s *survey) count(g live.Region, r role) (n int) {
	for _, i := range g.Members {
		if s.roles[i] == r {
			n++
		}
	}
	return n
}
