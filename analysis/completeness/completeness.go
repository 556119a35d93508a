// Package completeness finds the changes to a state that no operation can make, as in
// chapter 7 of Elena Planas's thesis, "Lightweight and static verification of UML executable
// models". It must not know any notation, or how it is decided that an operation can run.
package completeness

import (
	"fmt"
	"slices"

	"umlls/analysis/executability/tables"
	"umlls/lang/action"
	"umlls/lang/model"
	"umlls/lang/source"
)

// Verb is a kind of change.
type Verb string

// The verbs.
const (
	Create       Verb = "create"
	Destroy      Verb = "destroy"
	Set          Verb = "set"
	Link         Verb = "link"
	Unlink       Verb = "unlink"
	ClassifyTo   Verb = "classify-to"
	ClassifyFrom Verb = "classify-from"
)

// Need is a change that some operation should make. One of the three elements is set.
type Need struct {
	Verb        Verb
	Class       *model.Class
	Attribute   *model.Property
	Association *model.Association
}

func (n Need) element() (string, source.Span) {
	switch {
	case n.Attribute != nil:
		return n.Attribute.FullName(), n.Attribute.At
	case n.Association != nil:
		return n.Association.FullName(), n.Association.At
	}
	return n.Class.Name, n.Class.At
}

// Subject is the verb and the element's name.
func (n Need) Subject() string {
	name, _ := n.element()
	return string(n.Verb) + " " + name
}

var deeds = map[Verb]string{
	Create: "creates an object of %s", Destroy: "destroys an object of %s", Set: "gives %s a value",
	Link: "creates a link of %s", Unlink: "removes a link of %s",
	ClassifyTo: "classifies an object to %s", ClassifyFrom: "classifies an object from %s",
}

// Deed says what an operation that meets the need does.
func (n Need) Deed() string {
	name, _ := n.element()
	return fmt.Sprintf(deeds[n.Verb], name)
}

// Diagnostic reports the need on its element.
func (n Need) Diagnostic() source.Diagnostic {
	_, at := n.element()
	message := "no operation that can run " + n.Deed()
	return source.Diagnostic{Span: at, Severity: source.Information, Code: source.Incomplete, Subject: n.Subject(), Message: message}
}

// Needs lists the changes that a model allows.
func Needs(m *model.Model) []Need {
	covered := map[*model.Class]bool{}
	for _, rule := range tables.Rules(m) {
		below := func(class *model.Class) bool { return class != rule.Context && class.Is(rule.Context) }
		if rule.Kind == tables.Covering && !slices.ContainsFunc(rule.Classes, func(class *model.Class) bool { return !below(class) }) {
			covered[rule.Context] = true
		}
	}
	var needs []Need
	for _, class := range m.Classes {
		if class.Kind != model.PlainClass {
			continue
		}
		if !class.Abstract && !covered[class] {
			needs = append(needs, Need{Verb: Create, Class: class}, Need{Verb: Destroy, Class: class})
		}
		if len(class.Supers) > 0 {
			needs = append(needs, Need{Verb: ClassifyTo, Class: class}, Need{Verb: ClassifyFrom, Class: class})
		}
		for _, attribute := range class.Attributes {
			if attribute.Derive == nil {
				needs = append(needs, Need{Verb: Set, Attribute: attribute})
			}
		}
	}
	for _, association := range m.Associations {
		if !association.Computed() {
			needs = append(needs, Need{Verb: Link, Association: association}, Need{Verb: Unlink, Association: association})
		}
	}
	return needs
}

// Missing lists the needs that no operation meets for which canRun holds. It lists none if no operation
// writes, nor if an error or a statement that cannot be analysed may hide what an operation does.
func Missing(m *model.Model, canRun func(*model.Operation) bool) []Need {
	if m.Faulty || hasBrokenOperation(m) {
		return nil
	}
	return missingAmong(m, tables.Operations(m), canRun)
}

func missingAmong(m *model.Model, operations []*model.Operation, canRun func(*model.Operation) bool) []Need {
	met, known := deedsOf(operations, canRun)
	if !known {
		return nil
	}
	return slices.DeleteFunc(Needs(m), func(need Need) bool { return met[need] })
}

// deedsOf gives the needs that some operations meet. known says that some operation writes, and that none hides what it does.
func deedsOf(operations []*model.Operation, canRun func(*model.Operation) bool) (met map[Need]bool, known bool) {
	met = map[Need]bool{}
	for _, op := range operations {
		counts := canRun(op) && !op.Initialises && !op.Finalises
		for _, n := range tables.GraphOf(op).Nodes {
			if opaque, ok := n.Stmt.(*action.Opaque); ok && opaque.Writes {
				return nil, false
			}
			if known = known || tables.Writes(n.Stmt); counts {
				note(n.Stmt, met)
			}
		}
	}
	return met, known
}

func isBroken(op *model.Operation) bool { return op.Broken || op.Body != nil && op.Body.Broken }

func hasBrokenOperation(m *model.Model) bool {
	return slices.ContainsFunc(m.Activities, isBroken) ||
		slices.ContainsFunc(m.Classes, func(class *model.Class) bool { return slices.ContainsFunc(class.Operations, isBroken) })
}

// note marks the needs that an action meets.
func note(s action.Stmt, met map[Need]bool) {
	classes := func(verb Verb, list []*model.Class) {
		for _, class := range list {
			met[Need{Verb: verb, Class: class}] = true
		}
	}
	objects := func(verb, linkVerb Verb, class *model.Class) {
		if classes(verb, class.Lineage()); class.Association != nil {
			met[Need{Verb: linkVerb, Association: class.Association}] = true
		}
	}
	switch s := s.(type) {
	case *action.Create:
		objects(Create, Link, s.Class)
	case *action.Destroy:
		if class, ok := model.MemberOf(s.Object.Type()).(*model.Class); ok {
			objects(Destroy, Unlink, class)
		}
	case *action.Set:
		if tables.ActionsOf(s)[0] == tables.SetValue {
			met[Need{Verb: Set, Attribute: s.Property}] = true
		}
	case *action.Link:
		met[Need{Verb: map[bool]Verb{false: Link, true: Unlink}[s.Remove], Association: s.Association}] = true
	case *action.ClearLinks:
		met[Need{Verb: Unlink, Association: s.Association}] = true
	case *action.Classify:
		for _, class := range s.To {
			classes(ClassifyTo, class.Lineage())
		}
		for _, class := range s.From {
			classes(ClassifyFrom, class.Family())
		}
		if class, ok := s.Object.Type().(*model.Class); ok && s.FromAll {
			classes(ClassifyFrom, class.Family())
		}
	}
}
