// Package henshin is the front end for Henshin's `.henshin` modules. It lowers each
// rule to a graph rule, with the meaning that EMF gives to a change. It must not
// know how files are found, or judge a rule.
package henshin

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"umlls/lang/core/graph"
	"umlls/lang/core/model"
	"umlls/lang/notation/ecore"
	"umlls/lang/source"
	"umlls/lang/syntax/xmi"
)

// Metamodels lists the first reference to each metamodel that a module imports or takes a type from.
// Ecore itself is there only if the rules work on its objects.
func Metamodels(doc *xmi.Document) []xmi.Reference {
	var found []xmi.Reference
	for e := range doc.All() {
		for _, reference := range slices.Concat(e.References("imports"), e.References("type")) {
			known := slices.ContainsFunc(found, func(other xmi.Reference) bool { return other.URI == reference.URI })
			builtIn := ecore.IsPrimitiveLibrary(reference.URI) || e.Name != "nodes" && ecore.IsEcore(reference.URI)
			if !known && reference.URI != "" && !builtIn {
				found = append(found, reference)
			}
		}
	}
	return found
}

// module is what the rules of a file share.
type module struct {
	doc    *xmi.Document
	open   xmi.Opener
	report *source.Report
	// faulty says that the metamodels have an error, so that the model may lack what they declare.
	faulty bool
	// declared holds the model's classes, enumerations and properties by the place of their names.
	declared map[source.Span]source.Symbol
	// mixedUp holds the pairs of metamodels whose confusion has been reported.
	mixedUp map[[2]*source.File]bool
}

// Read gives a module's rules, over the model that its Metamodels make up.
func Read(doc *xmi.Document, m *model.Model, open xmi.Opener, report *source.Report) []*graph.Rule {
	mod := &module{doc, open, report, m.Faulty, declarations(m), map[[2]*source.File]bool{}}
	var all []*graph.Rule
	for e := range doc.All() {
		if isRule(e) {
			all = append(all, mod.rule(e))
		} else if e.Name == "units" || e.Name == "transformationUnits" {
			name := cmp.Or(e.Get("name").Text, "unnamed")
			report.Add(source.SkipPart(e.Place(), "the order of rules in", name, "it judges each rule by itself, and does not read units"))
		}
	}
	// The last rule before an error in the XML may be cut short.
	if doc.Broken && len(all) > 0 {
		all[len(all)-1].Broken = true
	}
	return all
}

// IsModule reports whether a file holds a module, and says so if it does not.
func IsModule(doc *xmi.Document, report *source.Report) bool {
	holdsRules := func(e *xmi.Element) bool { return e.Name == "Module" || e.Name == "TransformationSystem" || isRule(e) }
	if slices.ContainsFunc(doc.Roots, holdsRules) {
		return true
	}
	if len(doc.Roots) > 0 {
		report.Errorf(doc.Roots[0].At, source.WellFormedness, "expected a `henshin:Module` here, but found `%s`", doc.Roots[0].At.Text())
	}
	return false
}

func isRule(e *xmi.Element) bool {
	_, isProxy := e.Proxy()
	return !isProxy && (e.Name == "rules" || e.Name != "multiRules" && e.TypeName("") == "Rule")
}

func declarations(m *model.Model) map[source.Span]source.Symbol {
	declared := map[source.Span]source.Symbol{}
	for _, class := range m.Classes {
		declared[class.At] = class
		for _, attribute := range class.Attributes {
			declared[attribute.At] = attribute
		}
	}
	for _, enum := range m.Enums {
		declared[enum.At] = enum
	}
	for _, a := range m.Associations {
		for _, end := range a.Ends {
			if !end.Implicit {
				declared[end.At] = end
			}
		}
	}
	return declared
}

// reader reads one rule.
type reader struct {
	*module
	*graph.Rule
	// kernel is the outermost rule, which is Rule itself but for a multi-rule.
	kernel     *graph.Rule
	element    *xmi.Element
	parameters map[string]*parameter
	// objects holds the variable of each node, which those that are mapped to each other share.
	objects map[*xmi.Element]*model.Variable
	names   map[string]bool
	// waiting holds the attribute conditions whose parameters are not all bound yet.
	waiting []*script
}

func newRule(e *xmi.Element) *graph.Rule {
	return &graph.Rule{
		Named: model.Named{Name: cmp.Or(e.Get("name").Text, "unnamed"), At: e.Place()}, Whole: e.Whole, Slots: 1,
		DPO: e.Flag("checkDangling", true), Overlapping: !e.Flag("injectiveMatching", true), Displacing: true,
	}
}

func (m *module) rule(e *xmi.Element) *graph.Rule {
	rule := newRule(e)
	r := &reader{module: m, Rule: rule, kernel: rule, element: e, objects: map[*xmi.Element]*model.Variable{}, names: map[string]bool{}}
	failures := m.report.Failures
	m.report.Refer(rule.At, rule)
	r.checkGraphs(e)
	if rule.Unknown == "" && m.report.Failures == failures {
		r.read(bindings{})
	}
	rule.Broken = m.report.Failures > failures
	return rule
}

func (r *reader) leaveOpen(reason string) { r.kernel.Unknown = cmp.Or(r.kernel.Unknown, reason) }

// checkGraphs checks the types and the ends of all that a rule draws, in its multi-rules too.
func (r *reader) checkGraphs(e *xmi.Element) {
	for _, child := range e.Children {
		switch child.Name {
		case "nodes":
			r.checkNode(child)
		case "edges":
			r.checkEdge(child)
		case "mappings", "multiMappings":
			r.node(child, "origin")
			r.node(child, "image")
		}
		r.checkGraphs(child)
	}
}

func (r *reader) checkNode(node *xmi.Element) {
	class := typeOf[*model.Class](r, node, "a class")
	for _, e := range node.Each("attributes") {
		switch attribute := typeOf[*model.Property](r, e, "an attribute"); {
		case attribute == nil || class == nil:
		case attribute.Association != nil || !class.Is(attribute.Owner) && !class.MayHaveMore():
			r.report.Errorf(typeAt(e), source.Type, "%s is no attribute of %s", attribute.FullName(), class.Name)
		case attribute.ManyValued():
			r.leaveOpen("it uses the many-valued attribute " + attribute.FullName())
		}
	}
}

func (r *reader) checkEdge(edge *xmi.Element) {
	from, to := r.node(edge, "source"), r.node(edge, "target")
	end := typeOf[*model.Property](r, edge, "a reference")
	if end == nil || from == nil || to == nil {
		return
	}
	if end.Association == nil {
		r.report.Errorf(typeAt(edge), source.Type, "an edge needs a reference, but %s is an attribute", end.FullName())
		return
	}
	if edge.Get("index").Text != "" {
		r.leaveOpen("it gives a position to an edge of " + end.FullName())
	}
	for i, node := range []*xmi.Element{from, to} {
		want := []*model.Class{end.Owner, end.Class()}[i]
		if class, ok := r.lookUp(node).(*model.Class); ok && !class.Is(want) && !class.MayHaveMore() && !want.Incomplete {
			r.misfit(edge, end, []string{"start at", "lead to"}[i], want, class)
		}
	}
}

// misfit reports an edge at a node of the wrong class.
// A class from the wrong one of two like metamodels is one fault, however many edges it has.
func (r *reader) misfit(edge *xmi.Element, end *model.Property, verb string, want, class *model.Class) {
	const format = "an edge of %s must %s an object of %s, but this one is of %s"
	d := source.Errorf(typeAt(edge), source.Type, format, end.FullName(), verb, want.Name, class.Name)
	if slices.ContainsFunc(class.Lineage(), func(c *model.Class) bool { return c.Name == want.Name }) {
		files := [2]*source.File{want.At.File, class.At.File}
		if r.mixedUp[files] || r.mixedUp[[2]*source.File{files[1], files[0]}] {
			r.report.Failures++
			return
		}
		r.mixedUp[files] = true
		const twins = "; %s and %s each declare a class %s, and no rule that mixes their classes is checked"
		d.Message += fmt.Sprintf(twins, files[0].Name(), files[1].Name(), want.Name)
	}
	r.report.Add(d.See(want.At, "%s is declared here", want.Name).See(class.At, "the node's class is declared here"))
}

// node follows a reference to a node. If there is none, it says so.
func (r *reader) node(e *xmi.Element, feature string) *xmi.Element {
	references := e.References(feature)
	if len(references) == 0 {
		r.report.Errorf(e.At, source.WellFormedness, "this %s has no `%s`", strings.TrimSuffix(e.Name, "s"), feature)
		return nil
	}
	found := r.doc.Find(references[0].Fragment)
	if found == nil || found.Name != "nodes" {
		if r.doc.Broken {
			r.report.Failures++
		} else {
			r.report.Errorf(references[0].At, source.Unresolved, "there is no node `%s` in this module", references[0].Fragment)
		}
		return nil
	}
	return found
}

func typeAt(e *xmi.Element) source.Span { return e.References("type")[0].At }

// metamodel gives nil for a file that is missing, which has been said.
func (m *module) metamodel(reference xmi.Reference) *xmi.Document {
	switch {
	case ecore.IsEcore(reference.URI):
		return ecore.Builtin()
	case reference.URI == "" || ecore.IsPrimitiveLibrary(reference.URI):
		return m.doc
	}
	return m.open(m.doc.File, reference.URI, reference.At)
}

// lookUp gives the declaration that an element's type means, or nil.
func (m *module) lookUp(e *xmi.Element) source.Symbol {
	for _, reference := range e.References("type") {
		if doc := m.metamodel(reference); doc != nil && doc.Find(reference.Fragment) != nil {
			declared := m.declared[doc.Find(reference.Fragment).Place()]
			if declared != nil {
				m.report.Refer(reference.At, declared)
			}
			return declared
		}
	}
	return nil
}

// typeOf is lookUp for an element that must have a type of some kind. Without one, the rule is broken or left open.
func typeOf[T source.Symbol](r *reader, e *xmi.Element, kind string) T {
	found, ok := r.lookUp(e).(T)
	if ok {
		return found
	}
	references := e.References("type")
	if len(references) == 0 {
		r.report.Errorf(e.Place(), source.WellFormedness, "this %s has no type", strings.TrimSuffix(e.Name, "s"))
		return found
	}
	reference := references[0]
	name := strings.TrimLeft(reference.Fragment, "/")
	doc := r.metamodel(reference)
	switch {
	case doc == nil || doc.Broken:
		r.leaveOpen("the metamodel `" + reference.URI + "` cannot be read")
	case doc == ecore.Builtin() || doc == r.doc && reference.URI != "":
		r.leaveOpen("it uses `" + name + "`, which umlls's own copy of Ecore lacks")
	case doc.Find(reference.Fragment) == nil:
		r.report.Errorf(reference.At, source.Unresolved, "%s has no `%s`", doc.File.Name(), name)
	case r.faulty && r.lookUp(e) == nil:
		r.leaveOpen("`" + name + "` has an error in " + doc.File.Name())
	default:
		r.report.Errorf(reference.At, source.Type, "`%s` must be %s here", name, kind)
	}
	return found
}
