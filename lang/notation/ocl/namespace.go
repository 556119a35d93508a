package ocl

import (
	"slices"
	"strings"

	"umlls/lang/core/model"
)

// Namespace says where a text looks for the types that it names, before it looks in the whole model.
type Namespace struct {
	// Packages are searched in order, each with the packages around it.
	Packages []*model.Package
	// Prefix is the name on a `package` line, for a model whose types have qualified names but no Package.
	Prefix string
	// Aliases gives the packages that each alias of an import stands for; none, if it stands for the whole model.
	Aliases map[string][]*model.Package
}

// Within is the namespace of a text that lies in one more package, which may be nil.
func (n Namespace) Within(p *model.Package) Namespace {
	if p != nil {
		n.Packages = slices.Concat([]*model.Package{p}, n.Packages)
	}
	return n
}

// FindPackages gives the packages that a qualified name may stand for: by an alias, by the whole name or else by its ending.
func (n Namespace) FindPackages(m *model.Model, name string) []*model.Package {
	var found []*model.Package
	alias, rest, qualified := strings.Cut(name, "::")
	roots, aliased := n.Aliases[alias]
	for _, root := range roots {
		if !qualified {
			found = append(found, root)
		} else if inner := below(root, rest); inner != nil {
			found = append(found, inner)
		}
	}
	if found != nil {
		return found
	}
	if aliased && qualified {
		name = rest
	}
	for _, ending := range []bool{false, true} {
		for _, p := range m.Packages {
			if full := p.QualifiedName(); full == name || ending && (strings.HasSuffix(full, "::"+name) || strings.HasSuffix(name, "::"+full)) {
				found = append(found, p)
			}
		}
		if found != nil {
			break
		}
	}
	return found
}

// below follows a path of names down from a package, or gives nil.
func below(p *model.Package, path string) *model.Package {
	for name := range strings.SplitSeq(path, "::") {
		i := slices.IndexFunc(p.Packages, func(inner *model.Package) bool { return inner.Name == name })
		if i < 0 {
			return nil
		}
		p = p.Packages[i]
	}
	return p
}

// typeIn finds a type by its path from a package, or gives nil.
func typeIn(m *model.Model, p *model.Package, path string) model.Type {
	found := m.Types[p.QualifiedName()+"::"+path]
	if found == nil {
		return nil
	}
	if cut := strings.LastIndex(path, "::"); cut >= 0 {
		p, path = below(p, path[:cut]), path[cut+len("::"):]
	}
	if owner := PackageOf(found); owner == nil || owner == p {
		return found
	}
	// Two files may declare packages of one name.
	for _, class := range m.Classes {
		if class.Package == p && class.Name == path {
			return class
		}
	}
	for _, enum := range m.Enums {
		if enum.Package == p && enum.Name == path {
			return enum
		}
	}
	return found
}

// PackageOf is the package that declares a type, or nil.
func PackageOf(t model.Type) *model.Package {
	switch t := t.(type) {
	case *model.Class:
		return t.Package
	case *model.Enum:
		return t.Package
	}
	return nil
}

// onEclipse reports whether the text belongs to an Ecore or UML file, where Eclipse sets the rules.
func (c *Checker) onEclipse() bool { return c.Dialect == model.OCL && len(c.Model.Packages) > 0 }

// FindType resolves a name without a word about it, and gives nil if it is no type.
func (c *Checker) FindType(name Name) model.Type {
	m, text := c.Model, name.Text
	if c.Dialect == model.USE {
		return m.Type(text)
	}
	// A class may be named `String`, but only `_'String'` or a qualified name means that one.
	if primitive := model.PrimitiveNamed(text); primitive != nil && c.onEclipse() && name.At.End-name.At.Start == len(text) {
		return primitive
	}
	for _, p := range c.Namespace.Packages {
		for ; p != nil; p = p.Parent {
			if found := typeIn(m, p, text); found != nil {
				return found
			}
		}
	}
	if c.Namespace.Prefix != "" && m.Types[c.Namespace.Prefix+"::"+text] != nil {
		return m.Types[c.Namespace.Prefix+"::"+text]
	}
	alias, rest, qualified := strings.Cut(text, "::")
	roots, aliased := c.Namespace.Aliases[alias]
	for _, root := range roots {
		if found := typeIn(m, root, rest); found != nil {
			return found
		}
	}
	if found := m.Type(text); found != nil {
		return found
	}
	if aliased && qualified && m.Types[rest] != nil {
		return m.Types[rest]
	}
	if !qualified {
		return libraryType(text)
	}
	if aliased || libraryPackages[alias] {
		return libraryType(rest)
	}
	return nil
}

var libraryPackages = map[string]bool{
	"ocl":            true,
	"oclstdlib":      true,
	"ecore":          true,
	"UML":            true,
	"uml":            true,
	"PrimitiveTypes": true,
	"types":          true,
}

// libraryType finds a type that Eclipse users can name without declaring it, or gives nil.
func libraryType(name string) model.Type {
	switch name {
	case "OclElement":
		return model.Element
	case "OclType":
		return model.Classifier
	case "EJavaObject", "EObject":
		return model.Any
	case "EString", "EChar", "ECharacterObject", "EDate":
		return model.String
	case "EBoolean", "EBooleanObject":
		return model.Boolean
	case "EInt", "EIntegerObject", "ELong", "ELongObject", "EShort", "EShortObject", "EByte", "EByteObject", "EBigInteger":
		return model.Integer
	case "EDouble", "EDoubleObject", "EFloat", "EFloatObject", "EBigDecimal":
		return model.Real
	}
	return model.PrimitiveNamed(name)
}
