package completeness

import (
	"umlls/analysis/analyzers/executability/tables"
	"umlls/lang/core/action"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/repair"
	"umlls/lang/source"
)

// draft is an operation while it is made.
type draft struct {
	repair.Operation
	names repair.Names
}

func (d *draft) parameter(name string, of model.Type, count model.Multiplicity) expr.Expr {
	v := repair.NewVariable(d.names.Take(source.Small(name), "new"+source.Capital(name)), of)
	v.Multiplicity = count
	d.Parameters = append(d.Parameters, v)
	return repair.Read(v)
}

// Draft gives an operation that makes the change and little else, or nil. It may yet break a constraint.
func (n Need) Draft() *repair.Operation {
	d := &draft{names: repair.NamesIn(nil)}
	switch {
	case n.Attribute != nil:
		p := n.Attribute
		d.Owner = p.Owner
		d.Name = "set" + source.Capital(p.Name)
		d.Body = []action.Stmt{&action.Set{Object: repair.Self(p.Owner), Property: p, Value: d.parameter(p.Name, p.Type, p.Multiplicity)}}
	case n.Association != nil:
		d.link(n.Association, n.Verb == Unlink)
	case n.Verb == Create && n.Class.Association == nil:
		made := repair.NewVariable(d.names.Take(source.Small(n.Class.Name), "made"), n.Class)
		d.Owner = n.Class
		d.Name = "create" + n.Class.Name
		d.Body = []action.Stmt{&action.Create{Class: n.Class, Result: made}}
		d.fill(repair.Read(made), n.Class.AllAttributes())
	case n.Verb == Destroy:
		d.Owner = n.Class
		d.Name = "delete" + n.Class.Name
		d.Body = []action.Stmt{&action.Destroy{Object: repair.Self(n.Class)}}
	case n.Verb == ClassifyTo:
		d.Owner = n.Class.Supers[0].Class
		d.Name = "become" + n.Class.Name
		d.Body = []action.Stmt{&action.Classify{Object: repair.Self(d.Owner), To: []*model.Class{n.Class}}}
		d.fill(repair.Self(d.Owner), n.Class.Attributes)
	case n.Verb == ClassifyFrom:
		d.Owner = n.Class.Supers[0].Class
		d.Name = "stopBeing" + n.Class.Name
		d.Body = []action.Stmt{&action.Classify{Object: repair.Self(d.Owner), From: []*model.Class{n.Class}}}
	}
	if d.Owner == nil {
		return nil
	}
	taken := repair.Names{}
	for _, class := range d.Owner.Family() {
		for _, name := range class.FeatureNames() {
			taken[name] = true
		}
	}
	d.Name = taken.Free(d.Name)
	return &d.Operation
}

// fill gives an object's attributes the values of new parameters, unless they may do without.
func (d *draft) fill(object expr.Expr, attributes []*model.Property) {
	for _, p := range attributes {
		if p.Derive == nil && p.Init == nil && p.Multiplicity.Lower() > 0 {
			d.Body = append(d.Body, &action.Set{Object: object, Property: p, Value: d.parameter(p.Name, p.Type, p.Multiplicity)})
		}
	}
}

// link adds or removes a link, from the end that holds the more objects.
func (d *draft) link(a *model.Association, remove bool) {
	if len(a.Ends) != 2 || a.Class != nil {
		return
	}
	far := a.Ends[1]
	if a.Ends[0].Multiplicity.Upper() > far.Multiplicity.Upper() {
		far = a.Ends[0]
	}
	noun := far.Class().Name
	d.Owner = far.Opposite().Class()
	d.Name = map[bool]string{false: "add", true: "remove"}[remove] + noun
	other := d.parameter(noun, far.Type, nil)
	d.Body = []action.Stmt{tables.LinkTo(repair.Self(d.Owner), far, other, remove)}
}
