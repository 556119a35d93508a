package executability

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"

	"umlls/analysis/engine/constraint"
	"umlls/analysis/engine/encode"
	"umlls/lang/core/action"
	"umlls/lang/core/model"
	"umlls/solver/smt"
)

// search looks for runs from the states of closed scopes.
type search struct {
	*analysis
	rules []*rule
	world *world
	// onlyStart asks for a start alone, whatever the body then does.
	onlyStart bool
	// from, if set, is the one call whose runs are asked for.
	from *situation
	// onlyTidy asks for good runs whose start lacks no value that they read.
	onlyTidy bool
	// hasGoodChange says that a good run which changes the state is known.
	hasGoodChange bool
	// problems holds the problem of each small size, and the last of the others. lean is that of the lean size.
	lean     *closedProblem
	problems []*closedProblem
}

type closedProblem struct {
	*problem
	size size
	// err says why the encoder is of no more use.
	err error
	// tidy asks for a run that is easy to read, with no null that need not be there.
	tidy smt.Bool
	// defined holds its parts.
	defined []smt.Bool
}

func (a *analysis) newSearch(rules []*rule) *search {
	return &search{analysis: a, rules: rules, world: a.book.worldFor(a.program, rules)}
}

func (s *search) problemOf(ctx context.Context, at size) *closedProblem {
	if at.lean && s.lean != nil {
		return s.lean
	}
	for _, p := range s.problems {
		if p.size.within(at) && at.within(p.size) && p.size.doubled == at.doubled {
			return p
		}
	}
	p := &closedProblem{size: at}
	scope := s.scopeOf(at, s.world)
	scope.Empty = s.from != nil
	e := encode.New(ctx, scope)
	p.err = e.Try(func() { s.encode(ctx, p, e) })
	if at.lean {
		s.lean = p
	} else {
		s.problems = append(s.problems[:min(len(s.problems), allSmallSizes)], p)
	}
	return p
}

// on does some work on a problem.
func (p *closedProblem) on(work func(*closedProblem) error) error {
	var err error
	if p.err == nil {
		p.err = p.Try(func() { err = work(p) })
	}
	if p.err != nil {
		return p.err
	}
	return err
}

func (s *search) encode(ctx context.Context, p *closedProblem, e *encode.Encoder) {
	atoms := slices.Clone(e.Scope.Atoms)
	p.problem = s.newProblem(e, claim{onlyStart: s.onlyStart, from: s.from}, len(atoms))
	p.ctx = ctx
	if !p.size.needed {
		p.budget = maxConflicts / 4
	}
	if s.from != nil {
		p.tidy = smt.True
		return
	}
	p.assume(s.world.rules.List)
	var associations constraint.Set[*model.Association]
	for _, r := range s.world.rules.List {
		if r.Property != nil && r.Property.Association != nil {
			associations.Add(r.Property.Association)
		}
	}
	e.SortAtoms(associations.List)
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
		defined = append(defined, argument.Null.Not())
		if argument.Sort == encode.CollectionSort {
			for _, member := range argument.Members {
				defined = append(defined, e.And(member.When, member.Value.Null).Not())
			}
		}
	}
	p.defined = defined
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
				if run := s.replay(p.problem, candidate, s.onlyStart); run != nil && accept(run) {
					run.facts = asked
					return run, nil
				}
			}
			if doubt == nil {
				doubt = reason(p.whyOpen(found))
			}
			rejected = p.Or(rejected, p.Decoder(found).Differs().Not())
		}
	}
	if i := slices.IndexFunc(p.Approximations, s.hides); doubt == nil && i >= 0 {
		doubt = reason("the solver cannot express " + p.Approximations[i].What)
	}
	return nil, doubt
}

// hides reports whether an approximation leaves out states that differ in something that the actions or the rules in question read.
func (s *search) hides(approximation encode.Approximation) bool {
	reads := func(f *constraint.Footprint) bool {
		return slices.ContainsFunc(f.Associations, func(a *model.Association) bool { return a.At == approximation.At })
	}
	ruleReads := func(r *rule) bool { return reads(r.footprint()) }
	return approximation.Narrows && (reads(&s.program.footprint) || slices.ContainsFunc(s.rules, ruleReads))
}

// reason is why a question is left open.
type reason string

func (r reason) Error() string { return string(r) }

// outcome is how a search through some sizes ended.
type outcome struct {
	found bool
	// searched is the largest size that is known to have no such run, and err says why a size that matters is not.
	searched *size
	err      error
}

// then gives the outcome of one search and another after it.
func (o outcome) then(next outcome) outcome {
	if next.found {
		return next
	}
	if o.searched == nil || next.searched != nil && next.searched.total() > o.searched.total() {
		o.searched = next.searched
	}
	o.err = cmp.Or(o.err, next.err)
	return o
}

// These mark a size after which the next would take too long, as each costs several times the one before.
const costlyConflicts, costlyTerms = 2000, 150_000

// widen goes through some sizes until a run is found, or the guesses among them get costly.
func (s *search) widen(sizes iter.Seq[size], look func(*closedProblem) (bool, error)) (o outcome) {
	for at := range sizes {
		ctx := s.ctx
		if at.doubled {
			ctx = s.guessing()
		}
		if ctx.Err() != nil {
			s.cutShort = true
			break
		}
		p := s.problemOf(ctx, at)
		now := outcome{}
		before := p.conflicts()
		err := p.on(func(p *closedProblem) (err error) {
			now.found, err = look(p)
			return err
		})
		_, unclear := err.(reason) //nolint:errorlint // A reason is never wrapped.
		if err == nil {
			now.searched = &at
		} else if unclear || at.needed {
			now.err = err
		}
		o = o.then(now)
		s.cutShort = s.cutShort || err != nil && ctx.Err() != nil
		if o.found || at.needed && p.err != nil {
			break
		}
		costly := err != nil && !unclear || p.err == nil && p.Size() > costlyTerms || p.conflicts()-before > costlyConflicts
		if costly && (at.doubled || at.values > allSmallSizes+s.least.values) || at.doubled && unclear {
			break
		}
	}
	return o
}

// goodChange asks a problem for a good run that changes the state.
func (s *search) goodChange(rules []*rule) func(*closedProblem) (bool, error) {
	return func(p *closedProblem) (bool, error) {
		good := p.All(p.keeps(rules...), encode.Certainly(p.refused.Not()))
		if s.needsChange() {
			good = p.All(p.changed(), good)
		}
		if s.onlyTidy {
			good = p.All(good, encode.Certainly(p.tidy))
		}
		run, err := s.find(p, good, func(run *replay) bool { return run.good() && (!s.needsChange() || run.changes()) })
		return run != nil, err
	}
}

// needsChange is false for a contract, which can be met by doing nothing, unless it is asked whether that still does its work.
func (s *search) needsChange() bool {
	c := s.program.contract
	return c == nil || s.onlyTidy && len(c.Places)+len(c.Creations) > 0
}

// amongSmallest reports whether some run from the smallest states meets a formula. The run is not replayed.
func (s *search) amongSmallest(formula func(*problem) smt.Bool) bool {
	look := func(p *closedProblem) (bool, error) {
		found, err := p.check(formula(p.problem))
		return found != nil, err
	}
	return s.widen(s.leanSizes(s.rules...), look).found || s.widen(s.smallSizes(0, 1), look).found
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
func (s *search) violations(r *rule, sizes iter.Seq[size]) (found []violation, o outcome) {
	var last size
	look := func(p *closedProblem) (_ bool, err error) {
		last = p.size
		found, err = s.violationsIn(p, r, found)
		return len(found) > 0, err
	}
	o = s.widen(sizes, look)
	// Another action may need a larger state to break the same rule.
	if o.found && !last.lean && last.within(s.smallSize(1)) && len(s.program.touching(r)) > len(found) {
		s.widen(s.smallSizes(1, 2), look)
	}
	return found, o
}

// violationsIn blames one action, and then asks for a run that breaks the rule without that action's part in it, and so on.
func (s *search) violationsIn(p *closedProblem, r *rule, found []violation) ([]violation, error) {
	if r.OnTheWay {
		return s.refusedCalls(p, r, found)
	}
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
			must = append(must, p.And(b.Must, fresh))
			may = append(may, p.And(b.May, fresh))
		}
		broken := encode.Truth{Must: p.Or(must...), May: p.Or(may...)}
		run, err := s.breaking(p, r, broken)
		if run == nil {
			return found, err
		}
		v := s.blamePlainly(p, run, r, breaches, must)
		strikes[v.Action]++
		if strikes[v.Action] == 1 {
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
	multiplicities := slices.DeleteFunc(slices.Clone(s.rules), func(other *rule) bool { return other.Property == nil })
	if len(multiplicities) > 0 {
		run, _ = s.find(p, p.All(broken, p.keeps(multiplicities...)), breaks)
		if run != nil {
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
