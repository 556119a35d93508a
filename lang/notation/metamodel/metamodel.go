// Package metamodel is the built-in UML metamodel, as a class model that OCL can be typed against. Every feature
// is an attribute, also one that holds elements, so reading it on a state costs no walk along links.
// It must not know any model that is an instance of it, or any design rule.
package metamodel

import (
	_ "embed"
	"regexp"
	"strings"
	"sync"

	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/notation/ocl/document"
	"umlls/lang/source"
)

var (
	//go:embed uml.txt
	classesText string
	//go:embed uml.ocl
	libraryText string

	classesFile = source.NewFile("built-in/uml.txt", classesText)
	libraryFile = source.NewFile("built-in/uml.ocl", libraryText)
	library     = sync.OnceValue(func() *document.Document { return document.Parse(libraryFile) })
)

// UML is one copy of the metamodel.
type UML struct {
	*model.Model
	// Defaults holds what each feature reads as while it is unset, unless that is null.
	Defaults map[*model.Property]value.Value

	features map[*model.Property]*Feature
}

// Feature is a stored attribute of a metaclass, with what follows from giving it a value.
type Feature struct {
	*model.Property
	// Member is the type of each value.
	Member model.Type
	// Owns says that the values are parts of their holder.
	Owns bool
	// Inverse, if set, leads back from each value that has it.
	Inverse *Feature
	// Supersets also hold each value that is of their type.
	Supersets []*Feature
}

// New builds a copy of the metamodel, which documents may then add to.
func New() *UML {
	uml := readClasses(classesFile)
	var report source.Report
	document.Declare([]*document.Document{library()}, uml.Model, &report).Check()
	if report.Failures > 0 {
		panic("the UML library has an error: " + report.Diagnostics[0].Message + " at `" + report.Diagnostics[0].Span.Text() + "`")
	}
	return uml
}

// Class finds a metaclass, or gives nil.
func (u *UML) Class(name string) *model.Class {
	class, _ := u.Types[name].(*model.Class)
	return class
}

// Feature finds an own or inherited feature that is stored, or gives nil.
func (u *UML) Feature(class *model.Class, name string) *Feature {
	return u.features[class.Attribute(name)]
}

// AddFeature gives a class a further feature, as a profile does. The kind counts only if it holds several values.
func (u *UML) AddFeature(class *model.Class, name model.Named, member model.Type, counts model.Multiplicity, kind model.Kind) *Feature {
	f := &Feature{Property: &model.Property{Named: name, Owner: class, Type: member, Multiplicity: counts}, Member: member}
	if f.ManyValued() {
		f.Type = model.CollectionOf(kind, member)
	}
	class.Attributes, u.features[f.Property] = append(class.Attributes, f.Property), f
	return f
}

// Holds reports whether a place lies in the metamodel's own text, which no user can open.
func Holds(at source.Span) bool {
	return at.File == classesFile || at.File == libraryFile || at.Known() && at.File.Path == linkedPath
}

var names = sync.OnceValue(func() *regexp.Regexp {
	uris := []string{
		`https?://www\.eclipse\.org/uml2/[\d.]+/UML`,
		`https?://(www|schema)\.omg\.org/spec/UML/[\d.]+(/UML\.xmi)?`,
		`pathmap://UML_METAMODELS/UML\.metamodel\.uml`,
		`.*/org\.eclipse\.uml2\.uml(\.resources)?/(model/UML\.(ecore|uml)|metamodels/UML\.metamodel\.uml)`,
	}
	return regexp.MustCompile(`^(` + strings.Join(uris, "|") + `)/?(#.*)?$`)
})

// IsURI reports whether an import names the UML metamodel, in any version.
func IsURI(uri string) bool { return names().MatchString(uri) }
