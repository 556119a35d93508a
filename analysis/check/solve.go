package check

import (
	"context"
	"slices"

	"umlls/lang/notation"
)

// Solve gives a new snapshot with the solver's verdicts and diagnostics added. It fails only if the context ends.
func (s *Snapshot) Solve(ctx context.Context, options Options) (*Snapshot, error) {
	v := &s.checker.solver
	v.turn.Lock()
	defer v.turn.Unlock()
	p := v.adopt(ctx, s, options)
	if p == nil {
		return nil, ctx.Err()
	}
	select {
	case <-ctx.Done():
	case <-p.over:
	}
	work, crash := v.leave(p)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if crash != nil {
		panic(crash)
	}
	solved := s.WithEarlierAnswers()
	solved.Work.Solved += work.Solved
	solved.Work.Operations += work.Operations
	solved.Solved = true
	solved.redundant = options.Redundant
	return solved, nil
}

// Outdate stops the solver's work on each subject that rests on a file, which has changed. The context of the last
// call of Solve must have ended. The work on other subjects goes on.
func (s *Snapshot) Outdate(path string) { s.checker.solver.drop(path) }

// problem is all that the solver's results on one subject depend on.
type problem struct {
	unit *unit
	// states holds those of the subject, if that is a model.
	states []*notation.State
	// sharing holds the other models that have one of its operations, each with its own states.
	sharing []notation.Subject
	options Options
}

func (p problem) equal(other problem) bool {
	return p.unit == other.unit && p.options == other.options && slices.Equal(p.states, other.states) && slices.Equal(p.sharing, other.sharing)
}

// problems lists what the solver is asked about.
func (s *Snapshot) problems(options Options) (asked []problem) {
	states := map[notation.Subject][]*notation.State{}
	for u := range s.units() {
		switch subject := u.subject.(type) {
		case *notation.Loaded, *notation.DesignRules:
		case *notation.State:
			for _, used := range subject.Uses {
				states[used] = append(states[used], subject)
			}
		default:
			if options.OnlyIn == "" || u.restsOn(options.OnlyIn) {
				asked = append(asked, problem{unit: u.unsolved(), options: options})
			}
		}
	}
	sharing := sharingOperations(All[*notation.Model](s))
	for i := range asked {
		p := &asked[i]
		p.states = states[p.unit.subject]
		for _, other := range sharing[p.unit.subject] {
			p.sharing = append(p.sharing, other)
			for _, state := range states[other] {
				p.sharing = append(p.sharing, state)
			}
		}
	}
	return asked
}

// sharingOperations lists, for each model, the others that have a file with bodies in common with it.
func sharingOperations(models []*notation.Model) map[notation.Subject][]*notation.Model {
	sharing := map[notation.Subject][]*notation.Model{}
	byFile := map[string][]*notation.Model{}
	for _, m := range models {
		for _, op := range m.Model.Operations() {
			if op.Body == nil || !m.Holds(op.At) {
				continue
			}
			path := op.At.File.Path
			if earlier := byFile[path]; len(earlier) > 0 && earlier[len(earlier)-1] == m {
				continue
			}
			for _, other := range byFile[path] {
				if !slices.Contains(sharing[m], other) {
					sharing[m] = append(sharing[m], other)
					sharing[other] = append(sharing[other], m)
				}
			}
			byFile[path] = append(byFile[path], m)
		}
	}
	return sharing
}

func nameOf(subject notation.Subject) string {
	if m, isModel := subject.(*notation.Model); isModel {
		return m.Model.Name
	}
	return subject.Base().File.Name()
}
