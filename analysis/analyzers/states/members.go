package states

import (
	"slices"

	"umlls/analysis/engine/cause"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
)

// members takes any value as a collection.
func members(v value.Value) []value.Value {
	if several, ok := v.(*value.Collection); ok {
		return several.Members
	} else if value.Undefined(v) {
		return nil
	}
	return []value.Value{v}
}

func holds(v, member value.Value) bool {
	if several, ok := v.(*value.Collection); ok {
		return several.Has(member)
	}
	return value.Equal(v, member)
}

// role gives the role that a node follows from an object, or nil.
func role(n *cause.Node) *model.Role {
	if x, ok := n.Expr.(*expr.Navigate); ok && n.Read != nil {
		return x.Role
	}
	return nil
}

// below gathers the ways that the nearest nodes at or under one have to offer.
func (p *proposer) below(n *cause.Node, offer func(*cause.Node) []way) []way {
	if p.exhausted() {
		return nil
	}
	if ways := offer(n); ways != nil {
		return ways
	}
	return either(each(n.Children, func(child *cause.Node) []way { return p.below(child, offer) })...)
}

// admit gives the ways to put a member into a collection.
func (p *proposer) admit(collection *cause.Node, member value.Value) []way {
	return p.below(collection, func(n *cause.Node) []way {
		if holds(n.Value, member) {
			return nil
		}
		if partner, ok := member.(*value.Object); ok && role(n) != nil {
			return p.link(n.Read.Object, role(n), partner)
		}
		if held, ok := n.Value.(*value.Collection); ok && stored(n) != nil {
			return p.become(n, value.Collect(held.Kind, append(slices.Clone(held.Members), member)))
		}
		return nil
	})
}

// drop gives the ways to take a member out of a collection.
func (p *proposer) drop(collection *cause.Node, member value.Value) []way {
	return p.below(collection, func(n *cause.Node) []way {
		if !holds(n.Value, member) {
			return nil
		}
		if role(n) != nil {
			return p.unlink(n.Read.Object, role(n), member)
		}
		if held, ok := n.Value.(*value.Collection); ok && stored(n) != nil {
			return p.become(n, held.Filter(func(v value.Value) bool { return !value.Equal(v, member) }))
		}
		over, bodies := partsOf(n)
		if filters(n) {
			i := slices.IndexFunc(bodies, func(body *cause.Node) bool { return value.Equal(body.Bindings[0].Value, member) })
			if i >= 0 {
				return p.dismiss(over, bodies[i])
			}
		}
		return nil
	})
}

func filters(n *cause.Node) bool {
	x, ok := n.Expr.(*expr.Loop)
	return ok && (x.Kind == expr.Select || x.Kind == expr.Reject)
}

// resize gives the ways to make a collection have some number of members.
func (p *proposer) resize(collection *cause.Node, size int) []way {
	held := members(collection.Value)
	x, ok := collection.Expr.(*expr.Apply)
	if ok && x.Op == expr.AsSingleton && len(collection.Children) == 1 && stored(collection.Children[0]) != nil {
		collection = collection.Children[0]
	}
	if attribute := stored(collection); attribute != nil {
		return p.resizeAttribute(collection.Read.Object, attribute, size)
	}
	if size < len(held) {
		newest := reversed(held[max(0, len(held)-maxWays):])
		return windows(each(newest, func(member value.Value) []way { return p.drop(collection, member) }), len(held)-size)
	}
	return p.grow(collection, size-len(held))
}

func (p *proposer) grow(collection *cause.Node, more int) []way {
	return p.below(collection, func(n *cause.Node) []way {
		if role(n) != nil {
			return p.moreLinks(n.Read.Object, role(n), more)
		}
		if !filters(n) {
			return nil
		}
		over, bodies := partsOf(n)
		left := slices.DeleteFunc(bodies, func(body *cause.Node) bool { return holds(n.Value, body.Bindings[0].Value) })
		return either(windows(each(left, p.turn), more), p.grow(over, more))
	})
}

func (p *proposer) resizeAttribute(object *value.Object, attribute *model.Property, size int) []way {
	of, several := attribute.Type.(*model.Collection)
	switch {
	case !several && size == 0:
		return []way{set(object, attribute, nil)}
	case !several:
		return p.otherValues(object, attribute)
	}
	held := slices.Clone(members(p.state.Value(object, attribute)))
	for range min(size-len(held), maxSteps) {
		next := p.unused(of.Member, object, nil, held)
		if next == nil {
			return nil
		}
		held = append(held, next)
	}
	return []way{set(object, attribute, value.Collect(of.Kind, held[:min(size, len(held))]))}
}

// replaceMembers gives the way to make a navigation lead to just some objects.
func (p *proposer) replaceMembers(n *cause.Node, wanted []value.Value) []way {
	if role(n) == nil || len(wanted) > maxWays {
		return nil
	}
	var needs [][]way
	for _, member := range members(n.Value) {
		if !slices.Contains(wanted, member) {
			needs = append(needs, p.unlink(n.Read.Object, role(n), member))
		}
	}
	for _, member := range wanted {
		if partner, ok := member.(*value.Object); ok && !holds(n.Value, member) {
			needs = append(needs, p.link(n.Read.Object, role(n), partner))
		}
	}
	return all(needs...)
}

// anyLinkLess is the last resort: it removes any one of the links that a cause follows.
func (p *proposer) anyLinkLess(n *cause.Node) []way {
	if p.exhausted() {
		return nil
	}
	var ways [][]way
	held := members(n.Value)
	if role(n) != nil {
		ways = each(held[:min(len(held), maxWays)], func(member value.Value) []way { return p.unlink(n.Read.Object, role(n), member) })
	}
	return either(append(ways, each(n.Children, p.anyLinkLess)...)...)
}
