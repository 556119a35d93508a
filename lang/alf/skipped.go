package alf

import (
	"slices"

	"umlls/lang/alf/names"
	"umlls/lang/source"
)

// reportSkipped names what some declarations say and the core does not hold.
func (p *Program) reportSkipped(elements []*names.Element) {
	for _, e := range elements {
		switch {
		case e.Owner.InTemplate():
		case len(e.Templates) > 0 && e.Kind != names.Activity:
			p.report.Skipf(e.At, e.Name, "%s is a template, so it is checked for names and types but not analysed", e.Name)
		case e.HoldsParts() && e.CoreProperty != nil:
			p.report.Skipf(e.At, e.FullName(),
				"it is not checked that the parts in %s have one whole each; a `compose` end of an association is", e.FullName())
		case e.Kind == names.Association && len(e.Supers()) > 0:
			p.report.Skipf(e.At, e.Name,
				"the links of %s are not counted among those of %s, which it specializes", e.Name, e.Supers()[0].Name)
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
