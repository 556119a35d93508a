package action

import (
	"slices"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
)

// InitialisedEnds lists the association ends at which a new object of a class starts with links.
func InitialisedEnds(class *model.Class) (ends []*model.Property) {
	for _, owner := range slices.Backward(class.Lineage()) {
		for _, role := range owner.OwnRoles() {
			if role.From == model.LinkObject || role.To == model.LinkObject {
				continue
			}
			if end := role.Association.Ends[role.To]; end.Init != nil && !slices.Contains(ends, end) {
				ends = append(ends, end)
			}
		}
	}
	return ends
}

// AddInitialLinks follows each creation in a body with the actions that give the object its initial links.
func AddInitialLinks(body *model.Body) {
	Walk(body.Stmt, func(s Stmt) {
		block, ok := s.(*Block)
		if !ok {
			return
		}
		for i, inner := range slices.Backward(block.Stmts) {
			if create, ok := inner.(*Create); ok && create.Class != nil {
				block.Stmts = slices.Insert(block.Stmts, i+1, initialLinks(create, body)...)
			}
		}
	})
}

func initialLinks(create *Create, body *model.Body) (links []Stmt) {
	variable := func(name string, of model.Type) *model.Variable {
		body.Slots++
		return &model.Variable{Named: model.Named{Name: name, At: create.At}, Type: of, Slot: body.Slots - 1}
	}
	typed := func(of model.Type) expr.Node { return expr.Node{At: create.At, Of: of} }
	for _, end := range InitialisedEnds(create.Class) {
		a := end.Association
		if len(a.Ends) != 2 || a.Class != nil || a.Computed() || a.Qualified() || end.Init.Broken {
			reason := "the initial links of " + end.FullName() + " cannot be made from its `init` alone"
			links = append(links, &Opaque{Node: create.Node, Reason: reason, Writes: true})
			continue
		}
		if create.Result == nil {
			create.Result = variable("the new "+create.Class.Name, create.Class)
		}
		object := &expr.Var{Node: typed(create.Class), Variable: create.Result}
		// The value is that of a query, since its code has a frame and a dialect of its own.
		query := &model.Operation{
			Named: model.Named{Name: "init " + end.Name, At: end.At}, Owner: create.Class, Result: end.Init.Expr.Type(), Query: end.Init,
		}
		var partners expr.Expr = &expr.Call{Node: typed(query.Result), Source: object, Operation: query}
		if !model.IsCollection(query.Result) {
			set := model.CollectionOf(model.Set, end.Type)
			partners = &expr.Apply{Node: typed(set), Op: expr.AsSingleton, Arguments: []expr.Expr{partners}}
		}
		partner := variable(end.Name, end.Type)
		link := &Link{Node: create.Node, Association: a, Ends: make([]LinkEnd, 2), Lenient: true}
		link.Ends[end.Index].Object = &expr.Var{Node: typed(end.Type), Variable: partner}
		link.Ends[1-end.Index].Object = object
		body := &Block{Node: create.Node, Stmts: []Stmt{link}}
		links = append(links, &For{Node: create.Node, Variable: partner, Source: partners, Body: body})
	}
	return links
}
