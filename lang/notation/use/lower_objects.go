package use

import (
	"maps"
	"slices"

	"umlls/lang/core/action"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/notation/ocl"
	"umlls/lang/source"
	"umlls/lang/syntax/complete"
)

// create lowers a `new`. If its object is wanted, it gives the expression that reads it.
func (l *lowering) create(written *creation, wanted bool) expr.Expr {
	l.reachEnds(written.Ends)
	at := l.Piece.Span(written.Class.Range())
	create := &action.Create{Node: l.node(), Class: classNamed(l.Checker, written.Class, model.PlainClass), NameAt: at}
	if written.Name != nil {
		create.Name = l.Expect(written.Name, model.String, "the name of an object")
		create.NameAt = withoutQuotes(create.Name.Span())
	}
	switch class := create.Class; {
	case class == nil:
		return &expr.Bad{Node: expr.Node{At: at, Of: model.Broken}}
	case class.Abstract:
		l.fail(at, "%s is abstract, so it has no objects of its own; create one of a subclass", class.Name)
	case class.Association == nil && written.Ends != nil && class.Incomplete:
		l.Report.Failures++
	case class.Association == nil && written.Ends != nil:
		l.fail(at, "%s is no association class, so its objects are not `between` others", class.Name)
	case class.Association != nil && written.Ends == nil:
		l.fail(at, "%s is an association class, so say which objects the new one lies `between`", class.Name)
	case class.Association != nil:
		create.Ends = l.ends(class.Association, written.Ends, at)
	}
	l.emit(create)
	l.foresee(create)
	if !wanted {
		return nil
	}
	create.Result = l.Declare("", at, create.Class)
	return &expr.Var{Node: expr.Node{At: at, Of: create.Class}, Variable: create.Result}
}

func withoutQuotes(at source.Span) source.Span {
	if text := at.Text(); len(text) > 2 && text[0] == '\'' && text[len(text)-1] == '\'' {
		return at.File.Span(at.Start+1, at.End-1)
	}
	return at
}

func (l *lowering) link(written *linking) {
	name, _ := written.Association.(ocl.Name)
	at := l.Piece.Span(written.Association.Range())
	l.reachEnds(written.Inserted, written.Deleted)
	l.Report.Suggest(at, func() []source.Suggestion { return complete.Associations(l.Model) })
	a := l.Model.AssociationsByName[name.Text]
	if a == nil {
		known := func() []string { return slices.Collect(maps.Keys(l.Model.AssociationsByName)) }
		l.Unknown(ocl.Name{Text: at.Text(), At: written.Association.Range()}, known, "there is no association `%s`", at.Text())
		return
	}
	l.Report.Refer(at, a)
	ends := l.ends(a, slices.Concat(written.Inserted, written.Deleted), at)
	switch {
	case a.Computed():
		l.Report.Warningf(at, source.WellFormedness, "the links of %s follow from others, so inserting or deleting one has no effect", a.Name)
	case written.Deleted != nil || a.Class == nil:
		l.emit(&action.Link{Node: l.node(), Association: a, Ends: ends, Remove: written.Deleted != nil, Single: true})
	case a.Class.Abstract:
		l.fail(at, "%s is abstract, so it has no links of its own", a.Name)
	default:
		l.emit(&action.Create{Node: l.node(), Class: a.Class, NameAt: at, Ends: ends})
	}
}

func (l *lowering) ends(a *model.Association, written []participant, at source.Span) []action.LinkEnd {
	if len(written) != len(a.Ends) {
		l.fail(at, "%s links %d objects, but is given %d", a.Name, len(a.Ends), len(written))
		return nil
	}
	ends := make([]action.LinkEnd, len(written))
	for i, p := range written {
		ends[i].Object = l.operand(p.Object)
	}
	if l.reportSwapped(a, ends) {
		return nil
	}
	for i, end := range a.Ends {
		l.Require(ends[i].Object, end.Type, "the end `"+end.Name+"` of "+a.Name)
		if keys := written[i].Qualifiers; len(keys) != len(end.Qualifiers) {
			l.fail(ends[i].Object.Span(), "the end `%s` of %s takes %s in braces, but is given %d",
				end.Name, a.Name, source.Count(len(end.Qualifiers), "qualifier"), len(keys))
			continue
		}
		for k, key := range written[i].Qualifiers {
			qualifier := end.Qualifiers[k]
			ends[i].Qualifiers = append(ends[i].Qualifiers, l.Require(l.operand(key), qualifier.Type, "the qualifier `"+qualifier.Name+"`"))
		}
	}
	return ends
}

// reportSwapped gives one error, with its fix, for two objects in the wrong order.
func (l *lowering) reportSwapped(a *model.Association, ends []action.LinkEnd) bool {
	fits := func(object, end int) bool { return model.Conforms(ends[object].Object.Type(), a.Ends[end].Type) }
	if len(ends) != 2 || fits(0, 0) && fits(1, 1) || !fits(0, 1) || !fits(1, 0) {
		return false
	}
	first, second := ends[0].Object.Span(), ends[1].Object.Span()
	d := source.Errorf(first.To(second), source.Type, "%s links %s and then %s, so these two are the wrong way round",
		a.Name, source.WithArticle(a.Ends[0].Type), source.WithArticle(a.Ends[1].Type))
	_, plainFirst := ends[0].Object.(*expr.Global)
	_, plainSecond := ends[1].Object.(*expr.Global)
	if plainFirst && plainSecond {
		d.Fixes = []source.Fix{{Title: "Swap the two objects", Preferred: true,
			Edits: []source.Edit{{Span: first, Text: second.Text()}, {Span: second, Text: first.Text()}}}}
	}
	l.Report.Add(d)
	return true
}
