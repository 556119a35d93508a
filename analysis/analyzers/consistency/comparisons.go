package consistency

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"umlls/analysis/engine/constraint"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// comparison is one in the text of an invariant.
type comparison struct {
	*expr.Apply
	in *model.Invariant
	// operator is the sign between its two sides.
	operator source.Span
	// required says that the invariant can only gain by its being true.
	required bool
}

// otherOperators lists what may have been meant by each sign, the nearest first.
var otherOperators = map[string][]string{
	"<": {"<=", ">"}, "<=": {"<", ">="}, ">": {">=", "<"}, ">=": {">", "<="},
	"=": {"<=", ">=", "<>"}, "<>": {"="}, "==": {"<=", ">=", "!="}, "!=": {"=="},
}

func comparisonsIn(invariant *model.Invariant) (found []comparison) {
	required := map[expr.Expr]bool{}
	markRequired(invariant.Code.Expr, required)
	expr.Walk(invariant.Code.Expr, func(e expr.Expr) {
		apply, applies := e.(*expr.Apply)
		if !applies || len(apply.Arguments) != 2 {
			return
		}
		left, right := apply.Arguments[0].Span(), apply.Arguments[1].Span()
		if !left.Known() || left.File != right.File || left.File != apply.At.File || left.End > right.Start {
			return
		}
		between := left.File.Text[left.End:right.Start]
		sign := strings.Trim(between, "() \t\r\n")
		if otherOperators[sign] != nil {
			start := left.End + strings.Index(between, sign)
			found = append(found, comparison{apply, invariant, left.File.Span(start, start+len(sign)), required[e]})
		}
	})
	return found
}

// markRequired marks an expression that is to be true, and those of its parts whose truth can only help it.
func markRequired(e expr.Expr, required map[expr.Expr]bool) {
	required[e] = true
	switch e := e.(type) {
	case *expr.Apply:
		if e.Op == expr.And || e.Op == expr.Or {
			markRequired(e.Arguments[0], required)
		}
		if e.Op == expr.And || e.Op == expr.Or || e.Op == expr.Implies {
			markRequired(e.Arguments[1], required)
		}
	case *expr.Loop:
		if e.Kind == expr.ForAll || e.Kind == expr.Exists {
			markRequired(e.Body, required)
		}
	}
}

// directions lists the ways in which a number may move. To tighten a bound cannot help, and its trial can take long.
func (c comparison) directions(number expr.Expr) []float64 {
	side := slices.Index(c.Arguments, number)
	below := c.Op == expr.Less || c.Op == expr.LessOrEqual
	above := c.Op == expr.Greater || c.Op == expr.GreaterOrEqual
	switch {
	case !c.required || side < 0 || !below && !above:
		return []float64{-1, 1}
	case below == (side == 1):
		return []float64{1}
	}
	return []float64{-1}
}

// replacing makes the fix that writes a part of the comparison anew.
func (c comparison) replacing(at source.Span, text string) source.Fix {
	whole := at.File.Span(min(c.At.Start, at.Start), max(c.At.End, at.End))
	after := at.File.Text[whole.Start:at.Start] + text + at.File.Text[at.End:whole.End]
	before := whole.Text()
	if len(before) > maxQuoted {
		before, after = at.Text(), text
	}
	title := fmt.Sprintf("Change `%s` to `%s` in %s", source.OneLine(before), source.OneLine(after), c.in.FullName())
	return source.Fix{Title: title, Edits: []source.Edit{{Span: at, Text: text}}}.Outer()
}

// maxQuoted is the longest comparison that a title quotes whole.
const maxQuoted = 60

// oneOf is the change that tries some texts in turn.
func (c comparison) oneOf(at source.Span, texts []string) change {
	all := change{write: func(step int64) source.Fix { return c.replacing(at, texts[step]) }}
	for i := range texts {
		all.steps = append(all.steps, int64(i))
	}
	return all
}

func (c comparison) operatorChange() change {
	signs := otherOperators[c.operator.Text()]
	if of := c.Arguments[0].Type(); c.Op == expr.Equal && of != model.Integer && of != model.Real {
		signs = signs[len(signs)-1:]
	}
	return c.oneOf(c.operator, signs)
}

// literalChanges puts another string, truth value or literal of the conflict in the place of one that is compared.
func (c comparison) literalChanges(all []comparison) (changes []change) {
	for _, side := range c.Arguments {
		own, isLiteral := side.(*expr.Literal)
		if _, isNumber := numberAt(side); !isLiteral || isNumber || own.Value == nil {
			continue
		}
		var texts constraint.Set[string]
		for _, other := range all {
			for _, operand := range other.Arguments {
				if rival, ok := operand.(*expr.Literal); ok && rival.Type() == own.Type() && !value.Equal(rival.Value, own.Value) {
					texts.Add(rival.At.Text())
				}
			}
		}
		changes = append(changes, c.oneOf(own.At, texts.List))
	}
	return changes
}

// numberChanges moves each number that is compared, or that is added to or multiplied with what is, down and up.
func (c comparison) numberChanges(landmarks []float64) (changes []change) {
	var visit func(expr.Expr)
	visit = func(e expr.Expr) {
		if n, isNumber := numberAt(e); isNumber {
			changes = append(changes, c.moving(e, n, landmarks)...)
		} else if apply, ok := e.(*expr.Apply); ok && expr.Add <= apply.Op && apply.Op <= expr.Mod {
			for _, operand := range apply.Arguments {
				visit(operand)
			}
		}
	}
	for _, side := range c.Arguments {
		visit(side)
	}
	return changes
}

// moving keeps a number's decimal places. It also keeps its sign, unless it is a whole side and the conflict has negative numbers.
func (c comparison) moving(number expr.Expr, from float64, landmarks []float64) (changes []change) {
	at := number.Span()
	_, fraction, _ := strings.Cut(at.Text(), ".")
	signed := slices.Contains(c.Arguments, number) && slices.Min(landmarks) < 0
	for _, direction := range c.directions(number) {
		unit := direction / math.Pow10(len(fraction))
		changes = append(changes, change{stepsTowards(from, unit, landmarks), true, func(step int64) source.Fix {
			// Counting in whole units keeps a zero from getting a minus sign.
			units := int64(math.Round(from/math.Abs(unit))) + step*int64(direction)
			to := float64(units) * math.Abs(unit)
			if !signed && to != 0 && (to < 0) != (from < 0) {
				return source.Fix{}
			}
			return c.replacing(at, strconv.FormatFloat(to, 'f', len(fraction), 64))
		}})
	}
	return changes
}

var plainNumber = regexp.MustCompile(`^-?\d+(\.\d+)?$`)

// maxExact bounds the numbers, in units of their last digit, that a float holds exactly, with room to move them.
const maxExact = 1e14

// numberAt gives the number that an expression is, if it is written out as one.
func numberAt(e expr.Expr) (n float64, isNumber bool) {
	apply, applies := e.(*expr.Apply)
	if _, isLiteral := e.(*expr.Literal); !isLiteral && (!applies || apply.Op != expr.Negate) {
		return 0, false
	}
	text := e.Span().Text()
	if !plainNumber.MatchString(text) || len(text) > int(math.Log10(maxExact)) {
		return 0, false
	}
	n, err := strconv.ParseFloat(text, 64)
	return n, err == nil
}
