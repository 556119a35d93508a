package machines

import (
	"slices"

	"umlls/lang/core/model"
)

// paths is the states that possible transitions lead to. Where UML leaves it open what is entered, all that may be counts.
type paths struct {
	*survey
	reached map[*model.State]bool
	pending []*model.State
}

func (s *survey) checkPaths() {
	p := &paths{survey: s, reached: map[*model.State]bool{}}
	p.enter(s.Starts(), s.Regions)
	for _, state := range s.States {
		if state.Pseudo == model.EntryPoint && state.Region.Parent == nil {
			p.enter([]*model.State{state}, nil)
		}
	}
	for ; len(p.pending) > 0; p.pending = p.pending[1:] {
		for _, t := range s.Transitions {
			if t.From == p.pending[0] && !s.dead[t] && s.void[t.To] == nil {
				p.enter(t.Enters(), nil)
			}
		}
	}
	for _, state := range s.States {
		if !p.reached[state] && !state.IsPseudo() {
			s.diagnostics = append(s.diagnostics, p.unreachable(state))
		}
	}
}

// enter takes in the states that one step enters. It enters some further regions too, with those within the states.
func (p *paths) enter(entered []*model.State, regions []*model.Region) {
	for _, state := range entered {
		p.reach(state)
		regions = slices.Concat(regions, state.Regions)
		start := state.Region.Start()
		// A history leads to the start when there is nothing to remember.
		if state == start || slices.Contains([]string{model.ShallowHistory, model.DeepHistory, model.EntryPoint}, state.Pseudo) {
			p.reachAll(state.Region, func(other *model.State) bool { return other.Initial || start == nil })
		}
	}
	for _, r := range regions {
		if !slices.ContainsFunc(entered, r.Holds) {
			// It has no initial transition.
			p.reachAll(r, func(*model.State) bool { return true })
		}
	}
}

func (p *paths) reachAll(r *model.Region, wanted func(*model.State) bool) {
	for _, state := range r.States {
		if wanted(state) {
			p.reach(state)
			for _, inner := range state.Regions {
				p.reachAll(inner, wanted)
			}
		}
	}
}

func (p *paths) reach(state *model.State) {
	isVoid := func(level *model.State) bool { return p.void[level] != nil }
	if !p.reached[state] && !slices.ContainsFunc(state.Lineage(), isVoid) {
		p.reached[state] = true
		p.pending = append(p.pending, state)
	}
}
