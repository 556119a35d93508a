package analysis

import (
	"slices"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/source"
)

func hasErrors(list []source.Diagnostic) bool {
	return slices.ContainsFunc(list, func(d source.Diagnostic) bool { return d.Severity == source.Error })
}

const restsOnMissing = "a mistake or an unknown name keeps it from reading the text"

// skipUnused names the constraints of a model that no check uses. unplaced are those that did not get into the model.
func skipUnused(m *model.Model, unplaced []model.Named, report *source.Report) {
	for _, invariant := range m.Invariants {
		if kind := invariant.Class.Kind; kind != model.PlainClass {
			report.Add(source.SkipNamed(invariant.At, invariant.FullName(), "it evaluates no invariant of a "+kind.String()))
		}
	}
	// An error fails the check, and stands for all that it spoils.
	if hasErrors(report.Diagnostics) {
		return
	}
	for _, clause := range unplaced {
		report.Add(source.SkipNamed(clause.At, clause.Name, restsOnMissing))
	}
	skipIfBroken := func(code *model.Code, at source.Span, name string) {
		if slices.ContainsFunc(reachable(code), func(reached *model.Code) bool { return reached.Broken }) {
			report.Add(source.SkipNamed(at, name, restsOnMissing))
		}
	}
	for _, invariant := range m.Invariants {
		if invariant.Class.Kind == model.PlainClass {
			skipIfBroken(invariant.Code, invariant.At, invariant.FullName())
		}
	}
	for _, op := range m.Operations() {
		for _, condition := range slices.Concat(op.Pre, op.Post) {
			skipIfBroken(condition.Code, condition.At, op.FullName()+"::"+condition.Name)
		}
		if op.Body != nil && (op.Body.Broken || op.Broken) {
			report.Add(source.SkipPart(op.At, "the body of", op.FullName(), restsOnMissing))
		}
	}
}

func reachable(code *model.Code) []*model.Code {
	if code.Broken {
		return []*model.Code{code}
	}
	return expr.Reach(code)
}

// skipUnjudged names what only scripts are held to, given the solver's verdicts on a model.
func (s *Snapshot) skipUnjudged(m *model.Model) {
	judged := map[source.Span]bool{}
	for _, verdict := range s.Verdicts {
		judged[verdict.At] = true
	}
	skip := func(at source.Span, part, name, reason string) {
		if at.Known() && s.File(at.Outer().File.Path) != nil {
			s.Diagnostics = append(s.Diagnostics, source.SkipPart(at, part, name, reason))
		}
	}
	for _, class := range m.Classes {
		for _, machine := range class.Machines {
			skip(machine.At, "which states and transitions can be reached in", class.Name+"::"+machine.Name,
				"it holds only scripts and the bodies of operations to a state machine")
		}
		for _, op := range class.Operations {
			hasVerdict := func(heir *model.Class) bool { return judged[op.VersionIn(heir).At] }
			if len(op.Post) > 0 && !op.Broken && !op.Initialises && !slices.ContainsFunc(class.Family(), hasVerdict) {
				skip(op.At, "that every call meets the postconditions of", op.FullName(), "it judges only bodies that change the state")
			}
		}
	}
}

// skipIdleRules names a document of rules about models that has none to check.
func skipIdleRules(file *source.File, noun string) source.Diagnostic {
	return source.Skipf(file.Span(0, 0),
		"these rules are not checked, because no %s in their folder or below is a part of this check", noun)
}
