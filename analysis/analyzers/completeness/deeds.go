package completeness

import (
	"cmp"
	"slices"

	"umlls/analysis/analyzers/executability/tables"
	"umlls/lang/core/action"
	"umlls/lang/core/contract"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
)

// deeds is what some operations do to a state, with all that follows from their actions.
type deeds struct {
	model *model.Model
	met   map[Need]bool
	// exceptions holds the changes that only happen along the way. The thesis still asks for an action for each.
	exceptions map[Need]string
	// destroyed keeps a chain of parts and link objects from being followed twice.
	destroyed map[destruction]bool
}

type destruction struct {
	class *model.Class
	parts bool
}

// deedsOf gives what some operations do. known says that some operation writes, and that none hides what it does.
func deedsOf(m *model.Model, operations []*model.Operation, canRun func(*model.Operation) bool) (d *deeds, known bool) {
	d = &deeds{m, map[Need]bool{}, map[Need]string{}, map[destruction]bool{}}
	graphs := map[*model.Operation]*tables.Graph{}
	called := map[*model.Operation]bool{}
	for _, op := range operations {
		if !tables.HasBody(op) {
			continue
		}
		graphs[op] = tables.GraphOf(op)
		for _, n := range graphs[op].Nodes {
			if opaque, ok := n.Stmt.(*action.Opaque); ok && opaque.Writes {
				return d, false
			}
			if call, ok := n.Stmt.(*action.Call); ok {
				called[call.Operation] = true
			}
			known = known || tables.Writes(n.Stmt)
		}
	}
	for _, op := range operations {
		switch {
		case !canRun(op):
		case graphs[op] == nil:
			d.noteContract(op)
		case called[op] && (op.Initialises || op.Finalises):
			// It counts as a part of its callers.
		default:
			d.noteBody(op, graphs[op])
		}
	}
	return d, known
}

func (d *deeds) noteBody(op *model.Operation, graph *tables.Graph) {
	// Whoever calls a constructor or destructor from outside makes or destroys the receiver.
	switch {
	case op.Initialises && op.Notation != model.InUSE:
		d.create(op.Owner)
	case op.Finalises:
		d.destroyAny(op.Owner, true)
	}
	for _, n := range graph.Nodes {
		d.note(n.Stmt)
	}
}

// noteContract takes an operation with no body to change all that its frame holds.
func (d *deeds) noteContract(op *model.Operation) {
	if op.Query != nil || op.Owner == nil {
		return
	}
	frame := contract.Of(op)
	relinked := slices.Clone(frame.Relinks)
	for _, place := range frame.Places {
		if a := place.Property.Association; a != nil {
			relinked = append(relinked, a)
		} else if !place.Inherits {
			d.met[Need{Verb: Set, Attribute: place.Property}] = true
		}
	}
	for _, a := range relinked {
		d.link(a)
		d.unlink(a)
	}
	for _, creation := range frame.Creations {
		d.createAny(creation.Class)
	}
	if frame.CreatesAny {
		for _, class := range d.model.Classes {
			d.create(class)
		}
	}
	for _, class := range frame.Destroys {
		d.destroyAny(class, false)
	}
}

// note marks the needs that an action meets.
func (d *deeds) note(s action.Stmt) {
	switch s := s.(type) {
	case *action.Create:
		d.create(s.Class)
	case *action.Destroy:
		d.noteDestroy(s)
	case *action.Set:
		if tables.ActionsOf(s)[0] == tables.SetValue {
			d.met[Need{Verb: Set, Attribute: s.Property}] = true
		}
	case *action.Link:
		if s.Remove {
			d.unlink(s.Association)
		} else {
			d.link(s.Association)
		}
	case *action.ClearLinks:
		d.unlink(s.Association)
	case *action.Classify:
		d.noteClassify(s)
	}
}

// classesOf gives the declared class of an expression's objects or, for `OclAny`, every class.
func (d *deeds) classesOf(e expr.Expr) []*model.Class {
	of := model.MemberOf(e.Type())
	if class, ok := of.(*model.Class); ok {
		return []*model.Class{class}
	}
	if of == model.Any {
		return d.model.Classes
	}
	return nil
}

func (d *deeds) noteDestroy(s *action.Destroy) {
	v, isVariable := s.Object.(*expr.Var)
	// Slot 0 is the receiver, and the subclasses inherit the operation.
	isReceiver := isVariable && v.Variable.Slot == 0
	for _, class := range d.classesOf(s.Object) {
		if isReceiver || class.Abstract {
			d.destroyAny(class, s.Parts)
			continue
		}
		d.destroy(class, s.Parts)
		for _, sub := range class.Family()[1:] {
			d.except(Need{Verb: Destroy, Class: sub}, "where it takes any object of "+class.Name)
			d.follow(sub, s.Parts)
		}
	}
}

func (d *deeds) noteClassify(s *action.Classify) {
	for _, class := range s.To {
		d.meet(ClassifyTo, class.Lineage())
	}
	for _, class := range s.From {
		d.meet(ClassifyFrom, class.Family())
	}
	if !s.FromAll {
		return
	}
	for _, class := range d.classesOf(s.Object) {
		for _, member := range class.Family() {
			d.meet(ClassifyFrom, member.Lineage())
		}
	}
}

func (d *deeds) meet(verb Verb, classes []*model.Class) {
	for _, class := range classes {
		d.met[Need{Verb: verb, Class: class}] = true
	}
}

func (d *deeds) except(need Need, how string) { d.exceptions[need] = cmp.Or(d.exceptions[need], how) }

func (d *deeds) createAny(class *model.Class) {
	for _, member := range class.Family() {
		d.create(member)
	}
}

func (d *deeds) create(class *model.Class) {
	d.meet(Create, class.Lineage())
	for _, owner := range class.Lineage() {
		if owner.Association != nil {
			d.link(owner.Association)
		}
		for _, attribute := range owner.Attributes {
			if attribute.Init != nil {
				d.except(Need{Verb: Set, Attribute: attribute}, "the initial one")
			}
		}
	}
}

// link notes a new link, which is also one of each association that this one redefines.
func (d *deeds) link(a *model.Association) {
	for _, general := range d.model.Associations {
		if holdsLinksOf(general, a) {
			d.met[Need{Verb: Link, Association: general}] = true
		}
	}
	if a.Class != nil {
		d.meet(Create, a.Class.Lineage())
	}
}

func (d *deeds) unlink(a *model.Association) {
	for _, general := range d.model.Associations {
		if holdsLinksOf(general, a) {
			d.met[Need{Verb: Unlink, Association: general}] = true
		}
	}
	if a.Class != nil {
		d.destroyAny(a.Class, false)
	}
}

func holdsLinksOf(general, a *model.Association) bool {
	if general.Simple() {
		return general == a
	}
	return slices.ContainsFunc(general.Sources(), func(view model.View) bool { return view.Association == a })
}

func (d *deeds) destroyAny(class *model.Class, parts bool) {
	for _, member := range class.Family() {
		d.destroy(member, parts)
	}
}

func (d *deeds) destroy(class *model.Class, parts bool) {
	d.meet(Destroy, class.Lineage())
	d.follow(class, parts)
}

// follow notes what goes with a destroyed object: its links, the objects that they are, and perhaps its parts.
func (d *deeds) follow(class *model.Class, parts bool) {
	if d.destroyed[destruction{class, parts}] {
		return
	}
	d.destroyed[destruction{class, parts}] = true
	for _, a := range d.model.Associations {
		if a.Class != nil && class.Is(a.Class) {
			d.unlink(a)
		}
		for _, end := range a.Ends {
			if class.Is(end.Class()) && !a.Computed() {
				d.loseLink(end, parts)
			}
		}
	}
}

// loseLink notes that the object at an end is destroyed.
func (d *deeds) loseLink(end *model.Property, parts bool) {
	a := end.Association
	composes := a.Kind == model.Composition
	switch {
	case composes && end.Index == 0 && parts:
		d.unlink(a)
		d.destroyAny(a.Ends[1].Class(), true)
	case composes && end.Index == 1:
		d.unlink(a)
	case a.Class != nil:
		d.unlink(a)
		d.destroyAny(a.Class, parts)
	default:
		for _, general := range d.model.Associations {
			if holdsLinksOf(general, a) {
				d.except(Need{Verb: Unlink, Association: general}, "by destroying an object of "+end.Class().Name)
			}
		}
	}
}
