package mend

import (
	"slices"

	"umlls/analysis/engine/constraint"
	"umlls/lang/core/expr"
	"umlls/lang/core/graph"
	"umlls/lang/core/model"
	"umlls/lang/core/repair"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// maxPartners is the most objects that one change adds to a rule.
const maxPartners = 4

// rewriting gathers the changes to one rule, by kind.
type rewriting struct {
	*graph.Rule
	names                         repair.Names
	missing, narrowing, loosening []graph.Change
}

// Changes lists the ideas for a problem in a graph rule, each in its forms: the updates that the rule may lack
// (Table 8.8 of the thesis), narrower matches, and the patterns that may keep it from every good match (Table 8.9).
// reads is what the constraint reads, and names are those that a new object must not have.
func Changes(rule *graph.Rule, guard Guard, reads *constraint.Footprint, names repair.Names) [][]graph.Change {
	r := &rewriting{Rule: rule, names: names}
	var ideas, late [][]graph.Change
	for _, v := range rule.Survivors() {
		for _, attribute := range graph.ClassOf(v).AllAttributes() {
			if !reads.Has(attribute) {
				continue
			}
			forms := r.values(v, attribute)
			if rule.Creates(v) {
				ideas = append(ideas, forms)
			} else if _, isEnum := attribute.Type.(*model.Enum); isEnum || attribute.Type == model.Boolean {
				late = append(late, forms)
			}
		}
		for _, a := range reads.Associations {
			for _, near := range a.Ends {
				if len(a.Ends) == 2 && !a.Computed() && graph.ClassOf(v).Is(near.Class()) {
					r.relink(v, near)
				}
			}
		}
	}
	if len(rule.Delete) > 0 && !rule.DPO {
		r.narrowing = append(r.narrowing, graph.Change{DPO: true})
	}
	for _, nested := range rule.Match.Nested {
		if forbidden := nested.Forbidden(); forbidden != nil {
			r.loosening = append(r.loosening, graph.Change{Allow: forbidden.At})
		}
	}
	return slices.Concat(ideas, apart(r.missing), [][]graph.Change{conditionsFor(guard)}, apart(r.narrowing), apart(r.loosening), late)
}

func apart(changes []graph.Change) [][]graph.Change { return slices.Collect(slices.Chunk(changes, 1)) }

func conditionsFor(guard Guard) []graph.Change {
	var forms []graph.Change
	for _, condition := range guard.Conditions(nil) {
		forms = append(forms, graph.Change{Where: condition})
	}
	return forms
}

// values proposes the plainest values for an attribute that the rule does not set, and then those of the matched objects.
func (r *rewriting) values(v *model.Variable, attribute *model.Property) []graph.Change {
	setsIt := func(u graph.Update) bool { return u.Object == v && u.Attribute == attribute }
	if attribute.Derive != nil || slices.ContainsFunc(r.Set, setsIt) {
		return nil
	}
	var constants []value.Value
	switch attribute.Type {
	case model.Boolean:
		constants = []value.Value{value.False, value.True}
	case model.Integer, model.Real:
		constants = []value.Value{value.Int(0), value.Int(1)}
	case model.String:
		constants = []value.Value{value.String(v.Name)}
	}
	if enum, ok := attribute.Type.(*model.Enum); ok {
		for _, literal := range enum.Literals {
			constants = append(constants, value.Enum{Literal: literal})
		}
	}
	var forms []graph.Change
	propose := func(x expr.Expr) {
		forms = append(forms, graph.Change{Set: []graph.Update{{Object: v, Attribute: attribute, Value: x}}})
	}
	for _, constant := range constants {
		propose(&expr.Literal{Node: expr.Node{Of: value.TypeOf(constant)}, Value: constant})
	}
	for _, other := range r.Match.Objects {
		if other.Variable != v && other.Class().Is(attribute.Owner) {
			propose(repair.Get(repair.Read(other.Variable), attribute))
		}
	}
	return forms
}

// partners makes some new objects for the far end, each linked to one at the near end.
func (r *rewriting) partners(v *model.Variable, near *model.Property, count int) (objects, links, both graph.Pattern) {
	class := near.Opposite().Class()
	names := repair.Names{}
	for name := range r.names {
		names[name] = true
	}
	for range min(count, maxPartners) {
		other := repair.NewVariable(names.Take(source.Small(class.Name)), class)
		objects.Objects = append(objects.Objects, graph.Object{Variable: other})
		links.Links = append(links.Links, graph.LinkTo(v, near.Opposite(), other))
	}
	return objects, links, graph.Pattern{Objects: objects.Objects, Links: links.Links}
}

// relink proposes changes to the links in which an object stands at an end.
func (r *rewriting) relink(v *model.Variable, near *model.Property) {
	far := near.Opposite()
	own := func(links []graph.Link) []graph.Link {
		return slices.DeleteFunc(slices.Clone(links), func(l graph.Link) bool {
			return l.Association != near.Association || l.Ends[near.Index] != v
		})
	}
	made := own(r.Link)
	kept := slices.DeleteFunc(own(r.Match.Links), func(l graph.Link) bool {
		return slices.ContainsFunc(r.Unlink, l.Same) || r.Deletes(l.Ends[far.Index])
	})
	lacking := max(1, far.Multiplicity.Lower()-len(made)-len(kept))
	objects, links, both := r.partners(v, near, lacking)
	if len(made)+len(kept) < far.Multiplicity.Upper() {
		for _, other := range r.Survivors() {
			link := graph.LinkTo(v, far, other)
			if other != v && graph.ClassOf(other).Is(far.Class()) && !slices.ContainsFunc(slices.Concat(r.Link, r.Match.Links), link.Same) {
				r.missing = append(r.missing, graph.Change{Create: graph.Pattern{Links: []graph.Link{link}}})
			}
		}
		if r.Creates(v) {
			r.missing = append(r.missing, graph.Change{Match: objects, Create: links}, graph.Change{Create: both})
		}
	}
	if r.Creates(v) {
		return
	}
	for _, link := range kept {
		r.missing = append(r.missing, graph.Change{Delete: graph.Pattern{Links: []graph.Link{link}}})
		if len(made) > 0 {
			r.loosening = append(r.loosening, graph.Change{Unmatch: &link})
		}
	}
	for _, other := range r.Match.Objects {
		// The match may have a link that the rule does not name.
		link := graph.LinkTo(v, far, other.Variable)
		if other.Variable != v && other.Class().Is(far.Class()) && !slices.ContainsFunc(slices.Concat(r.Link, r.Match.Links), link.Same) {
			r.narrowing = append(r.narrowing, graph.Change{Forbid: graph.Pattern{Links: []graph.Link{link}}})
		}
	}
	r.narrowing = append(r.narrowing, graph.Change{Match: both})
	if len(made) > 0 || !far.ManyValued() {
		_, _, full := r.partners(v, near, max(1, min(far.Multiplicity.Upper(), maxPartners)-len(made)-len(kept)+min(1, len(made))))
		r.narrowing = append(r.narrowing, graph.Change{Forbid: full})
	}
}
