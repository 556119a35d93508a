package check

import (
	"slices"

	"umlls/analysis/memo"
	"umlls/lang/notation"
)

// Users lists the states of the pass's model, and the other models that have one of its files, each with its own states.
// A change to one of them makes the pass run again.
func (p *Pass) Users() []notation.Subject {
	v, target := p.solver, p.job.target
	return p.Get(memo.Typed(memo.Input, "users", target, func(c *memo.Context) (users []notation.Subject) {
		u := v.unit(c, target)
		if u == nil {
			return nil
		}
		own := u.subject.(*notation.Model)
		for _, m := range v.sharing(own) {
			if m != own {
				users = append(users, m)
			}
			for _, state := range v.states[m] {
				users = append(users, state)
			}
		}
		return users
	}, slices.Equal)).([]notation.Subject)
}

// sharing lists, by path, the models that have one of a model's files.
func (v *solver) sharing(m *notation.Model) (models []*notation.Model) {
	for name := range m.Inputs {
		models = append(models, v.modelsByFile()[name]...)
	}
	slices.SortFunc(models, func(a, b *notation.Model) int { return cmp.Compare(a.Key, b.Key) })
	return slices.Compact(models)
}

func (s *Snapshot) modelsByFile() map[string][]*notation.Model {
	byFile := map[string][]*notation.Model{}
	for _, m := range All[*notation.Model](s) {
		for name := range m.Inputs {
			byFile[name] = append(byFile[name], m)
		}
	}
	return byFile
}
