package alf

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"umlls/lang/core/action"
	"umlls/lang/core/model"
	"umlls/lang/notation/alf/body"
	"umlls/lang/notation/alf/names"
	"umlls/lang/notation/alf/syntax"
	"umlls/lang/source"
)

// ErrNoUnit is the error for a file that has nothing to run.
var ErrNoUnit = errors.New("only a SOIL script or an Alf unit can be run; name that file first")

// Runnable lowers a sound model once more, to be run from the unit in a file. The analyses need a model that is simple enough
// to reason about; a run needs all of Alf. So templates are erased, and the library's classes are a part of it.
func (p *Program) Runnable(file string, report *source.Report) (*action.Program, error) {
	var trees []syntax.Placed
	for _, unit := range p.units {
		trees = append(trees, unit.Trees...)
	}
	r := &Program{space: names.NewRunningSpace(trees, report), report: report, Model: model.New(p.Model.Name, p.Model.At)}
	entry, err := entryIn(r.space.Settle(), file)
	if err != nil {
		return nil, err
	}
	library := r.space.RunningLibrary()
	r.lowerStructure(slices.Concat(library, r.space.Elements))
	r.declareSheets(p.sheets)
	r.lowerer = body.New(r.space)
	program := r.lowerBodies(slices.Concat(library, r.space.Elements))
	program.Main, program.Library = r.lowerer.Main(entry), names.RunningText()
	return program, nil
}

// entryIn finds what the unit in a file starts with.
func entryIn(elements []*names.Element, file string) (*names.Element, error) {
	i := slices.IndexFunc(elements, func(e *names.Element) bool { return e.Definition().Piece.File.Path == file })
	if i < 0 {
		return nil, ErrNoUnit
	}
	switch unit := elements[i]; {
	case unit.Kind == names.Package:
		return mainOf(unit)
	case !unit.Is(names.Activity, names.Class) || unit.IsBehaviour():
		return nil, fmt.Errorf("%s is no activity, class or package of its own, so it cannot be run", unit.FullName())
	case unit.Abstract:
		return nil, fmt.Errorf("%s is abstract, so it cannot be run", unit.Name)
	case unit.Kind == names.Activity && !needsNoArgument(unit):
		return nil, fmt.Errorf("%s needs arguments, so it cannot be run; call it from an activity that has no parameters", unit.Name)
	case unit.Kind == names.Class && slices.ContainsFunc(unit.Members, (*names.Element).IsConstructor) &&
		!slices.ContainsFunc(unit.Own(unit.Name), func(e *names.Element) bool { return e.IsConstructor() && needsNoArgument(e) }):
		return nil, fmt.Errorf("%s has no constructor `%[1]s()`, so it cannot be run; make its object in an activity", unit.Name)
	default:
		return unit, nil
	}
}

func needsNoArgument(e *names.Element) bool {
	return !slices.ContainsFunc(e.Parameters, func(p *names.Element) bool { return p.Direction != "out" && p.Typed().Lower > 0 })
}

// mainOf is a package's activity Main, or else the only one that needs no argument.
func mainOf(unit *names.Element) (*names.Element, error) {
	isUnfit := func(e *names.Element) bool { return e.Kind != names.Activity || !needsNoArgument(e) }
	choices := slices.DeleteFunc(slices.Clone(unit.Members), isUnfit)
	if i := slices.IndexFunc(choices, func(e *names.Element) bool { return strings.EqualFold(e.Name, "Main") }); i >= 0 {
		return choices[i], nil
	}
	if len(choices) != 1 {
		return nil, fmt.Errorf("the package %s does not say where a run starts; give it an `activity Main()`", unit.Name)
	}
	return choices[0], nil
}

func (p *Program) lowerBodies(elements []*names.Element) *action.Program {
	program := &action.Program{Behaviours: map[*model.Class]*model.Body{}, Parts: map[*model.Property]bool{}}
	addMethods(program, elements)
	var openers []*model.Operation
	for _, e := range elements {
		switch {
		case e.HoldsParts():
			program.Parts[e.CoreProperty] = true
		case !e.Is(names.Operation, names.Activity) || e.Definition().Block() == nil:
		case e.IsBehaviour():
			program.Behaviours[e.Owner.CoreClass()] = p.lowerer.Body(e)
		case e.CoreOperation != nil:
			e.CoreOperation.Body = p.lowerer.Body(e)
			if e.Name == "toSequence" {
				openers = append(openers, e.CoreOperation)
			}
		}
	}
	// A collection object becomes a sequence in the middle of an expression.
	p.makeQueries(openers)
	return program
}

// addMethods finds, for each class, the operations that it runs in place of inherited ones.
func addMethods(program *action.Program, elements []*names.Element) {
	classes := map[*model.Class]*names.Element{}
	for _, e := range elements {
		if e.Kind == names.Class && e.CoreClass() != nil {
			classes[e.CoreClass()] = e
		}
	}
	methods := map[*model.Operation]map[*model.Class]*model.Operation{}
	program.Methods, program.Inherited = methods, map[*model.Operation]*model.Operation{}
	for class := range classes {
		var operations []*names.Element
		for _, ancestor := range slices.Backward(class.Lineage()) {
			for _, member := range classes[ancestor].Members {
				if member.CoreOperation != nil && member.Kind == names.Operation {
					operations = append(operations, member)
				}
			}
		}
		for _, op := range operations {
			method := methodFor(op, operations)
			if method == op {
				continue
			}
			if methods[op.CoreOperation] == nil {
				methods[op.CoreOperation] = map[*model.Class]*model.Operation{}
			}
			methods[op.CoreOperation][class] = method.CoreOperation
			if method.CoreOperation.Owner == class {
				program.Inherited[method.CoreOperation] = op.CoreOperation
			}
		}
	}
}

// methodFor follows the redefinitions of an operation through those of a class, the most general first.
func methodFor(op *names.Element, operations []*names.Element) *names.Element {
	versions := []*names.Element{op}
	for _, other := range operations {
		// One class of the library has the bodies for several abstract ones, which it does not specialize.
		implements := op.InLibrary && op.Abstract && other.InLibrary && other.Name == op.Name
		if implements || slices.ContainsFunc(versions, other.Overrides) {
			versions = append(versions, other)
		}
	}
	for _, version := range slices.Backward(versions) {
		if !version.Abstract {
			return version
		}
	}
	return op
}
