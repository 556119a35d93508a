package query

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"umlls/analysis/analyzers/partial"
	"umlls/analysis/check"
	"umlls/analysis/engine/constraint"
	"umlls/lang/core/uncertain"
	"umlls/lang/notation/mavo"
	"umlls/lang/source"
)

// Application is what a transformation makes of a partial model.
type Application struct {
	// Text declares the result and its refinement, and Edit appends that to the file. Both are empty if no rule applied.
	Text string
	Edit source.Edit
	// Steps holds the name of the rule of each step.
	Steps []string

	step *uncertain.Refinement
}

// Tally says how often each rule was applied.
func (a Application) Tally() string {
	var rules constraint.Set[string]
	counts := map[string]int{}
	for _, rule := range a.Steps {
		rules.Add(rule)
		counts[rule]++
	}
	for i, rule := range rules.List {
		rules.List[i] += " " + cmp.Or(map[int]string{1: "once", 2: "twice"}[counts[rule]], fmt.Sprint(counts[rule], " times"))
	}
	return source.List(rules.List, "and", 8)
}

// Doubts lists the ways in which an application is no refinement.
func (p *Partial) Doubts(ctx context.Context, done Application, options check.Options) (doubts []string) {
	options = options.Under(p.settings)
	ctx, cancel := options.Limit(ctx)
	defer cancel()
	result := partial.Subject{Metamodel: p.file.Metamodel, Model: done.step.To}
	if outcome := result.Check(ctx); outcome.Core != nil {
		doubts = append(doubts, partial.Refutation(p.file.Writer, result.Named, source.Refinement, outcome, "the result has").Message)
	}
	if faults := partial.Ref2(done.step); faults != nil {
		doubts = append(doubts, "the result does not reduce uncertainty (Ref2): "+faults[0].Words)
	}
	return doubts
}

// Rules finds rules of the model's file by name, or gives all for no names.
func (p *Partial) Rules(names []string) ([]*uncertain.Rule, error) {
	if len(p.file.Rules) == 0 {
		return nil, fmt.Errorf("%s has no `refine` rule to apply", p.file.File.Name())
	}
	if len(names) == 0 {
		return p.file.Rules, nil
	}
	var rules []*uncertain.Rule
	for _, name := range names {
		i := slices.IndexFunc(p.file.Rules, func(rule *uncertain.Rule) bool { return rule.Name == name })
		if i < 0 {
			return nil, fmt.Errorf("%s has no rule `%s`", p.file.File.Name(), name)
		}
		rules = append(rules, p.file.Rules[i])
	}
	return rules, nil
}

// Apply applies some rules until none changes the model.
func (p *Partial) Apply(ctx context.Context, rules []*uncertain.Rule, options check.Options) (Application, error) {
	options = options.Under(p.settings)
	ctx, cancel := options.Limit(ctx)
	defer cancel()
	whole, steps, err := partial.Apply(ctx, rules, p.subject.Model)
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("the transformation has not ended after %s, and may never; --timeout raises that limit", options.Time())
	}
	if err != nil || steps == nil {
		return Application{}, err
	}
	file, taken := p.file.File, mavo.Words(p.file.File)
	free := func(stem string) string {
		name := stem
		for n := 2; taken[name]; n++ {
			name = fmt.Sprint(stem, n)
		}
		return name
	}
	whole.To.Name, whole.Name = free(p.subject.Name+"Refined"), free(p.subject.Name+"Step")
	text, gap := p.text().Write(whole.To)+"\n"+mavo.WriteRefinement(whole), "\n"
	if !strings.HasSuffix(file.Text, "\n") {
		gap += "\n"
	}
	edit := source.Edit{Span: file.Span(len(file.Text), len(file.Text)), Text: strings.ReplaceAll(gap+text, "\n", file.LineEnd())}
	whole.Complete()
	return Application{text, edit, steps, whole}, nil
}

// Rewrite is an offer to apply rules. It has no edits if they do not terminate, and Refusal then says so.
type Rewrite struct {
	source.Fix
	Refusal error
}

// Rewrites offers, at the name of a partial model, each rule of its file that changes it, and all of them together.
func (s Questions) Rewrites(ctx context.Context, at source.Span, options check.Options) (offers []Rewrite) {
	for _, f := range s.partials() {
		if f.File.Path != at.File.Path {
			continue
		}
		rules := slices.DeleteFunc(slices.Clone(f.Rules), func(rule *uncertain.Rule) bool { return rule.Broken })
		for _, m := range f.Models {
			if m.Broken || m.At.End < at.Start || at.End < m.At.Start {
				continue
			}
			offer := func(title string, rules ...*uncertain.Rule) {
				title = "Apply " + title + " to " + m.Name
				if done, err := s.partial(f, m).Apply(ctx, rules, options); err != nil {
					offers = append(offers, Rewrite{source.Fix{Title: title}, err})
				} else if done.Steps != nil {
					offers = append(offers, Rewrite{Fix: source.Fix{Title: title, Edits: []source.Edit{done.Edit}}})
				}
			}
			for _, rule := range rules {
				offer(rule.Name, rule)
			}
			if len(offers) > 0 && len(rules) > 1 {
				offer("all rules", rules...)
			}
		}
	}
	return offers
}
