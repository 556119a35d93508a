package check

import (
	"cmp"
	"iter"
	"slices"
	"sync/atomic"

	"umlls/analysis/project"
	"umlls/lang/notation"
)

// batchSize is how many units a batch has at most.
const batchSize = 64

// batch is some units that follow each other. A keystroke passes over each batch that does not have its file,
// so that it costs little more in a workspace of thousands than in one of ten.
type batch struct {
	units []*unit
	// paths holds the units' inputs and the files that they mark, and used the models that they are about.
	paths map[string]bool
	used  []*notation.Model
	// unlisted holds the models that its states use, and that the request does not have.
	unlisted     []project.Target
	hasSilencers bool
	// solved is the latest batch with the solver's results for the same subjects. Those batches all share it.
	solved *atomic.Pointer[solvedBatch]
}

// solvedBatch is a batch with the results that its units had when the solver had given some number of answers.
type solvedBatch struct {
	*batch
	answers int64
}

func newBatch(units ...*unit) *batch {
	b := &batch{units: units, paths: map[string]bool{}, solved: new(atomic.Pointer[solvedBatch])}
	for _, u := range units {
		for name := range u.inputs {
			b.paths[name] = true
		}
		for _, name := range u.marked {
			b.paths[name] = true
		}
		for _, m := range u.subject.Base().Uses {
			if !slices.Contains(b.used, m) {
				b.used = append(b.used, m)
			}
		}
		b.hasSilencers = b.hasSilencers || len(u.silencers) > 0
	}
	return b
}

// replacing gives the batch with what a function makes of each unit. It is the same batch if those are the same.
func (b *batch) replacing(replace func(*unit) *unit) *batch {
	units := make([]*unit, len(b.units))
	for i, u := range b.units {
		units[i] = replace(u)
	}
	if slices.Equal(units, b.units) {
		return b
	}
	replaced := newBatch(units...)
	replaced.solved = b.solved
	return replaced
}

// withAnswers gives the batch with the solver's latest results. It is the same batch for as long as those are the same.
func (b *batch) withAnswers(answers int64) *batch {
	if last := b.solved.Load(); last != nil {
		b = last.batch
		if last.answers == answers {
			return b
		}
	}
	b = b.replacing(func(u *unit) *unit { return cmp.Or(u.unsolved().solved.Load(), u) })
	b.solved.Store(&solvedBatch{b, answers})
	return b
}

// restsOn reports whether one of its units may.
func (b *batch) restsOn(path string) bool {
	return b.paths[path] || slices.ContainsFunc(b.used, func(m *notation.Model) bool { return m.Inputs[path] != nil })
}

// batches gives the models first, then the other subjects, and last what belongs to none.
func (c *Checker) batches(r project.Reader) []*batch {
	models, others := r.Targets()
	var first, second []*batch
	var unlisted []project.Target
	for start := 0; start < len(others); start += batchSize {
		b := project.Derived(r, "batch of others", start, c.batchOfOthers)
		second = append(second, b)
		unlisted = append(unlisted, b.unlisted...)
	}
	if unlisted != nil {
		first = append(first, c.batchOf(r, project.InOrder(slices.Concat(models, unlisted))))
	} else {
		for start := 0; start < len(models); start += batchSize {
			first = append(first, project.Derived(r, "batch of models", start, c.batchOfModels))
		}
	}
	rest := project.Derived(r, "rest", "", func(r project.Reader, _ string) *batch { return newBatch(newUnit(r, r.Rest(), nil)) })
	return append(slices.Concat(first, second), rest)
}

func (c *Checker) batchOfModels(r project.Reader, start int) *batch {
	models, _ := r.Targets()
	return c.batchOf(r, models[start:min(start+batchSize, len(models))])
}

func (c *Checker) batchOfOthers(r project.Reader, start int) *batch {
	_, others := r.Targets()
	b := c.batchOf(r, others[start:min(start+batchSize, len(others))])
	for _, u := range b.units {
		if state, isState := u.subject.(*notation.State); isState {
			b.unlisted = append(b.unlisted, r.Unlisted(state.Uses)...)
		}
	}
	return b
}

func (c *Checker) batchOf(r project.Reader, targets []project.Target) *batch {
	units := make([]*unit, len(targets))
	for i, target := range targets {
		units[i] = c.unit(r, target)
	}
	return newBatch(units...)
}

// units yields all of a snapshot's.
func (s *Snapshot) units() iter.Seq[*unit] { return s.unitsIn(func(*batch) bool { return true }) }

// unitsOn yields at least the units that rest on a file.
func (s *Snapshot) unitsOn(path string) iter.Seq[*unit] {
	return s.unitsIn(func(b *batch) bool { return b.restsOn(path) })
}

func (s *Snapshot) unitsIn(wanted func(*batch) bool) iter.Seq[*unit] {
	return func(yield func(*unit) bool) {
		for _, b := range s.batches {
			if !wanted(b) {
				continue
			}
			for _, u := range b.units {
				if !yield(u) {
					return
				}
			}
		}
	}
}
