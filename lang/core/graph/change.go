package graph

import (
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/source"
)

// Change is a repair of a rule, which its front end writes out. Any part may be left out.
type Change struct {
	// Match, Delete and Create gain these objects and links, and Forbid is one more forbidden pattern.
	Match, Delete, Create, Forbid Pattern
	Set                           []Update
	Where                         expr.Expr
	DPO                           bool
	// Unmatch is a link of the match to take out, and Allow a forbidden pattern to take out.
	Unmatch *Link
	Allow   source.Span
}

// Narrows reports whether a change only asks more of a match.
func (c Change) Narrows() bool {
	updates := len(c.Set) + len(c.Create.Objects) + len(c.Create.Links) + len(c.Delete.Objects) + len(c.Delete.Links)
	return updates == 0 && c.Unmatch == nil && !c.Allow.Known()
}

// Survivors lists the objects that are there after the rule, the new ones first.
func (r *Rule) Survivors() []*model.Variable {
	var all []*model.Variable
	for _, objects := range [][]Object{r.Create, r.Match.Objects} {
		for _, object := range objects {
			if !r.Deletes(object.Variable) {
				all = append(all, object.Variable)
			}
		}
	}
	return all
}
