// Package comparison decides whether two models allow the same states.
//
// The elements of the two are matched by name. Then each constraint of one is restated in the other's elements, and
// is either there as it stands, proved to follow (package consistency, on an open scope), or broken by a valid state.
// Such a state counts only once the evaluator has accepted it for one model and rejected it for the other, each as written.
// The package must not know any notation.
package comparison

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"umlls/analysis/analyzers/consistency"
	"umlls/lang/core/model"
	"umlls/lang/core/state"
	"umlls/lang/source"
)

// Verdict says how the states of a model lie to those of a reference.
type Verdict string

// The verdicts. Equivalent is always proved.
const (
	Equivalent Verdict = "equivalent"
	Stronger   Verdict = "stronger"
	Weaker     Verdict = "weaker"
	Different  Verdict = "different"
	Unknown    Verdict = "unknown"
)

// Result is what a comparison found.
type Result struct {
	Verdict Verdict
	// Proved says that the verdict holds for states of any size. Reason says why it is not.
	Proved bool
	Reason string
	// Mismatches are the differences in what a state is made of. With any, no constraint is compared.
	Mismatches []string
	// Notes are the differences in declarations that no state shows.
	Notes []string
	// OnlyReference and OnlyOther hold the states that just one of the models allows, the smallest first.
	OnlyReference, OnlyOther []Difference
}

// Difference is a state that one model allows and the other does not.
type Difference struct {
	// State is made of the elements of the model that allows it.
	State *state.State
	// Violation is what the check of the other model says of it.
	Violation source.Diagnostic
}

// Compare compares two models that have no errors.
func Compare(ctx context.Context, reference, other *model.Model) *Result {
	matched := match(reference, other)
	result := &Result{Verdict: Different, Proved: true, Mismatches: matched.mismatches, Notes: matched.notes}
	if len(result.Mismatches) > 0 {
		return result
	}
	ofReference := newInclusion(matched.dictionary, reference, other)
	ofOther := newInclusion(matched.dictionary, other, reference)
	left := len(ofReference.demands) + len(ofOther.demands)
	for _, side := range []*inclusion{ofReference, ofOther} {
		for _, d := range side.demands {
			left--
			side.decide(ctx, d, left == 0)
		}
	}
	result.OnlyReference = ofReference.sorted()
	result.OnlyOther = ofOther.sorted()
	result.conclude(ofReference, ofOther)
	return result
}

func (r *Result) conclude(sides ...*inclusion) {
	var doubt error
	var bounded string
	for _, side := range sides {
		if len(side.differences) == 0 {
			doubt = cmp.Or(doubt, side.doubt)
			bounded = cmp.Or(bounded, side.bounded)
		}
	}
	r.Proved = doubt == nil && bounded == ""
	r.Reason = bounded
	switch fewer, more := len(r.OnlyReference) > 0, len(r.OnlyOther) > 0; {
	case doubt != nil && (fewer || more):
		r.Verdict = Unknown
		r.Reason = "the models differ, but " + doubt.Error()
	case doubt != nil:
		r.Verdict = Unknown
		r.Reason = doubt.Error()
	case fewer && more:
		r.Verdict = Different
	case fewer:
		r.Verdict = Stronger
	case more:
		r.Verdict = Weaker
	case r.Proved:
		r.Verdict = Equivalent
	default:
		r.Verdict = Unknown
	}
}

// inclusion is the question whether each valid state of one model, the host, is valid in another, the guest.
type inclusion struct {
	*translation
	demands     []*demand
	differences []Difference
	// bounded says which demand is only known to hold in small states, and doubt why one is not decided at all.
	bounded string
	doubt   error
}

func newInclusion(words *dictionary, host, guest *model.Model) *inclusion {
	in := &inclusion{translation: &translation{dictionary: words, host: host, guest: guest}}
	in.demands, in.doubt = in.openDemands()
	return in
}

// decide looks for a valid state of the host that breaks a demand. Unless that is the last, it leaves half the time to the others.
func (in *inclusion) decide(ctx context.Context, d *demand, last bool) {
	if deadline, limited := ctx.Deadline(); limited && !last {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Until(deadline)/2)
		defer cancel()
	}
	var violation source.Diagnostic
	outcome := consistency.Smallest(ctx, in.host, d.broken(), func(valid *state.State) bool {
		found, rejected := in.rejection(ctx, valid, d.subject)
		if rejected {
			violation = found
		}
		return rejected
	})
	switch {
	case outcome.State != nil:
		in.differences = append(in.differences, Difference{outcome.State, violation})
	case outcome.Impossible:
	case outcome.Within != nil:
		const format = "%s holds in each state of %s with %s, but that is not proved for larger ones"
		in.bounded = cmp.Or(in.bounded, fmt.Sprintf(format, d.title, fileOf(in.host), source.UpTo(outcome.Within)))
	default:
		why := cmp.Or(outcome.Doubt, errors.New("the search found no answer"))
		in.doubt = cmp.Or(in.doubt, fmt.Errorf("it is open whether %s follows from %s: %w", d.title, fileOf(in.host), why))
	}
}

func fileOf(m *model.Model) string {
	if m.At.Known() {
		return m.At.Outer().File.Name()
	}
	return m.Name
}

// sorted gives, for each constraint that rejects some state, the smallest.
func (in *inclusion) sorted() (kept []Difference) {
	slices.SortStableFunc(in.differences, func(a, b Difference) int {
		return cmp.Or(len(a.State.Objects())-len(b.State.Objects()), len(a.State.AllLinks())-len(b.State.AllLinks()))
	})
	for _, d := range in.differences {
		if !slices.ContainsFunc(kept, func(k Difference) bool { return k.Violation.Subject == d.Violation.Subject }) {
			kept = append(kept, d)
		}
	}
	return kept
}
