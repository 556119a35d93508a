package bounds

import (
	"fmt"
	"slices"

	"umlls/analysis/engine/constraint"
	"umlls/lang/core/model"
	"umlls/lang/source"
)

// sharedParts adds up what several compositions ask of one class of parts, since they cannot share any.
func (m *ruleMaker) sharedParts(associations []*model.Association) {
	type demand struct {
		association *model.Association
		term
	}
	demands := map[*model.Class][]demand{}
	var parts []*model.Class
	for _, a := range associations {
		whole, part := a.Ends[0], a.Ends[1]
		asked := term{int64(distinct(part, m.multiplicity(part).Lower())), whole.Class()}
		if m.multiplicity(whole).Lower() > 0 {
			asked = term{1, part.Class()}
		}
		sharesLinks := len(a.Subsetters)+len(whole.Subsets)+len(part.Subsets)+len(whole.Redefined)+len(part.Redefined) > 0
		if a.Kind != model.Composition || asked.factor == 0 || sharesLinks {
			continue
		}
		for _, class := range part.Class().Lineage() {
			if demands[class] == nil {
				parts = append(parts, class)
			}
			demands[class] = append(demands[class], demand{a, asked})
		}
	}
	for _, part := range parts {
		if len(demands[part]) < 2 {
			continue
		}
		r := rule{terms: []term{{1, part}}}
		for _, d := range demands[part] {
			r.members = append(r.members, constraint.Constraint{Association: d.association})
			r.terms = append(r.terms, term{-d.factor, d.class})
		}
		r.why = func() string {
			compositions := source.List(constraint.Names(r.members), "and", 6)
			return fmt.Sprintf("%s each need their own %s objects, as compositions share no parts", compositions, part.Name)
		}
		m.add(r)
	}
}

// endlessChains finds circles of associations in which each object needs a further whole (towards
// end 0) or part (towards end 1). Nothing is a part of itself, so such a chain would never end.
func (m *ruleMaker) endlessChains(associations []*model.Association, towards int) {
	starting := map[*model.Class][]*model.Association{}
	for _, a := range associations {
		if m.multiplicity(a.Ends[towards]).Lower() > 0 {
			from := a.Ends[1-towards].Class()
			starting[from] = append(starting[from], a)
		}
	}
	var path []*model.Association
	visited := map[*model.Association]bool{}
	var follow func(a *model.Association)
	follow = func(a *model.Association) {
		if again := slices.Index(path, a); again >= 0 {
			m.endless(slices.Clone(path[again:]), towards)
		}
		if visited[a] {
			return
		}
		visited[a] = true
		path = append(path, a)
		for _, class := range a.Ends[towards].Class().Lineage() {
			for _, next := range starting[class] {
				follow(next)
			}
		}
		path = path[:len(path)-1]
	}
	for _, a := range associations {
		if m.multiplicity(a.Ends[towards]).Lower() > 0 {
			follow(a)
		}
	}
}

func (m *ruleMaker) endless(circle []*model.Association, towards int) {
	r := rule{when: []*model.Class{circle[0].Ends[1-towards].Class()}, bound: 1}
	for _, a := range circle {
		r.members = append(r.members, constraint.Constraint{Association: a})
	}
	r.why = func() string {
		var steps []string
		for _, a := range circle {
			role := [...]string{"whole", "part"}[towards]
			needed := source.WithArticle(a.Ends[towards].Type)
			steps = append(steps, fmt.Sprintf("each %s needs %s as its %s", a.Ends[1-towards].Type, needed, role))
		}
		return source.List(steps, "and", 6) + ", which never ends, since nothing is a part of itself"
	}
	m.add(r)
}
