package executability

import (
	"maps"
	"slices"

	"umlls/analysis/constraint"
	"umlls/analysis/encode"
	"umlls/lang/action"
	"umlls/lang/expr"
	"umlls/lang/model"
	"umlls/lang/value"
)

// maxObjects is the most objects of one class in a start state.
const maxObjects = 130

// size is one closed scope to search.
type size struct {
	objects map[*model.Class]int
	values  int
	// needed says that a search which skips this size shows nothing.
	needed bool
	// cut says that some number in the model asks for more than maxObjects.
	cut bool
	// limits holds the largest constant that the operation gives an attribute or compares it with.
	limits map[*model.Property]int
}

func (a *analysis) scopeOf(s size, w *world) *encode.Scope {
	scope := &encode.Scope{Values: s.values, Characters: a.characters, Mixins: a.book.mixins, Terms: 1_000_000}
	for _, class := range w.classes.List {
		scope.Atoms = append(scope.Atoms, slices.Repeat([]*model.Class{class}, s.objects[class])...)
	}
	return scope
}

func (s size) bounds() map[string]int {
	bounds := map[string]int{}
	for class, count := range s.objects {
		bounds[class.Name] = count
	}
	return bounds
}

// sizesFor lists the scopes to search, smallest first: one, two and three objects of each class that matters,
// with all that those must be linked to, and then enough to get past each count that the rules and the actions name.
func (a *analysis) sizesFor(w *world, rules []*rule) []size {
	var sizes []size
	for n := 1; n <= 3; n++ {
		s := size{objects: map[*model.Class]int{}, values: n, needed: n < 3}
		for i, class := range w.classes.List {
			if s.objects[class] = n; i >= w.core {
				s.objects[class] = max(1, n-1)
			}
		}
		for _, parameter := range a.program.op.Parameters {
			if m := parameter.Multiplicity; m != nil && m.Lower() > 1 {
				s.raise(model.MemberOf(parameter.Type), m.Lower()+n-1)
			}
		}
		s.fitMatch(a.program.op, n-1)
		s.support(w, n-1)
		sizes = append(sizes, s)
	}
	last := sizes[len(sizes)-1]
	past := size{objects: maps.Clone(sizes[1].objects), values: 2, needed: true, limits: a.program.limits()}
	past.passCounts(a.program.expressions...)
	for _, code := range a.program.footprint.Code {
		past.passCounts(code.Expr)
	}
	for _, r := range slices.Concat(rules, w.rules.List) {
		if r.Property != nil && slices.Contains(rules, r) {
			for _, interval := range r.Property.Multiplicity {
				past.pass(model.MemberOf(r.Property.Type), interval.Lower)
				if interval.Upper != model.Many {
					past.pass(model.MemberOf(r.Property.Type), interval.Upper)
				}
			}
		} else if r.Property == nil {
			for _, code := range r.footprint().Code {
				// A limit that is not in question asks for no objects.
				if r.Invariant == nil || code != r.Invariant.Code || slices.Contains(rules, r) || !onlyLimits(code.Expr) {
					past.passCounts(code.Expr)
				}
			}
		}
	}
	past.support(w, 1)
	if past.cut || past.values > last.values || slices.ContainsFunc(w.classes.List, func(c *model.Class) bool { return past.objects[c] > last.objects[c] }) {
		return append(sizes, past)
	}
	sizes[2].needed = !maps.Equal(past.objects, sizes[1].objects) || past.values > 2
	return sizes
}

// onlyLimits reports whether a condition is made of upper limits on sizes.
func onlyLimits(x expr.Expr) bool {
	switch x := x.(type) {
	case *expr.Loop:
		return x.Kind == expr.ForAll && onlyLimits(x.Body)
	case *expr.Apply:
		switch x.Op {
		case expr.And:
			return onlyLimits(x.Arguments[0]) && onlyLimits(x.Arguments[1])
		case expr.Less, expr.LessOrEqual:
			return measured(x.Arguments[0]) != nil
		case expr.Greater, expr.GreaterOrEqual:
			return measured(x.Arguments[1]) != nil
		}
	}
	return false
}

// raise makes room for so many objects of a type, of whichever class they are.
func (s *size) raise(t model.Type, count int) (raised bool) {
	class := model.ObjectClass(t)
	if class == nil {
		return false
	}
	for _, own := range constraint.Concrete(class) {
		if known, inWorld := s.objects[own]; inWorld && known < count {
			s.objects[own], s.cut, raised = min(count, maxObjects), s.cut || count > maxObjects, raised || known < maxObjects
		}
	}
	return raised
}

// pass makes room for one more than a count of objects or values.
func (s *size) pass(t model.Type, count int) {
	if s.raise(t, count+1); model.ObjectClass(t) == nil && count > 1 {
		s.values, s.cut = max(s.values, min(count+1, maxObjects)), s.cut || count >= maxObjects
	}
}

// passCounts makes room past each constant that the size of a collection is compared with.
func (s *size) passCounts(roots ...expr.Expr) {
	for _, root := range roots {
		expr.Walk(root, func(x expr.Expr) {
			if !isComparison(x) {
				return
			}
			counted, largest := s.countsIn(x)
			for _, t := range counted {
				s.pass(t, largest)
			}
		})
	}
}

func isComparison(x expr.Expr) bool {
	apply, ok := x.(*expr.Apply)
	return ok && (apply.Op == expr.Equal || apply.Op == expr.NotEqual || expr.Less <= apply.Op && apply.Op <= expr.GreaterOrEqual)
}

// limits finds the constants that an attribute stands for where a size is compared with it, as in `capacity := 5`.
func (p *program) limits() map[*model.Property]int {
	limits := map[*model.Property]int{}
	note := func(attribute *model.Property, x expr.Expr) {
		_, largest := new(size).countsIn(x)
		if isComparison(x) && largest > 1 {
			// The attribute may have to lie above the constant.
			largest++
		}
		limits[attribute] = max(limits[attribute], largest)
	}
	for _, at := range p.steps {
		if set, ok := at.stmt.(*action.Set); ok {
			note(set.Property, set.Value)
		}
	}
	roots := slices.Clip(p.expressions)
	for _, code := range p.footprint.Code {
		roots = append(roots, code.Expr)
	}
	for _, root := range roots {
		expr.Walk(root, func(x expr.Expr) {
			if !isComparison(x) {
				return
			}
			expr.Children(x, func(side expr.Expr) {
				if read, ok := side.(*expr.Attribute); ok {
					note(read.Property, x)
				}
			})
		})
	}
	return limits
}

// countsIn gives the member types of the collections that some arithmetic measures, and its largest constant.
func (s *size) countsIn(x expr.Expr) (counted []model.Type, largest int) {
	switch x := x.(type) {
	case *expr.Literal:
		n, _ := x.Value.(value.Int)
		return nil, int(min(n, 2*maxObjects))
	case *expr.Call:
		if query := x.Operation.Query; query != nil {
			return measured(query.Expr), 0
		}
	case *expr.Attribute:
		if derive := x.Property.Derive; derive != nil {
			return measured(derive.Expr), 0
		}
		return nil, s.limits[x.Property]
	case *expr.Apply:
		if counted = measured(x); counted != nil {
			return counted, 0
		}
		for _, argument := range x.Arguments {
			more, constant := s.countsIn(argument)
			counted, largest = append(counted, more...), max(largest, constant)
		}
	}
	return counted, largest
}

func measured(x expr.Expr) []model.Type {
	if size, ok := x.(*expr.Apply); ok && (size.Op == expr.Size || size.Op == expr.Count) {
		return []model.Type{model.MemberOf(size.Arguments[0].Type())}
	}
	return nil
}

// support makes room for the partners that multiplicities demand, and for some to spare.
func (s *size) support(w *world, spare int) {
	// Subclasses make these sums overshoot, and round a circle of associations they would never settle.
	const passes = 3
	for pass, raised := 0, true; raised && pass < passes; pass++ {
		raised = false
		for _, r := range w.rules.List {
			end := r.Property
			if end == nil || end.Multiplicity.Lower() == 0 {
				continue
			}
			need := end.Multiplicity.Lower()
			if need > 1 {
				need += spare
			}
			if a := end.Association; a != nil && len(a.Ends) == 2 && end.Opposite().Multiplicity.Upper() != model.Many {
				near, most := end.Opposite(), 0
				for _, own := range constraint.Concrete(near.Class()) {
					most = max(most, s.objects[own])
				}
				share := max(1, near.Multiplicity.Upper())
				need = max(need, (most*end.Multiplicity.Lower()+share-1)/share)
			}
			if raised = s.raise(model.MemberOf(end.Type), need) || raised; end.Association != nil && end.Association.Class != nil {
				s.raise(end.Association.Class, need)
			}
		}
	}
}
