package ecore

import (
	"strings"

	"umlls/lang/core/model"
	"umlls/lang/source"
)

// connect makes an association of each reference, or of each pair of opposite ones.
func (l *loader) connect() {
	var references []*feature
	for _, class := range l.classes {
		for _, f := range l.features[class.Class] {
			if f.isReference {
				references = append(references, f)
				l.findOpposite(f)
			}
		}
	}
	for _, f := range references {
		l.checkOpposite(f)
	}
	var oneWay []*feature
	for _, f := range references {
		switch {
		case f.Association != nil:
		case f.opposite == nil || f.opposite == f || f.opposite.opposite != f:
			l.associate(f, implicitEnd(f))
			oneWay = append(oneWay, f)
		case f.opposite.containment:
			l.associate(f.opposite, f.Property)
		default:
			l.associate(f, f.opposite.Property)
		}
		f.Owner.AddRole(f.Role())
	}
	for _, f := range oneWay {
		if back := f.Opposite(); l.feature(f.Class(), back.Name) == nil {
			f.Class().AddRole(back.Role())
		}
	}
}

func (l *loader) findOpposite(f *feature) {
	for _, reference := range f.element.References("eOpposite") {
		e := l.find(f.element, reference)
		if other := l.byElement[e]; other != nil && other.isReference {
			f.opposite = other
			l.report.Refer(reference.At, other.Property)
		} else if e != nil {
			l.report.Errorf(reference.At, source.Type, "the opposite of %s must be a reference, and `%s` is none",
				f.FullName(), lastSegment(reference.Fragment))
		}
	}
}

// checkOpposite parts two references that cannot be the ends of one association.
func (l *loader) checkOpposite(f *feature) {
	other := f.opposite
	if other == nil {
		return
	}
	at := f.element.References("eOpposite")[0].At
	var d source.Diagnostic
	switch {
	case other.opposite != f:
		d = source.Warningf(at, source.WellFormedness,
			"%s has the opposite %s, which does not name it in return, so the two are read as unrelated", f.FullName(), other.FullName())
	case f.Class().Incomplete || other.Class().Incomplete:
		return
	case !f.Class().Is(other.Owner):
		d = source.Errorf(at, source.WellFormedness, "%s leads to %s, so its opposite must be a reference of %[2]s, and %s is not",
			f.FullName(), f.Class().Name, other.FullName())
		f.opposite, other.opposite = nil, nil
	case f.containment && other.containment:
		d = source.Errorf(at, source.WellFormedness,
			"%s and its opposite %s cannot both be containments: each object would contain its container", f.FullName(), other.FullName())
		f.opposite, other.opposite = nil, nil
	case other == f:
		// Its links hold both ways, which an association cannot say.
		l.Model.Faulty = true
		d = source.Warningf(at, source.Unsupported, "%s is its own opposite; umlls reads it as a one-way reference", f.FullName())
	default:
		return
	}
	l.report.Add(d.See(other.At, "%s is declared here", other.FullName()))
}

// implicitEnd is the way back along a one-way reference. OCL knows it by the name of its class, unless an annotation names it.
func implicitEnd(f *feature) *model.Property {
	back := &model.Property{
		Named: model.Named{Name: f.Owner.Name, At: f.At}, Type: f.Owner, Implicit: true,
		Multiplicity: model.Multiplicity{{Lower: 0, Upper: model.Many}}, MultiplicityAt: f.At, SetMultiplicity: model.Unchangeable,
	}
	if f.containment {
		back.Multiplicity[0].Upper = 1
	}
	for key, name := range details(f.element, func(from string) bool { return strings.Contains(from, "emof.xml") }) {
		if key.Text == "body" || key.Text == "Property.oppositeRoleName" {
			back.Name = name.Text
		}
	}
	return back
}

func (l *loader) associate(f *feature, back *model.Property) {
	a := &model.Association{Named: model.Named{Name: f.Owner.Name + "_" + f.Name, At: f.At}, Ends: []*model.Property{back, f.Property}}
	if f.containment {
		a.Kind = model.Composition
	}
	// EMF keeps a containment, and a reference with an opposite, unique whatever it declares.
	a.LinksOnce = f.containment || !back.Implicit
	for l.Model.AssociationsByName[a.Name] != nil {
		a.Name += "_"
	}
	for i, end := range a.Ends {
		end.Association, end.Index = a, i
	}
	l.Model.Associations, l.Model.AssociationsByName[a.Name] = append(l.Model.Associations, a), a
}
