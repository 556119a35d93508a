package ecore

import (
	"regexp"
	"strconv"
	"time"
)

// isDate reports whether Java, Ecore or XML Schema gives this name to instants.
func isDate(name string) bool {
	return name == "java.util.Date" || name == "Date" || name == "DateTime"
}

// writtenDate matches a day, perhaps with a time and an offset. Its groups are year, month, day, hour, minute, second,
// the second's fraction, and the sign, hours and minutes of the offset.
var writtenDate = regexp.MustCompile(
	`^(\d{1,4})-(\d\d?)-(\d\d?)(?:T(\d\d?):(\d\d?)(?::(\d\d?)(?:\.(\d+))?)?)?(?:Z|UTC|(?:GMT)?(?:([+-])(\d\d)(?::?(\d\d))?)?)$`)

// instant writes a date in UTC and in full, so that dates are equal and ordered just as their texts are.
// One with no offset is taken to be in UTC.
func instant(text string) (written string, ok bool) {
	groups := writtenDate.FindStringSubmatch(text)
	if groups == nil {
		return "", false
	}
	number := func(digits string) int {
		n, _ := strconv.Atoi(digits)
		return n
	}
	offset := number(groups[9])*3600 + number(groups[10])*60
	if groups[8] == "-" {
		offset = -offset
	}
	milliseconds := number((groups[7] + "000")[:3])
	at := time.Date(number(groups[1]), time.Month(number(groups[2])), number(groups[3]),
		number(groups[4]), number(groups[5]), number(groups[6]), milliseconds*int(time.Millisecond), time.FixedZone("", offset)).UTC()
	return at.Format("2006-01-02T15:04:05.000-0700"), at.Year() >= 0 && at.Year() <= 9999
}
