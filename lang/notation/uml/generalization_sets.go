package uml

import (
	"slices"
	"strings"
	"unicode"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/source"
	"umlls/lang/syntax/formula"
	"umlls/lang/syntax/xmi"
)

// lowerGeneralizationSets makes an invariant of each set's covering, and one of its disjointness.
func (r *reader) lowerGeneralizationSets() {
	members := map[*xmi.Element][]*xmi.Element{}
	for _, c := range r.classifiers {
		for _, link := range owned(c.Element, "generalization") {
			for _, set := range local(link, "generalizationSet") {
				members[set] = append(members[set], link)
			}
		}
	}
	for _, set := range r.generalizationSets {
		links := r.all(set, "generalization")
		whole := len(links) == len(set.References("generalization"))
		var general *model.Class
		var specials []*model.Class
		for _, link := range slices.Concat(links, members[set]) {
			super, sub := model.ObjectClass(r.types[r.one(link, "general")]), model.ObjectClass(r.types[link.Parent])
			if general == nil {
				general = super
			}
			if super == nil || sub == nil || super != general || !sub.Is(super) {
				whole = false
			} else if !slices.Contains(specials, sub) {
				specials = append(specials, sub)
			}
		}
		if set.Flag("isCovering", false) && !whole {
			r.skip(set, "the covering of", "not all its generalizations lead from a class to the same class")
		}
		if len(specials) == 0 {
			continue
		}
		f := formula.New(general, set.Place())
		if set.Flag("isCovering", false) && whole {
			r.addInvariant(setName(set, "covering"), "the covering of "+general.Name+" by "+namesOf(specials), f, covering(f, general, specials))
		}
		if set.Flag("isDisjoint", false) && len(specials) > 1 {
			r.addInvariant(setName(set, "disjoint"), "the disjointness of "+namesOf(specials), f, disjoint(f, specials))
		}
	}
}

func namesOf(classes []*model.Class) string {
	names := make([]string, len(classes))
	for i, class := range classes {
		names[i] = class.Name
	}
	return source.List(names, "and", 4)
}

// setName is such as `genderCovering`. Some tools name a set after its label, `{disjoint, complete}`, which says nothing.
func setName(set *xmi.Element, trait string) string {
	name := nameOf(set)
	if name == "" || strings.ContainsFunc(name, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) && c != '_' }) {
		return trait
	}
	return name + source.Capital(trait)
}

// covering leaves open the objects of a subclass outside the set. UML lets them be of one
// inside it as well, but an object in the core has one most specific class.
func covering(f formula.Builder, general *model.Class, specials []*model.Class) expr.Expr {
	var cases, outside []expr.Expr
	for _, special := range specials {
		cases = append(cases, f.IsKindOf(special))
	}
	for _, sub := range general.Subs {
		if !covered(sub, specials) {
			outside = append(outside, f.IsKindOf(sub))
		}
	}
	if outside != nil {
		also := f.Unknown("it is also one of those",
			"it needs an object of two subclasses of "+general.Name+" at once, and no class specializes both")
		cases = append(cases, f.Infix(f.Join(expr.Or, outside), expr.And, also))
	}
	return f.Join(expr.Or, cases)
}

// covered reports whether every object of a class is of one of some classes.
func covered(class *model.Class, by []*model.Class) bool {
	return !slices.ContainsFunc(class.Family(), func(member *model.Class) bool {
		return !member.Abstract && !slices.ContainsFunc(by, member.Is)
	})
}

func disjoint(f formula.Builder, specials []*model.Class) expr.Expr {
	kinds := make([]expr.Expr, len(specials))
	for i, special := range specials {
		kinds[i] = f.IsKindOf(special)
	}
	var apart []expr.Expr
	for i, kind := range kinds[:len(kinds)-1] {
		apart = append(apart, f.Not(f.Infix(kind, expr.And, f.Join(expr.Or, kinds[i+1:]))))
	}
	return f.Join(expr.And, apart)
}
