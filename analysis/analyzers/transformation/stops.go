package transformation

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"umlls/analysis/analyzers/executability"
	"umlls/lang/core/expr"
	"umlls/lang/core/mapping"
	"umlls/lang/source"
)

// finishes adds the obligations that some code has no hazard which stops a run. They share one finding, that of the first to fail.
func (q *inquiry) finishes(f Finding, hazards []hazard) {
	for _, h := range hazards {
		d := obligation{Finding: f, condition: h.avoided}
		d.Message = fmt.Sprintf("`%s` stops the transformation where %s", f.Span.Excerpt(60), h.when)
		d.always = fmt.Sprintf("`%s` always stops the transformation, since %s", f.Span.Excerpt(60), h.when)
		if f.Span.File == h.at.File && f.Span.Touches(h.at.Start) {
			d.Undefined = h.undefined
		} else if h.at.Known() {
			d.Related = slices.Clip(d.Related)
			d.Diagnostic = d.See(h.at, "it stops here")
		}
		q.owe(d)
	}
	q.room = maxNodes
}

// stoppedAt starts the finding on some code of a rule that is not a binding.
func stoppedAt(e expr.Expr, r *mapping.Rule) Finding {
	f := Finding{Fault: Stopped}
	f.Span = e.Span()
	if !f.Span.Known() {
		f.Span = r.At
	}
	f.Cause = []string{f.Span.Excerpt(60)}
	return f
}

// runsToEnd adds the obligations that nothing in a rule's body stops its run.
func (q *inquiry) runsToEnd() {
	q.running = []*run{q.run}
	for _, p := range partsOf(q.rule) {
		f := stoppedAt(p.code, q.rule)
		if p.binding != nil {
			f = about(Stopped, p.element, p.binding.Feature, p.binding)
			f.Related = nil
		}
		q.finishes(f, q.hazardsOfPart(p, q.scope))
	}
}

// inquireFilters is the work on a matched rule's filters. They run on every object of its class, and not just on its matches.
func (c *Checker) inquireFilters(r *mapping.Rule) *inquiry {
	q := c.newInquiry(r)
	if r.Kind != mapping.Matched {
		return q
	}
	q.unfiltered = true
	passed := yes
	for _, filter := range r.Filters {
		q.finishes(stoppedAt(filter, r), onlyIf(passed, q.hazards(filter, q.scope)))
		passed = and(passed, q.holds(q.expand(filter, q.scope)))
	}
	return q
}

// withFilters amends the outcome of a rule's matches by whether its filters can stop the transformation.
func (c *Checker) withFilters(ctx context.Context, o Outcome) Outcome {
	q := c.inquireFilters(o.Rule)
	// A filter that always stops is left to the solver too, which shows an object for it.
	q.open = append(q.open, q.broken...)
	result := executability.Result{Verdict: executability.Strong}
	var findings []Finding
	if len(q.open) > 0 {
		result, findings = q.ask(ctx)
	}
	for _, f := range findings {
		o.report(f)
	}
	doubt := q.doubt
	if result.Verdict == executability.Unknown {
		doubt = cmp.Or(result.Reason, doubt)
	}
	o.Doubt = cmp.Or(o.Doubt, doubt)
	if len(findings) == 0 && doubt == "" && result.Verdict != executability.NoFaultWithinBounds {
		return o
	}
	passes := o.Verdict == executability.Strong || o.Verdict == executability.NoFaultWithinBounds
	switch {
	case !passes:
		o.Faultless = false
	case doubt != "":
		o.Result = executability.Result{Verdict: executability.Unknown, Reason: doubt}
	default:
		o.Result = result
	}
	return o
}

// part is a piece of code that a run evaluates. It has an element and a binding if it is the value of that.
type part struct {
	code    expr.Expr
	element *mapping.Element
	binding *mapping.Binding
}

func partsOf(r *mapping.Rule) (parts []part) {
	for _, local := range r.Locals {
		parts = append(parts, part{code: local.Value})
	}
	for _, e := range r.Elements {
		if e.Each != nil {
			parts = append(parts, part{code: e.Each.Value})
		}
		for _, binding := range e.Bindings {
			parts = append(parts, part{binding.Value, e, binding})
		}
	}
	for _, statement := range r.Statements {
		parts = append(parts, part{code: statement})
	}
	return parts
}

func quote(at source.Span) string { return "`" + at.Excerpt(50) + "`" }
