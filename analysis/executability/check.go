package executability

import (
	"cmp"
	"context"
	"slices"

	"umlls/analysis/constraint"
	"umlls/analysis/encode"
	"umlls/lang/action"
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
	scratch    []encode.Value
}

// newAnalysis gives nil for an operation that gets no verdict.
func newAnalysis(ctx context.Context, m *model.Model, op *model.Operation, cache *Cache) *analysis {
	if !runnable(op) || op.Initialises || op.Finalises {
		return nil
	}
	p := newProgram(m, op)
	if !p.writes {
		return nil
	}
	a := &analysis{ctx: ctx, book: cache.rulebookOf(m), program: p, readers: map[thing][]*rule{}}
	a.threatened = a.book.threatened(p)
	a.world = a.book.worldFor(p, a.threatened)
	var codes constraint.Set[*model.Code]
	codes.Add(p.footprint.Code...)
	for _, r := range a.world.rules.List {
		codes.Add(r.footprint().Code...)
		for _, read := range r.reads {
			if !r.idle {
				a.readers[read] = append(a.readers[read], r)
			}
		}
	}
	for _, r := range a.threatened {
		codes.Add(r.footprint().Code...)
	}
	roots := slices.Clip(p.expressions)
	for _, code := range codes.List {
		roots = append(roots, code.Expr)
	}
	a.characters = encode.Spelling(roots...)
	return a
}

// Check gives an operation's verdict and findings. The cache may be nil.
func Check(ctx context.Context, m *model.Model, op *model.Operation, cache *Cache) Result {
	if m.HasNamesakes() {
		cache = nil
	}
	a := newAnalysis(ctx, m, op, cache)
	if a == nil {
		return Result{}
	}
	return cache.through(a, func() Result {
		result := a.decide()
		if ctx.Err() != nil && result.Basis != Proof {
			return Result{Verdict: Unknown, Reason: TimedOut, Findings: result.Findings}
		}
		return result
	})
}

// CanChange reports whether a good run that changes the state was found and replayed.
// It tells a Strong operation that does something from one that never does.
func CanChange(ctx context.Context, m *model.Model, op *model.Operation) bool {
	a := newAnalysis(ctx, m, op, nil)
	if a == nil {
		return false
	}
	// Most who ask have a Strong operation, where any change is a good one and no rule needs a proof first.
	if a.newSearch(nil).goodChange(nil).found {
		return true
	}
	suspects := a.suspects()
	return a.newSearch(suspects).goodChange(suspects).found
}

// suspects lists the threatened rules that no quick proof clears.
func (a *analysis) suspects() []*rule {
	return slices.DeleteFunc(slices.Clone(a.threatened), func(r *rule) bool { return a.provesKept(r, quickly) })
}

// smallSizes is how many sizes are searched before a thorough proof is tried. Most faults show in those.
const smallSizes = 2

func (a *analysis) decide() Result {
	suspects := a.suspects()
	if len(suspects) == 0 && !a.program.opaque {
		return Result{Verdict: Strong, Basis: Proof}
	}
	s := a.newSearch(suspects)
	var violations []violation
	// open holds what is known of the rules that are neither proved nor seen broken.
	var open []outcome
	for _, r := range suspects {
		found, o := s.violations(r, 0, smallSizes)
		if !o.found && a.provesKept(r, thoroughly) {
			continue
		}
		if !o.found {
			var wider outcome
			found, wider = s.violations(r, smallSizes, len(s.sizes))
			o = outcome{wider.found, wider.searched, cmp.Or(o.err, wider.err)}
		}
		if violations = append(violations, found...); !o.found {
			open = append(open, o)
		}
	}
	if len(violations) > 0 {
		return s.judgeFaulty(suspects, violations)
	}
	if a.program.opaque {
		open = append(open, s.widen(0, len(s.sizes), func(p *closedProblem) (bool, error) {
			found, err := p.check(p.lost)
			if found != nil {
				err = reason(p.whyOpen(found))
			}
			return false, err
		}))
	}
	if len(open) == 0 {
		return Result{Verdict: Strong, Basis: Proof}
	}
	if start := s.starts(); !start.found {
		open = append(open, outcome{err: cmp.Or[error](start.err, reason("no valid state within the bounds lets it start"))})
	}
	return s.bounded(Strong, open...)
}

// bounded gives a verdict that rests on searches which found nothing.
func (s *search) bounded(verdict Verdict, searches ...outcome) Result {
	level := len(s.sizes) - 1
	for _, o := range searches {
		if o.err != nil {
			return Result{Verdict: Unknown, Reason: o.err.Error()}
		}
		level = min(level, o.searched)
	}
	if level < 0 {
		return Result{Verdict: Unknown, Reason: TimedOut}
	}
	return Result{Verdict: verdict, Basis: Bounded, Bounds: s.sizes[level].bounds()}
}

// judgeFaulty gives the verdict of an operation that has a run which is not good.
func (s *search) judgeFaulty(suspects []*rule, violations []violation) Result {
	doomed := false
	for i := range violations {
		v := &violations[i]
		v.Proved = v.effective && !s.keptWith(v.rule, v.Action, 1).found && s.provesAlways(v.rule, v.Action)
		v.Always, doomed = v.Proved, doomed || v.Proved && s.program.inEveryRun(v.Action)
	}
	result := Result{Verdict: NonExecutable, Basis: Proof}
	if !doomed {
		if good := s.goodChange(suspects); good.found {
			result.Verdict = Weak
		} else if !s.provesNoGoodChange(suspects) {
			result = s.bounded(NonExecutable, good)
		}
	}
	slices.SortStableFunc(violations, func(a, b violation) int { return s.program.stepOf[a.Action].index - s.program.stepOf[b.Action].index })
	for _, v := range violations {
		if result.Verdict == NonExecutable && v.effective && !v.Always {
			kept := s.keptWith(v.rule, v.Action, len(s.sizes))
			v.Always = !kept.found && kept.err == nil
		}
		result.Findings = append(result.Findings, v.Finding)
	}
	return result
}

// inEveryRun reports whether an action is a creation that no run which ends can avoid.
func (p *program) inEveryRun(s action.Stmt) bool {
	at := p.stepOf[s]
	if _, creates := s.(*action.Create); !creates || slices.ContainsFunc(p.exits[p.op], func(exit *step) bool { return exit.index < at.index }) {
		return false
	}
	for at = at.parent; at != nil; at = at.parent {
		if _, isBlock := at.stmt.(*action.Block); !isBlock {
			return false
		}
	}
	return true
}
