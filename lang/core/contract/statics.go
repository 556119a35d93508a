package contract

import (
	"slices"

	"umlls/lang/core/action"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/repair"
)

// Each object stores its own copy of a static property, and an invariant says that the copies agree. So to name one copy
// is to name all, and a new object must be free to take the value of the others.

func isStoredStatic(p *model.Property) bool { return p.Static && p.Derive == nil }

// shareStatics adds the copies of the new objects to the frame.
func (r *reader) shareStatics() {
	for _, creation := range r.Creations {
		for _, class := range creation.Class.Family() {
			for _, owner := range class.Lineage() {
				r.shareStaticsOf(owner)
			}
		}
	}
}

func (r *reader) shareStaticsOf(class *model.Class) {
	for _, attribute := range class.Attributes {
		isIt := func(place *Place) bool { return place.Property == attribute }
		if isStoredStatic(attribute) && !slices.ContainsFunc(r.Places, isIt) {
			made := newAmong(repair.Instances(class), repair.NewVariable("", class))
			r.Places = append(r.Places, &Place{Property: attribute, Objects: r.objectsCode(made), Inherits: true})
		}
	}
	for _, role := range class.OwnRoles() {
		if role.To != model.LinkObject && isStoredStatic(role.Association.Ends[role.To]) {
			r.loseLinks(role.Association)
		}
	}
}

// spreadStatics gives the actions that end a plan. They make the copies agree with the last that it wrote, or else with the old ones.
func (s *suggester) spreadStatics(chosen []*effect) (actions []action.Stmt) {
	for _, place := range s.Places {
		attribute := place.Property
		if !attribute.Static {
			continue
		}
		var written expr.Expr
		for _, e := range chosen {
			if set, sets := e.Stmt.(*action.Set); sets && set.Property == attribute {
				written = set.Object
			}
		}
		if written != nil {
			actions = append(actions, s.copyStatic(attribute, repair.Get(written, attribute)))
		} else {
			actions = append(actions, s.copyToNew(attribute, s.oldCopy(attribute), chosen)...)
		}
	}
	return actions
}

// copyStatic gives every copy one value.
func (s *suggester) copyStatic(attribute *model.Property, v expr.Expr) action.Stmt {
	shared, each := s.newVariable(attribute.Type), s.newVariable(attribute.Owner)
	set := &action.Set{Object: repair.Read(each), Property: attribute, Value: repair.Read(shared), Lenient: true}
	return &action.Block{Stmts: []action.Stmt{
		&action.Assign{Variable: shared, Value: v},
		&action.For{Variable: each, Source: repair.Instances(attribute.Owner), Body: set},
	}}
}

func (s *suggester) copyToNew(attribute *model.Property, old expr.Expr, chosen []*effect) (actions []action.Stmt) {
	for _, e := range chosen {
		if made, isVariable := e.writes.(*model.Variable); isVariable && made != s.result() && model.Conforms(made.Type, attribute.Owner) {
			actions = append(actions, &action.Set{Object: repair.Read(made), Property: attribute, Value: old, Lenient: true})
		}
	}
	return actions
}

// oldCopy reads the value before the call, from the receiver if that has a copy.
func (s *suggester) oldCopy(attribute *model.Property) expr.Expr {
	holder := repair.Read(s.Inputs[0])
	if !s.Operation.Owner.Is(attribute.Owner) {
		all := repair.Instances(attribute.Owner).(*expr.AllInstances)
		all.Pre = true
		holder = anyOf(all)
	}
	return repair.InFrame(before(repair.Get(holder, attribute)), &s.slots)
}
