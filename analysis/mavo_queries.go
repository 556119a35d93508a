package analysis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"umlls/analysis/analyzers/partial"
	"umlls/analysis/engine/constraint"
	"umlls/lang/core/model"
	"umlls/lang/core/state"
	"umlls/lang/core/uncertain"
	"umlls/lang/notation/mavo"
	"umlls/lang/notation/metamodel"
	"umlls/lang/notation/use"
	"umlls/lang/source"
)

// Partial is the one partial model that a command is about.
type Partial struct {
	// Errors lists what is wrong with the text of its file and metamodel. With any, nothing else may be asked.
	Errors []source.Diagnostic

	file     *partials
	subject  partial.Subject
	settings Settings
}

// Partial finds a partial model by name, or the only one if the name is empty.
func (s *Snapshot) Partial(name string) (*Partial, error) {
	var found []*Partial
	var names []string
	for _, asked := range s.studies {
		if asked.partials == nil {
			continue
		}
		wrong := slices.DeleteFunc(slices.Clone(asked.report.Diagnostics), func(d source.Diagnostic) bool { return d.Severity != source.Error || d.Subject != "" })
		if f := asked.partials; len(wrong) > 0 && (name == "" || f.Model(name) != nil || f.Metamodel == nil) {
			return &Partial{Errors: source.Sorted(wrong)}, nil
		}
		for _, m := range asked.partials.Models {
			if names = append(names, m.Name); name == "" || name == m.Name {
				found = append(found, &Partial{file: asked.partials, subject: partial.Subject{Metamodel: asked.partials.Metamodel, Model: m}, settings: s.settingsOf(asked.file)})
			}
		}
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case names == nil:
		return nil, errors.New("there is no partial model here; name a .mavo file that declares one")
	case found == nil:
		return nil, fmt.Errorf("there is no partial model `%s`, only %s", name, source.List(names, "and", 8))
	case name != "":
		return nil, ambiguous("file with that partial model", found, func(p *Partial) *source.File { return p.file.Source })
	}
	return nil, fmt.Errorf("there is more than one partial model here (%s); choose one with --partial", source.List(names, "and", 8))
}

// Dialect is the one that the metamodel is written in.
func (p *Partial) Dialect() model.Dialect { return p.file.dialect }

// Question reads a Boolean expression, in which the model's objects go by their names. It gives nil if that has errors.
// Only the last one that was read can be asked.
func (p *Partial) Question(name, text string, dialect model.Dialect) (*model.Code, []source.Diagnostic) {
	var report source.Report
	file := source.NewFile(name, text)
	if p.file.builtIn {
		p.widen(mavo.Words(file))
	}
	return p.file.Question(file, p.subject.Model, dialect, &report), report.Diagnostics
}

// widen reads the file again, with all of UML's metaclasses and with the features that some further words name.
func (p *Partial) widen(words map[string]bool) {
	maps.Copy(words, mavo.Words(p.file.Source))
	linked := metamodel.New().Linked(words, true)
	p.file = &partials{File: mavo.Read(p.file.Source, func(string, source.Span) *model.Model { return linked }, &source.Report{}), builtIn: true}
	p.subject = partial.Subject{Metamodel: linked, Model: p.file.Model(p.subject.Name)}
}

// Reply says in which concretizations a question is true.
type Reply struct {
	// Verdict is "true", "false", "maybe" or "unknown", and Words says it in full with its basis.
	Verdict, Words string
	Proved         bool
	Bounds         map[string]int
	// Yes is a concretization in which it is true, and No one in which it is not. Either may be nil.
	Yes, No *state.State
}

// Ask answers a question. It fails if the model has no concretization, of which anything would hold.
func (p *Partial) Ask(ctx context.Context, question *model.Code, options SolveOptions) (Reply, error) {
	options = options.under(p.settings)
	ctx, cancel := context.WithTimeout(ctx, options.timeout())
	defer cancel()
	yes, no := p.subject.Ask(ctx, question)
	var reply Reply
	if yes.Found != nil {
		reply.Yes = yes.Found.State
	}
	if no.Found != nil {
		reply.No = no.Found.State
	}
	switch reason := cmp.Or(yes.Reason, no.Reason); {
	case reason != nil:
		reply.Verdict, reply.Words = "unknown", "unknown, because "+options.explain(reason)
	case yes.Found != nil && no.Found != nil:
		reply.Verdict, reply.Proved, reply.Words = "maybe", true, "maybe: true in some concretizations and not in others (proved)"
	case yes.Found != nil:
		reply.Verdict, reply.Proved, reply.Bounds, reply.Words = "true", no.Proved, no.Bounds, "true in every concretization ("+basisOf(no)+")"
	case no.Found != nil:
		reply.Verdict, reply.Proved, reply.Bounds, reply.Words = "false", yes.Proved, yes.Bounds, "true in no concretization ("+basisOf(yes)+")"
	default:
		if yes.Proved {
			yes = no
		}
		return reply, fmt.Errorf("%s has no concretization (%s); `umlls check` says why", p.subject.Name, basisOf(yes))
	}
	return reply, nil
}

// Find gives up to count concretizations in which a condition, if any, is true. If it gives fewer, the error says why.
func (p *Partial) Find(ctx context.Context, count int, where *model.Code, options SolveOptions) ([]*state.State, error) {
	options = options.under(p.settings)
	ctx, cancel := context.WithTimeout(ctx, options.timeout())
	defer cancel()
	found, err := p.subject.Find(ctx, count, where)
	var states []*state.State
	for _, c := range found {
		states = append(states, c.State)
	}
	if err != nil {
		err = errors.New(options.explain(err))
	}
	return states, err
}

// Script writes a concretization as a SOIL script.
func (p *Partial) Script(found *state.State) string { return use.WriteState(p.file.Metamodel, found) }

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
func (p *Partial) Doubts(ctx context.Context, done Application, options SolveOptions) (doubts []string) {
	options = options.under(p.settings)
	ctx, cancel := context.WithTimeout(ctx, options.timeout())
	defer cancel()
	result := partial.Subject{Metamodel: p.file.Metamodel, Model: done.step.To}
	if outcome := result.Check(ctx); outcome.Core != nil {
		doubts = append(doubts, p.file.refutation(result.Named, source.Refinement, outcome, "the result has").Message)
	}
	if faults := partial.Ref2(done.step); faults != nil {
		doubts = append(doubts, "the result does not reduce uncertainty (Ref2): "+faults[0].Words)
	}
	return doubts
}

// Rules finds rules of the model's file by name, or gives all for no names.
func (p *Partial) Rules(names []string) ([]*uncertain.Rule, error) {
	if len(p.file.Rules) == 0 {
		return nil, fmt.Errorf("%s has no `refine` rule to apply", p.file.Source.Name())
	}
	if len(names) == 0 {
		return p.file.Rules, nil
	}
	var rules []*uncertain.Rule
	for _, name := range names {
		i := slices.IndexFunc(p.file.Rules, func(rule *uncertain.Rule) bool { return rule.Name == name })
		if i < 0 {
			return nil, fmt.Errorf("%s has no rule `%s`", p.file.Source.Name(), name)
		}
		rules = append(rules, p.file.Rules[i])
	}
	return rules, nil
}

// Apply applies some rules until none changes the model.
func (p *Partial) Apply(ctx context.Context, rules []*uncertain.Rule, options SolveOptions) (Application, error) {
	options = options.under(p.settings)
	ctx, cancel := context.WithTimeout(ctx, options.timeout())
	defer cancel()
	whole, steps, err := partial.Apply(ctx, rules, p.subject.Model)
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("the transformation has not ended after %s, and may never; --timeout raises that limit", options.timeout())
	}
	if err != nil || steps == nil {
		return Application{}, err
	}
	file, taken := p.file.Source, mavo.Words(p.file.Source)
	free := func(stem string) string {
		name := stem
		for n := 2; taken[name]; n++ {
			name = fmt.Sprint(stem, n)
		}
		return name
	}
	whole.To.Name, whole.Name = free(p.subject.Name+"Refined"), free(p.subject.Name+"Step")
	text, gap := p.file.Write(whole.To)+"\n"+mavo.WriteRefinement(whole), "\n"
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
func (s *Snapshot) Rewrites(ctx context.Context, at source.Span, options SolveOptions) (offers []Rewrite) {
	for _, asked := range s.studies {
		if asked.partials == nil || asked.file.Path != at.File.Path {
			continue
		}
		f := asked.partials
		rules := slices.DeleteFunc(slices.Clone(f.Rules), func(rule *uncertain.Rule) bool { return rule.Broken })
		for _, m := range f.Models {
			if m.Broken || m.At.End < at.Start || at.End < m.At.Start {
				continue
			}
			offer := func(title string, rules ...*uncertain.Rule) {
				title = "Apply " + title + " to " + m.Name
				p := &Partial{file: f, subject: partial.Subject{Metamodel: f.Metamodel, Model: m}, settings: s.settingsOf(asked.file)}
				if done, err := p.Apply(ctx, rules, options); err != nil {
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
