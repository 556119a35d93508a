package oclinecore

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"umlls/lang/core/model"
	"umlls/lang/notation"
	"umlls/lang/notation/ecore"
	"umlls/lang/scan"
	"umlls/lang/source"
	"umlls/lang/syntax/xmi"
)

// use is the name of a type, which becomes a reference in a feature of an element.
type use struct {
	element *xmi.Element
	feature string
	path    []xmi.Value
	// isGeneric says that the name has arguments.
	isGeneric bool
	opposite  xmi.Value
}

// inOCL is the type as a document writes it.
func (u *use) inOCL() string {
	name := u.path[0].At.To(u.path[len(u.path)-1].At).Text()
	if upper := u.element.Get("upperBound"); upper.Present() && upper.Text != "1" {
		return "Collection(" + name + ")"
	}
	return name
}

func (p *parser) path() (path []xmi.Value) {
	for more := true; more; more = p.Accept("::") {
		path = append(path, p.name())
	}
	return path
}

// typeOf reads a type. An OCL collection gives its element the bounds and flags that Ecore says it with.
func (p *parser) typeOf(e *xmi.Element, feature string) *use {
	u := &use{element: e, feature: feature, path: p.path()}
	if kind, isCollection := model.KindNamed(u.path[0].Text); isCollection && len(u.path) == 1 && p.Accept("(") {
		setText(e, "upperBound", unbounded)
		setText(e, "ordered", strconv.FormatBool(kind.Ordered()))
		setText(e, "unique", strconv.FormatBool(kind.Unique()))
		u.path = p.path()
		u.isGeneric = p.skipArguments()
		if p.Accept("[") {
			p.multiplicity()
			p.Expect("]")
		}
		p.Expect(")")
	} else {
		u.isGeneric = p.skipArguments()
	}
	p.uses = append(p.uses, u)
	return u
}

// skipArguments goes past those of a generic type, if there are any.
func (p *parser) skipArguments() bool {
	if !p.At("<") && !p.At("(") {
		return false
	}
	for depth := 0; !p.Peek().EOF() && !p.At(";") && !p.At("{"); {
		switch p.Next().Value {
		case "<", "(":
			depth++
		case ">", ")":
			depth--
		}
		if depth == 0 {
			return true
		}
	}
	p.Expected("`>`", "`)`")
	return true
}

// typeParameters reads `<T extends Bound, U>` if that is next.
func (p *parser) typeParameters(e *xmi.Element) {
	closer := map[string]string{"<": ">", "(": ")"}[p.Peek().Value]
	if closer == "" {
		return
	}
	p.Next()
	for more := true; more; more = p.Accept(",") {
		parameter := p.declare(e, "eTypeParameters", "")
		for bounded := p.Accept("extends"); bounded; bounded = p.Accept("&") {
			p.Accept("&")
			p.typeOf(p.add(parameter, "eBounds", "", p.last()), "eClassifier")
		}
	}
	p.Expect(closer)
}

// primitives holds Ecore's data types for OCL's.
var primitives = map[string]string{
	"Boolean": "EBooleanObject", "Integer": "EBigInteger", "Real": "EBigDecimal", "String": "EString", "UnlimitedNatural": "EBigInteger",
	"OclAny": "EJavaObject", "OclElement": "EObject",
}

// resolver turns names into references.
type resolver struct {
	*parser
	// members holds what each element declares, by name. nil stands for the file.
	members map[*xmi.Element]map[string]*xmi.Element
	// supers holds the superclasses that each class has in this file.
	supers map[*xmi.Element][]*xmi.Element
}

func (p *parser) resolve() {
	r := resolver{p, map[*xmi.Element]map[string]*xmi.Element{}, map[*xmi.Element][]*xmi.Element{}}
	for e := range p.All() {
		if name := e.Attribute("", "name"); name != nil && r.members[e.Parent][name.Text] == nil {
			if r.members[e.Parent] == nil {
				r.members[e.Parent] = map[string]*xmi.Element{}
			}
			r.members[e.Parent][name.Text] = e
		}
	}
	targets := map[*use]*xmi.Element{}
	for _, u := range p.uses {
		targets[u] = r.local(u)
		if u.element.Name == "eGenericSuperTypes" && targets[u] != nil {
			r.supers[u.element.Parent] = append(r.supers[u.element.Parent], targets[u])
		}
	}
	for _, u := range p.uses {
		r.refer(u, targets[u])
	}
	// The constraints may name what the declarations do not.
	for _, alias := range slices.Sorted(maps.Keys(p.imports)) {
		r.announce(alias, p.imports[alias])
	}
	for _, uri := range p.unnamed {
		r.announce("", uri)
	}
}

func (r resolver) announce(alias string, uri xmi.Value) {
	if len(r.Roots) > 0 {
		uri.Text = notation.WithoutFragment(uri.Text)
		r.annotate(r.Roots[0], "http://www.eclipse.org/OCL/Import", xmi.Value{Text: alias, At: uri.At}, uri)
	}
}

// local finds a type of this file, from the innermost scope outwards; or gives nil.
func (r resolver) local(u *use) *xmi.Element {
	first := u.path[0]
	if isQuoted := strings.HasSuffix(r.File.Text[:first.At.Start], "_'"); primitives[first.Text] != "" && len(u.path) == 1 && !isQuoted {
		return nil
	}
	for scope := u.element.Parent; ; scope = scope.Parent {
		found := r.members[scope][first.Text]
		for _, step := range u.path[1:] {
			if found != nil {
				found = r.members[found][step.Text]
			}
		}
		if found != nil && (found.Name == "eClassifiers" || found.Name == "eTypeParameters") {
			return found
		}
		if scope == nil {
			return nil
		}
	}
}

// fragment is the path of an element by names.
func (r resolver) fragment(e *xmi.Element) string {
	switch index := slices.Index(r.Roots, e); {
	case e.Parent != nil:
		return r.fragment(e.Parent) + "/" + url.PathEscape(e.Get("name").Text)
	case index > 0:
		return "/" + strconv.Itoa(index)
	}
	return "/"
}

// foreign is the reference for a name that this file does not declare. If nothing does, package ecore says so.
func (r resolver) foreign(u *use) string {
	var steps []string
	for _, step := range u.path {
		steps = append(steps, url.PathEscape(step.Text))
	}
	uri, isImported := r.imports[u.path[0].Text]
	switch {
	case len(steps) > 1 && isImported:
		return notation.WithoutFragment(uri.Text) + "#//" + strings.Join(steps[1:], "/")
	case len(steps) > 1 && steps[0] == "ecore":
		return ecore.URI + "#//" + steps[1]
	case len(steps) == 1 && primitives[steps[0]] != "":
		return ecore.URI + "#//" + primitives[steps[0]]
	case len(steps) == 1 && u.isGeneric && structured[steps[0]]:
		r.problems = append(r.problems, source.SkipPart(u.path[0].At, "the type of", u.element.Get("name").Text,
			"Ecore has no tuples, maps or nested collections"))
		return ecore.URI + "#//EJavaObject"
	case len(r.unnamed) > 0:
		return notation.WithoutFragment(r.unnamed[0].Text) + "#//" + strings.Join(steps[min(1, len(steps)-1):], "/")
	}
	pkg := u.element
	for pkg.Parent != nil && pkg.Name != "eSubpackages" {
		pkg = pkg.Parent
	}
	return "#" + r.fragment(pkg) + "/" + strings.Join(steps, "/")
}

var structured = scan.Words("Tuple Map Set Bag Sequence OrderedSet Collection")

func (r resolver) refer(u *use, target *xmi.Element) {
	e, at := u.element, u.path[len(u.path)-1].At
	isFeature := e.Name == "eStructuralFeatures"
	if target != nil && target.Name == "eTypeParameters" {
		if u.feature == "eType" {
			e = r.add(e, "eGenericType", "", at)
		}
		set(e, "eTypeParameter", xmi.Value{Text: "#" + r.fragment(target), At: at})
		return
	}
	var reference string
	if target == nil {
		reference = r.foreign(u)
	} else {
		reference = "#" + r.fragment(target)
	}
	set(e, u.feature, xmi.Value{Text: strings.ReplaceAll(reference, " ", "%20"), At: at})
	// A `property` can hold values too.
	if isFeature && (target != nil && target.TypeName("") != "EClass" || isEcoreValue(reference)) {
		e.Attribute("xsi", "type").Text = "ecore:EAttribute"
	}
	if u.opposite.Text != "" {
		if owner := r.declaring(target, u.opposite.Text); owner != nil {
			reference = "#" + r.fragment(owner)
		}
		set(e, "eOpposite", xmi.Value{Text: reference + "/" + url.PathEscape(u.opposite.Text), At: u.opposite.At})
	}
}

func isEcoreValue(reference string) bool {
	uri, fragment, _ := strings.Cut(reference, "#")
	if !ecore.IsEcore(uri) {
		return false
	}
	found := ecore.Builtin().Find(fragment)
	return found != nil && found.TypeName("") == "EDataType"
}

// declaring finds the class that declares a feature, among one and its ancestors; or gives nil.
func (r resolver) declaring(class *xmi.Element, feature string) *xmi.Element {
	seen := map[*xmi.Element]bool{nil: true}
	for queue := []*xmi.Element{class}; len(queue) > 0; queue = queue[1:] {
		if next := queue[0]; !seen[next] {
			if r.members[next][feature] != nil {
				return next
			}
			seen[next], queue = true, append(queue, r.supers[next]...)
		}
	}
	return nil
}
