package validate

import (
	"fmt"
	"slices"
	"strings"

	"umlls/lang/core/model"
	"umlls/lang/core/state"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// A whole stands at the first end of its link, and the part at the second.
const wholeEnd, partEnd = 0, 1

// wholesAndParts finds parts with two owners, and objects that are part of themselves.
// As in USE, aggregations count for the second but not for the first.
func (c *checker) wholesAndParts() {
	if !slices.ContainsFunc(c.Model.Associations, func(a *model.Association) bool { return a.Kind != model.PlainAssociation }) {
		return
	}
	objects := c.Job.State.Objects()
	for _, object := range objects {
		c.sharedPart(object, c.owners(object))
	}
	c.cycles(objects)
}

// owners lists the links in which an object is the part.
func (c *checker) owners(object *value.Object) []*state.Link {
	var links []*state.Link
	for _, cell := range c.Job.State.Cells(object) {
		if a := cell.Property.Association; a != nil && a.Kind != model.PlainAssociation && cell.Property.Index == partEnd {
			links = append(links, cell.Links...)
		}
	}
	return links
}

func (c *checker) sharedPart(part *value.Object, links []*state.Link) {
	links = slices.DeleteFunc(links, func(l *state.Link) bool { return l.Association.Kind != model.Composition })
	for i, first := range links {
		for _, second := range links[i+1:] {
			a, b := first.Association, second.Association
			if first.Objects[wholeEnd] == second.Objects[wholeEnd] && (a == b && a.Repeats() || a.Generalises(b) || b.Generalises(a)) {
				continue
			}
			const format = "%s is a part of %s through %s and of %s through %s, but a composition does not share its parts"
			c.reportParts(part, []*state.Link{first, second}, format,
				part.Name, first.Objects[wholeEnd].Name, a.FullName(), second.Objects[wholeEnd].Name, b.FullName())
			return
		}
	}
}

// cycles walks from each object up to its owners, without recursion, and reports a way back to an object on the path.
func (c *checker) cycles(objects []*value.Object) {
	type visit struct {
		object  *value.Object
		pending []*state.Link
		taken   *state.Link
	}
	const finished = -1
	// place is 1 more than an object's index on the path.
	place := map[*value.Object]int{}
	reported := map[*value.Object]bool{}
	for _, start := range objects {
		var path []visit
		enter := func(object *value.Object) {
			path = append(path, visit{object: object, pending: c.owners(object)})
			place[object] = len(path)
		}
		if place[start] == 0 {
			enter(start)
		}
		for len(path) > 0 {
			top := &path[len(path)-1]
			if len(top.pending) == 0 {
				place[top.object] = finished
				path = path[:len(path)-1]
				continue
			}
			top.taken = top.pending[0]
			top.pending = top.pending[1:]
			switch owner := top.taken.Objects[wholeEnd]; {
			case place[owner] == 0:
				enter(owner)
			case place[owner] != finished && !reported[owner]:
				reported[owner] = true
				var circle []*state.Link
				for _, step := range path[place[owner]-1:] {
					circle = append(circle, step.taken)
				}
				c.reportCycle(owner, circle)
			}
		}
	}
}

func (c *checker) reportCycle(object *value.Object, circle []*state.Link) {
	var steps []string
	for _, link := range circle {
		steps = append(steps, link.Objects[wholeEnd].Name)
	}
	if len(steps) > 6 {
		steps = slices.Concat(steps[:4], []string{"…"}, steps[len(steps)-1:])
	}
	a := circle[0].Association
	c.reportParts(object, circle, "%s breaks the %s %s: it is a part of %s, but nothing can be a part of itself",
		object.Name, a.Kind, a.FullName(), strings.Join(steps, ", which is a part of "))
}

func (c *checker) reportParts(object *value.Object, links []*state.Link, format string, args ...any) {
	d := source.Errorf(object.At, source.CompositionViolated, format, args...)
	d.Subject = links[0].Association.FullName()
	d.Object = object.Name
	for _, link := range links[:min(len(links), 100)] {
		part := link.Objects[partEnd].Name
		if name := part + "." + link.Association.Ends[wholeEnd].Name; !slices.Contains(d.Cause, name) {
			d.Cause = append(d.Cause, name)
		}
		message := fmt.Sprintf("%s becomes a part of %s here", part, link.Objects[wholeEnd].Name)
		d.Related = append(d.Related, source.Related{Span: link.At, Message: message, Blamed: true})
	}
	c.report(d)
}
