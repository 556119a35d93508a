package alf

import (
	"slices"

	"umlls/lang/notation/alf/names"
	"umlls/lang/source"
)

// checkImplemented reports the abstract operations that a concrete class inherits and does not redefine.
func (p *Program) checkImplemented(class *names.Element) {
	if class.Abstract {
		return
	}
	var missing []string
	for _, ancestor := range class.Ancestors()[1:] {
		for _, op := range ancestor.Members {
			isOpen := op.Kind == names.Operation && op.Abstract && !op.InLibrary && op.Visibility != "private"
			if isOpen && !class.Hides(op.Name) && !isRedefinedIn(class, op) {
				missing = append(missing, op.FullName())
			}
		}
	}
	if missing != nil {
		p.illFormed(class.At, "%s gives no body to the abstract %s; declare one here, or write `abstract class %[1]s`",
			class.Name, source.List(missing, "and", 4))
	}
}

func isRedefinedIn(class, op *names.Element) bool {
	return slices.ContainsFunc(class.Ancestors(), func(ancestor names.Ref) bool {
		return slices.ContainsFunc(ancestor.Members, func(member *names.Element) bool {
			mayRedefine := member != op && member.Name == op.Name && (member.Written.HasUnreadableSignature() || op.Written.HasUnreadableSignature())
			return mayRedefine || member.Overrides(op)
		})
	})
}

// checkInherited reports a property, literal or nested classifier that cannot be told from an inherited one. Only operations redefine.
func (p *Program) checkInherited(classifier *names.Element) {
	if len(classifier.Supers()) == 0 {
		return
	}
	type key struct {
		name string
		kind names.Kind
	}
	seen := map[key]*names.Element{}
	for i, ancestor := range classifier.Ancestors() {
		for _, member := range ancestor.Members {
			if member.Is(names.Operation, names.Reception, names.Activity, names.Signal) || i > 0 && member.Visibility == "private" {
				continue
			}
			if nearer := seen[key{member.Name, member.Kind}]; nearer == nil {
				seen[key{member.Name, member.Kind}] = member
			} else if nearer.Owner != member.Owner {
				p.reportNamesakes(classifier, nearer, member)
			}
		}
	}
}

func (p *Program) reportNamesakes(classifier, nearer, inherited *names.Element) {
	hasBoth := func(super names.Ref) bool {
		return super.Specializes(nearer.Owner) && super.Specializes(inherited.Owner)
	}
	switch {
	case nearer.Owner == classifier:
		d := source.Errorf(nearer.At, source.WellFormedness, "%s already inherits %s `%s` from %s; choose another name",
			classifier.Name, nearer.Kind.WithArticle(), nearer.Name, inherited.Owner.Name)
		if !inherited.InLibrary {
			d = d.See(inherited.At, "the inherited one is declared here")
		}
		p.report.Add(d)
	case !slices.ContainsFunc(classifier.Supers(), hasBoth):
		p.illFormed(classifier.At, "%s inherits %s `%s` from both %s and %s; rename one of them",
			classifier.Name, nearer.Kind.WithArticle(), nearer.Name, nearer.Owner.Name, inherited.Owner.Name)
	}
}

// checkRedefinition compares an operation with one that it names after `redefines`.
func (p *Program) checkRedefinition(op, old *names.Element) {
	switch {

	case old.Visibility == "private":
		p.illFormed(op.At, "%s is private, so %s cannot redefine it", old.FullName(), op.FullName())
	case op.IsConstructor() && !old.IsConstructor():
		p.illFormed(op.At, "%s is a constructor, so it can only redefine another, and %s is none", op.FullName(), old.FullName())
	case op.IsDestructor() && !old.IsDestructor():
		p.illFormed(op.At, "%s is a destructor, so it can only redefine another, and %s is none", op.FullName(), old.FullName())
	case old.Written.HasUnreadableSignature() || op.Written.HasUnreadableSignature():
	case !sameSignature(op, op.Owner.View(old)):
		p.illFormed(op.At, "`%s` cannot redefine `%s`, since their parameters differ", op.Signature(), old.Signature())
	}
}

func sameSignature(op *names.Element, old names.Ref) bool {
	alike := func(mine, theirs *names.Element) bool {
		a, b := mine.Typed(), theirs.Typed()
		return mine.Direction == theirs.Direction && (old.InLibrary || mine.Name == theirs.Name && a.Lower == b.Lower && a.Upper == b.Upper)
	}
	own := names.Ref{Element: op}
	return names.SameParameters(own, old) && names.SameResult(own, old) && slices.EqualFunc(op.Parameters, old.Parameters, alike) &&
		(op.Result == nil || alike(op.Result, old.Result))
}
