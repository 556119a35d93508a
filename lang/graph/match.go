package graph

import (
	"slices"

	"umlls/lang/expr"
	"umlls/lang/model"
	"umlls/lang/repair"
)

// applicable lists what must hold of a match.
func (l *lowering) applicable() []expr.Expr {
	var bound []*model.Variable
	var conditions []expr.Expr
	for _, object := range l.Match.Objects {
		conditions, bound = append(conditions, l.distinct(object.Variable, bound)...), append(bound, object.Variable)
	}
	rest := l.Match
	rest.Objects = nil
	conditions = append(conditions, l.found(rest, bound))
	if l.DPO {
		for _, object := range l.Delete {
			conditions = append(conditions, l.nothingDangles(object.Variable)...)
		}
	}
	return conditions
}

func (l *lowering) distinct(v *model.Variable, from []*model.Variable) []expr.Expr {
	var conditions []expr.Expr
	for _, other := range from {
		if !l.Overlapping && Overlap(ClassOf(v), ClassOf(other)) {
			conditions = append(conditions, repair.Test(expr.NotEqual, repair.Read(v), repair.Read(other)))
		}
	}
	return conditions
}

// found says that a pattern has a match beside some objects.
func (l *lowering) found(p Pattern, bound []*model.Variable) expr.Expr {
	var conditions []expr.Expr
	var open []Link
	for _, link := range p.Links {
		switch {
		case len(link.Ends) != 2:
			l.unknown = "it looks for a link of " + link.Association.Name + ", which has more than two ends"
		case slices.Contains(bound, link.Ends[0]) && slices.Contains(bound, link.Ends[1]):
			conditions = append(conditions, repair.Test(expr.Includes, partners(link, 1), repair.Read(link.Ends[1])))
		default:
			open = append(open, link)
		}
	}
	if p.Links = open; len(p.Objects) > 0 {
		return repair.All(append(conditions, l.extend(p, bound))...)
	}
	conditions = append(conditions, p.Conditions...)
	for _, nested := range p.Nested {
		conditions = append(conditions, l.formula(nested, bound))
	}
	return repair.All(conditions...)
}

// extend looks for one more object of a pattern. It follows a link if it can, since a proof can count partners but not see all objects.
func (l *lowering) extend(p Pattern, bound []*model.Variable) expr.Expr {
	next, among := p.Objects[0].Variable, repair.Instances(p.Objects[0].Class())
	leadsOut := func(link Link) bool {
		return slices.Contains(bound, link.Ends[0]) || slices.Contains(bound, link.Ends[1])
	}
	if i := slices.IndexFunc(p.Links, leadsOut); i >= 0 {
		far := 0
		if slices.Contains(bound, p.Links[i].Ends[0]) {
			far = 1
		}
		next, among = p.Links[i].Ends[far], partners(p.Links[i], far)
		if all := among.Type().(*model.Collection); !model.Conforms(all.Member, next.Type) {
			among = &expr.TypeTest{Node: expr.Node{Of: model.CollectionOf(all.Kind, next.Type)}, Op: expr.SelectByKind, Source: among, Target: next.Type}
		}
		p.Links = slices.Delete(slices.Clone(p.Links), i, i+1)
	}
	p.Objects = slices.DeleteFunc(slices.Clone(p.Objects), func(o Object) bool { return o.Variable == next })
	body := append(l.distinct(next, bound), l.found(p, append(slices.Clip(bound), next)))
	return repair.Quantify(expr.Exists, among, next, repair.All(body...))
}

// partners gives the objects that could stand at one end of a binary link, given the other.
func partners(link Link, far int) expr.Expr {
	return repair.Members(repair.Get(repair.Read(link.Ends[1-far]), link.Association.Ends[far]))
}

func (l *lowering) formula(f Formula, bound []*model.Variable) expr.Expr {
	if f.Pattern != nil {
		return l.found(*f.Pattern, bound)
	}
	operands := make([]expr.Expr, len(f.Operands))
	for i, operand := range f.Operands {
		operands[i] = l.formula(operand, bound)
	}
	return repair.Test(f.Op, operands...)
}

// nothingDangles says that an object has no links but those of the match.
func (l *lowering) nothingDangles(v *model.Variable) []expr.Expr {
	var conditions []expr.Expr
	for _, a := range l.model.Associations {
		for _, near := range a.Ends {
			if a.Computed() || !Overlap(ClassOf(v), near.Class()) {
				continue
			}
			condition := l.onlyMatched(v, near)
			if !ClassOf(v).Is(near.Class()) {
				condition = repair.Choose(repair.IsKindOf(repair.Read(v), near.Class()), condition, repair.True)
			}
			conditions = append(conditions, condition)
		}
	}
	return conditions
}

func (l *lowering) onlyMatched(v *model.Variable, near *model.Property) expr.Expr {
	a := near.Association
	far := a.Ends[(near.Index+1)%len(a.Ends)]
	if len(a.Ends) > 2 {
		role := &model.Role{Name: far.Name, Association: a, From: near.Index, To: far.Index}
		kind, _ := role.Shape(false)
		return repair.Test(expr.IsEmpty, &expr.Navigate{Node: expr.Node{Of: model.CollectionOf(kind, far.Type)}, Source: repair.As(repair.Read(v), near.Class()), Role: role})
	}
	var matched []*model.Variable
	for _, link := range l.Match.Links {
		if link.Association == a && link.Ends[near.Index] == v && !slices.Contains(matched, link.Ends[far.Index]) {
			matched = append(matched, link.Ends[far.Index])
		}
	}
	all := repair.Members(repair.Get(repair.Read(v), far))
	if len(matched) == 0 {
		return repair.Test(expr.IsEmpty, all)
	}
	if !l.Overlapping && a.Simple() {
		return repair.Test(expr.LessOrEqual, repair.Size(all), repair.Integer(len(matched)))
	}
	each := l.variable("partner", far.Type)
	var ways []expr.Expr
	for _, other := range matched {
		ways = append(ways, repair.Test(expr.Equal, repair.Read(each), repair.Read(other)))
	}
	return repair.Quantify(expr.ForAll, all, each, repair.Any(ways...))
}
