package drawn

import (
	"slices"

	"umlls/lang/core/model"
	"umlls/lang/source"
)

// shareValues frees the end of those who hold a value: it has no identity, so nothing counts its holders and no whole owns it.
func shareValues(a *model.Association, ends []End, elements []*element) {
	for holder := range ends {
		held := 1 - holder
		leadsThere := a.Kind != model.PlainAssociation && holder == 0 || ends[held].Tip == Arrow && ends[holder].Tip != Arrow
		leadsBack := a.Kind != model.PlainAssociation && held == 0
		if elements[held].isValue && (leadsThere || !elements[holder].isValue && !leadsBack) {
			a.Kind, a.Ends[holder].Multiplicity = model.PlainAssociation, anyNumber
			return
		}
	}
}

// shareFields serves the tools that draw each field of a program as `"1" *--> "1"`. Where several such lines lead to
// one class, they cannot all be compositions, and the `1` at the diamond is only the object that has the field.
func (l *lowerer) shareFields(compositions []*model.Association) {
	holders := map[*model.Class]int{}
	compositions = slices.DeleteFunc(compositions, func(a *model.Association) bool { return !a.Ends[0].Multiplicity.IsOne() })
	for _, a := range compositions {
		holders[a.Ends[1].Class()]++
	}
	for _, a := range compositions {
		if holders[a.Ends[1].Class()] > 1 {
			a.Kind, a.Ends[0].Multiplicity = model.PlainAssociation, anyNumber
			l.report.Add(source.SkipPart(a.At, "the diamond and its `1` in", a.Name,
				"it takes several `*-->` to one class for the fields of a program, which can share an object"))
		}
	}
}

// needsWhole reports whether each part of an association must have a whole in it.
func needsWhole(a *model.Association) bool {
	return a.Kind != model.PlainAssociation && a.Ends[0].Multiplicity.Lower() > 0
}

// chooseWholes serves a document that draws `"1" *--` from several classes to one. Its author means that a part
// has one of those wholes. UML asks for all of them at once, which is worth a warning and no failed check.
func (l *lowerer) chooseWholes() {
	isOwning := func(a *model.Association) bool { return a.Kind == model.Composition && a.Ends[0].Multiplicity.IsOne() }
	owning := slices.DeleteFunc(slices.Clone(l.model.Associations), func(a *model.Association) bool { return !isOwning(a) })
	wholes := map[*model.Class]int{}
	for _, a := range owning {
		for _, part := range a.Ends[1].Class().Family() {
			wholes[part]++
		}
	}
	for _, a := range owning {
		whole, parts := a.Ends[0], a.Ends[1].Class().Family()
		shared := slices.IndexFunc(parts, func(part *model.Class) bool { return wholes[part] > 1 })
		if shared < 0 {
			continue
		}
		whole.Multiplicity = model.Multiplicity{{Lower: 0, Upper: 1}}
		d := source.Warningf(whole.MultiplicityAt, source.Unsupported,
			"this `1` of %s is checked as `0..1`: %s is a part in %d compositions, and can have a whole in only one of them",
			a.Name, source.WithArticle(parts[shared].Name), wholes[parts[shared]])
		if edits := whole.SetMultiplicity(whole.Multiplicity); edits != nil {
			d.Fixes = []source.Fix{{Title: "Change to `0..1`", Preferred: true, Edits: edits}}
		}
		l.report.Add(d)
	}
}

// allowRings makes a plain association of each hollow diamond that may force an object to be a part of itself.
// The core forbids that for every aggregation, as USE does, but UML 2.5 only for a composition.
func (l *lowerer) allowRings() {
	wholes := map[*model.Class][]*model.Class{}
	for _, a := range l.model.Associations {
		if needsWhole(a) {
			for _, part := range a.Ends[1].Class().Family() {
				wholes[part] = append(wholes[part], a.Ends[0].Class())
			}
		}
	}
	for _, a := range l.model.Associations {
		if a.Kind == model.Aggregation && needsWhole(a) && leadsTo(wholes, a.Ends[0].Class(), a.Ends[1].Class()) {
			a.Kind = model.PlainAssociation
			l.report.Add(source.SkipPart(a.At, "the diamond of", a.Name,
				"each part needs a whole that is a part again, and only a filled diamond forbids such a ring"))
		}
	}
}

// leadsTo reports whether an object of one class, or one of the wholes above that, can be of another class.
func leadsTo(wholes map[*model.Class][]*model.Class, from, to *model.Class) bool {
	seen := map[*model.Class]bool{from: true}
	for queue := []*model.Class{from}; len(queue) > 0; queue = queue[1:] {
		if queue[0].Is(to) {
			return true
		}
		for _, next := range slices.Concat(queue[0].Subs, wholes[queue[0]]) {
			if !seen[next] {
				seen[next], queue = true, append(queue, next)
			}
		}
	}
	return false
}
