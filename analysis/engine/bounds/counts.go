package bounds

import (
	"context"
	"math"
	"math/big"
	"slices"

	"umlls/analysis/engine/constraint"
	"umlls/lang/core/model"
	"umlls/solver/lia"
	"umlls/solver/rat"
)

// Counts is how many objects each class has, in some state where all have one.
type Counts struct {
	// Total counts the objects of subclasses too.
	Total map[*model.Class]*big.Int
	// Own counts direct instances. It stops at math.MaxInt32.
	Own map[*model.Class]int
	// Least says that no smaller counts would do.
	Least bool
}

// system is some rules, for a state in which each of some classes has an object.
type system struct {
	lia.Problem
	classes []*model.Class
	total   map[*model.Class]lia.Var
	own     map[*model.Class][]lia.Term
}

const background = -1

// newSystem tags each rule with its index.
func newSystem(rules []*rule, present []*model.Class) *system {
	s := &system{total: make(map[*model.Class]lia.Var, len(present)), own: make(map[*model.Class][]lia.Term, len(present))}
	s.Reserve(2*len(present) + len(rules)/2)
	s.Steps = 2_000_000 + 200*int64(len(rules))
	for _, class := range present {
		s.Add(lia.Constraint{Terms: []lia.Term{s.totalOf(class).Times(1)}, Bound: rat.Int(1), Tag: background})
	}
	for i, r := range rules {
		if len(r.terms) == 1 && r.terms[0].factor == 1 && r.bound <= 1 && r.modulus == 0 {
			continue
		}
		c := lia.Constraint{Terms: make([]lia.Term, 0, len(r.terms)), Bound: rat.Int(r.bound), Tag: i}
		for _, t := range r.terms {
			c.Terms = append(c.Terms, s.totalOf(t.class).Times(t.factor))
		}
		if r.modulus != 0 {
			c.Terms = append(c.Terms, s.NewInt().Times(r.modulus))
			c.Relation = lia.Equal
		}
		s.Add(c)
	}
	return s
}

// totalOf makes the variable of a class, and says that its own objects are what its descendants leave of that.
func (s *system) totalOf(class *model.Class) lia.Var {
	if v, known := s.total[class]; known {
		return v
	}
	v := s.NewInt()
	s.total[class] = v
	s.classes = append(s.classes, class)
	own := []lia.Term{v.Times(1)}
	if len(class.Subs) > 0 {
		// In a tree this comes to the class less its children. With multiple inheritance it counts no object twice.
		factors := map[*model.Class]int64{}
		family := class.Family()[1:]
		for _, descendant := range family {
			s.totalOf(descendant)
		}
		for _, descendant := range family {
			factors[descendant] = -1
		}
		for _, descendant := range topDown(family) {
			for _, ancestor := range descendant.Lineage()[1:] {
				factors[descendant] -= factors[ancestor]
			}
			if factors[descendant] != 0 {
				own = append(own, s.total[descendant].Times(factors[descendant]))
			}
		}
	}
	s.own[class] = own
	relation := lia.AtLeast
	if class.Abstract {
		relation = lia.Equal
	}
	s.Add(lia.Constraint{Terms: own, Relation: relation, Tag: background})
	return v
}

func (s *system) minimise(ctx context.Context) (*Counts, lia.Result) {
	objective := make([]lia.Term, len(s.classes))
	for i, class := range s.classes {
		objective[i] = s.total[class].Times(1)
	}
	result := s.Minimize(ctx, objective)
	if result.Status != lia.Feasible {
		return nil, result
	}
	counts := &Counts{Total: map[*model.Class]*big.Int{}, Own: map[*model.Class]int{}, Least: result.Optimal}
	for _, class := range s.classes {
		counts.Total[class] = result.Values[s.total[class]].Big().Num()
		var own rat.Rat
		for _, t := range s.own[class] {
			own = own.Add(t.Coef.Mul(result.Values[t.Var]))
		}
		if n, fits := own.Int64(); fits && n < math.MaxInt32 {
			counts.Own[class] = int(n)
		} else {
			counts.Own[class] = math.MaxInt32
		}
	}
	return counts, result
}

// AtLeast gives the least counts in which some classes have at least so many objects of their own, or nil if none are found.
func (a *Analysis) AtLeast(ctx context.Context, own map[*model.Class]int) *Counts {
	s := newSystem(a.rules, a.Classes)
	for _, class := range a.Classes {
		if own[class] > 0 {
			s.Add(lia.Constraint{Terms: s.own[class], Bound: rat.Int(int64(own[class])), Tag: background})
		}
	}
	counts, _ := s.minimise(ctx)
	return counts
}

// mentioned lists the classes that some rules speak of.
func mentioned(rules []*rule) []*model.Class {
	var classes constraint.Set[*model.Class]
	for _, r := range rules {
		classes.Add(r.when...)
		for _, t := range r.terms {
			classes.Add(t.class)
		}
	}
	return classes.List
}

// topDown puts each class after its ancestors.
func topDown(classes []*model.Class) []*model.Class {
	return slices.SortedStableFunc(slices.Values(classes), func(a, b *model.Class) int { return len(a.Lineage()) - len(b.Lineage()) })
}
