package compare

import (
	"regexp"
	"slices"
	"strings"
	"time"
)

// clock is the time during which the fresh runs took place.
type clock struct{ from, to time.Time }

const (
	dayName   = `(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs)?|Fri|Sat(?:ur)?|Sun)(?:day)?`
	monthName = `(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|` +
		`Aug(?:ust)?|Sep(?:tember)?|Oct(?:ober)?|(?:Nov|Dec)(?:ember)?)`
	timeOfDay = `(?:\d\d?:[0-5]\d(?::\d\d)? ?[AP]M|[0-2]\d:[0-5]\d(?::\d\d(?:\.\d+)?|\b))`
	zoneName  = `(?:UTC|[A-Z]{1,3}T|[-+]\d\d(?:\d\d)?)\b`

	// A zone or a year is taken only where a layout has one: after log's time, GET and 2048 are results.
	logTime = `\d{4}/\d\d/\d\d(?: ` + timeOfDay + `)?`
	isoTime = `\d{4}-\d\d-\d\d(?:[ T]` + timeOfDay +
		`(?:Z|[-+]\d\d:?\d\d| [-+]\d{4}\b(?: ` + zoneName + `)?| UTC)?)?`
	dayFirstTime = `\d\d?[- ]` + monthName + `[- ]\d{2,4}(?: ` + timeOfDay + `(?: ` + zoneName + `)?)?`
	unixDateTime = dayName + ` ` + monthName + ` +\d\d? ` + timeOfDay + `(?: ` + zoneName + `)? \d{4}`
	stampTime    = monthName + ` +\d\d?\b(?:, \d{4})?(?: ` + timeOfDay + `)?`

	timePattern = unixDateTime + `|(?:` + dayName + `,? )?(?:` + logTime + `|` + isoTime + `|` +
		dayFirstTime + `|` + stampTime + `)|` + timeOfDay
)

var (
	hourMinute = regexp.MustCompile(`(\d\d?:\d\d)(?::\d\d)? ?([AP]M)?`)
	year       = regexp.MustCompile(`(?:^| )(\d{4})\b`)
)

// shows reports whether a timestamp is of a minute during the runs, here or in UTC. That sets
// aside a date or a minute, which fresh runs agree on. One with seconds differs between them anyway.
func (c clock) shows(text string) bool {
	for moment := c.from.Truncate(time.Minute); !moment.After(c.to); moment = moment.Add(time.Minute) {
		if isMoment(text, moment) || isMoment(text, moment.UTC()) {
			return true
		}
	}
	return false
}

// isMoment reports whether each part that the text has, a time of day, a date or a year, is the moment's.
func isMoment(text string, moment time.Time) bool {
	if hour := hourMinute.FindStringSubmatch(text); hour != nil {
		if !slices.Contains(strings.Fields(moment.Format("15:04 3:04PM 03:04PM")), hour[1]+hour[2]) {
			return false
		}
		if strings.HasPrefix(text, hour[0]) {
			return true
		}
	}
	if match := year.FindStringSubmatch(text); match != nil && match[1] != moment.Format("2006") {
		return false
	}
	return slices.ContainsFunc(dateLayouts, func(layout string) bool {
		return strings.Contains(" "+text+" ", moment.Format(layout))
	})
}

var dateLayouts = []string{
	"2006-01-02", "2006/01/02", "02 Jan ", " 2 Jan ", " 2 January ", "02-Jan-06",
	"Jan _2 ", "Jan 2 ", "Jan 02 ", "Jan 2,", "January 2,", "January 2 ",
}
