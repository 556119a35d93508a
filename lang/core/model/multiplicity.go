package model

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// Many is the upper bound written `*`.
const Many = math.MaxInt

// Interval is the counts from Lower to Upper.
type Interval struct{ Lower, Upper int }

// Multiplicity is the counts that a property allows: one interval, or several as in `1, 3..5`.
type Multiplicity []Interval

// Allows reports whether a count is allowed.
func (m Multiplicity) Allows(count int) bool {
	return slices.ContainsFunc(m, func(i Interval) bool { return i.Lower <= count && count <= i.Upper })
}

// Lower is the least count allowed.
func (m Multiplicity) Lower() int {
	lower := Many
	for _, i := range m {
		lower = min(lower, i.Lower)
	}
	return lower
}

// Upper is the greatest count allowed, or Many.
func (m Multiplicity) Upper() int {
	upper := 0
	for _, i := range m {
		upper = max(upper, i.Upper)
	}
	return upper
}

// IsOne reports whether 1 is the only count allowed.
func (m Multiplicity) IsOne() bool { return m.Lower() == 1 && m.Upper() == 1 }

// Free reports whether every count is allowed.
func (m Multiplicity) Free() bool { return slices.Contains(m, Interval{0, Many}) }

func (m Multiplicity) String() string {
	return m.join(", ", func(i Interval) string {
		lower := strconv.Itoa(i.Lower)
		switch {
		case i == Interval{0, Many}:
			return "*"
		case i.Upper == Many:
			return lower + "..*"
		case i.Upper == i.Lower:
			return lower
		}
		return lower + ".." + strconv.Itoa(i.Upper)
	})
}

// InWords writes the multiplicity as "exactly 1" or "at most 4".
func (m Multiplicity) InWords() string {
	return m.join(" or ", func(i Interval) string {
		lower, upper := strconv.Itoa(i.Lower), strconv.Itoa(i.Upper)
		switch {
		case i.Upper == Many:
			return "at least " + lower
		case i.Upper == i.Lower:
			return "exactly " + lower
		case i.Lower == 0:
			return "at most " + upper
		}
		return lower + " to " + upper
	})
}

func (m Multiplicity) join(separator string, write func(Interval) string) string {
	parts := make([]string, len(m))
	for i, interval := range m {
		parts[i] = write(interval)
	}
	return strings.Join(parts, separator)
}
