package uml

import (
	"slices"
	"strings"

	"umlls/lang/core/model"
	"umlls/lang/notation/alf"
	"umlls/lang/syntax/xmi"
)

// stereotyped gives the elements to which a stereotype is applied, each with the application.
func (r *reader) stereotyped(name string) map[*xmi.Element]*xmi.Element {
	found := map[*xmi.Element]*xmi.Element{}
	for doc := range r.documents {
		for _, root := range doc.Roots {
			if root.Name != name {
				continue
			}
			for _, feature := range []string{"base_Comment", "base_BehavioralFeature"} {
				for _, base := range local(root, feature) {
					found[base] = root
				}
			}
		}
	}
	return found
}

// findAlf finds the methods of operations, and the texts in which Papyrus shows a class or an activity.
func (r *reader) findAlf() {
	representations := r.stereotyped("TextualRepresentation")
	textOf := func(e *xmi.Element) xmi.Value {
		for _, comment := range owned(e, "ownedComment") {
			if applied := representations[comment]; applied != nil &&
				strings.EqualFold(applied.Get("language").Text, "Alf") && comment.Get("body").Text != "" {
				return comment.Get("body")
			}
		}
		return bodyIn("Alf", e)
	}
	creates, destroys := r.stereotyped("Create"), r.stereotyped("Destroy")
	methods := map[*xmi.Element]bool{}
	for _, c := range r.classifiers {
		if c.class.Kind != model.PlainClass {
			continue
		}
		for _, e := range owned(c.Element, "ownedOperation") {
			op := r.operations[e]
			hasAlf := textOf(c.Element).Present()
			for _, method := range methodsOf(e) {
				methods[method] = true
				r.taken[method] = true
			}
			for _, method := range methodsOf(e) {
				if text := textOf(method); text.Present() {
					hasAlf, r.Alf = true, append(r.Alf, alf.Embedded{Text: text.Embedded(), Operation: op, Parameters: r.inputNames(method)})
					break
				}
			}
			if !hasAlf {
				r.skipMethod(e, op)
			}
			op.Finalises = hasAlf && destroys[e] != nil
			// UML gives a constructor its object as a result, and Alf does not return that.
			if hasAlf && (creates[e] != nil || op.Name == c.class.Name) {
				op.Initialises, op.Result = true, nil
			}
		}
		if text := textOf(c.Element); text.Present() {
			r.Alf = append(r.Alf, alf.Embedded{Text: text.Embedded(), Class: c.class})
		}
	}
	r.findActivities(methods, textOf)
	if r.Alf != nil {
		r.lowerReceptions()
	}
}

// findActivities declares the behaviours outside classes, so that Alf can call them.
func (r *reader) findActivities(methods map[*xmi.Element]bool, textOf func(*xmi.Element) xmi.Value) {
	for _, e := range r.activities {
		if methods[e] || r.packages[e.Parent] == nil || nameOf(e) == "" {
			continue
		}
		text := textOf(e)
		r.taken[e] = text.Present()
		if text.Present() && !bodyIn("Alf", e).Present() {
			r.Alf = append(r.Alf, alf.Embedded{Text: text.Embedded()})
			continue
		}
		op := r.operation(e, named(e, ""))
		r.Model.Activities = append(r.Model.Activities, op)
		r.refer(e, op)
		if text.Present() {
			r.Alf = append(r.Alf, alf.Embedded{Text: text.Embedded(), Operation: op})
		}
	}
}

// lowerReceptions lets Alf send a signal, as a call of an operation whose effect is unknown.
func (r *reader) lowerReceptions() {
	for _, c := range r.classifiers {
		for _, e := range owned(c.Element, "ownedReception") {
			signal, _ := r.types[r.one(e, "signal")].(*model.Class)
			if signal == nil {
				r.Model.Hidden[nameOf(e)] = true
				continue
			}
			op := &model.Operation{Named: named(e, signal.Name), Owner: c.class, Notation: model.InOCL, Parameters: oneForEachAttribute(signal)}
			c.class.Operations = append(c.class.Operations, op)
		}
	}
}

// methodsOf lists the behaviours of an operation. A file may record the tie on either side.
func methodsOf(operation *xmi.Element) []*xmi.Element {
	methods := local(operation, "method")
	for _, behaviour := range owned(operation.Parent, "ownedBehavior") {
		if slices.Contains(local(behaviour, "specification"), operation) {
			methods = append(methods, behaviour)
		}
	}
	return methods
}

func (r *reader) inputNames(behaviour *xmi.Element) []string {
	var inputs []string
	for _, parameter := range owned(behaviour, "ownedParameter") {
		if direction := r.directionOf(parameter); direction != "return" && direction != "out" && nameOf(parameter) != "" {
			inputs = append(inputs, nameOf(parameter))
		}
	}
	return inputs
}
