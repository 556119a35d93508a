package partial

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"umlls/lang/core/model"
	"umlls/lang/core/uncertain"
	"umlls/lang/notation"
	"umlls/lang/notation/metamodel"
	"umlls/lang/source"
)

// Refutation says, after a subject with its verb, that there is no concretization, and why.
func Refutation(writer notation.PartialWriter, of model.Named, code source.Code, outcome Outcome, lead string) source.Diagnostic {
	core := *outcome.Core
	names := coreNames(core)
	verb := []string{"cannot hold", "cannot both hold", "cannot all hold"}[min(max(len(names), 1), 3)-1]
	d := source.Errorf(of.At, code, "%s no concretization (%s): %s %s%s",
		lead, Basis(outcome), cmp.Or(source.List(names, "and", 8), "its atoms"), verb, inWorld(core))
	if !outcome.Proved {
		d.Severity = source.Warning
		d.Message = fmt.Sprintf("%s no concretization with %s that meets %s%s; a larger one may (not proved either way)",
			lead, source.UpTo(outcome.Bounds), cmp.Or(source.List(names, "and", 8), "its atoms"), inWorld(core))
	}
	d.Subject, d.Cause = of.Name, Names(core.Atoms)
	d.Related, d.Explanation = corePlaces(core), demands(writer, core)
	return d
}

// Basis says what an outcome rests on.
func Basis(outcome Outcome) string {
	if outcome.Proved {
		return "proved"
	}
	var counts []string
	for _, class := range slices.Sorted(maps.Keys(outcome.Bounds)) {
		counts = append(counts, fmt.Sprint(outcome.Bounds[class], " ", class))
	}
	return "within the bounds of " + cmp.Or(source.List(counts, "and", 6), "no objects")
}

func coreNames(core Core) []string {
	names := Names(core.Atoms)
	for _, c := range core.Constraints {
		switch {
		case c.Invariant != nil && c.Invariant.Implied != "":
			names = append(names, c.Title())
		case c.Invariant != nil:
			names = append(names, "invariant "+c.Name())
		case c.Association != nil:
			names = append(names, c.Association.Kind.String()+" "+c.Name())
		default:
			names = append(names, "the multiplicity of "+c.Name())
		}
	}
	return names
}

func inWorld(core Core) string {
	if core.Complete {
		return " in a complete model (one without [INC])"
	}
	return ""
}

// demands says what each member of a core asks for.
func demands(writer notation.PartialWriter, core Core) (steps []source.Step) {
	for _, atom := range core.Atoms {
		steps = append(steps, source.Step{Code: writer.Atom(atom, true), Text: atom.Demand()})
	}
	for _, c := range core.Constraints {
		steps = append(steps, c.Demand())
	}
	if core.Complete {
		steps = append(steps, source.Step{Code: "COMP", Text: "allows no object or link besides the atoms"})
	}
	return steps
}

func corePlaces(core Core) (places []source.Related) {
	for _, atom := range core.Atoms {
		places = append(places, source.Related{Span: atom.At, Message: atom.Name + " takes part", Blamed: true})
	}
	for _, c := range core.Constraints {
		places = append(places, source.Related{Span: c.At(), Message: c.Title() + " takes part"})
	}
	return slices.DeleteFunc(places, func(place source.Related) bool { return !place.Span.Known() || metamodel.Holds(place.Span) })
}

func (f *partials) decidedHint(ctx context.Context, m *uncertain.Model, decided Decided) source.Diagnostic {
	atom, letter := decided.Atom, decided.Axis.Letter(uncertain.Loose)
	fact := []string{"exists in every concretization", "is never more than one " + atom.Noun(),
		"is never the same " + atom.Noun() + " as another atom"}[decided.Axis]
	d := source.Diagnostic{
		Span:     atom.At,
		Severity: source.Information,
		Code:     source.Decided,
		Subject:  m.Name,
		Cause:    Names(decided.Core.Atoms),
		Related:  corePlaces(decided.Core),
	}
	d.Fixes = []source.Fix{{Title: fmt.Sprintf("Remove the %s of %s", letter, atom.Name),
		Edits: []source.Edit{f.Writer.Remark(atom, decided.Axis, uncertain.Strict, false)}}}
	if decided.Absent {
		fact, d.Fixes = "exists in no concretization", f.removal(ctx, atom, m)
	}
	d.Message = fmt.Sprintf("%s is marked %s, but it %s (proved)", atom.Name, letter, fact)
	if reasons := coreNames(decided.Core); reasons != nil {
		if i := slices.Index(reasons, atom.Name); i >= 0 && atom.Settings != nil {
			reasons[i] = "its values"
		}
		d.Message += ", because of " + source.List(reasons, "and", 6)
	}
	d.Message += inWorld(decided.Core)
	return d
}
