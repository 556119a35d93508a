package states

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"umlls/analysis/engine/cause"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/state"
	"umlls/lang/core/value"
)

// maxPadding bounds the length of a string that is made up to meet a size.
const maxPadding = 64

// stored gives the attribute that a node reads, if the state holds its value.
func stored(n *cause.Node) *model.Property {
	if x, ok := n.Expr.(*expr.Attribute); ok && n.Read != nil && x.Property.Derive == nil {
		return x.Property
	}
	return nil
}

func set(object *value.Object, attribute *model.Property, v value.Value) way {
	return way{{Change: state.Change{Kind: state.SetValue, Object: object, Attribute: attribute, Value: v}}}
}

// become gives the ways to make an expression have a value.
func (p *proposer) become(n *cause.Node, target value.Value) []way {
	if p.exhausted() || value.IsInvalid(target) || value.Equal(n.Value, target) {
		return nil
	}
	if attribute := stored(n); attribute != nil {
		if v, fits := p.fitted(target, attribute.Type); fits {
			return []way{set(n.Read.Object, attribute, v)}
		}
		return nil
	}
	if inner := body(n); inner != nil {
		return p.become(inner, target)
	}
	switch x := n.Expr.(type) {
	case *expr.Navigate:
		return p.replaceMembers(n, members(target))
	case *expr.Apply:
		if _, isBoolean := target.(value.Bool); isBoolean {
			return p.turn(n)
		}
		goal := value.AsRat(target)
		operands := p.operands(n, x)
		if goal != nil && operands != nil {
			return p.invert(n, x.Op, operands[0], operands[len(operands)-1], goal)
		}
	}
	return nil
}

func (p *proposer) becomeOneOf(n *cause.Node, targets []value.Value) []way {
	return either(each(targets[:min(len(targets), maxWays)], func(target value.Value) []way { return p.become(n, target) })...)
}

// invert solves an arithmetic operation for each of its operands.
func (p *proposer) invert(n *cause.Node, op expr.Op, first, last *cause.Node, goal *big.Rat) []way {
	solve := func(unknown *cause.Node, by func(z, a, b *big.Rat) *big.Rat, a, b *big.Rat) []way {
		if a == nil || b == nil || b.Sign() == 0 && (op == expr.Multiply || op == expr.Divide) {
			return nil
		}
		return p.become(unknown, number(by(new(big.Rat), a, b)))
	}
	left, right := value.AsRat(first.Value), value.AsRat(last.Value)
	switch op {
	case expr.Add:
		return either(solve(first, (*big.Rat).Sub, goal, right), solve(last, (*big.Rat).Sub, goal, left))
	case expr.Subtract:
		return either(solve(first, (*big.Rat).Add, goal, right), solve(last, (*big.Rat).Sub, left, goal))
	case expr.Multiply:
		return either(solve(first, (*big.Rat).Quo, goal, right), solve(last, (*big.Rat).Quo, goal, left))
	case expr.Divide, expr.Div:
		return solve(first, (*big.Rat).Mul, goal, right)
	case expr.Negate:
		return solve(first, (*big.Rat).Sub, new(big.Rat), goal)
	case expr.Abs, expr.Floor, expr.Round, expr.Min, expr.Max:
		return either(p.become(first, number(goal)), p.become(last, number(goal)))
	case expr.Sum, expr.Mod:
		if now := value.AsRat(n.Value); now != nil {
			return p.shift(first, new(big.Rat).Sub(goal, now))
		}
	case expr.Size, expr.Length:
		if size, whole := number(goal).(value.Int); whole && size >= 0 && op == expr.Size {
			return p.resize(first, int(size))
		} else if whole && size >= 0 {
			return p.pad(first, int(size))
		}
	}
	return nil
}

// shift adds to a number, or to one of the terms that an iterator collects.
func (p *proposer) shift(n *cause.Node, by *big.Rat) []way {
	_, terms := partsOf(n)
	if terms == nil {
		terms = []*cause.Node{n}
	}
	return either(each(terms, func(term *cause.Node) []way {
		if now := value.AsRat(term.Value); now != nil {
			return p.become(term, number(now.Add(now, by)))
		}
		return nil
	})...)
}

// pad cuts or fills a string to a length. One that is missing starts from its object's name.
func (p *proposer) pad(n *cause.Node, length int) []way {
	text, _ := n.Value.(value.String)
	if text == "" && n.Read != nil {
		text = value.String(n.Read.Object.Name)
		if length == 1 {
			return append(p.become(n, text), p.become(n, value.String([]rune(text)[:1]))...)
		}
	}
	letters := []rune(text)
	if length > len(letters)+maxPadding {
		return nil
	}
	return p.become(n, value.String(string(letters[:min(length, len(letters))])+strings.Repeat("x", max(0, length-len(letters)))))
}

// pass gives the ways to make a number reach a bound or, if strict, go beyond it in a direction.
func (p *proposer) pass(n *cause.Node, bound value.Value, direction int, strict bool) (ways []way) {
	if !strict {
		ways = p.become(n, bound)
	}
	limit := value.AsRat(bound)
	if limit == nil {
		return ways
	}
	// The next whole number comes first. A Real that has a second bound may need less.
	whole := new(big.Rat).SetInt(new(big.Int).Div(limit.Num(), limit.Denom()))
	if direction > 0 || limit.IsInt() {
		whole.Add(whole, big.NewRat(int64(direction), 1))
	}
	ways = append(ways, p.become(n, number(whole))...)
	return append(ways, p.become(n, number(limit.Add(limit, big.NewRat(int64(direction), 100))))...)
}

// differ gives the ways to make an expression have some other value, and not null.
func (p *proposer) differ(n *cause.Node) []way {
	if p.exhausted() {
		return nil
	}
	if attribute := stored(n); attribute != nil {
		return p.otherValues(n.Read.Object, attribute)
	}
	if inner := body(n); inner != nil {
		return p.differ(inner)
	}
	if x, ok := n.Expr.(*expr.Navigate); ok && n.Read != nil {
		if len(members(n.Value)) == 0 {
			return p.moreLinks(n.Read.Object, x.Role, 1)
		}
		return either(each(p.partners(n.Read.Object, x.Role), func(partner *value.Object) []way { return p.become(n, partner) })...)
	}
	if now := value.AsRat(n.Value); now != nil {
		return either(p.pass(n, n.Value, 1, true), p.pass(n, n.Value, -1, true))
	}
	return either(each(n.Children, p.differ)...)
}

func (p *proposer) otherValues(object *value.Object, attribute *model.Property) (ways []way) {
	var choices []value.Value
	switch of := attribute.Type.(type) {
	case *model.Enum:
		for _, literal := range of.Literals {
			choices = append(choices, value.Enum{Literal: literal})
		}
	case *model.Class:
		choices = p.state.Extent(of).Members
	default:
		if of != model.Boolean {
			open := set(object, attribute, nil)
			open[0].fresh = true
			return []way{open}
		}
		choices = []value.Value{value.False, value.True}
	}
	for _, choice := range choices {
		if len(ways) < maxWays && !value.Equal(choice, p.state.Value(object, attribute)) {
			ways = append(ways, set(object, attribute, choice))
		}
	}
	return ways
}

// settled chooses the values that a way leaves open. It gives nil if there is none to choose.
func (p *proposer) settled(w way) []state.Change {
	var changes []state.Change
	for _, s := range w {
		if s.fresh {
			var taken []value.Value
			for _, other := range p.state.Extent(s.Attribute.Owner).Members {
				taken = append(taken, p.state.Value(other.(*value.Object), s.Attribute))
			}
			for _, earlier := range changes {
				if earlier.Attribute == s.Attribute {
					taken = append(taken, earlier.Value)
				}
			}
			s.Value = p.unused(s.Attribute.Type, s.Object, p.state.Value(s.Object, s.Attribute), taken)
			if s.Value == nil {
				return nil
			}
		}
		changes = append(changes, s.Change)
	}
	return changes
}

// unused makes up a value that is not taken: the number after the greatest, or a string like the present one. It may give nil.
func (p *proposer) unused(of model.Type, holder *value.Object, now value.Value, taken []value.Value) value.Value {
	if model.IsNumber(of) {
		greatest := new(big.Rat)
		for _, v := range taken {
			if n := value.AsRat(v); n != nil && n.Cmp(greatest) > 0 {
				greatest = n
			}
		}
		v, _ := p.fitted(number(greatest.Add(greatest, big.NewRat(1, 1))), of)
		return v
	}
	used := value.Collect(model.Set, slices.Clone(taken))
	if enum, ok := of.(*model.Enum); ok {
		for _, literal := range enum.Literals {
			if v := (value.Enum{Literal: literal}); !used.Has(v) {
				return v
			}
		}
	}
	if of != model.String {
		return nil
	}
	stem, _ := now.(value.String)
	if stem == "" {
		stem = value.String(holder.Name)
	}
	text := stem
	if strings.TrimRight(string(stem), "0123456789") != string(stem) {
		stem += "_"
	}
	for n := 2; used.Has(text); n++ {
		text = stem + value.String(strconv.Itoa(n))
	}
	return text
}

// fitted gives a value as an attribute of some type would hold it.
func (p *proposer) fitted(v value.Value, of model.Type) (value.Value, bool) {
	if n := value.AsRat(v); n != nil && of == model.Real {
		if !p.floats {
			return value.Exactly(n), true
		}
		f, _ := n.Float64()
		return value.Real(f), !math.IsInf(f, 0)
	} else if n != nil {
		return number(n), n.IsInt() && model.IsNumber(of)
	}
	return v, v == nil || model.Conforms(value.TypeOf(v), of)
}

func number(n *big.Rat) value.Value {
	if n.IsInt() {
		return value.Integer(new(big.Int).Set(n.Num()))
	}
	return value.Exactly(new(big.Rat).Set(n))
}
