package project

import (
	"context"
	"slices"
	"strings"

	"umlls/analysis/engine/eval"
	"umlls/lang/core/action"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/state"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// addInitialLinks lets each operation give the objects that it creates their initial links.
func addInitialLinks(m *model.Model) {
	if !slices.ContainsFunc(m.Classes, func(class *model.Class) bool { return action.InitialisedEnds(class) != nil }) {
		return
	}
	done := map[*model.Body]bool{nil: true}
	for _, op := range m.Operations() {
		if !done[op.Body] {
			done[op.Body] = true
			action.AddInitialLinks(op.Body)
		}
	}
}

// checkInitialValues reports each invariant that the initial values of a new object break by themselves.
func checkInitialValues(m *model.Model, report *source.Report) {
	constructed := func(class *model.Class) bool {
		return slices.ContainsFunc(class.Operations, func(op *model.Operation) bool { return op.Initialises })
	}
	for _, invariant := range m.AllInvariants() {
		read := initialValuesRead(invariant)
		if s := invariant.State; len(read) == 0 || s != nil && !slices.Contains(s.Machine.Starts(), s) {
			continue
		}
		for _, class := range invariant.Class.Family() {
			// A constructor may mend the values, and has a verdict of its own.
			if class.Abstract || slices.ContainsFunc(class.Lineage(), constructed) {
				continue
			}
			if values := breakingValues(invariant, class, read); values != "" {
				d := source.Warningf(read[0].Init.Expr.Span(), source.MayViolate,
					"every new %s starts with %s, which breaks %s", class.Name, values, invariant.InWords())
				d.Severity = source.Information
				d.Subject = invariant.FullName()
				report.Add(d.See(invariant.At, "%s is declared here", invariant.Title()))
				break
			}
		}
	}
}

// initialValuesRead lists the attributes that an invariant reads, if it reads nothing but initial values that the model states.
func initialValuesRead(invariant *model.Invariant) (read []*model.Property) {
	if invariant.Existential || len(invariant.Code.Inputs) != 1 || invariant.Class.Kind != model.PlainClass {
		return nil
	}
	settled := true
	for pending := reachable(invariant.Code); len(pending) > 0 && settled; pending = pending[1:] {
		if pending[0].Broken {
			return nil
		}
		expr.Walk(pending[0].Expr, func(e expr.Expr) {
			switch e := e.(type) {
			case *expr.Navigate, *expr.AllInstances, *expr.InState:
				settled = false
			case *expr.Attribute:
				switch p := e.Property; {
				case p.Derive != nil || slices.Contains(read, p):
				case !statesInitialValue(p):
					settled = false
				default:
					read = append(read, p)
					pending = append(pending, reachable(p.Init)...)
				}
			}
		})
	}
	if !settled {
		return nil
	}
	return read
}

// statesInitialValue leaves out the default that a type implies, which is there to be replaced.
func statesInitialValue(p *model.Property) bool {
	return p.Init != nil && p.Init.Expr.Span().Known() && p.Init.Expr.Span() != p.At
}

// breakingValues spells out some attributes of a new object, if that breaks an invariant.
func breakingValues(invariant *model.Invariant, class *model.Class, read []*model.Property) string {
	const steps = 100_000
	s := state.New()
	object := s.Create(class, class.Name, class.At)
	evaluator := eval.New(context.Background(), s)
	evaluator.Allow(steps)
	var values []string
	broken := false
	failure := evaluator.Try(func() {
		for _, attribute := range class.AllAttributes() {
			if slices.Contains(read, attribute) {
				initial := evaluator.Run(attribute.Init, object)
				s.Set(object, attribute, initial, attribute.At)
				values = append(values, attribute.Name+" = "+value.Brief(initial))
			}
		}
		broken = evaluator.Run(invariant.Code, object) == value.False
	})
	if failure != nil || !broken {
		return ""
	}
	return strings.Join(values, " and ")
}

func reachable(code *model.Code) []*model.Code {
	if code.Broken {
		return []*model.Code{code}
	}
	return expr.Reach(code)
}
