package alf

import (
	"cmp"

	"umlls/lang/core/model"
	"umlls/lang/notation/alf/names"
	"umlls/lang/source"
)

// outline records where an element is declared and who may see it. A unit that nothing owns is public.
func (p *Program) outline(e *names.Element) *model.Outline {
	if e == nil || !e.At.Known() {
		return nil
	}
	if p.Model.Outlines == nil {
		p.Model.Outlines = map[source.Span]*model.Outline{}
	}
	if p.Model.Outlines[e.At] == nil {
		made := &model.Outline{Named: e.Named, Visibility: "public", Abstract: e.Abstract, IsPackage: e.Kind == names.Package}
		p.Model.Outlines[e.At] = made
		made.Owner = p.outline(e.Owner)
		if made.Owner != nil && e.Kind != names.Literal {
			made.Visibility = cmp.Or(e.Visibility, "package")
		}
	}
	return p.Model.Outlines[e.At]
}
