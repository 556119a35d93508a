package consistency

import (
	"slices"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
)

// uniqueness says that, with each object of a class as self, no two members of a collection agree on all of some keys.
type uniqueness struct {
	*phrasing
	class *model.Class
	// The collection reads no variable but self, and the keys none but that and member.
	self, member *model.Variable
	collection   expr.Expr
	keys         []expr.Expr
	// guess, if set, is the claim that has to be proved first. Else the invariant says it in so many words.
	guess *model.Invariant
}

// uniquenessIn lists what a clause says, or seems to say, about members that must differ.
func uniquenessIn(c clause) (found []*uniqueness) {
	self := c.variables[0]
	if loop, ok := c.body.(*expr.Loop); ok && loop.Kind == expr.IsUnique && len(loop.Variables) == 1 && expr.Closed(loop, self) {
		keys := []expr.Expr{loop.Body}
		if tuple, ok := loop.Body.(*expr.Construct); ok && tuple.Class == nil {
			keys = tuple.Parts
		}
		return []*uniqueness{{phrasingFor(c.origin), c.class, self, loop.Variables[0], loop.Source, keys, nil}}
	}
	for _, pair := range comparedPairs(c.body) {
		p := phrasingFor(c.origin)
		collection := p.all(c.class)
		expr.Walk(c.body, func(e expr.Expr) {
			if loop, ok := e.(*expr.Loop); ok && slices.ContainsFunc(loop.Variables, pair.has) && expr.Closed(loop.Source, self) {
				collection = loop.Source
			}
		})
		// In a bag, one object can be there twice and still differ from all the others.
		if of, ok := collection.Type().(*model.Collection); ok && of.Kind.Unique() && pair.fits(model.ObjectClass(of.Member)) {
			found = append(found, pairwise(p, c, collection, pair.features))
		}
	}
	return found
}

// comparedPair is two variables, with the features by which their objects are compared.
type comparedPair struct {
	first, second *model.Variable
	features      []feature
}

func (c *comparedPair) has(v *model.Variable) bool { return v == c.first || v == c.second }

// fits reports whether the objects of a class have the features.
func (c *comparedPair) fits(class *model.Class) bool {
	return class != nil && (model.Conforms(class, c.first.Type) || model.Conforms(class, c.second.Type))
}

func comparedPairs(body expr.Expr) (pairs []*comparedPair) {
	expr.Walk(body, func(e expr.Expr) {
		comparison, ok := e.(*expr.Apply)
		if !ok || !comparison.Op.Compares() {
			return
		}
		f, left := featureAt(comparison.Arguments[0])
		other, right := featureAt(comparison.Arguments[1])
		first, second := variableAt(left), variableAt(right)
		if first == nil || second == nil || first == second || !f.same(other) {
			return
		}
		at := slices.IndexFunc(pairs, func(known *comparedPair) bool { return known.has(first) && known.has(second) })
		if at < 0 {
			pairs = append(pairs, &comparedPair{first, second, []feature{f}})
		} else if !slices.ContainsFunc(pairs[at].features, f.same) {
			pairs[at].features = append(pairs[at].features, f)
		}
	})
	return pairs
}

// pairwise guesses that any two members of a set differ in one of some features.
func pairwise(p *phrasing, c clause, set expr.Expr, features []feature) *uniqueness {
	memberType := model.MemberOf(set.Type())
	first, second := p.variable(memberType), p.variable(memberType)
	u := &uniqueness{phrasing: p, class: c.class, self: c.variables[0], member: first, collection: set}
	apart := p.test(expr.Equal, p.read(first), p.read(second))
	for _, f := range features {
		u.keys = append(u.keys, p.feature(f, first))
		apart = p.test(expr.Or, apart, p.test(expr.NotEqual, p.feature(f, first), p.feature(f, second)))
	}
	u.guess = p.claim(c.class, u.self, p.quantified(expr.ForAll, set, apart, first, second))
	return u
}

// ofEach claims that a test is true of a key of each member.
func (u *uniqueness) ofEach(key expr.Expr, test func(key expr.Expr) expr.Expr) *model.Invariant {
	named := u.variable(key.Type())
	return u.claim(u.class, u.self, u.quantified(expr.ForAll, u.collection, u.let(named, key, test(u.read(named))), u.member))
}

// ofEachDefined claims that a test is true of a key wherever that is defined.
func (u *uniqueness) ofEachDefined(key expr.Expr, test func(key expr.Expr) expr.Expr) *model.Invariant {
	return u.ofEach(key, func(key expr.Expr) expr.Expr { return u.test(expr.Or, u.test(expr.IsUndefined, key), test(key)) })
}
