package comparison

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"umlls/analysis/analyzers/consistency"
	"umlls/analysis/engine/constraint"
	"umlls/analysis/engine/encode"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
)

// demand is a constraint of the guest, or a part of one, on the host's elements.
type demand struct {
	// subject is the Subject of a violation, and title how a message names the constraint.
	subject, title string
	reads          *constraint.Footprint
	// culprits lists classes of which one object each shows a violation, if the formula does not pick those itself.
	culprits []*model.Class
	holds    func(*encode.State) encode.Truth
}

// broken is the goal of a state that does not meet the demand.
func (d *demand) broken() *consistency.Goal {
	goal := &consistency.Goal{Reads: d.reads, Truth: func(e *encode.Encoder) encode.Truth { return d.holds(e.Initial).Not() }}
	goal.Rewords = true
	for _, class := range d.culprits {
		goal.Atoms = append(goal.Atoms, constraint.Concrete(class)...)
	}
	return goal
}

// collector gathers the demands of the guest that the host does not make in so many words.
type collector struct {
	*translation
	demands []*demand
	// doubt names the first constraint that cannot be restated.
	doubt error
}

func (t *translation) openDemands() ([]*demand, error) {
	c := &collector{translation: t}
	c.unrestated()
	c.abstractClasses()
	c.attributes()
	c.multiplicities()
	c.sharedParts()
	c.circularParts()
	c.invariants()
	return c.demands, c.doubt
}

func (c *collector) giveUp(title string, why error) {
	c.doubt = cmp.Or(c.doubt, fmt.Errorf("%s of %s cannot be compared: %w", title, fileOf(c.guest), why))
}

func (c *collector) abstractClasses() {
	for _, class := range c.guest.Classes {
		own := c.class(class)
		if !class.Abstract || own == nil || own.Abstract {
			continue
		}
		reads := &constraint.Footprint{}
		reads.AddClass(own)
		holds := func(s *encode.State) encode.Truth { return s.OnlySubclasses(own) }
		c.demands = append(c.demands, &demand{class.Name, "the abstractness of " + class.Name, reads, []*model.Class{own}, holds})
	}
}

// covers reports whether one multiplicity allows each count that another does.
func covers(wide, narrow model.Multiplicity) bool {
	return !slices.ContainsFunc(narrow, func(n model.Interval) bool {
		return !slices.ContainsFunc(wide, func(w model.Interval) bool { return w.Lower <= n.Lower && n.Upper <= w.Upper })
	})
}

func (c *collector) attributes() {
	for _, listed := range constraint.Of(c.guest) {
		attribute := listed.Attribute
		if attribute == nil || attribute.Derive != nil {
			continue
		}
		// The host may declare it once for each subclass, or for more classes than these.
		for _, class := range constraint.Concrete(attribute.Owner) {
			host := c.class(class)
			own := host.Attribute(attribute.Name)
			allowed := own.Multiplicity
			if allowed == nil {
				allowed = model.Multiplicity{{Upper: 1}}
			}
			if !covers(attribute.Multiplicity, allowed) {
				c.demandOfValues("the multiplicity", attribute, own, host, func(s *encode.State) encode.Truth {
					return s.ValuesWithin(host, own, attribute.Multiplicity)
				})
			}
			if attribute.Range != nil && attribute.Range.String() != own.Range.String() {
				c.demandOfValues("the type", attribute, own, host, func(s *encode.State) encode.Truth {
					return s.ValuesInRange(host, own, attribute.Range)
				})
			}
		}
	}
}

func (c *collector) demandOfValues(
	what string, attribute, own *model.Property, class *model.Class, holds func(*encode.State) encode.Truth,
) {
	reads := constraint.FootprintOf(constraint.Constraint{Attribute: own})
	title := what + " of " + attribute.FullName()
	c.demands = append(c.demands, &demand{attribute.FullName(), title, reads, []*model.Class{class}, holds})
}

func (c *collector) multiplicities() {
	for _, a := range c.guest.Associations {
		for _, end := range a.Ends {
			c.countPartners(end, end.Multiplicity, end.FullName(), "the multiplicity of "+end.FullName())
		}
	}
}

func (c *collector) countPartners(end *model.Property, allowed model.Multiplicity, subject, title string) {
	if allowed.Free() {
		return
	}
	t := c.translator()
	own := t.end(end)
	if t.err != nil {
		c.giveUp(title, t.err)
		return
	}
	if private(end.Association) && c.hostDerives(own, allowed) || !private(end.Association) && covers(allowed, own.Multiplicity) {
		return
	}
	d := &demand{subject: subject, title: title, reads: constraint.FootprintOf(constraint.Constraint{Association: own.Association})}
	for _, other := range own.Association.Ends {
		if other != own {
			d.culprits = append(d.culprits, other.Class())
		}
	}
	d.holds = func(s *encode.State) encode.Truth { return s.PartnersWithin(own, allowed) }
	c.demands = append(c.demands, d)
}

// hostDerives reports whether the host has a derived association like that of a copied end, with no looser a multiplicity there.
func (c *collector) hostDerives(copied *model.Property, allowed model.Multiplicity) bool {
	meaning := func(a *model.Association) string {
		text := fmt.Append(nil, a.DerivedEnd().Index)
		for _, end := range a.Ends {
			text = fmt.Appendln(text, end.Type, traits(end))
		}
		return string(expr.AppendMeaning(text, a.DerivedEnd().Derive))
	}
	return slices.ContainsFunc(c.host.Associations, func(a *model.Association) bool {
		if !private(a) {
			return false
		}
		t := c.translator()
		own := t.derived(a)
		return t.err == nil && meaning(own) == meaning(copied.Association) && covers(allowed, a.Ends[copied.Index].Multiplicity)
	})
}

// wholeEnds lists the ends at which the wholes of a model's stored links stand.
func wholeEnds(m *model.Model, kinds ...model.AssociationKind) (ends []*model.Property) {
	for _, a := range m.Associations {
		if slices.Contains(kinds, a.Kind) && !a.Computed() {
			ends = append(ends, a.Ends[0])
		}
	}
	return ends
}

// sharedParts demands that no object is a part of two composites.
func (c *collector) sharedParts() {
	composites, hosts := wholeEnds(c.guest, model.Composition), wholeEnds(c.host, model.Composition)
	for i, first := range composites {
		for _, second := range composites[:i+1] {
			a, b := first.Association, second.Association
			ours, also := c.ends[first], c.ends[second]
			title := "the composition " + a.FullName()
			switch {
			case slices.Contains(hosts, ours) && slices.Contains(hosts, also):
			case !model.Overlap(ours.Opposite().Class(), also.Opposite().Class()):
			case !a.Simple() || !b.Simple() || a.Generalises(b) || b.Generalises(a) || a.Qualified() || b.Qualified() || a.Repeats():
				c.giveUp(title, errors.New("only one of the models has it, and its links are no plain pairs"))
			case a == b:
				c.countPartners(first, model.Multiplicity{{Upper: 1}}, a.FullName(), title)
			default:
				reads := constraint.FootprintOf(constraint.Constraint{Association: ours.Association})
				reads.AddAssociation(also.Association)
				holds := func(s *encode.State) encode.Truth { return s.Unshared(ours, also) }
				c.demands = append(c.demands, &demand{a.FullName(), title, reads, []*model.Class{ours.Opposite().Class()}, holds})
			}
		}
	}
}

// circularParts demands that no object is a part of itself. Only links on a circle of classes can make it so.
func (c *collector) circularParts() {
	wholes := wholeEnds(c.guest, model.Composition, model.Aggregation)
	var circular []*model.Property
	var first *model.Association
	reads := &constraint.Footprint{}
	for _, end := range wholes {
		if onCircle(end, wholes) {
			first = cmp.Or(first, end.Association)
			circular = append(circular, c.ends[end])
			reads.AddAssociation(c.ends[end].Association)
		}
	}
	hosts := wholeEnds(c.host, model.Composition, model.Aggregation)
	if slices.ContainsFunc(circular, func(end *model.Property) bool { return !slices.Contains(hosts, end) }) {
		holds := func(s *encode.State) encode.Truth { return s.Acyclic(circular) }
		c.demands = append(c.demands, &demand{first.FullName(), "the " + first.Kind.String() + " " + first.FullName(), reads, nil, holds})
	}
}

// onCircle reports whether going up from whole to whole can lead back to an end.
func onCircle(start *model.Property, wholes []*model.Property) bool {
	var reached constraint.Set[*model.Property]
	climb := func(from *model.Property) {
		for _, next := range wholes {
			if model.Overlap(from.Class(), next.Opposite().Class()) {
				reached.Add(next)
			}
		}
	}
	climb(start)
	for i := 0; i < len(reached.List); i++ {
		climb(reached.List[i])
	}
	return reached.Has(start)
}

func (c *collector) invariants() {
	stated := map[string]bool{}
	for _, invariant := range c.host.Invariants {
		parts, _ := c.restate(invariant)
		for _, part := range parts {
			stated[meaningOf(part)] = true
		}
	}
	for _, invariant := range c.guest.Invariants {
		if invariant.Class.Kind != model.PlainClass {
			continue
		}
		parts, err := c.restate(invariant)
		if err != nil {
			c.giveUp(invariant.Title(), err)
		}
		for _, part := range parts {
			if !stated[meaningOf(part)] {
				stated[meaningOf(part)] = true
				reads := constraint.FootprintOf(constraint.Constraint{Invariant: part})
				holds := func(s *encode.State) encode.Truth { return s.Invariant(part) }
				c.demands = append(c.demands, &demand{invariant.FullName(), invariant.Title(), reads, nil, holds})
			}
		}
	}
}

func meaningOf(invariant *model.Invariant) string {
	head := fmt.Appendln(nil, invariant.Class.Name, invariant.Existential, len(invariant.Code.Inputs))
	return string(expr.AppendMeaning(head, invariant.Code))
}

// restate splits an invariant into those of its conjuncts that can be put in the host's elements. The error tells of any other.
func (t *translation) restate(invariant *model.Invariant) (parts []*model.Invariant, err error) {
	code := invariant.Code
	classes, bodies := t.standIns(invariant.Class), []expr.Expr{code.Expr}
	if t.hosted(invariant.Class) == nil && (invariant.Existential || len(code.Inputs) > 1) {
		return nil, fmt.Errorf("%s has no counterpart", invariant.Class.Name)
	}
	if !invariant.Existential {
		bodies = conjuncts(code.Expr)
	}
	for _, class := range classes {
		for _, body := range bodies {
			copier := t.translator()
			part := &model.Invariant{Named: invariant.Named, Class: class, Existential: invariant.Existential}
			part.Code = copier.code(code, body, class)
			if copier.err == nil {
				parts = append(parts, part)
			}
			err = cmp.Or(err, copier.err)
		}
	}
	return parts, err
}

func conjuncts(x expr.Expr) []expr.Expr {
	if and, isApply := x.(*expr.Apply); isApply && and.Op == expr.And {
		return slices.Concat(conjuncts(and.Arguments[0]), conjuncts(and.Arguments[1]))
	}
	return []expr.Expr{x}
}
