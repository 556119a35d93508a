package partial

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"umlls/analysis/check"
	"umlls/analysis/fix"
	"umlls/lang/core/uncertain"
	"umlls/lang/notation"
	"umlls/lang/source"
)

// mostRepairedFaults is how many faults of one refinement get fixes, each of which costs a reading of the file.
const mostRepairedFaults = 10

// edited reads the file again with some edits made. It gives nil if that has a new problem.
func (f *partials) edited(ctx context.Context, edits ...source.Edit) *notation.PartialModels {
	after, works := fix.Try(ctx, f.project.Fork(), f.PartialModels, source.Fix{Edits: edits})
	if !works {
		return nil
	}
	return after
}

// removal offers to take an atom out of its model, unless a mapping names it.
func (f *partials) removal(ctx context.Context, atom *uncertain.Atom, from *uncertain.Model) []source.Fix {
	fix := source.Fix{Title: "Remove " + atom.Name, Edits: f.Writer.Remove(atom, from)}
	if len(fix.Edits) > 1 {
		fix.Title += " and its links"
	}
	if f.edited(ctx, fix.Edits...) == nil {
		return nil
	}
	return []source.Fix{fix}
}

// ref2Fixes offers the changes of annotation that leave a refinement, or a rule if that is not nil, with fewer faults than it has.
func (f *partials) ref2Fixes(ctx context.Context, claim *uncertain.Refinement, rule *uncertain.Rule, fault Fault, faults int) []source.Fix {
	var fixes []source.Fix
	inRule := rule != nil
	if fault.NeedsOpen {
		fix := source.Fix{
			Title: "Mark " + claim.From.Name + " as incomplete (INC)",
			Edits: []source.Edit{f.Writer.Reopen(claim.From, uncertain.Loose)},
		}
		// A `?` that becomes INC only keeps the rule from the models on which it is wrong.
		fix.Preferred = claim.From.Open == uncertain.Either
		if inRule {
			fix.Title = "Apply " + claim.Name + " only to incomplete models (INC)"
		}
		if claim.To.Open == uncertain.Either {
			fix.Edits = append(fix.Edits, f.Writer.Reopen(claim.To, uncertain.Loose))
		}
		fixes = append(fixes, fix)
	}
	remark := func(atom *uncertain.Atom, side *uncertain.Model, mark uncertain.Mark) {
		title := fmt.Sprintf("Mark %s as %s in `%s`", atom.Name, fault.Axis.Letter(mark), side.Name)
		fixes = append(fixes, source.Fix{Title: title, Edits: []source.Edit{f.Writer.Remark(atom, fault.Axis, mark, inRule)}})
	}
	for _, atom := range fault.Tighten {
		remark(atom, claim.To, uncertain.Strict)
	}
	if fault.Loosen != nil {
		remark(fault.Loosen, claim.From, uncertain.Loose)
	}
	return slices.DeleteFunc(fixes, func(fix source.Fix) bool {
		var left []Fault
		if again := f.edited(ctx, fix.Edits...); again == nil {
			return true
		} else if inRule {
			left = TRef2(again.Rules[slices.Index(f.Rules, rule)])
		} else {
			left = Ref2(again.Refinements[slices.Index(f.Refinements, claim)])
		}
		return len(left) >= faults || slices.ContainsFunc(left, func(other Fault) bool { return other.Words == fault.Words })
	})
}

// mostForbids is how many patterns one fix may add.
const mostForbids = 6

// forbidding is the search for patterns that keep a rule from its counterexamples.
type forbidding struct {
	*partials
	finding check.Identity
	rule    *uncertain.Rule
	example *Counterexample
	scope   int
	time    time.Duration
	// found is set once a search has run to its end.
	found atomic.Pointer[[]source.Fix]
}

func (r *forbidding) fixes(ctx context.Context) []source.Fix {
	if known := r.found.Load(); known != nil {
		return *known
	}
	ctx, cancel := context.WithTimeout(ctx, r.time)
	defer cancel()
	fixes := r.search(ctx)
	if ctx.Err() == nil {
		r.found.Store(&fixes)
	}
	return fixes
}

// search cuts a pattern from each counterexample in turn, and offers them if the rule then passes.
func (r *forbidding) search(ctx context.Context) []source.Fix {
	rule, example := r.rule, r.example
	var patterns []*uncertain.Model
	var texts []string
	for range mostForbids {
		pattern := example.Slice()
		if pattern == nil {
			break
		}
		patterns = append(patterns, pattern)
		texts = append(texts, "`forbid "+r.Writer.Items(pattern, false)+"`")
		edit := r.Writer.Forbid(rule, patterns)
		after := r.edited(ctx, edit)
		if after == nil {
			break
		}
		outcome := TRef1(ctx, after.Metamodel, after.Rules[slices.Index(r.Rules, rule)], r.scope)
		example = outcome.Counterexample
		if outcome.Reason != nil || outcome.Vacuous {
			break
		}
		if example == nil {
			return []source.Fix{
				{Title: fmt.Sprintf("Add %s (passes up to scope %d)", strings.Join(texts, " and "), outcome.Scope), Edits: []source.Edit{edit}},
			}
		}
	}
	return nil
}
