package consistency

import (
	"fmt"
	"slices"
	"strings"

	"umlls/analysis/engine/bounds"
	"umlls/analysis/engine/constraint"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// capacity is a limit on the size of a collection, which follows from an invariant and some lemmas.
type capacity struct {
	limit, origin *model.Invariant
	lemmas        []lemma
	// stated holds the invariant, unless a lemma does.
	stated constraints
	reason string
}

// pigeonholes looks for a collection that must have more members than there are keys to tell them apart.
// It turns each uniqueness into a limit on a size, and leaves the rest to the counts or to an open scope.
func (p *premises) pigeonholes() *argument {
	var capacities []*capacity
	for _, invariant := range p.suspects {
		for _, c := range clausesOf(invariant) {
			for _, u := range uniquenessIn(c) {
				if found := p.capacityOf(u); found != nil {
					capacities = append(capacities, found)
				}
			}
		}
	}
	if capacities == nil {
		return nil
	}
	list := slices.Clone(p.list)
	for _, c := range capacities {
		list = append(list, constraint.Constraint{Invariant: c.limit})
	}
	if counted := bounds.AnyConflict(p.ctx, list); counted != nil {
		return overflow(capacities, counted.Members, counted.Dead, counted.Reason+", since ")
	}
	if !p.thorough {
		return nil
	}
	limited := footprintOf(list[len(p.list):]).Classes
	for _, c := range capacities {
		list = lessUsedUp(list, c.origin)
	}
	for _, class := range limited {
		g := goal{class: class}
		if attempt := p.proveOfPairs(list, g); attempt.proved {
			members := slices.Concat(attempt.core(), generalizationsFor(p.ctx, attempt.core(), g))
			return overflow(capacities, members, []*model.Class{class}, "there are too few values to go round, since ")
		}
	}
	return nil
}

// overflow puts what each capacity follows from in its place among the members of a conflict. It gives nil if none is there.
func overflow(capacities []*capacity, members constraints, dead []*model.Class, opening string) *argument {
	found := &argument{dead: dead}
	var reasons []string
	for _, member := range members {
		at := slices.IndexFunc(capacities, func(c *capacity) bool { return c.limit == member.Invariant })
		if at < 0 {
			found.rests = append(found.rests, member)
			continue
		}
		found.rests = append(found.rests, capacities[at].stated...)
		found.lemmas = append(found.lemmas, capacities[at].lemmas...)
		reasons = append(reasons, capacities[at].reason)
	}
	if reasons == nil {
		return nil
	}
	found.reason = opening + strings.Join(reasons, "; and ")
	return found
}

// capacityOf gives the limit that a uniqueness sets, or nil.
func (p *premises) capacityOf(u *uniqueness) *capacity {
	found := p.byRanges(u)
	if found == nil {
		found = p.bySpread(u)
	}
	if found == nil {
		return nil
	}
	found.origin = u.origin
	if u.guess == nil {
		found.stated = append(constraints{{Invariant: u.origin}}, generalizationsBetween(u.class, u.origin.Class)...)
	} else if apart, ok := p.establishBy(p.proveOfPairs, u.guess); ok {
		found.lemmas = append(found.lemmas, apart)
	} else {
		return nil
	}
	return found
}

// byRanges multiplies the ranges of the keys, of which one may be the objects of a class.
//
// Principle: members that all differ in their keys are no more than there are combinations of keys.
func (p *premises) byRanges(u *uniqueness) *capacity {
	found := &capacity{}
	// The combinations are perObject for each of some objects, and fixed more.
	var objects *model.Class
	perObject, fixed := int64(0), int64(1)
	var ranges []string
	for _, key := range u.keys {
		r := p.rangeOf(u, key)
		if r == nil || r.objects != nil && objects != nil {
			return nil
		}
		perObject *= r.count
		if r.objects != nil {
			objects, perObject = r.objects, fixed
		}
		fixed *= r.count
		if max(perObject, fixed) > maxKey {
			return nil
		}
		found.lemmas = append(found.lemmas, r.lemmas...)
		ranges = append(ranges, r.String())
	}
	most := u.literal(value.Int(fixed))
	found.reason = u.inWords() + ", which can only be " + strings.Join(ranges, ", and ")
	if objects != nil {
		all := u.integer(expr.Size, u.all(objects))
		most = u.integer(expr.Add, most, u.integer(expr.Multiply, u.literal(value.Int(perObject)), all))
	} else {
		found.reason += fmt.Sprintf(" (%d in all)", fixed)
	}
	found.limit = u.claim(u.class, u.self, u.test(expr.LessOrEqual, u.integer(expr.Size, u.collection), most))
	return found
}

// bySpread is for one integer key whose bounds are no constants.
//
// Principle: the greatest of n different integers is at least n - 1 more than the least.
func (p *premises) bySpread(u *uniqueness) *capacity {
	key := u.keys[0]
	if len(u.keys) > 1 || key.Type() != model.Integer || !p.thorough {
		return nil
	}
	defined, ok := p.establish(u.defined(key))
	if !ok {
		return nil
	}
	members, least := u.variable(u.collection.Type()), u.variable(model.Integer)
	spread := u.integer(expr.Add, u.integer(expr.Subtract, key, u.read(least)), u.literal(value.Int(1)))
	fits := u.test(expr.LessOrEqual, u.integer(expr.Size, u.read(members)), spread)
	someGreatest := u.quantified(expr.Exists, u.read(members), fits, u.member)
	someLeast := u.quantified(expr.Exists, u.read(members), u.let(least, key, someGreatest), u.member)
	limit := u.let(members, u.collection, u.test(expr.Or, u.test(expr.IsEmpty, u.read(members)), someLeast))
	reason := u.inWords() + ", and there are fewer whole numbers between its bounds"
	return &capacity{limit: u.claim(u.class, u.self, limit), lemmas: []lemma{defined}, reason: reason}
}

func (u *uniqueness) inWords() string {
	members := "the members that " + u.origin.Title() + " compares"
	if all, ok := u.collection.(*expr.AllInstances); ok {
		members = "all " + all.Class.Name + " objects"
	} else if f, object := featureAt(u.collection); variableAt(object) != nil {
		members = "the " + f.name() + " of " + source.WithArticle(u.class)
	}
	var keys []string
	for _, key := range u.keys {
		name := "the key"
		if f, object := featureAt(key); object != nil {
			name = f.name()
		}
		keys = append(keys, name)
	}
	return members + " must differ in " + source.List(keys, "or", 6)
}
