package model

import (
	"slices"

	"umlls/lang/source"
)

// Package is a namespace of types. Only Ecore and UML files and diagrams have packages in the core.
type Package struct {
	Named
	Parent   *Package
	URI      string
	Packages []*Package
}

// QualifiedName is "outer::inner".
func (p *Package) QualifiedName() string {
	if p.Parent == nil {
		return p.Name
	}
	return p.Parent.QualifiedName() + "::" + p.Name
}

// Signature is the declaration in one line.
func (p *Package) Signature() string { return "package " + p.QualifiedName() }

// AddPackage adds a package to the model, and to its parent if it has one.
func (m *Model) AddPackage(p *Package) *Package {
	m.Packages = append(m.Packages, p)
	if p.Parent != nil {
		p.Parent.Packages = append(p.Parent.Packages, p)
	}
	return p
}

// Declare makes a type known by every ending of its qualified name: "a::b::C", "b::C" and "C".
// A shorter name stays with the first type that took it. pkg may be nil.
// A type whose whole name is taken is known by a numbered one, "C_2", so that a script can name it.
func (m *Model) Declare(pkg *Package, name string, t Type) {
	if _, builtIn := t.(*Primitive); pkg != nil && !builtIn {
		if other := m.Types[pkg.QualifiedName()+"::"+name]; other != nil && other != t {
			name = source.Numbered(name, func(name string) bool { return m.Types[name] != nil })
		}
	}
	for {
		if _, taken := m.Types[name]; !taken {
			m.Types[name] = t
		}
		if pkg == nil {
			return
		}
		name = pkg.Name + "::" + name
		pkg = pkg.Parent
	}
}

// HasNamesakes reports whether two classes or enumerations have one name, in different packages, or, in a faulty
// model or a diagram, two properties of one class.
// What is remembered by name must then not be reused.
func (m *Model) HasNamesakes() bool {
	if (m.Faulty || m.RolesMayClash) && slices.ContainsFunc(m.Classes, repeatsProperty) {
		return true
	}
	if len(m.Packages) < 2 {
		return false
	}
	names := map[string]bool{}
	for _, class := range m.Classes {
		names[class.Name] = true
	}
	for _, enum := range m.Enums {
		names[enum.Name] = true
	}
	return len(names) < len(m.Classes)+len(m.Enums)
}

func repeatsProperty(class *Class) bool {
	names := map[string]bool{}
	for _, attribute := range class.Attributes {
		names[attribute.Name] = true
	}
	for _, role := range class.OwnRoles() {
		names[role.Name] = true
	}
	return len(names) < len(class.Attributes)+len(class.OwnRoles())
}
