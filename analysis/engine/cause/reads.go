package cause

import (
	"fmt"

	"umlls/analysis/engine/eval"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/state"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// Read is a property of an object that is in the cause.
type Read struct {
	Object   *value.Object
	Property string
	// Association is set for a role.
	Association *model.Association
	// Unset marks an attribute that nothing ever gave a value.
	Unset bool
	// Origins are the places that made the property what it is.
	Origins []source.Related
}

// Name is "object.property".
func (r *Read) Name() string { return r.Object.Name + "." + r.Property }

func (r *Read) from(at source.Span, format string, args ...any) {
	if at.Known() {
		r.Origins = append(r.Origins, source.Related{Span: at, Message: fmt.Sprintf(format, args...), Blamed: true})
	}
}

func (g *grower) attribute(n *Node, x *expr.Attribute, f *frame, d demand) {
	owner := g.Eval(x.Source, f.Frame)
	s := g.StateFor(f.Frame, x.Pre)
	object, isObject := owner.(*value.Object)
	derive := x.Property.Derive
	if isObject || derive != nil {
		n.add(g.known(x.Source, f, owner, whole))
	} else {
		n.add(g.known(x.Source, f, owner, demand{part: x.Property.Name}))
	}
	if value.Undefined(owner) || isObject && !s.Alive(object) {
		return
	}
	if derive != nil {
		n.add(g.inside(derive, newFrame(g.Enter(derive, s, owner)), d))
	}
	if !isObject {
		return
	}
	n.Read = &Read{Object: object, Property: x.Property.Name}
	switch cell := s.Cell(object, x.Property); {
	case derive != nil:
		n.Read.from(x.Property.At, "%s is derived here, as %s", n.Read.Name(), describe(n.Value))
	case cell.At.Known() && n.Value == nil && cell.Value != nil:
		n.Read.from(cell.At, "%s is set to %s here, which is destroyed later", n.Read.Name(), describe(cell.Value))
	case cell.At.Known():
		n.Read.from(cell.At, "%s is set to %s here", n.Read.Name(), value.Brief(cell.Value))
	default:
		n.Read.Unset = true
		n.Read.from(object.At, "%s is created here, and %s is never set", object.Name, n.Read.Name())
	}
}

func (g *grower) navigate(n *Node, x *expr.Navigate, f *frame, d demand) {
	g.operands(n, x, f)
	s := g.StateFor(f.Frame, x.Pre)
	object, ok := g.Eval(x.Source, f.Frame).(*value.Object)
	if !ok || !s.Alive(object) {
		return
	}
	role := x.Role
	var hops []eval.Hop
	g.Follow(s, object, role, g.All(x.Qualifiers, f.Frame), func(hop eval.Hop) {
		if d.members == nil || d.members.Has(hop.At(role.To)) {
			hops = append(hops, hop)
		}
	})
	n.Read = Links(s, object, role, hops)
	if role.From == model.LinkObject || role.To == model.LinkObject || len(role.Association.Ends) > 2 {
		return
	}
	for _, view := range g.Sources(role.Association) {
		own := view.Association.Ends[view.Ends[role.From]]
		if derived := view.Association.DerivedEnd(); derived != nil && object.Class.Is(own.Class()) {
			n.Read.from(derived.At, "%s is derived here", n.Read.Name())
			g.derivedEnd(n, s, object, own, d)
		}
	}
}

// derivedEnd follows the expression of a derived association, from either side.
func (g *grower) derivedEnd(n *Node, s *state.State, object *value.Object, own *model.Property, d demand) {
	derived := own.Association.DerivedEnd()
	if derived != own {
		n.add(g.inside(derived.Derive, newFrame(g.Enter(derived.Derive, s, object)), d))
		return
	}
	for _, other := range g.Extent(s, own.Opposite().Class()).Members {
		if d.members == nil || d.members.Has(other) {
			f := newFrame(g.Enter(derived.Derive, s, other))
			inner, _ := only(object).within(g.Eval(derived.Derive.Expr, f.Frame), f.Dialect)
			if inner.members != nil && len(inner.members.Members) == 0 {
				inner = whole
			}
			n.add(g.inside(derived.Derive, f, inner))
		}
	}
}

// maxOrigins bounds the places listed for one property, and for one diagnostic.
const maxOrigins = 100

// Links is the read of a role that gave some links, or none.
func Links(s *state.State, object *value.Object, role *model.Role, hops []eval.Hop) *Read {
	read := &Read{Object: object, Property: role.Name, Association: role.Association}
	for _, hop := range hops[:min(len(hops), maxOrigins)] {
		read.from(hop.Link.At, "%s is linked to %s here", read.Name(), hop.At(role.To).Name)
	}
	if len(hops) > 0 || role.From == model.LinkObject || role.Association.Computed() {
		return read
	}
	if cell := s.Cell(object, role.Association.Ends[role.From]); cell.At.Known() && len(cell.Links) == 0 {
		read.from(cell.At, "%s loses its last link here", read.Name())
	} else if len(cell.Links) == 0 {
		read.from(object.At, "%s is created here, and %s is never linked", object.Name, read.Name())
	}
	return read
}

func (g *grower) inState(n *Node, x *expr.InState, f *frame) {
	g.operands(n, x, f)
	object, ok := g.Eval(x.Source, f.Frame).(*value.Object)
	if !ok {
		return
	}
	for _, current := range f.State.MachineStates(object) {
		if machine := current.Machine; machine == x.State.Machine && (current.Region == x.State.Region || current.Excludes(x.State)) {
			read := &Read{Object: object, Property: machine.Name}
			read.from(current.At, "%s is in this state", object.Name)
			n.add(&Node{Expr: x, Value: value.String(current.Name), Read: read})
		}
	}
}
