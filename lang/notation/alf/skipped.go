package alf

import (
	"slices"

	"umlls/lang/notation/alf/names"
	"umlls/lang/source"
)

// reportSkipped names what some declarations say and the core does not hold.
func (p *Program) reportSkipped(elements []*names.Element) {
	for _, e := range elements {
		switch {
		case e.Owner.InTemplate():
		case len(e.Templates) > 0 && e.Kind != names.Activity:
			p.report.Add(source.SkipNamed(e.At, e.Name, "in a template it looks only at names and types"))
		case e.HoldsParts() && e.CoreProperty != nil:
			const reason = "it knows that a part has one whole only at a `compose` end of an association"
			p.report.Add(source.SkipPart(e.At, "the `compose` of", e.FullName(), reason))
		case e.Kind == names.Association && len(e.Supers()) > 0:
			const reason = "it does not count the links of an Alf association among those of a more general one"
			p.report.Add(source.SkipPart(e.At, "the generalization of", e.Name, reason))
		case e.Kind == names.Enumeration && branches(e, elements):
			p.report.Warningf(e.At, source.Unsupported,
				"the analyses do not know which literals %s has, because its hierarchy of enumerations is no single line", e.Name)
		}
	}
}

// branches reports whether an enumeration has several general ones, or shares its general one with another.
func branches(e *names.Element, elements []*names.Element) bool {
	supers := e.Supers()
	isSibling := func(other *names.Element) bool {
		return other != e && other.Kind == names.Enumeration && len(other.Supers()) > 0 &&
			other.Supers()[0].Element == supers[0].Element
	}
	return len(supers) > 1 || len(supers) == 1 && slices.ContainsFunc(elements, isSibling)
}
