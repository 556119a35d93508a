package executability

import (
	"errors"
	"slices"

	"umlls/analysis/constraint"
	"umlls/analysis/encode"
	"umlls/lang/action"
	"umlls/lang/model"
	"umlls/solver/smt"
)

// search looks for runs from the states of closed scopes.
type search struct {
	*analysis
	rules []*rule
	world *world
	sizes []size
	// problems holds the problem of each size, once it is made.
	problems []*closedProblem
}

type closedProblem struct {
	*problem
	// err says why the encoder is of no more use.
	err error
	// tidy asks for a run that is easy to read, with no null that need not be there.
	tidy smt.Bool
}

func (a *analysis) newSearch(rules []*rule) *search {
	s := &search{analysis: a, rules: rules, world: a.book.worldFor(a.program, rules)}
	s.sizes = a.sizesFor(s.world, rules)
	s.problems = make([]*closedProblem, len(s.sizes))
	return s
}

// on does some work on the problem of one size.
func (s *search) on(level int, work func(*closedProblem) error) error {
	p := s.problems[level]
	if p == nil {
		p = &closedProblem{}
		e := encode.New(s.ctx, s.scopeOf(s.sizes[level], s.world))
		s.problems[level], p.err = p, e.Try(func() { s.encode(p, e) })
	}
	var err error
	if p.err == nil {
		p.err = p.Try(func() { err = work(p) })
	}
	if p.err != nil {
		return p.err
	}
	return err
}

func (s *search) encode(p *closedProblem, e *encode.Encoder) {
	atoms := slices.Clone(e.Scope.Atoms)
	p.problem = s.newProblem(e, claim{}, len(atoms))
	p.assume(s.world.rules.List)
	var defined []smt.Bool
	for atom, class := range atoms {
		if class.Association != nil {
			// This ties the object to its link, which it cannot be without.
			e.Initial.LinkEnd(atom, 0)
		}
		for _, attribute := range class.AllAttributes() {
			if s.program.footprint.Has(attribute) && model.ObjectClass(attribute.Type) == nil {
				defined = append(defined, e.Initial.Get(atom, attribute).Null.Not())
			}
		}
	}
	for _, argument := range p.inputs[1:] {
		if defined = append(defined, argument.Null.Not()); argument.Sort == encode.CollectionSort {
			for _, member := range argument.Members {
				defined = append(defined, e.And(member.When, member.Value.Null).Not())
			}
		}
	}
	p.tidy = e.And(defined...)
}

// maxReplays is how many of the solver's runs are tried on the interpreter before a question is left open.
const maxReplays = 3

// find looks for a run that the interpreter accepts: first among those that the formula follows exactly, and then
// among the rest. It gives nil if there is none, with an error if there may be one all the same.
func (s *search) find(p *closedProblem, t encode.Truth, accept func(*replay) bool) (*replay, error) {
	rejected := smt.False
	var doubt error
	for _, facts := range [][]smt.Bool{{p.exact, p.surely(t.Must)}, {p.perhaps(t.May)}} {
		for range maxReplays {
			asked := append(slices.Clip(facts), rejected.Not())
			found, err := p.check(asked...)
			if err != nil {
				return nil, err
			} else if found == nil {
				break
			}
			candidates := []*smt.Model{found}
			if !found.Bool(p.tidy) {
				if tidier, _ := p.check(append(asked, p.tidy)...); tidier != nil {
					candidates = []*smt.Model{tidier, found}
				}
			}
			for _, candidate := range candidates {
				if run := s.replay(p.problem, candidate); run != nil && accept(run) {
					return run, nil
				}
			}
			if doubt == nil {
				doubt = reason(p.whyOpen(found))
			}
			rejected = p.Or(rejected, p.Decoder(found).Differs().Not())
		}
	}
	if i := slices.IndexFunc(p.Gaps, s.hides); doubt == nil && i >= 0 {
		doubt = reason("the solver cannot express " + p.Gaps[i].What)
	}
	return nil, doubt
}

// hides reports whether a gap leaves out states that differ in something that the actions or the rules in question read.
func (s *search) hides(gap encode.Gap) bool {
	reads := func(f *constraint.Footprint) bool {
		return slices.ContainsFunc(f.Associations, func(a *model.Association) bool { return a.At == gap.At })
	}
	return gap.Narrows && (reads(&s.program.footprint) || slices.ContainsFunc(s.rules, func(r *rule) bool { return reads(r.footprint()) }))
}

// reason is why a question is left open.
type reason string

func (r reason) Error() string { return string(r) }

// outcome is how a search through the sizes ended.
type outcome struct {
	found bool
	// searched is the last size that is known to have no such run, and err says why a size that matters is not.
	searched int
	err      error
}

// widen goes through some sizes until a run is found.
func (s *search) widen(from, to int, look func(*closedProblem) (bool, error)) outcome {
	o := outcome{searched: from - 1}
	for level := from; level < min(to, len(s.sizes)) && s.ctx.Err() == nil; level++ {
		err := s.on(level, func(p *closedProblem) (err error) {
			o.found, err = look(p)
			return err
		})
		_, unclear := err.(reason) //nolint:errorlint // A reason is never wrapped.
		switch size := s.sizes[level]; {
		case o.found:
			return outcome{found: true}
		case err == nil && size.cut:
			o.err = reason("the counts in its rules need states that are too large to search")
		case err == nil:
			o.searched = level
		case o.err == nil && (unclear || size.needed):
			o.err = err
		}
		if err != nil && !unclear && s.sizes[level].needed {
			break
		}
	}
	return o
}

// goodChange looks for a good run that changes the state.
func (s *search) goodChange(rules []*rule) outcome {
	return s.widen(0, len(s.sizes), func(p *closedProblem) (bool, error) {
		run, err := s.find(p, p.All(p.changed(), p.keeps(rules...)), func(run *replay) bool { return run.good() && run.changes() })
		return run != nil, err
	})
}

// starts looks for any start of a run, without which a search that finds nothing shows nothing.
func (s *search) starts() outcome {
	return s.widen(0, len(s.sizes), func(p *closedProblem) (bool, error) {
		found, err := p.check()
		return found != nil, err
	})
}

// keptWith looks for a run in which an action has an effect, and which may end with a rule met.
func (s *search) keptWith(r *rule, stmt action.Stmt, levels int) outcome {
	return s.widen(0, levels, func(p *closedProblem) (bool, error) {
		found, err := p.check(p.perhaps(p.And(p.acts(stmt), p.keeps(r).May)))
		return found != nil, err
	})
}

// violation is a finding while its model is at hand.
type violation struct {
	rule *rule
	Finding
	// effective says that the action has an effect in the counterexample.
	effective bool
}

// maxBlamed is the most actions that are reported for one rule.
const maxBlamed = 50

// violations looks for the actions that break a rule, among the states of some sizes.
func (s *search) violations(r *rule, from, to int) (found []violation, o outcome) {
	o = s.widen(from, to, func(p *closedProblem) (_ bool, err error) {
		found, err = s.violationsIn(p, r, nil)
		return len(found) > 0, err
	})
	// Another action may need a larger state to break the same rule.
	if next := slices.Index(s.problems, nil); o.found && next == 1 && len(s.program.touching(r)) > len(found) {
		_ = s.on(next, func(p *closedProblem) (err error) {
			found, err = s.violationsIn(p, r, found)
			return err
		})
	}
	return found, o
}

// violationsIn blames one action, and then asks for a run that breaks the rule without that action's part in it, and so on.
func (s *search) violationsIn(p *closedProblem, r *rule, found []violation) ([]violation, error) {
	// strikes counts how often each action was blamed. The more often, the less it may do.
	strikes := map[action.Stmt]int{}
	if p.manyUpdates() {
		p.addLemmas(r)
	}
	for _, known := range found {
		strikes[known.Action] = 1
	}
	for len(found) < maxBlamed {
		var must, may []smt.Bool
		breaches := p.breaches(r)
		for _, b := range breaches {
			fresh := p.involves(strikes, b.atom).Not()
			must, may = append(must, p.And(b.Must, fresh)), append(may, p.And(b.May, fresh))
		}
		broken := encode.Truth{Must: p.Or(must...), May: p.Or(may...)}
		run, err := s.breaking(p, r, broken)
		if run == nil {
			return found, err
		}
		atom := noAtom
		if i := slices.IndexFunc(must, run.found.Bool); i >= 0 {
			atom = breaches[i].atom
		}
		v := s.blame(p.problem, run, r, atom)
		if strikes[v.Action]++; strikes[v.Action] == 1 {
			found = append(found, v)
		}
		if strikes[v.Action] > 3 || len(s.program.touching(r)) <= 1 {
			break
		}
	}
	return found, nil
}

// breaking looks for a run that the interpreter sees break a rule. A rule cannot be evaluated over an end that has too
// many links, so if the solver's first runs are of no use it is asked for one that keeps the multiplicities.
func (s *search) breaking(p *closedProblem, r *rule, broken encode.Truth) (*replay, error) {
	breaks := func(run *replay) bool { return run.breaks(r, noAtom) != nil }
	run, err := s.find(p, broken, breaks)
	if r.Property != nil || !errors.As(err, new(reason)) {
		return run, err
	}
	if multiplicities := slices.DeleteFunc(slices.Clone(s.rules), func(other *rule) bool { return other.Property == nil }); len(multiplicities) > 0 {
		if run, _ = s.find(p, p.All(broken, p.keeps(multiplicities...)), breaks); run != nil {
			return run, nil
		}
	}
	return run, err
}

// involves says when one of the blamed actions has a part in an atom's breaking a rule.
func (p *problem) involves(strikes map[action.Stmt]int, atom int) smt.Bool {
	var ways []smt.Bool
	for _, w := range p.log {
		switch strikes[w.action] {
		case 0:
		case 1:
			for _, object := range w.objects {
				ways = append(ways, p.And(p.effective(w), p.Or(object.Is(atom), constant(atom == noAtom))))
			}
		case 2:
			ways = append(ways, p.effective(w))
		default:
			ways = append(ways, w.when)
		}
	}
	return p.Or(ways...)
}
