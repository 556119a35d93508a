package use

import (
	"strconv"

	"umlls/lang/model"
	"umlls/lang/ocl"
	"umlls/lang/scan"
)

// plainAssociation reads an association whose ends have only a class, one interval and a role, as
// nearly all declarations of a large model are. It is ten times faster than the grammar, and gives
// nil for anything else, so every message still comes from the one full route.
func plainAssociation(text string) *declaration {
	scanner := lexicon.Scan(text)
	keyword := scanner.Token().Value
	if !isAssociation(keyword) {
		return nil
	}
	d := &declaration{classifier: &classifierHeader{Keyword: keyword, Name: scanner.Token()}}
	if d.classifier.Name.Type != scan.Ident || endModifiers[d.classifier.Name.Value] || scanner.Token().Value != "between" {
		return nil
	}
	next := scanner.Token()
	for next.Type == scan.Ident && !endModifiers[next.Value] && scanner.Token().Value == "[" {
		end := &associationEnd{Class: ocl.NameOf(next)}
		if !end.Multiplicity.readPlain(&scanner) {
			return nil
		}
		if next = scanner.Token(); next.Value == "role" {
			if end.Role, next = scanner.Token(), scanner.Token(); end.Role.Type != scan.Ident || endModifiers[end.Role.Value] {
				return nil
			}
		}
		d.ends = append(d.ends, end)
	}
	if next.Value != "end" || !scanner.Token().EOF() {
		return nil
	}
	return d
}

var endModifiers = scan.Words("union derived derive qualifier role")

// readPlain reads `*]`, `1]`, `1..3]` or `1..*]`.
func (m *multiplicity) readPlain(scanner *scan.Scanner) bool {
	number := func(token scan.Token, many int) int {
		if n, err := strconv.Atoi(token.Value); err == nil && n <= maxBound {
			return n
		} else if token.Value == "*" {
			return many
		}
		return -1
	}
	first := scanner.Token()
	last, next := first, scanner.Token()
	interval := model.Interval{Lower: number(first, 0), Upper: number(first, model.Many)}
	if next.Value == ".." && first.Value != "*" {
		last, next = scanner.Token(), scanner.Token()
		interval.Upper = number(last, model.Many)
	}
	m.intervals, m.at = model.Multiplicity{interval}, scan.RangeOf(first).To(scan.RangeOf(last))
	return next.Value == "]" && 0 <= interval.Lower && interval.Lower <= interval.Upper
}
