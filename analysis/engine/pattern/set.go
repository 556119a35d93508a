package pattern

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// set is some characters, as intervals in order that do not touch.
type set []interval

type interval struct{ first, last rune }

var everything = set{{0, unicode.MaxRune}}

// rangesIn reads a text that holds the first and the last character of each interval.
func rangesIn(ends string) (s set) {
	for pair := range slices.Chunk([]rune(ends), 2) {
		s = append(s, interval{pair[0], pair[1]})
	}
	return s
}

// setOf gives the characters of a table, which may be nil.
func setOf(table *unicode.RangeTable) (s set) {
	if table == nil {
		return nil
	}
	add := func(first, last, stride rune) {
		if stride == 1 {
			s = append(s, interval{first, last})
			return
		}
		for r := first; r <= last; r += stride {
			s = append(s, interval{r, r})
		}
	}
	for _, r := range table.R16 {
		add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
	}
	for _, r := range table.R32 {
		add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
	}
	return s.union(nil)
}

// union also puts intervals in order.
func (s set) union(other set) (merged set) {
	all := slices.Concat(s, other)
	slices.SortFunc(all, func(a, b interval) int { return cmp.Compare(a.first, b.first) })
	for _, next := range all {
		if last := len(merged) - 1; last >= 0 && next.first <= merged[last].last+1 {
			merged[last].last = max(merged[last].last, next.last)
		} else {
			merged = append(merged, next)
		}
	}
	return merged
}

func (s set) complement() set {
	gaps := set{}
	from := rune(0)
	for _, held := range s {
		if held.first > from {
			gaps = append(gaps, interval{from, held.first - 1})
		}
		from = held.last + 1
	}
	if from <= unicode.MaxRune {
		gaps = append(gaps, interval{from, unicode.MaxRune})
	}
	return gaps
}

func (s set) intersection(other set) set {
	return s.complement().union(other.complement()).complement()
}

// String writes the set as a class that both engines read.
func (s set) String() string {
	if len(s) == 0 {
		return `[^\x{0}-\x{10ffff}]`
	}
	var text strings.Builder
	for _, held := range s {
		fmt.Fprintf(&text, `\x{%x}-\x{%x}`, held.first, held.last)
	}
	return "[" + text.String() + "]"
}
