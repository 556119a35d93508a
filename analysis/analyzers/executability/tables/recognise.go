package tables

import (
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/repair"
	"umlls/lang/core/value"
)

// reader finds the rules in claims about the objects of a class.
type reader struct {
	invariant *model.Invariant
	context   *model.Class
	subject   *model.Variable
}

// OfInvariant lists the rules that an invariant is made of. What fits no kind is a rule of the kind Other.
func OfInvariant(invariant *model.Invariant) []Rule {
	r := reader{invariant: invariant, context: invariant.Class}
	inputs := invariant.Code.Inputs
	whole := claim{invariant.Code.Expr, true}
	switch {
	case invariant.Existential:
	case len(inputs) == 1:
		r.subject = inputs[0]
		return r.rules(whole)
	case len(inputs) == 2:
		if key := keyOf(whole, inputs[0], inputs[1]); key != nil {
			return r.one(Rule{Kind: Identifier, Property: key, Classes: []*model.Class{r.context}})
		}
	}
	return r.one(Rule{})
}

func (r reader) one(rule Rule) []Rule {
	rule.Invariant, rule.Context = r.invariant, r.context
	return []Rule{rule}
}

func (r reader) rules(whole claim) []Rule {
	var rules []Rule
	for _, part := range whole.parts(true) {
		found := r.one(Rule{})
		for _, read := range []func(claim) []Rule{r.count, r.value, r.classes, r.identifier, r.relation, r.forEachObject} {
			if some := read(part); some != nil {
				found = some
				break
			}
		}
		rules = append(rules, found...)
	}
	return rules
}

// forEachObject reads a claim that goes over the context's objects itself, in place of `self`.
func (r reader) forEachObject(c claim) []Rule {
	loop, body := c.universal()
	if loop == nil || len(loop.Variables) != 1 || extent(loop.Source) != r.context || expr.Uses(loop.Body, r.subject) {
		return nil
	}
	r.subject = loop.Variables[0]
	return r.rules(body)
}

func extent(e expr.Expr) *model.Class {
	if all, ok := e.(*expr.AllInstances); ok {
		return all.Class
	}
	return nil
}

// counted reads a claim as bounds on the size of a collection.
func (c claim) counted() (things expr.Expr, lower, upper int) {
	if of := c.tests(expr.NotEmpty); of != nil {
		return of[0], 1, model.Many
	} else if of := c.tests(expr.IsEmpty); of != nil {
		return of[0], 0, 0
	} else if of := c.tests(expr.IsDefined); of != nil && !model.IsCollection(of[0].Type()) {
		return of[0], 1, model.Many
	}
	op, left, right := c.comparison()
	literal, ok := right.(*expr.Literal)
	if !ok {
		return nil, 0, 0
	}
	if literal.Value == nil && op == expr.NotEqual && !model.IsCollection(left.Type()) {
		return left, 1, model.Many
	}
	n, whole := literal.Value.(value.Int)
	bounds, known := map[expr.Op][2]int{
		expr.Less: {0, int(n) - 1}, expr.LessOrEqual: {0, int(n)}, expr.Equal: {int(n), int(n)},
		expr.Greater: {int(n) + 1, model.Many}, expr.GreaterOrEqual: {int(n), model.Many},
	}[op]
	if of := repair.Operands(left, expr.Size); of != nil && whole && known {
		return of[0], bounds[0], bounds[1]
	}
	return nil, 0, 0
}

func (r reader) count(c claim) []Rule {
	things, lower, upper := c.counted()
	rule := Rule{Property: featureOf(things, r.subject)}
	least := MinLinks
	most := MaxLinks
	switch class := extent(things); {
	case class != nil:
		rule.Classes = []*model.Class{class}
		least = MinObjects
		most = MaxObjects
	case rule.Property == nil:
		return nil
	case rule.Property.Association == nil:
		least = Mandatory
		most = Other
	}
	var rules []Rule
	rule.Kind = least
	rule.Bound = lower
	if lower > 0 {
		rules = r.one(rule)
	}
	rule.Kind = most
	rule.Bound = upper
	if upper < model.Many {
		rules = append(rules, r.one(rule)...)
	}
	return rules
}

func (r reader) value(c claim) []Rule {
	_, left, right := c.comparison()
	if p := featureOf(left, r.subject); p != nil && p.Association == nil && isConstant(right) {
		return r.one(Rule{Kind: ValueComparison, Property: p})
	}
	return nil
}

// classes reads "is one of these" and "is not both of these".
func (r reader) classes(c claim) []Rule {
	if sides := repair.Operands(c.Expr, expr.Xor); sides != nil && c.holds {
		either := r.classes(claim{repair.Any(sides...), true})
		both := r.classes(claim{repair.All(sides...), false})
		if either == nil || both == nil {
			return nil
		}
		return append(either, both...)
	}
	var is, isNot []*model.Class
	for _, choice := range c.parts(false) {
		for _, part := range choice.parts(true) {
			test, ok := part.Expr.(*expr.TypeTest)
			if !ok || test.Op != expr.IsKindOf && test.Op != expr.IsTypeOf || !isVariable(test.Source, r.subject) {
				return nil
			}
			if class, ok := test.Target.(*model.Class); !ok {
				return nil
			} else if part.holds {
				is = append(is, class)
			} else {
				isNot = append(isNot, class)
			}
		}
	}
	switch {
	case len(isNot) > 1 && len(is) == 0:
		return r.one(Rule{Kind: Disjoint, Classes: isNot})
	case len(is) == 0 && isNot[0] == r.context && len(r.context.Subs) > 0:
		return r.one(Rule{Kind: Covering, Classes: r.context.Subs})
	case len(is) > 0 && len(isNot) <= 1:
		return r.one(Rule{Kind: Covering, Classes: is})
	}
	return nil
}

func (r reader) identifier(c claim) []Rule {
	loop, ok := c.Expr.(*expr.Loop)
	if !ok || extent(loop.Source) == nil {
		return nil
	}
	class := extent(loop.Source)
	each := loop.Variables[0]
	var key *model.Property
	switch all, body := c.universal(); {
	case loop.Kind == expr.IsUnique && c.holds:
		key = featureOf(loop.Body, each)
	case loop.Kind == expr.One && c.holds && class == r.context:
		key = sharedKey(claim{loop.Body, true}, each, r.subject)
	case all != nil && len(loop.Variables) == 2:
		key = keyOf(body, each, loop.Variables[1])
	case all != nil:
		if inner, pair := body.universal(); inner != nil && extent(inner.Source) == class {
			key = keyOf(pair, each, inner.Variables[0])
		} else if class == r.context {
			key = keyOf(body, each, r.subject)
		}
	}
	if key == nil || key.Association != nil {
		return nil
	}
	return r.one(Rule{Kind: Identifier, Property: key, Classes: []*model.Class{class}})
}

// keyOf reads "a and b are one object, or differ in an attribute", and gives the attribute.
func keyOf(c claim, a, b *model.Variable) *model.Property {
	choices := c.parts(false)
	for i := 0; i < 2 && len(choices) == 2; i++ {
		if equates(choices[i], a, b) {
			return sharedKey(choices[1-i].negated(), a, b)
		}
	}
	return nil
}

func equates(c claim, a, b *model.Variable) bool {
	sides := c.tests(expr.Equal)
	return sides != nil && (isVariable(sides[0], a) && isVariable(sides[1], b) || isVariable(sides[0], b) && isVariable(sides[1], a))
}

// sharedKey reads "a and b agree in an attribute".
func sharedKey(c claim, a, b *model.Variable) *model.Property {
	sides := c.tests(expr.Equal)
	for i := range sides {
		if key := featureOf(sides[i], a); key != nil && key == featureOf(sides[1-i], b) && key.Association == nil {
			return key
		}
	}
	return nil
}
