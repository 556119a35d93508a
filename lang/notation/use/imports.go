package use

import (
	"maps"
	"slices"
	"strings"

	"umlls/lang/core/model"
	"umlls/lang/notation/ocl"
	"umlls/lang/source"
)

// maxImports bounds the files of one model, and with that the depth of the loader's recursion.
const maxImports = 1000

func (u *unit) importFrom(d placed) {
	line := d.importLine
	before := *u.report
	other := u.imported(d)
	if other != nil && other.circle != nil && other.circle == u.circle {
		*u.report = before
		u.report.Warningf(d.span(line.Path), source.WellFormedness,
			"%s imports this file in turn, so this import brings nothing", other.file.Name())
		return
	}
	if other == nil {
		for _, name := range line.Names {
			u.hideImport(name)
		}
		u.model.Hidden["*"] = u.model.Hidden["*"] || line.All
		return
	}
	theirs := other.model
	for name := range theirs.Hidden {
		u.model.Hidden[name] = true
	}
	for name, t := range theirs.Types {
		if !strings.Contains(name, "#") {
			name = theirs.Name + "#" + name
		}
		u.model.Types[name] = t
	}
	if line.All {
		for _, name := range slices.Sorted(maps.Keys(theirs.Types)) {
			if symbol := theirs.Types[name].(source.Symbol); symbol.Declared().File == other.file && !strings.Contains(name, "#") {
				u.importType(name, theirs.Types[name], d.span(line.Path))
			}
		}
	}
	for _, name := range line.Names {
		u.importNamed(d, name, theirs)
	}
	u.adoptConstraints(theirs)
}

// imported loads the file that an import names, or gives nil.
func (u *unit) imported(d placed) *unit {
	path := d.importLine.Path
	name, at := path.Value[1:len(path.Value)-1], d.span(path)
	file, err := u.open(u.file, name)
	switch {
	case err != nil:
		u.report.Errorf(at, source.Unresolved, "the imported file `%s` %v", name, err)
	case u.units[file.Path] == nil && len(u.units) >= maxImports:
		u.report.Errorf(at, source.Limit, "this model imports more than %d files, which is the limit", maxImports)
	case u.units[file.Path] == nil:
		return u.load(file)
	default:
		other := u.units[file.Path]
		if first := slices.Index(u.loading, other); first >= 0 {
			for _, member := range u.loading[first:] {
				member.circle = other
			}
		}
		return other
	}
	return nil
}

func (u *unit) hideImport(written ocl.Type) {
	if name, ok := written.(ocl.Name); ok {
		u.model.Hidden[name.Text] = true
	}
}

func (u *unit) importNamed(d placed, written ocl.Type, theirs *model.Model) {
	full, _ := written.(ocl.Name)
	at := d.piece.Span(written.Range())
	qualifier, name, qualified := strings.Cut(full.Text, "#")
	if !qualified {
		name = full.Text
	}
	association, found := theirs.AssociationsByName[name], theirs.Types[name]
	switch {
	case qualified && qualifier != theirs.Name:
		u.report.Errorf(at, source.Unresolved, "the imported model is named %s, not %s", theirs.Name, qualifier)
		u.hideImport(written)
	case found != nil:
		u.report.Refer(at, found.(source.Symbol))
		u.importType(full.Text, found, at)
	case association != nil:
		u.report.Refer(at, association)
		for _, end := range association.Ends {
			u.adopt(end.Type)
		}
	default:
		if !theirs.Hides(name) {
			known := func() []string { return slices.Collect(maps.Keys(theirs.Types)) }
			u.report.Unknown(at, known, "the model %s declares no `%s`", theirs.Name, name)
		}
		u.hideImport(written)
	}
}

func (u *unit) importType(name string, t model.Type, at source.Span) {
	if earlier := u.model.Types[name]; earlier != nil && earlier != t {
		u.clash(at, earlier.(source.Symbol).Declared(), "two imports bring a type named `%s`; import one of them as `Model#%[1]s`", name)
		return
	}
	u.model.Types[name] = t
	u.adopt(t)
}

// adopts notes that the model has an imported element, and reports whether that is new.
func (u *unit) adopts(element any) bool {
	isNew := !u.adopted[element]
	u.adopted[element] = true
	return isNew
}

// adopt makes an imported type part of the model, with the types that it needs.
func (u *unit) adopt(t model.Type) {
	switch t := t.(type) {
	case *model.Collection:
		u.adopt(t.Member)
	case *model.Enum:
		if u.adopts(t) {
			u.model.Enums = append(u.model.Enums, t)
		}
	case *model.Class:
		if !u.adopts(t) {
			return
		}
		u.model.Classes = append(u.model.Classes, t)
		for _, super := range t.Supers {
			u.adopt(super.Class)
		}
		for _, attribute := range t.Attributes {
			u.adopt(attribute.Type)
		}
		if t.Association != nil {
			for _, end := range t.Association.Ends {
				u.adopt(end.Type)
			}
		}
	}
}

// adoptConstraints takes the associations among the adopted classes, and their invariants.
func (u *unit) adoptConstraints(theirs *model.Model) {
	ours := u.model
	foreign := func(end *model.Property) bool { return !u.adopted[end.Class()] }
	for _, association := range theirs.Associations {
		if !slices.ContainsFunc(association.Ends, foreign) && u.adopts(association) {
			ours.Associations = append(ours.Associations, association)
			ours.AssociationsByName[association.Name] = association
			ours.AssociationsByName[theirs.Name+"#"+association.Name] = association
			if association.Class != nil {
				u.adopt(association.Class)
			}
		}
	}
	for _, invariant := range theirs.Invariants {
		if u.adopted[invariant.Class] && u.adopts(invariant) {
			ours.Invariants = append(ours.Invariants, invariant)
		}
	}
}
