package model

import "slices"

// OperationsNamed lists the own and inherited operations of a name, the most specific first, with those that are redefined.
func (c *Class) OperationsNamed(name string) []*Operation {
	var found []*Operation
	for _, owner := range c.lineage {
		for _, op := range owner.Operations {
			if op.Name == name {
				found = append(found, op)
			}
		}
	}
	return found
}

// Accepts reports whether the operation takes all the arguments that another does.
func (o *Operation) Accepts(other *Operation) bool {
	return slices.EqualFunc(o.Parameters, other.Parameters, func(own, theirs *Variable) bool { return Conforms(theirs.Type, own.Type) })
}

// SameParameters reports whether two operations take the same types.
func (o *Operation) SameParameters(other *Operation) bool {
	return o.Accepts(other) && other.Accepts(o)
}

// redefines tells a new version of an operation from an overload. Alf has rules of its own, which its front end enforces.
func (o *Operation) redefines(other *Operation) bool {
	if o.Broken || o.Notation == InAlf || o.Notation == InSheet {
		return true
	}
	if o.Overloads && !o.SameParameters(other) {
		return false
	}
	return o.Accepts(other) && (other.Result == nil || o.Result != nil && Conforms(o.Result, other.Result))
}

// VersionIn is the version of the operation that an object of a class runs. The class may be nil, for any other value.
func (o *Operation) VersionIn(class *Class) *Operation {
	if class == nil {
		return o
	}
	for _, owner := range class.lineage {
		if owner == o.Owner {
			return o
		}
		var wider *Operation
		for _, own := range owner.Operations {
			if own.Name != o.Name || !own.redefines(o) {
				continue
			}
			wider = own
			if own.SameParameters(o) {
				break
			}
		}
		if wider != nil {
			return wider
		}
	}
	return o
}

// Extension holds the operations that documents define for a type that is no class, or the static ones of a class.
type Extension struct {
	Of     Type
	Static bool
	// Holder owns the operations. It is not among the model's classes, and no class inherits from it;
	// but its Subs are the classes that conform to Of, so that its Family holds every version of an operation.
	Holder *Class
}

// Extend gives the holder of what is defined for a type.
func (m *Model) Extend(of Type, static bool) *Class {
	for _, e := range m.Extensions {
		if e.Static == static && SameType(e.Of, of) {
			return e.Holder
		}
	}
	holder := &Class{Named: Named{Name: of.String(), At: m.At}, Abstract: true}
	holder.Seal()
	for _, class := range m.Classes {
		if !static && len(class.Supers) == 0 && Conforms(class, of) {
			holder.Subs = append(holder.Subs, class)
		}
	}
	m.Extensions = append(m.Extensions, &Extension{of, static, holder})
	return holder
}

// Defined lists the operations of a name that extensions give a type, those of the most specific type first.
func (m *Model) Defined(of Type, name string, static bool) []*Operation {
	var fitting []*Extension
	for _, e := range m.Extensions {
		if e.Static == static && e.Holder.OwnOperation(name) != nil && Conforms(of, e.Of) {
			wider := slices.IndexFunc(fitting, func(other *Extension) bool { return Conforms(e.Of, other.Of) })
			if wider < 0 {
				wider = len(fitting)
			}
			fitting = slices.Insert(fitting, wider, e)
		}
	}
	var found []*Operation
	for _, e := range fitting {
		found = append(found, e.Holder.OperationsNamed(name)...)
	}
	return found
}

// HasBrokenCondition reports whether a pre- or postcondition has an error, in the operation or in one that it redefines.
func (o *Operation) HasBrokenCondition() bool {
	versions := []*Operation{o}
	if o.Owner != nil {
		versions = append(versions, o.Owner.OperationsNamed(o.Name)...)
	}
	isBroken := func(c *Condition) bool { return c.Code.Broken }
	return slices.ContainsFunc(versions, func(v *Operation) bool {
		return (v == o || v.VersionIn(o.Owner) == o) && slices.ContainsFunc(slices.Concat(v.Pre, v.Post), isBroken)
	})
}
