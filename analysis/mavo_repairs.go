package analysis

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"umlls/analysis/analyzers/partial"
	"umlls/lang/core/model"
	"umlls/lang/core/uncertain"
	"umlls/lang/notation/mavo"
	"umlls/lang/source"
)

// mostRepairedFaults is how many faults of one refinement get fixes, each of which costs a reading of the file.
const mostRepairedFaults = 10

// edited reads the file again with some edits made.
func (f *partials) edited(edits ...source.Edit) *mavo.File {
	text := applied([]source.Fix{{Edits: edits}})[f.Source]
	return mavo.Read(source.NewFile(f.Source.Path, text), func(string, source.Span) *model.Model { return f.Metamodel }, &source.Report{})
}

// removal offers to take an atom out of its model, unless a mapping names it.
func (f *partials) removal(atom *uncertain.Atom, from *uncertain.Model) []source.Fix {
	fix := source.Fix{Title: "Remove " + atom.Name, Edits: mavo.Remove(atom, from)}
	if len(fix.Edits) > 1 {
		fix.Title += " and its links"
	}
	for i, claim := range f.edited(fix.Edits...).Refinements {
		if claim.Broken && !f.Refinements[i].Broken {
			return nil
		}
	}
	return []source.Fix{fix}
}

// ref2Fixes offers the changes of annotation that leave a refinement, or a rule if that is not nil, with fewer faults than it has.
func (f *partials) ref2Fixes(claim *uncertain.Refinement, rule *uncertain.Rule, fault partial.Fault, faults int) []source.Fix {
	var fixes []source.Fix
	inRule := rule != nil
	if fault.NeedsOpen {
		fix := source.Fix{Title: "Mark " + claim.From.Name + " as incomplete (INC)", Edits: []source.Edit{mavo.Reopen(claim.From, uncertain.Loose)}}
		// A `?` that becomes INC only keeps the rule from the models on which it is wrong.
		if fix.Preferred = claim.From.Open == uncertain.Either; inRule {
			fix.Title = "Apply " + claim.Name + " only to incomplete models (INC)"
		}
		if claim.To.Open == uncertain.Either {
			fix.Edits = append(fix.Edits, mavo.Reopen(claim.To, uncertain.Loose))
		}
		fixes = append(fixes, fix)
	}
	remark := func(atom *uncertain.Atom, side *uncertain.Model, mark uncertain.Mark) {
		title := fmt.Sprintf("Mark %s as %s in `%s`", atom.Name, fault.Axis.Letter(mark), side.Name)
		fixes = append(fixes, source.Fix{Title: title, Edits: []source.Edit{mavo.Remark(atom, fault.Axis, mark, inRule)}})
	}
	for _, atom := range fault.Tighten {
		remark(atom, claim.To, uncertain.Strict)
	}
	if fault.Loosen != nil {
		remark(fault.Loosen, claim.From, uncertain.Loose)
	}
	return slices.DeleteFunc(fixes, func(fix source.Fix) bool {
		var left []partial.Fault
		if again := f.edited(fix.Edits...); inRule {
			left = partial.TRef2(again.Rules[slices.Index(f.Rules, rule)])
		} else {
			left = partial.Ref2(again.Refinements[slices.Index(f.Refinements, claim)])
		}
		return len(left) >= faults || slices.ContainsFunc(left, func(other partial.Fault) bool { return other.Words == fault.Words })
	})
}

// mostForbids is how many patterns one fix may add.
const mostForbids = 6

// forbidding is the search for patterns that keep a rule from its counterexamples.
type forbidding struct {
	*partials
	rule    *uncertain.Rule
	example *partial.Counterexample
	scope   int
	time    time.Duration
	// found is set once a search has run to its end.
	found atomic.Pointer[[]source.Fix]
}

func (s *Snapshot) deferredForbids(ctx context.Context, d source.Diagnostic) []source.Fix {
	for _, asked := range s.studies {
		if asked.partials != nil && asked.file == d.Span.File {
			if repair, waits := asked.partials.deferred.Load(d.Message); waits {
				return repair.(*forbidding).fixes(ctx)
			}
		}
	}
	return nil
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
		patterns, texts = append(patterns, pattern), append(texts, "`forbid "+r.Items(pattern, false)+"`")
		edit := r.Forbid(rule, patterns)
		mended := r.edited(edit).Rules[slices.Index(r.Rules, rule)]
		if mended.Broken {
			break
		}
		outcome := partial.TRef1(ctx, r.Metamodel, mended, r.scope)
		if example = outcome.Counterexample; outcome.Reason != nil || outcome.Vacuous {
			break
		}
		if example == nil {
			return []source.Fix{{Title: fmt.Sprintf("Add %s (passes up to scope %d)", strings.Join(texts, " and "), outcome.Scope), Edits: []source.Edit{edit}}}
		}
	}
	return nil
}
