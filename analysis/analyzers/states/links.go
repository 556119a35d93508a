package states

import (
	"slices"
	"strconv"

	"umlls/lang/core/model"
	"umlls/lang/core/state"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// multiplicity gives the ways to bring the culprit's values or links for a property to the nearest count that is allowed.
func (p *proposer) multiplicity(m *model.Model, name string) (ways []way) {
	for _, attribute := range p.culprit.Class.AllAttributes() {
		if attribute.FullName() == name && attribute.Multiplicity != nil {
			count := len(members(p.state.Value(p.culprit, attribute)))
			return p.resizeAttribute(p.culprit, attribute, nearest(attribute.Multiplicity, count))
		}
	}
	for _, a := range m.Associations {
		for _, end := range a.Ends {
			if end.FullName() == name {
				ways = append(ways, p.recount(end)...)
			}
		}
	}
	return ways
}

func (p *proposer) recount(end *model.Property) []way {
	a := end.Association
	toEnd := &model.Role{Name: end.Name, Association: a, To: end.Index}
	if end.Index == 0 {
		toEnd.From = 1
	}
	var links []*state.Link
	for _, r := range storedRoles(toEnd) {
		links = append(links, p.state.Links(p.culprit, r.Association.Ends[r.From])...)
	}
	removals := each(reversed(links), func(link *state.Link) []way { return []way{{removal(link)}} })
	if !plain(a) {
		// The links count apart for each qualifier or combination of objects.
		return windows(removals, 1)
	}
	more := nearest(end.Multiplicity, len(links)) - len(links)
	if more < 0 {
		return windows(removals, -more)
	}
	return p.moreLinks(p.culprit, toEnd, more)
}

func nearest(allowed model.Multiplicity, count int) int {
	best := allowed.Lower()
	for _, interval := range allowed {
		within := min(max(count, interval.Lower), interval.Upper)
		if max(within-count, count-within) < max(best-count, count-best) {
			best = within
		}
	}
	return best
}

// plain reports whether two objects are all that a link of an association needs.
func plain(a *model.Association) bool {
	return len(a.Ends) == 2 && len(a.Ends[0].Qualifiers)+len(a.Ends[1].Qualifiers) == 0
}

func linkable(r *model.Role) bool {
	return plain(r.Association) && r.From != model.LinkObject && r.To != model.LinkObject && !r.Association.Computed()
}

// storedRoles lists a role and those that redefine it or make up its union.
func storedRoles(r *model.Role) (roles []*model.Role) {
	if r.From == model.LinkObject || r.To == model.LinkObject {
		return []*model.Role{r}
	}
	for _, view := range r.Association.Sources() {
		roles = append(roles, &model.Role{Name: r.Name, Association: view.Association, From: view.Ends[r.From], To: view.Ends[r.To]})
	}
	return roles
}

func removal(link *state.Link) step {
	return step{Change: state.Change{Kind: state.RemoveLink, Link: link}}
}

// link gives the way to link two objects. Where either can have only one link, the new one replaces the old.
func (p *proposer) link(object *value.Object, r *model.Role, partner *value.Object) []way {
	if !linkable(r) || !partner.Class.Is(r.Target()) {
		return nil
	}
	link := &state.Link{Association: r.Association, Objects: make([]*value.Object, 2)}
	link.Objects[r.From], link.Objects[r.To] = object, partner
	if !r.Association.Ends[r.To].Repeats() && p.state.Find(link) != nil {
		return nil
	}
	var steps way
	for i, end := range r.Association.Ends {
		old := p.state.Links(link.Objects[i], end)
		room := end.Opposite().Multiplicity.Upper()
		switch {
		case len(old) == 1 && room == 1:
			steps = append(steps, removal(old[0]))
		case len(old) >= room:
			return nil
		}
	}
	return []way{append(steps, step{Change: state.Change{Kind: state.AddLink, Link: link}})}
}

func (p *proposer) unlink(object *value.Object, r *model.Role, partner value.Value) []way {
	if r.From == model.LinkObject {
		return nil
	}
	var steps way
	for _, r := range storedRoles(r) {
		for _, link := range p.state.Links(object, r.Association.Ends[r.From]) {
			if r.To == model.LinkObject && link.Object == partner || r.To != model.LinkObject && link.Objects[r.To] == partner {
				steps = append(steps, removal(link))
			}
		}
	}
	if steps == nil {
		return nil
	}
	return []way{steps}
}

// partners lists objects that one could be linked to, those with the fewest links first.
func (p *proposer) partners(object *value.Object, r *model.Role) []*value.Object {
	if !linkable(r) {
		return nil
	}
	var found []*value.Object
	for _, member := range p.state.Extent(r.Target()).Members {
		if partner := member.(*value.Object); partner != object && p.link(object, r, partner) != nil {
			found = append(found, partner)
		}
	}
	end := r.Association.Ends[r.To]
	slices.SortStableFunc(found, func(a, b *value.Object) int { return len(p.state.Links(a, end)) - len(p.state.Links(b, end)) })
	return found[:min(len(found), maxWays)]
}

// moreLinks links an object to some number of others: those that are there or, as the last way, new ones.
func (p *proposer) moreLinks(object *value.Object, r *model.Role, more int) []way {
	return either(each(storedRoles(r), func(r *model.Role) []way { return p.moreStoredLinks(object, r, more) })...)
}

func (p *proposer) moreStoredLinks(object *value.Object, r *model.Role, more int) []way {
	if !linkable(r) || more > maxSteps || more == 0 || !object.Class.Is(r.Association.Ends[r.From].Class()) {
		return nil
	}
	ways := windows(each(p.partners(object, r), func(partner *value.Object) []way { return p.link(object, r, partner) }), more)
	ways = ways[:min(len(ways), maxWays/2)]
	for _, class := range r.Target().Family() {
		if !class.DeclaredAbstract() && class.Association == nil && len(ways) < maxWays {
			ways = append(ways, p.newPartners(object, r, class, more))
		}
	}
	return ways
}

// newPartners makes objects, with a value for each attribute that needs one, and links them.
func (p *proposer) newPartners(object *value.Object, r *model.Role, class *model.Class, count int) (steps way) {
	stem := source.Small(class.Name)
	for n := 1; count > 0; n++ {
		partner := &value.Object{Name: stem + strconv.Itoa(n), Class: class}
		if p.state.Named(partner.Name) != nil {
			continue
		}
		count--
		steps = append(steps, step{Change: state.Change{Kind: state.AddObject, Object: partner}})
		for _, attribute := range class.AllAttributes() {
			if attribute.Multiplicity == nil || attribute.Multiplicity.Allows(0) || attribute.Init != nil || attribute.Derive != nil {
				continue
			}
			if ways := p.resizeAttribute(partner, attribute, attribute.Multiplicity.Lower()); ways != nil {
				steps = append(steps, ways[0]...)
			}
		}
		linked := p.link(object, r, partner)
		if linked == nil {
			return nil
		}
		steps = steps.and(linked[0])
	}
	return steps
}
