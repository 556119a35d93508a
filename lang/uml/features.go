package uml

import (
	"slices"
	"strconv"

	"umlls/lang/model"
	"umlls/lang/xmi"
)

func plainClass(t model.Type) *model.Class {
	if class, ok := t.(*model.Class); ok && class.Kind == model.PlainClass {
		return class
	}
	return nil
}

func (r *reader) lowerAttributes(c classifier) {
	for i, e := range owned(c.Element, "ownedAttribute") {
		if r.properties[e] == nil {
			r.lowerAttribute(c.class, e, named(e, "attribute"+strconv.Itoa(i+1)))
		}
	}
}

// lowerAttribute makes a one-way association of an attribute that holds objects, so that counts and wholes are known.
func (r *reader) lowerAttribute(owner *model.Class, e *xmi.Element, name model.Named) {
	p := &model.Property{Named: name, Owner: owner, MultiplicityAt: e.At, Ordered: flag(e, "isOrdered", false)}
	p.Type, p.Multiplicity = r.typed(e)
	r.properties[e], r.features = p, append(r.features, e)
	r.refer(e, p)
	class := plainClass(model.MemberOf(p.Type))
	if class == nil || owner.Kind != model.PlainClass || p.ManyValued() && !flag(e, "isUnique", true) {
		owner.Attributes = append(owner.Attributes, p)
		return
	}
	back := &model.Property{
		Named: model.Named{Name: lowerFirst(owner.Name), At: name.At}, Type: owner, Implicit: true,
		Multiplicity: model.Multiplicity{{Upper: model.Many}},
	}
	p.Type, p.Union = class, flag(e, "isDerivedUnion", false)
	a := &model.Association{Named: model.Named{Name: p.FullName(), At: name.At}, Kind: wholeness(e), Ends: []*model.Property{back, p}}
	back.Qualifiers = r.qualifiers(e)
	r.addAssociation(a)
	owner.AddRole(&model.Role{Name: p.Name, Association: a, From: 0, To: 1})
}

func (r *reader) lowerOperations(c classifier) {
	for i, e := range owned(c.Element, "ownedOperation") {
		op := &model.Operation{Named: named(e, "operation"+strconv.Itoa(i+1)), Owner: c.class, Notation: model.InOCL, Whole: e.Whole}
		for _, parameter := range owned(e, "ownedParameter") {
			t, counts := r.typed(parameter)
			switch parameter.Get("direction").Text {
			case "return":
				op.Result = t
			case "out":
			default:
				slot := len(op.Parameters) + 1
				v := &model.Variable{Named: named(parameter, "parameter"+strconv.Itoa(slot)), Type: t, Slot: slot, Multiplicity: counts}
				op.Parameters = append(op.Parameters, v)
				r.refer(parameter, v)
			}
		}
		// The core keeps a data type's own name for the operation that makes its values.
		if c.class.Kind == model.DataType && op.Name == c.class.Name {
			continue
		}
		r.operations[e], c.class.Operations = op, append(c.class.Operations, op)
		r.refer(e, op)
	}
}

// addConstructors lets the core make a data type's values, from one argument for each attribute.
func (r *reader) addConstructors() {
	for _, c := range r.classifiers {
		if c.class.Kind != model.DataType {
			continue
		}
		op := &model.Operation{Named: c.class.Named, Owner: c.class, Notation: model.InOCL}
		for _, attribute := range c.class.AllAttributes() {
			if !slices.ContainsFunc(op.Parameters, func(v *model.Variable) bool { return v.Name == attribute.Name }) {
				op.Parameters = append(op.Parameters, &model.Variable{
					Named: attribute.Named, Type: attribute.Type, Slot: len(op.Parameters) + 1, Multiplicity: attribute.Multiplicity,
				})
			}
		}
		c.class.Operations = append(c.class.Operations, op)
	}
}
