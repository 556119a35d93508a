// Package completeness finds the changes to a state that no operation can make, as in
// chapter 7 of Elena Planas's thesis, "Lightweight and static verification of UML executable
// models". It must not know any notation, or how it is decided that an operation can run.
package completeness

import (
	"fmt"
	"slices"

	"umlls/analysis/analyzers/executability/tables"
	"umlls/lang/core/model"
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

var wording = map[Verb]string{
	Create: "creates an object of %s", Destroy: "destroys an object of %s", Set: "gives %s a value",
	Link: "creates a link of %s", Unlink: "removes a link of %s",
	ClassifyTo: "classifies an object to %s", ClassifyFrom: "classifies an object from %s",
}

// Deed says what an operation that meets the need does.
func (n Need) Deed() string {
	name, _ := n.element()
	return fmt.Sprintf(wording[n.Verb], name)
}

// At is the name of the element.
func (n Need) At() source.Span {
	_, at := n.element()
	return at
}

// Unmet is a need that no operation meets.
type Unmet struct {
	Need
	// Exception, if set, says how the change can come about although no action asks for it.
	Exception string
}

// Diagnostic reports the need on its element.
func (u Unmet) Diagnostic() source.Diagnostic { return u.note(u.At(), "no operation that can run") }

func (u Unmet) note(at source.Span, nobody string) source.Diagnostic {
	message := nobody + " " + u.Deed()
	if u.Exception != "" {
		message += ", except " + u.Exception
	}
	return source.Diagnostic{Span: at, Severity: source.Information, Code: source.Incomplete, Subject: u.Subject(), Message: message}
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
		if !class.DeclaredAbstract() && !covered[class] {
			needs = append(needs, Need{Verb: Create, Class: class}, Need{Verb: Destroy, Class: class})
		}
		if len(class.Supers) > 0 {
			needs = append(needs, Need{Verb: ClassifyTo, Class: class}, Need{Verb: ClassifyFrom, Class: class})
		}
		for _, attribute := range class.Attributes {
			if attribute.Derive == nil && !attribute.Supplied {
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

// Missing lists the needs that no operation meets for which canRun holds. It lists none if no operation writes,
// nor if an error, a body that is not read or a statement that cannot be analysed may hide what an operation does.
func Missing(m *model.Model, canRun func(*model.Operation) bool) []Unmet {
	if m.Faulty || slices.ContainsFunc(m.Operations(), hidesDeeds) {
		return nil
	}
	return missingAmong(m, m.Operations(), canRun)
}

func hidesDeeds(op *model.Operation) bool {
	return op.Broken || op.Body != nil && op.Body.Broken || op.Foreign && op.Body == nil && op.Query == nil
}

func missingAmong(m *model.Model, operations []*model.Operation, canRun func(*model.Operation) bool) []Unmet {
	done, known := deedsOf(m, operations, canRun)
	if !known {
		return nil
	}
	var unmet []Unmet
	for _, need := range Needs(m) {
		if !done.met[need] {
			unmet = append(unmet, Unmet{need, done.exceptions[need]})
		}
	}
	return unmet
}
