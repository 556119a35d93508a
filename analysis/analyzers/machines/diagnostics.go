package machines

import (
	"fmt"
	"slices"
	"strings"

	"umlls/analysis/analyzers/executability"
	"umlls/lang/core/model"
	"umlls/lang/source"
)

// maxQuoted is the most characters of a guard or a constraint in a message.
const maxQuoted = 80

func quoted(code *model.Code) string { return "`" + code.Expr.Span().Excerpt(maxQuoted) + "`" }

func inWords(t *model.Transition) string {
	return fmt.Sprintf("the transition from %s to %s in %s", t.From.Name, t.To.Name, t.From.Machine.FullName())
}

// blame ends a message with the grounds of a proof, and gives each its place.
func blame(d source.Diagnostic, grounds []executability.Ground) source.Diagnostic {
	var reasons []string
	for _, g := range grounds {
		d.Cause = append(d.Cause, g.Name)
		d.CauseTitles = append(d.CauseTitles, g.Title)
		d.Related = append(d.Related, source.Related{Span: g.At, Message: g.Title + " takes part in it", Blamed: true})
		reason := g.Title
		if g.Code != nil {
			reason += " (" + quoted(g.Code) + ")"
		}
		reasons = append(reasons, reason)
	}
	if len(reasons) > 0 {
		d.Message += ", because of " + source.List(reasons, "and", 4)
	}
	return d
}

func neverApplies(t *model.Transition, never *executability.Refutation) source.Diagnostic {
	var why string
	switch {
	case never.Stage == executability.AtArrival:
		why = "no call of " + t.Trigger() + " that starts it " + ending(t)
	case never.Stage == executability.AtChoice:
		why = "a transition further inside takes each call that it allows, or another state machine bars the call"
	case never.Guarded:
		why = "its guard " + quoted(t.Guard) + " never holds in " + t.From.Name
	default:
		why = t.Trigger() + " can never be called in " + t.From.Name
	}
	d := source.Warningf(t.At, source.NeverApplies, "%s is never taken: %s", inWords(t), why)
	d.Subject = t.From.Machine.FullName()
	return blame(d, never.Grounds)
}

func ending(t *model.Transition) string {
	var promised []string
	if t.Post != nil {
		promised = append(promised, "the postcondition "+quoted(t.Post))
	}
	for _, s := range t.Enters() {
		if s.Invariant != nil {
			promised = append(promised, "the invariant "+quoted(s.Invariant)+" of "+s.Name)
		}
	}
	if promised == nil {
		return "can run to its end"
	}
	return "can end with " + source.List(promised, "and", 4)
}

// conflict reports two transitions. The witness is nil for a machine of no class.
func conflict(t, later *model.Transition, w *executability.Witness) source.Diagnostic {
	machine := t.From.Machine.FullName()
	from := t.From.Name
	if later.From != t.From {
		from += " and " + later.From.Name
	}
	d := source.Warningf(later.At, source.RuleConflict, "in %s, one %s can lead from %s to both %s and %s",
		machine, t.Trigger(), from, t.To.Name, later.To.Name)
	d.Subject = machine
	d.Cause = []string{t.From.Name + " -> " + t.To.Name, later.From.Name + " -> " + later.To.Name}
	d.Related = []source.Related{{Span: t.At, Message: "this transition fits too", Blamed: true}}
	if w == nil || len(w.Values)+len(w.Outcome) == 0 && t.Guard == nil && later.Guard == nil {
		d.Message += ", and no guard tells them apart"
		return d
	}
	d.Message += ", as for " + w.Call
	if len(w.Values) > 0 {
		d.Message += " with " + strings.Join(w.Values, ", ")
	}
	if len(w.Outcome) > 0 {
		d.Message += ", if it leaves " + strings.Join(w.Outcome, ", ")
	}
	d.Explanation = append([]source.Step{{Text: "Start in this valid state:"}}, w.Start()...)
	return d
}

func (p *paths) unreachable(state *model.State) source.Diagnostic {
	d := source.Warningf(state.At, source.UnreachableState, "the state %s cannot be reached: ", state.FullName())
	d.Subject = state.FullName()
	if never := p.void[state]; never != nil {
		others := slices.DeleteFunc(slices.Clone(never.Grounds), func(g executability.Ground) bool { return g.State == state })
		if len(others) == len(never.Grounds) {
			d.Message += "no valid object is in it"
			return blame(d, others)
		}
		d.Message += "its invariant " + quoted(state.Invariant) + " can never hold"
		d.Cause, d.CauseTitles = []string{d.Subject}, []string{d.Subject}
		return blame(d, others)
	}
	if around := state.Region.Parent; around != nil && !p.reached[around] {
		d.Message += "it lies within " + around.Name + ", which cannot be reached either"
		return d
	}
	var reasons []string
	for _, t := range p.Transitions {
		if t.From == state || state.Encloses(t.From) || !slices.Contains(t.Enters(), state) {
			continue
		}
		reason := "it is entered from " + t.From.Name + ", which cannot be reached either"
		if p.reached[t.From] {
			reason = "the transition from " + t.From.Name + " is never taken"
		}
		if !slices.Contains(reasons, reason) {
			reasons = append(reasons, reason)
		}
		d = d.See(t.At, "this transition would lead there")
	}
	if reasons == nil {
		reasons = []string{"no transition leads to it from another state"}
	}
	d.Message += source.List(reasons, "and", 3)
	return d
}
