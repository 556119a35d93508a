package ecore

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"umlls/lang/core/model"
	"umlls/lang/notation/ocl/document"
	"umlls/lang/source"
	"umlls/lang/syntax/xmi"
)

// details goes through the keys and values of an element's annotations from some sources.
func details(e *xmi.Element, from func(string) bool) iter.Seq2[xmi.Value, xmi.Value] {
	return func(yield func(key, value xmi.Value) bool) {
		for _, annotation := range e.Each("eAnnotations") {
			if !from(annotation.Get("source").Text) {
				continue
			}
			for _, detail := range annotation.Each("details") {
				if text := detail.Get("value"); strings.TrimSpace(text.Text) != "" && !yield(detail.Get("key"), text) {
					return
				}
			}
		}
	}
}

// holdsOCL reports whether an annotation's source ends in OCL, or in one of Eclipse's evaluators for it.
func holdsOCL(from string) bool {
	from = "/" + strings.ToUpper(strings.TrimSuffix(from, "/"))
	return slices.ContainsFunc([]string{"/OCL", "/OCL/PIVOT", "/OCL/LPG", "/OCL/DEBUG"}, func(end string) bool {
		return strings.HasSuffix(from, end)
	})
}

// embed gives the OCL of a detail, and notes it if it is under a source that no evaluator of Eclipse answers to.
func (l *loader) embed(in *xmi.Element, text xmi.Value) *source.File {
	file := text.Embedded()
	l.taken[text.At] = true
	for _, other := range details(in, func(from string) bool { return strings.HasPrefix(from, URI+"/OCL") || from == "OCL" }) {
		if other.At == text.At {
			return file
		}
	}
	l.NotRun[file] = true
	return file
}

func (l *loader) collectOCL(class declaredClass) {
	l.collectInvariants(class.element, document.Embedded{Class: class.Class})
	for _, f := range l.features[class.Class] {
		for key, text := range details(f.element, holdsOCL) {
			kind := document.Derive
			if strings.HasPrefix(key.Text, "init") && !f.element.Flag("derived", false) {
				kind = document.Init
			}
			// The links of a pair of references are stored, or derived, once.
			stored := f.opposite != nil && (!f.opposite.element.Flag("derived", false) || f.Index == 0 && hasOCL(f.opposite.element))
			if f.isReference && (stored || kind == document.Init) {
				continue
			}
			if kind == document.Init {
				f.Init = nil
			} else {
				f.Init, f.unset = nil, nil
			}
			l.Embedded = append(l.Embedded, document.Embedded{
				Kind:     kind,
				Name:     f.Name,
				At:       f.At,
				Text:     l.embed(f.element, text),
				Class:    class.Class,
				Property: f.Property,
			})
			break
		}
	}
	for i, e := range class.element.Each("eOperations") {
		l.collectConditions(class.Operations[i], e)
	}
}

func hasOCL(e *xmi.Element) bool {
	for range details(e, holdsOCL) {
		return true
	}
	return false
}

// collectValueInvariants takes the OCL of data types and enumerations, which holds of the values of each attribute of theirs.
func (l *loader) collectValueInvariants() {
	for _, e := range l.dataTypes {
		if !hasOCL(e) {
			continue
		}
		holders := map[*model.Property]bool{}
		for _, f := range l.byElement {
			holders[f.Property] = slices.Contains(derivation(f.of.declared), e)
		}
		l.collectInvariants(e, document.Embedded{Values: &document.Values{Of: l.types[e], HeldBy: holders}})
	}
}

func (l *loader) collectInvariants(classifier *xmi.Element, invariant document.Embedded) {
	messages := map[string]xmi.Value{}
	for key, text := range details(classifier, holdsOCL) {
		if name, isMessage := strings.CutSuffix(key.Text, "$message"); isMessage {
			messages[name] = text
		}
	}
	for key, text := range details(classifier, holdsOCL) {
		if strings.HasSuffix(key.Text, "$message") {
			continue
		}
		invariant.Name, invariant.At = key.Text, cmp.Or(key.At, text.At)
		invariant.Text, invariant.Message = l.embed(classifier, text), nil
		if message := messages[key.Text]; message.Present() {
			invariant.Message = message.Embedded()
		}
		l.Embedded = append(l.Embedded, invariant)
	}
}

func (l *loader) collectConditions(op *model.Operation, e *xmi.Element) {
	for key, text := range details(e, holdsOCL) {
		clause := document.Embedded{Kind: document.Body, At: cmp.Or(key.At, text.At), Text: l.embed(e, text), Class: op.Owner, Operation: op}
		word, name, _ := strings.Cut(key.Text, "_")
		switch {
		case strings.HasSuffix(key.Text, "$message"):
			continue
		case strings.HasPrefix(word, "pre"):
			clause.Kind, clause.Name = document.Pre, name
		case strings.HasPrefix(word, "post"):
			clause.Kind, clause.Name = document.Post, name
		case isInvariant(e):
			clause.Kind, clause.Name, clause.At, clause.Operation = document.Invariant, op.Name, op.At, nil
		}
		l.Embedded = append(l.Embedded, clause)
	}
}

// isInvariant reports whether an operation has the parameters by which EMF knows an invariant.
func isInvariant(operation *xmi.Element) bool {
	parameters := operation.Each("eParameters")
	return len(parameters) == 2 && slices.ContainsFunc(parameters[0].References("eType"), func(r xmi.Reference) bool {
		return r.Fragment == "//EDiagnosticChain"
	})
}
