package henshin

import (
	"maps"
	"slices"
	"strings"

	"umlls/lang/core/expr"
	"umlls/lang/core/graph"
	"umlls/lang/core/model"
	"umlls/lang/core/repair"
	"umlls/lang/source"
	"umlls/lang/syntax/xmi"
)

var one = model.Multiplicity{{Lower: 1, Upper: 1}}

// read lowers a rule whose types are sound. bound holds the parameters of the rules around it.
func (r *reader) read(bound bindings) {
	lhs, rhs := side(r.element, "lhs"), side(r.element, "rhs")
	r.readParameters()
	for _, e := range r.element.Each("attributeConditions") {
		r.waiting = append(r.waiting, r.scan(e.Get("conditionText")))
	}
	r.Match.Objects = r.declare(lhs)
	for _, object := range r.Match.Objects {
		object.Variable.Multiplicity = one
	}
	if r.Rule == r.kernel {
		r.addArguments(lhs, rhs, bound)
	}
	r.fill(&r.Match, lhs, bound)
	for _, condition := range r.waiting {
		if !condition.placed {
			r.leaveOpen("its condition `" + condition.text.Text + "` uses a parameter whose value or type is not known")
		}
	}
	r.mapNodes(r.element.Each("mappings"))
	r.Create = r.declare(rhs)
	for _, object := range r.Create {
		if object.Class().DeclaredAbstract() {
			const format = "%s is abstract, so the rule %s cannot create an object of it"
			r.report.Errorf(object.At, source.WellFormedness, format, object.Class().Name, r.Name)
		}
	}
	for _, object := range r.Match.Objects {
		if !slices.ContainsFunc(rhs.Each("nodes"), func(node *xmi.Element) bool { return r.objects[node] == object.Variable }) {
			r.Delete = append(r.Delete, object)
		}
	}
	before, after := r.edges(lhs), r.edges(rhs)
	r.Unlink, r.Link = r.changed(before, after), r.changed(after, before)
	r.updates(lhs, rhs, bound)
	for _, e := range r.element.Each("multiRules") {
		r.readMultiRule(e, maps.Clone(bound))
	}
}

func (r *reader) readMultiRule(e *xmi.Element, bound bindings) {
	if r.DPO && len(r.Delete) > 0 {
		r.leaveOpen("whether a node that it deletes has dangling edges depends on its multi-rule")
	}
	inner := &reader{
		module:     r.module,
		Rule:       newRule(e),
		kernel:     r.kernel,
		element:    e,
		parameters: r.parameters,
		objects:    r.objects,
		names:      r.names,
	}
	inner.mapNodes(e.Each("multiMappings"))
	for _, node := range side(e, "lhs").Each("nodes") {
		if r.Creates(r.objects[node]) {
			r.leaveOpen("its multi-rule matches a node that the rule creates")
		}
	}
	if r.kernel.Unknown != "" {
		return
	}
	inner.read(bound)
	for _, node := range side(e, "lhs").Each("nodes") {
		v := r.objects[node]
		isImage := func(image *xmi.Element) bool { return r.objects[image] == v }
		if !inner.Deletes(v) && !r.Deletes(v) && !slices.ContainsFunc(side(e, "rhs").Each("nodes"), isImage) {
			r.leaveOpen("its multi-rule deletes `" + v.Name + "`, which the rule around it keeps")
		}
	}
	// A multi-rule repeats the edges of the rule around it.
	inner.Link = slices.DeleteFunc(inner.Link, func(link graph.Link) bool { return slices.ContainsFunc(r.Link, link.Same) })
	inner.Unlink = slices.DeleteFunc(inner.Unlink, func(link graph.Link) bool { return slices.ContainsFunc(r.Unlink, link.Same) })
	r.Each = append(r.Each, inner.Rule)
}

// side gives an empty graph for one that is left out.
func side(e *xmi.Element, name string) *xmi.Element {
	if found := e.Child(name); found != nil {
		return found
	}
	return &xmi.Element{}
}

func (r *reader) variable(named model.Named, of model.Type) *model.Variable {
	r.kernel.Slots++
	return &model.Variable{Named: named, Type: of, Slot: r.kernel.Slots - 1}
}

// declare gives a variable to each node of a graph that is mapped from none.
func (r *reader) declare(g *xmi.Element) []graph.Object {
	var objects []graph.Object
	for _, node := range g.Each("nodes") {
		if r.objects[node] == nil {
			class, _ := r.lookUp(node).(*model.Class)
			r.objects[node] = r.variable(model.Named{Name: r.nameOf(node, class), At: node.Place()}, class)
			objects = append(objects, graph.Object{Variable: r.objects[node], At: node.Place()})
		}
		r.report.Refer(node.Place(), r.objects[node])
	}
	return objects
}

func (r *reader) nameOf(node *xmi.Element, class *model.Class) string {
	stem := node.Get("name").Text
	if stem == "" {
		stem = source.Small(class.Name)
	}
	name := source.FreeName(stem, func(name string) bool { return r.names[name] })
	r.names[name] = true
	return name
}

func (r *reader) mapNodes(mappings []*xmi.Element) {
	for _, mapping := range mappings {
		origin := r.objects[r.node(mapping, "origin")]
		image := r.node(mapping, "image")
		switch class, _ := r.lookUp(image).(*model.Class); {
		case origin == nil || class == nil:
			r.leaveOpen("it maps a node that is not in the graph around it")
		case !graph.ClassOf(origin).Is(class):
			r.leaveOpen("it maps `" + origin.Signature() + "` to a node of " + class.Name)
		case r.objects[image] != nil && r.objects[image] != origin:
			r.leaveOpen("it maps two nodes to one")
		default:
			r.objects[image] = origin
		}
	}
}

// edge is a link, and the reference along which the rule draws it.
type edge struct {
	graph.Link
	end *model.Property
}

func (r *reader) edges(g *xmi.Element) []edge {
	var edges []edge
	for _, e := range g.Each("edges") {
		end, _ := r.lookUp(e).(*model.Property)
		from, to := r.node(e, "source"), r.node(e, "target")
		if from.Parent != g || to.Parent != g {
			r.report.Errorf(e.At, source.WellFormedness, "this edge joins a node of another graph")
			continue
		}
		link := graph.LinkTo(r.objects[from], end, r.objects[to])
		link.At = typeAt(e)
		link.Label = r.objects[from].Name + "." + end.Name + " -> " + r.objects[to].Name
		edges = append(edges, edge{link, end})
	}
	return edges
}

// except lists the links of the edges that another graph lacks. Two opposite edges are one link.
func except(edges, others []edge) []graph.Link {
	var links []graph.Link
	for _, e := range edges {
		same := func(other edge) bool { return other.end == e.end && other.Same(e.Link) }
		if !slices.ContainsFunc(others, same) && !slices.ContainsFunc(links, e.Same) {
			links = append(links, e.Link)
		}
	}
	return links
}

func (r *reader) changed(edges, others []edge) []graph.Link {
	links := except(edges, others)
	for _, link := range links {
		if link.Association.Computed() {
			r.leaveOpen("it changes the derived reference in `" + link.String() + "`")
		}
	}
	return links
}

// fill gives a pattern the edges, attributes and conditions of a graph, and binds the parameters that it gives a value.
func (r *reader) fill(p *graph.Pattern, g *xmi.Element, bound bindings) {
	p.Links = except(r.edges(g), nil)
	var tests []setting
	for _, s := range r.settings(g) {
		name := s.value.only()
		given := r.parameters[name]
		if given == nil || bound[name] != nil {
			tests = append(tests, s)
			continue
		}
		bound[name] = s.read()
		if given.incoming && s.attribute.Multiplicity.Allows(0) {
			p.Conditions = append(p.Conditions, repair.Test(expr.IsDefined, s.read()))
		}
	}
	for _, s := range tests {
		p.Conditions = append(p.Conditions, repair.Test(expr.Equal, s.read(), s.value.as(s.attribute.Type, bound)))
	}
	r.waiting = slices.DeleteFunc(r.waiting, func(condition *script) bool {
		ready := !slices.ContainsFunc(condition.parameters(), func(name string) bool { return bound[name] == nil })
		if ready {
			p.Conditions = append(p.Conditions, condition.as(model.Boolean, bound))
		}
		return ready
	})
	if e := g.Child("formula"); e != nil {
		p.Nested = append(p.Nested, r.formula(e, bound))
	}
}

var connectives = map[string]expr.Op{"And": expr.And, "Or": expr.Or, "Xor": expr.Xor, "Not": expr.Not}

func (r *reader) formula(e *xmi.Element, bound bindings) graph.Formula {
	kind := e.TypeName("")
	if op, joins := connectives[kind]; joins {
		f := graph.Formula{Op: op}
		sides := []string{"left", "right"}
		if op == expr.Not {
			sides = []string{"child"}
		}
		for _, name := range sides {
			f.Operands = append(f.Operands, r.formula(side(e, name), bound))
		}
		return f
	}
	p := &graph.Pattern{At: e.At}
	if kind != "NestedCondition" && kind != "True" {
		r.leaveOpen("a part of its formula is missing, or of a kind that umlls does not read")
	}
	r.mapNodes(e.Each("mappings"))
	p.Objects = r.declare(side(e, "conclusion"))
	// A condition on a parameter that several nested graphs bind holds in each.
	waiting := slices.Clone(r.waiting)
	r.fill(p, side(e, "conclusion"), maps.Clone(bound))
	for _, condition := range waiting {
		condition.placed = condition.placed || !slices.Contains(r.waiting, condition)
	}
	r.waiting = waiting
	return graph.Formula{Pattern: p}
}

// setting is an attribute of a node, with what is written for its value.
type setting struct {
	object    *model.Variable
	attribute *model.Property
	value     *script
	at        source.Span
}

func (s setting) read() expr.Expr { return repair.Get(repair.Read(s.object), s.attribute) }

func (r *reader) settings(g *xmi.Element) []setting {
	var all []setting
	for _, node := range g.Each("nodes") {
		for _, e := range node.Each("attributes") {
			attribute, _ := r.lookUp(e).(*model.Property)
			s := setting{r.objects[node], attribute, r.scan(e.Get("value")), e.Get("value").At}
			if !s.at.Known() {
				s.at = e.At
			}
			all = append(all, s)
		}
	}
	return all
}

func (r *reader) updates(lhs, rhs *xmi.Element, bound bindings) {
	matched := r.settings(lhs)
	for _, s := range r.settings(rhs) {
		unchanged := slices.ContainsFunc(matched, func(other setting) bool {
			sameSlot := other.object == s.object && other.attribute == s.attribute
			return sameSlot && strings.TrimSpace(other.value.text.Text) == strings.TrimSpace(s.value.text.Text)
		})
		if unchanged {
			continue
		}
		if s.attribute.Derive != nil {
			r.leaveOpen("it sets the derived attribute " + s.attribute.FullName())
		}
		r.Set = append(r.Set, graph.Update{Object: s.object, Attribute: s.attribute, Value: s.value.as(s.attribute.Type, bound), At: s.at})
	}
}
