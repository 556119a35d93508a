package rules

import (
	"cmp"
	"slices"
	"strings"

	"umlls/lang/core/graph"
	"umlls/lang/core/model"
	"umlls/lang/notation/ocl"
	"umlls/lang/source"
)

func (c *checker) link(it *item) (link graph.Link, ok bool) {
	link.At = c.Piece.Span(it.at)
	for _, end := range it.ends {
		link.Ends = append(link.Ends, c.object(end))
	}
	ends := c.ends(it, link.Ends)
	if ends == nil {
		return link, false
	}
	if len(link.Ends) != len(ends) {
		c.errorf(it.at, source.Type, "%s has %s, but this link has %d", it.name.Text, source.Count(len(ends), "end"), len(link.Ends))
		return link, false
	}
	if slices.Contains(link.Ends, nil) || !c.fits(it, link.Ends, ends) {
		return link, false
	}
	link.Association = ends[0].Association
	if ends[0].Index > 0 {
		slices.Reverse(link.Ends)
	}
	link.Label = link.At.Excerpt(80)
	return link, true
}

func (c *checker) fits(it *item, objects []*model.Variable, ends []*model.Property) bool {
	for i, v := range objects {
		end := ends[i]
		if model.Conforms(v.Type, end.Type) {
			continue
		}
		d := source.Errorf(c.Piece.Span(it.ends[i].At), source.Type, "the end `%s` of %s takes an object of %s, but `%s` is of class %s",
			end.Name, end.Association.Name, end.Type, v.Name, v.Type)
		if end.Association.Reference() != nil {
			d = source.Errorf(d.Span, source.Type, "`%s` leads from an object of %s to one of %s, but `%s` is of class %s",
				it.name.Text, ends[0].Type, ends[1].Type, v.Name, v.Type)
		}
		if len(ends) == 2 && model.Conforms(objects[0].Type, ends[1].Type) && model.Conforms(objects[1].Type, ends[0].Type) {
			first, second := c.Piece.Span(it.ends[0].At), c.Piece.Span(it.ends[1].At)
			d.Fixes = []source.Fix{{Title: "Swap the two ends", Preferred: true,
				Edits: []source.Edit{{Span: first, Text: second.Text()}, {Span: second, Text: first.Text()}}}}
		}
		c.Report.Add(d)
		return false
	}
	return true
}

// ends gives the ends of a link's association in the order in which they are declared, or nil.
// An Ecore reference leads from the first object to the second.
func (c *checker) ends(it *item, objects []*model.Variable) []*model.Property {
	name := it.name
	if a := c.association(name); a != nil {
		c.Report.Refer(c.Piece.Span(name.At), a)
		ends := slices.Clone(a.Ends)
		if a.Reversed {
			slices.Reverse(ends)
		}
		return ends
	}
	end := c.endNamed(name.Text, objects[0])
	switch {
	case end == nil:
		c.Unknown(name, c.linkNames, "there is no association or reference `%s`", name.Text)
	case end.Owner != nil:
		c.Report.Refer(c.Piece.Span(name.At), end)
		return []*model.Property{end.Opposite(), end}
	default:
		d := source.Errorf(c.Piece.Span(name.At), source.Unresolved, "`%s` is an end of %s, and a link is named by its association",
			name.Text, end.Association.Name)
		if len(end.Association.Ends) == 2 && len(objects) == 2 && !slices.Contains(objects, nil) {
			text := graph.LinkTo(objects[0], end, objects[1]).String()
			d.Fixes = []source.Fix{{Title: "Write `" + text + "`", Preferred: true, Edits: []source.Edit{{Span: c.Piece.Span(it.at), Text: text}}}}
		}
		c.Report.Add(d)
	}
	return nil
}

// association takes a name with or without its packages.
func (c *checker) association(name ocl.Name) *model.Association {
	if a := c.Model.AssociationsByName[name.Text]; a != nil {
		return a
	}
	if i := strings.LastIndex(name.Text, "::"); i >= 0 && c.endNamed(name.Text, nil) == nil {
		return c.Model.AssociationsByName[name.Text[i+2:]]
	}
	return nil
}

// endNamed prefers, among the ends of one name, that which leads away from an object. The object may be nil.
func (c *checker) endNamed(name string, from *model.Variable) (found *model.Property) {
	for _, a := range c.Model.Associations {
		for _, end := range a.Ends {
			if end.Implicit || end.Name != name && end.FullName() != name {
				continue
			}
			if from != nil && len(a.Ends) == 2 && model.Conforms(from.Type, end.Opposite().Type) {
				return end
			}
			found = cmp.Or(found, end)
		}
	}
	return found
}

func (c *checker) linkNames() (names []string) {
	for _, a := range c.Model.Associations {
		if a.Reference() == nil {
			names = append(names, a.Name)
		}
		for _, end := range a.Ends {
			if end.Owner != nil && !end.Implicit {
				names = append(names, end.Name)
			}
		}
	}
	return names
}
