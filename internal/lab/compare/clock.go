package compare

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

// clock is the time during which the fresh runs took place.
type clock struct{ from, to time.Time }

const (
	dayName   = `(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*`
	monthName = `(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*`
	timeOfDay = `\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AP]M)?(?:Z| ?[-+]\d\d:?\d\d)?(?: (?:UTC|GMT|[A-Z]{1,3}T|[-+]\d\d(?:\d\d)?)\b)?`

	// timePattern finds the layouts of packages time and log, and their like, and Unix times.
	timePattern = `(?:` + dayName + `,? )?(?:\d{4}[-/]\d\d[-/]\d\d|\d\d?[- ]` + monthName + `[- ]\d{2,4}|` + monthName + ` +\d\d?\b(?:, \d{4})?)` +
		`(?:[ T]` + timeOfDay + `)?(?: 2\d{3}\b)?|\b` + timeOfDay + `|\b[12]\d{9}(?:\d{3}){0,3}\b`
)

var (
	zoneOffset = regexp.MustCompile(`:\d\d(?:\.\d+)? ?([-+]\d\d):?(\d\d)`)
	hourMinute = regexp.MustCompile(`\d\d?:\d\d(?::\d\d)?(?: ?[AP]M)?`)
	year       = regexp.MustCompile(`(?:^| )(\d{4})\b`)
)

// shows reports whether a timestamp is of a moment during the runs.
func (c clock) shows(text string) bool {
	if _, err := strconv.ParseUint(text, 10, 64); err == nil {
		seconds, _ := strconv.ParseInt(text[:10], 10, 64)
		return c.from.Unix() <= seconds && seconds <= c.to.Unix()
	}
	for _, zone := range zonesOf(text) {
		for moment := c.from.Truncate(time.Second); !moment.After(c.to); moment = moment.Add(time.Second) {
			if isMoment(text, moment.In(zone)) {
				return true
			}
		}
	}
	return false
}

func zonesOf(text string) []*time.Location {
	if match := zoneOffset.FindStringSubmatch(text); match != nil {
		if zoned, err := time.Parse("-0700", match[1]+match[2]); err == nil {
			_, offset := zoned.Zone()
			return []*time.Location{time.FixedZone("", offset)}
		}
	}
	return []*time.Location{time.Local, time.UTC}
}

// isMoment reports whether each part that the text has, a time of day, a date or a year, is the moment's.
func isMoment(text string, moment time.Time) bool {
	written := func(matches func(string) bool, layouts ...string) bool {
		return !every(layouts, func(layout string) bool { return !matches(moment.Format(layout)) })
	}
	if hour := hourMinute.FindString(text); hour != "" {
		if !written(func(s string) bool { return s == hour }, "15:04:05", "15:04", "3:04PM", "3:04 PM", "03:04 PM", "3:04:05PM", "3:04:05 PM", "03:04:05 PM") {
			return false
		}
		if strings.HasPrefix(text, hour) {
			return true
		}
	}
	if match := year.FindStringSubmatch(text); match != nil && match[1] != moment.Format("2006") {
		return false
	}
	return written(func(s string) bool { return strings.Contains(" "+text+" ", s) },
		"2006-01-02", "2006/01/02", "02 Jan ", " 2 Jan ", " 2 January ", "02-Jan-06", "Jan _2 ", "Jan 2 ", "Jan 02 ", "Jan 2,", "January 2,", "January 2 ")
}
