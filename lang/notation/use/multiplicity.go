package use

import (
	"strconv"
	"strings"

	"umlls/lang/core/model"
	"umlls/lang/scan"
	"umlls/lang/source"
)

// maxBound is the greatest number in a multiplicity, as in USE.
const maxBound = 1<<31 - 1

type multiplicity struct {
	intervals model.Multiplicity
	at        source.Range
}

// Parse reads `1`, `*`, `0..1`, `2..*` or a list of those.
func (m *multiplicity) Parse(tokens *scan.Tokens) error {
	m.at.Start = tokens.Peek().Pos.Offset
	for more := true; more; more = scan.Accept(tokens, ",") {
		first := *tokens.Peek()
		lower, err := bound(tokens)
		upper := lower
		if err == nil && scan.Accept(tokens, "..") {
			upper, err = bound(tokens)
		} else if lower == model.Many {
			lower = 0
		}
		if err != nil {
			return err
		}
		m.at.End = scan.RangeOf(scan.Last(tokens)).End
		if lower > upper || lower == model.Many {
			return &scan.Error{
				At:      source.Range{Start: first.Pos.Offset, End: m.at.End},
				Message: "the lower bound of a multiplicity must be a number that is not above the upper bound",
			}
		}
		m.intervals = append(m.intervals, model.Interval{Lower: lower, Upper: upper})
	}
	return nil
}

func bound(tokens *scan.Tokens) (int, *scan.Error) {
	if scan.Accept(tokens, "*") {
		return model.Many, nil
	}
	if letter := *tokens.Peek(); strings.EqualFold(letter.Value, "n") || strings.EqualFold(letter.Value, "m") || letter.Value == "many" {
		err := scan.Errorf(letter, "a multiplicity writes `*` for any number, not `%s`", letter.Value)
		err.Mend, err.Sure = "*", true
		return 0, err
	}
	if tokens.Peek().Type != scan.Int {
		return 0, scan.Expected(tokens, "a number", "`*`")
	}
	token := *tokens.Next()
	n, err := strconv.Atoi(token.Value)
	if err != nil || n > maxBound {
		return 0, scan.Errorf(token, "a multiplicity can be at most %d; write `*` for no upper bound", maxBound)
	}
	return n, nil
}
