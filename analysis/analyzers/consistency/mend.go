package consistency

import (
	"context"
	"slices"

	"umlls/analysis/engine/constraint"
	"umlls/analysis/engine/encode"
	"umlls/analysis/fix"
	"umlls/analysis/project"
	"umlls/lang/core/model"
	"umlls/lang/notation"
	"umlls/lang/source"
)

const (
	// maxConflictFixes bounds the fixes shown for one contradiction.
	maxConflictFixes = 8
	// Each trial loads and solves the model again, and is charged its number of classes and constraints.
	// A report has a budget for each model, and a request from an editor for each contradiction.
	reportBudget, requestBudget = 4_000, 200_000
	// leastTrials is how many a budget must allow for a search to be worth starting.
	leastTrials = 40
)

// mender looks for the smallest changes that end the conflicts of one model. It serves one goroutine.
type mender struct {
	ctx    context.Context
	fork   *project.Fork
	loaded *notation.Model
	// conflicts holds all that the model has.
	conflicts []*conflict
	// trials is how many more the budget allows.
	trials int
}

func newMender(ctx context.Context, p *project.Project, loaded *notation.Model, conflicts []*conflict, budget int) *mender {
	weight := 1 + len(loaded.Model.Classes) + len(constraint.Of(loaded.Model))
	m := &mender{ctx: ctx, fork: p.Fork(), loaded: loaded, conflicts: conflicts, trials: budget / weight}
	if m.trials < leastTrials || loaded.Model.Faulty {
		m.trials = 0
	}
	return m
}

func (m *mender) affords() bool { return m.trials > 0 && m.ctx.Err() == nil }

// fixes gives the changes with which the classes of a conflict have objects again.
// None is preferred: only the modeller knows which of the constraints is wrong.
func (m *mender) fixes(found *conflict) (fixes []source.Fix) {
	if !m.affords() || slices.ContainsFunc(m.conflicts, found.isBackedBy) {
		return nil
	}
	for _, c := range changesOf(found.members) {
		if len(fixes) == maxConflictFixes {
			break
		}
		if smallest, after := m.smallest(c, found); after != nil && m.hasFewerConflicts(after) {
			fixes = append(fixes, smallest)
		}
	}
	return fixes
}

// isWide reports whether a conflict is an argument about so many partners that a search is unlikely to find the state behind a fix.
func (c *conflict) isWide() bool {
	needsMany := func(end *model.Property) bool { return end.Multiplicity.Lower() > encode.MaxDoubled }
	return c.argued != "" && slices.ContainsFunc(c.members, func(member constraint.Constraint) bool {
		return member.Association != nil && slices.ContainsFunc(member.Association.Ends, needsMany)
	})
}

// isBackedBy reports whether another conflict rules out one of the same classes, whatever is changed in this one.
func (c *conflict) isBackedBy(other *conflict) bool {
	changeable := slices.DeleteFunc(slices.Clone(c.members), func(member constraint.Constraint) bool { return member.Sub != nil })
	return other != c && other.proved() && other.survives(changeable) && slices.ContainsFunc(c.dead, other.rulesOut)
}

// smallest gives the first way of a change that works, with the model that it makes; or no model.
func (m *mender) smallest(c change, found *conflict) (best source.Fix, after *model.Model) {
	works := func(step int64) bool {
		way := c.write(step)
		mended := m.try(way, found)
		if mended != nil {
			best, after = way, mended
		}
		return mended != nil
	}
	i := slices.IndexFunc(c.steps, works)
	if i <= 0 || !c.gradual {
		return best, after
	}
	// A landmark is mostly the very value, so the step before it is tried first.
	failing, passing := c.steps[i-1], c.steps[i]
	for next := passing - 1; next > failing; next = failing + (passing-failing)/2 {
		if works(next) {
			passing = next
		} else {
			failing = next
		}
	}
	if !m.affords() {
		// The step before this one may not have had its trial.
		return source.Fix{}, nil
	}
	return best, after
}

// try gives the model after a fix, if the evaluator accepts a state of it with an object of each class that a conflict ruled out.
func (m *mender) try(way source.Fix, found *conflict) *model.Model {
	if way.Edits == nil || !m.affords() {
		return nil
	}
	m.trials--
	after, works := fix.Try(m.ctx, m.fork, m.loaded, way)
	if !works || after.Model.Faulty {
		return nil
	}
	c := newChecker(m.ctx, after.Model, nil)
	islands := islandsOf(c.counts.Classes, constraint.Of(after.Model))
	for _, dead := range found.dead {
		isIt := func(class *model.Class) bool { return class.Name == dead.Name }
		at := slices.IndexFunc(islands, func(place *island) bool { return slices.ContainsFunc(place.classes, isIt) })
		if at < 0 {
			return nil
		}
		place := islands[at]
		class := place.classes[slices.IndexFunc(place.classes, isIt)]
		if lives, _ := c.bySearch(place, c.leastSizes(place))(class, nil); !lives {
			return nil
		}
	}
	return after.Model
}

// hasFewerConflicts reports whether a change has not just moved the conflict to another class.
func (m *mender) hasFewerConflicts(after *model.Model) bool {
	m.trials--
	return len(Check(m.ctx, after, nil).conflicts) < len(m.conflicts) && m.ctx.Err() == nil
}
