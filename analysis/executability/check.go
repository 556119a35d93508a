package executability

import (
	"context"
	"math"
	"slices"

	"umlls/analysis/constraint"
	"umlls/analysis/encode"
	"umlls/lang/action"
	"umlls/lang/expr"
	"umlls/lang/model"
)

// TimedOut is the Reason of a verdict whose context ended.
const TimedOut = "the time ran out"

// analysis is the work on one operation.
type analysis struct {
	ctx     context.Context
	book    *rulebook
	program *program
	// threatened holds the rules that the writes can touch, and world all that a start state has to do with.
	threatened []*rule
	world      *world
	// readers holds the world's rules by what they read.
	readers    map[thing][]*rule
	characters int
	thresholds encode.Thresholds
	scratch    []encode.Value
	// least holds the counts of a state that a run can start in, once one is known.
	least encode.Counts
	// ceiling is the count of a class past which it is not doubled.
	ceiling int
}

// newAnalysis gives nil for an operation that gets no verdict. With constructs, each run starts by making its receiver.
func newAnalysis(ctx context.Context, book *rulebook, op *model.Operation, constructs bool) *analysis {
	if !runnable(op) || op.Finalises || constructs && (op.Owner == nil || op.Owner.Abstract || book.isCalled(op)) {
		return nil
	}
	p := newProgram(book, op, constructs)
	if !p.writes {
		return nil
	}
	a := &analysis{ctx: ctx, book: book, program: p, ceiling: math.MaxInt, readers: map[thing][]*rule{}}
	a.threatened = a.book.threatened(p)
	a.world = a.book.worldFor(p, a.threatened)
	var roots constraint.Set[expr.Expr]
	roots.Add(p.footprint.Roots()...)
	for _, r := range a.world.rules.List {
		roots.Add(r.footprint().Roots()...)
		for _, read := range r.reads {
			if !r.idle {
				a.readers[read] = append(a.readers[read], r)
			}
		}
	}
	for _, r := range a.threatened {
		roots.Add(r.footprint().Roots()...)
	}
	a.characters = encode.Spelling(roots.List...)
	a.thresholds = encode.ThresholdsIn(roots.List...)
	return a
}

// Check gives an operation's verdict and findings. The cache may be nil.
func Check(ctx context.Context, m *model.Model, op *model.Operation, cache *Cache) Result {
	return checkUpTo(ctx, m, op, cache, math.MaxInt)
}

// Recheck is Check for an edited operation, of which it is asked whether some findings are gone. Where no proof
// is found, it guesses at no states much larger than those that showed them.
func Recheck(ctx context.Context, m *model.Model, op *model.Operation, cache *Cache, findings []Finding) Result {
	objects := 0
	for _, f := range findings {
		objects = max(objects, len(f.Counterexample.Before))
	}
	return checkUpTo(ctx, m, op, cache, objects)
}

func checkUpTo(ctx context.Context, m *model.Model, op *model.Operation, cache *Cache, ceiling int) Result {
	if m.HasNamesakes() {
		cache = nil
	}
	book := cache.rulebookOf(m)
	result := check(newAnalysis(ctx, book, op, op.Initialises), cache, ceiling)
	if result.NoRun == nil || op.Initialises {
		return result
	}
	if result.NoRun.redefined && book.isCalled(op) {
		return Result{}
	}
	if result.NoRun.wantsUnsetAttribute(op) && startsOnNewObject(ctx, book, op) {
		return check(newAnalysis(ctx, book, op, true), cache, ceiling)
	}
	return result
}

func check(a *analysis, cache *Cache, ceiling int) Result {
	if a == nil {
		return Result{}
	}
	a.ceiling = ceiling
	return cache.through(a, func() Result {
		result := a.decide()
		result.Constructs = a.program.fresh != nil
		if a.ctx.Err() != nil && !result.Verdict.Proved() {
			result.Verdict, result.Reason, result.Bounds = Unknown, TimedOut, nil
		}
		return result
	})
}

// CanChange reports whether a good run that changes the state was found and replayed.
// It tells a Strong operation that does something from one that never does.
func CanChange(ctx context.Context, m *model.Model, op *model.Operation, constructs bool) bool {
	a := newAnalysis(ctx, newRulebook(m), op, constructs)
	if a == nil {
		return false
	}
	// Most who ask have a Strong operation, where any change is a good one and no rule needs a proof first.
	if s := a.newSearch(nil); s.widen(s.smallSizes(0, allSmallSizes), s.goodChange(nil)).found {
		return true
	}
	suspects := a.suspects()
	good, _ := a.newSearch(suspects).seekGoodChange()
	return good.found
}

// suspects lists the threatened rules that no quick proof clears.
func (a *analysis) suspects() []*rule {
	return slices.DeleteFunc(slices.Clone(a.threatened), func(r *rule) bool { return a.provesKept(r, quickly).proved })
}

func (a *analysis) decide() Result {
	if fresh := a.program.fresh; fresh != nil && fresh.Class.Association != nil {
		return Result{Verdict: Unknown, Reason: "nothing calls this constructor, so the ends of the new link are not known"}
	}
	start, noRun := a.start()
	if noRun != nil {
		return Result{Verdict: NonExecutable, NoRun: noRun, Faultless: true}
	}
	result := a.judgeRuns(start)
	result.Starts = start.found || len(result.Findings) > 0
	result.Faultless = result.Verdict == Strong
	if !result.Starts && result.Verdict == Strong {
		result.Verdict, result.Reason = Unknown, start.whyNoStart()
	} else if !result.Starts && result.Verdict != Unknown {
		result = Result{Verdict: Unknown, Reason: start.whyNoStart()}
	}
	return result
}

// judgeRuns gives the verdict that holds if there is a run at all.
func (a *analysis) judgeRuns(start outcome) Result {
	suspects := a.suspects()
	if len(suspects) == 0 && !a.program.opaque {
		return Result{Verdict: Strong}
	}
	s := a.newSearch(suspects)
	var violations []violation
	// open holds what is known of the rules that are neither proved nor seen broken.
	var open []outcome
	var names []string
	for _, r := range suspects {
		found, o := s.violations(r, s.smallSizes(0, firstSmallSizes))
		if !o.found {
			attempt := a.provesKept(r, thoroughly)
			if attempt.proved {
				continue
			}
			// The search for a start has been through the larger sizes.
			if start.found {
				var wider outcome
				found, wider = s.violations(r, s.largerSizes(attempt, r))
				o = o.then(wider)
			}
		}
		violations = append(violations, found...)
		if !o.found {
			open, names = append(open, o), append(names, r.Name())
		}
	}
	if len(violations) > 0 {
		return s.judgeFaulty(violations)
	}
	if a.program.opaque {
		open = append(open, s.widen(s.smallSizes(0, allSmallSizes), func(p *closedProblem) (bool, error) {
			found, err := p.check(p.lost)
			if found != nil {
				err = reason(p.whyOpen(found))
			}
			return false, err
		}))
	}
	if len(open) == 0 {
		return Result{Verdict: Strong}
	}
	result := bounded(NoFaultWithinBounds, open...)
	result.Open = names
	return result
}

// bounded gives a verdict that rests on searches which found nothing.
func bounded(verdict Verdict, searches ...outcome) Result {
	for _, o := range searches {
		if o.err != nil {
			return Result{Verdict: Unknown, Reason: o.err.Error()}
		} else if o.searched == nil {
			return Result{Verdict: Unknown, Reason: TimedOut}
		}
	}
	least := slices.MinFunc(searches, func(a, b outcome) int { return a.searched.total() - b.searched.total() })
	return Result{Verdict: verdict, Bounds: least.searched.bounds()}
}

// judgeFaulty gives the verdict of an operation that has a run which is not good.
func (s *search) judgeFaulty(violations []violation) Result {
	doomed := false
	proveAlways := func(limit effort) {
		for i := range violations {
			v := &violations[i]
			if v.effective && !v.Always && !s.keptWith(v.rule, v.Action).found {
				v.Always = s.provesAlways(v.rule, v.Action, limit)
			}
			doomed = doomed || v.Always && s.program.inEveryRun(v.Action)
		}
	}
	proveAlways(quickly)
	result := Result{Verdict: NonExecutable}
	if !doomed {
		if good, impossible := s.seekGoodChange(); good.found {
			result.Verdict = Weak
		} else if !impossible {
			result = bounded(NoGoodRunWithinBounds, good)
		}
	}
	if result.Verdict != Weak {
		proveAlways(thoroughly)
	}
	if doomed {
		result = Result{Verdict: NonExecutable}
	}
	slices.SortStableFunc(violations, func(a, b violation) int { return s.program.stepOf[a.Action].index - s.program.stepOf[b.Action].index })
	for _, v := range violations {
		result.Findings = append(result.Findings, v.Finding)
	}
	return result
}

// seekGoodChange looks for a good run that changes the state, or for a proof that this is impossible.
func (s *search) seekGoodChange() (good outcome, impossible bool) {
	good = s.widen(s.smallSizes(0, firstSmallSizes), s.goodChange(s.rules))
	if good.found {
		return good, false
	}
	attempt := s.provesNoGoodChange(s.rules)
	if attempt.proved {
		return good, true
	}
	return good.then(s.widen(s.largerSizes(attempt, s.rules...), s.goodChange(s.rules))), false
}

// inEveryRun reports whether an action is a creation that no run which ends can avoid.
func (p *program) inEveryRun(s action.Stmt) bool {
	at := p.stepOf[s]
	create, creates := s.(*action.Create)
	if !creates || create != p.fresh && slices.ContainsFunc(p.exits[p.op], func(exit *step) bool { return exit.index < at.index }) {
		return false
	}
	for at = at.parent; at != nil; at = at.parent {
		if _, isBlock := at.stmt.(*action.Block); !isBlock {
			return false
		}
	}
	return true
}
