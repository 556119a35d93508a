package mavo

import (
	"slices"

	"umlls/lang/core/model"
	"umlls/lang/core/uncertain"
	"umlls/lang/scan"
	"umlls/lang/source"
	"umlls/lang/syntax/complete"
)

// heading reads a declaration's word and name.
func (r *reader) heading() model.Named {
	r.tokens.Next()
	name := r.name("a name")
	if earlier, taken := r.declared[name.Name]; taken {
		r.report.Add(source.Errorf(name.At, source.WellFormedness, "`%s` is declared twice", name.Name).See(earlier, "the other one"))
	}
	r.declared[name.Name] = name.At
	return name
}

func (r *reader) partial() {
	failures := r.report.Failures
	m := &uncertain.Model{Named: r.heading(), Broken: true}
	r.Models = append(r.Models, m)
	r.report.Refer(m.At, m)
	r.world(m, false)
	r.atoms(m, nil, false)
	m.Broken = r.report.Failures > failures
}

// world reads the annotation of a whole model, which a rule must have.
func (r *reader) world(m *uncertain.Model, inRule bool) {
	m.OpenAt = r.Source.Span(r.last().End, r.last().End)
	if !inRule && !r.at("[") {
		return
	}
	if !scan.Accept(r.tokens, "[") {
		r.fail("`[COMP]`", "`[INC]`", "`[?]`")
	}
	start := r.last()
	switch {
	case scan.Accept(r.tokens, "INC"):
		m.Open = uncertain.Loose
	case scan.Accept(r.tokens, "COMP"):
	case !inRule:
		r.fail("`INC`", "`COMP`")
	case scan.Accept(r.tokens, "?"):
		m.Open = uncertain.Either
	default:
		r.fail("`INC`", "`COMP`", "`?`")
	}
	r.expect("]")
	m.OpenAt = start.To(r.last())
	r.report.Refer(m.OpenAt, m)
}

func (r *reader) refinement() {
	failures := r.report.Failures
	claim := &uncertain.Refinement{Named: r.heading(), Broken: true}
	r.Refinements = append(r.Refinements, claim)
	r.report.Refer(claim.At, claim)
	r.expect(":")
	claim.From = r.modelName()
	r.expect("->")
	claim.To = r.modelName()
	r.pairs(claim)
	claim.Broken = r.report.Failures > failures || claim.From.Broken || claim.To.Broken
	if !claim.Broken {
		claim.Complete()
	}
}

func (r *reader) modelName() *uncertain.Model {
	name := r.name("the name of a partial model")
	r.report.Suggest(name.At, func() []source.Suggestion { return complete.Each(r.Models) })
	if m := r.Model(name.Name); m != nil {
		r.report.Refer(name.At, m)
		return m
	}
	r.report.Unknown(name.At, r.ModelNames, "there is no partial model `%s`", name.Name)
	return &uncertain.Model{Broken: true}
}

func (r *reader) pairs(claim *uncertain.Refinement) {
	r.block(func() {
		from := r.objectIn(claim.From, r.name("the name of an object"))
		r.expect("->")
		for more := true; more; more = scan.Accept(r.tokens, ",") {
			if to := r.objectIn(claim.To, r.name("the name of an object")); from != nil && to != nil {
				claim.Map(from, to)
			}
		}
	})
}

// objectIn resolves a name, or gives nil.
func (r *reader) objectIn(m *uncertain.Model, name model.Named) *uncertain.Atom {
	r.suggestObjects(name.At, false, m)
	object := m.Object(name.Name)
	switch {
	case object != nil:
		r.report.Refer(name.At, object)
	case m.Broken:
		r.report.Failures++
	default:
		r.report.Unknown(name.At, func() (names []string) {
			for _, known := range m.Objects() {
				names = append(names, known.Name)
			}
			return names
		}, "`%s` has no object `%s`", m.Name, name.Name)
	}
	return object
}

func (r *reader) rule() {
	failures := r.report.Failures
	rule := &uncertain.Rule{Refinement: uncertain.Refinement{Named: r.heading(), Broken: true}}
	r.Rules = append(r.Rules, rule)
	r.report.Refer(rule.At, rule)
	r.expect("{")
	rule.From = r.side("from", nil)
	for r.at("forbid") {
		rule.Forbids = append(rule.Forbids, r.side("forbid", rule.From))
	}
	rule.To = r.side("to", nil)
	rule.ToAt = rule.To.At
	if scan.Accept(r.tokens, "map") {
		r.pairs(&rule.Refinement)
	}
	r.expect("}")
	if r.report.Failures == failures {
		rule.Complete()
		r.checkRule(rule)
	}
	rule.Broken = r.report.Failures > failures
}

// side reads a part of a rule. A `forbid` sees the objects of an outer one.
func (r *reader) side(word string, outer *uncertain.Model) *uncertain.Model {
	r.expect(word)
	m := &uncertain.Model{Named: model.Named{Name: word, At: r.last()}}
	if outer == nil {
		r.world(m, true)
	}
	r.atoms(m, outer, true)
	scan.Accept(r.tokens, ";")
	return m
}

func (r *reader) checkRule(rule *uncertain.Rule) {
	for _, atom := range rule.To.Atoms {
		origins := rule.Origins(atom)
		switch {
		case slices.Contains(atom.Marks[:], uncertain.Either) && rule.Donor(atom) == nil:
			r.report.Errorf(atom.At, source.WellFormedness, "`?` keeps a letter of one atom of `from`, but %s comes from %s; write its letters out",
				atom.Name, source.Count(len(origins), "atom"))
		case atom.IsLink():
		case atom.Class == nil && len(origins) != 1:
			r.report.Errorf(atom.At, source.WellFormedness, "`Any` keeps the class of one atom of `from`, but %s comes from %s; name its class",
				atom.Name, source.Count(len(origins), "atom"))
		case slices.ContainsFunc(origins, func(origin *uncertain.Atom) bool { return origin.Class != atom.Class }):
			r.report.Errorf(atom.At, source.Type, "%s must have the class of the atom that it comes from: a rule cannot change a class", atom.Name)
		}
	}
	for _, forbid := range rule.Forbids {
		if !slices.ContainsFunc(forbid.Atoms, func(a *uncertain.Atom) bool {
			return a.IsLink() || a.Settings != nil || rule.From.Object(a.Name) == nil
		}) {
			r.report.Errorf(forbid.At, source.WellFormedness, "this `forbid` adds no object, link or value to `from`")
		}
	}
}
