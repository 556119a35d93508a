package analysis

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"umlls/analysis/analyzers/consistency"
	"umlls/analysis/analyzers/partial"
	"umlls/analysis/diagram"
	"umlls/analysis/project/settings"
	"umlls/lang/core/state"
	"umlls/lang/core/uncertain"
	"umlls/lang/source"
)

// scene is what some files are about.
type scene struct {
	*Snapshot
	models  []*loadedModel
	scripts []*ranScript
	studies []*study
	usual   DiagramKind
}

// motif is one thing that can be drawn.
type motif struct {
	name string
	at   source.Span
	// reports are those of the texts that it comes from.
	reports []*source.Report
	draw    func(context.Context, DiagramRequest) (*diagram.Diagram, error)
}

func those[T any](all []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(thing T) bool { return !wanted(thing) })
}

func (s *Snapshot) sceneOf(paths []string) scene {
	paths = those(paths, func(path string) bool { return s.File(path) != nil })
	if len(paths) == 0 {
		return scene{s, s.outermost(), s.scripts, s.studies, ClassDiagram}
	}
	named := func(file *source.File) bool { return slices.Contains(paths, file.Path) }
	reads := func(made product) bool {
		return slices.ContainsFunc(paths, func(path string) bool { return made.inputs[path] != nil })
	}
	about := scene{Snapshot: s, usual: ClassDiagram}
	about.studies = those(s.studies, func(asked *study) bool { return named(asked.file) })
	about.scripts = those(s.scripts, func(ran *ranScript) bool { return named(ran.file) })
	if about.models = those(s.models, func(loaded *loadedModel) bool { return named(loaded.file) }); len(about.models) == 0 {
		about.models = those(s.models, func(loaded *loadedModel) bool { return reads(loaded.product) })
	}
	if len(about.models)+len(about.scripts) == 0 {
		// The file is a part that other scripts open.
		about.scripts = those(s.scripts, func(ran *ranScript) bool { return reads(ran.product) && ran.runner != nil })
	}
	for _, ran := range about.scripts {
		if about.usual = StateDiagram; len(ran.used) > 0 {
			about.models = addOnce(about.models, ran.used[len(ran.used)-1])
		}
	}
	for _, asked := range about.studies {
		if about.models = append(about.models, asked.used...); asked.partials != nil && len(asked.partials.Models) > 0 {
			about.usual = StateDiagram
		}
	}
	if len(about.scripts)+len(about.studies) == 0 {
		about.scripts = those(s.scripts, func(ran *ranScript) bool {
			return len(ran.used) > 0 && slices.Contains(about.models, ran.used[len(ran.used)-1])
		})
	}
	return about
}

// motifs lists what there is of a kind, each with a name of its own.
func (about scene) motifs(kind DiagramKind) []motif {
	var all []motif
	switch kind {
	case ClassDiagram:
		all = about.ofModels(about.classes)
	case StateDiagram:
		all = append(about.states(), about.ofPartials(about.partial)...)
	case WitnessDiagram:
		if all = about.ofPartials(concretization); all == nil || about.usual == ClassDiagram {
			all = about.ofModels(witness)
		}
	case CounterexampleDiagram:
		all = about.counterexamples()
	}
	uses := map[string]int{}
	for i, m := range all {
		if uses[m.name]++; uses[m.name] > 1 {
			all[i].name = fmt.Sprintf("%s (%d)", m.name, uses[m.name])
		}
	}
	return all
}

func (about scene) ofModels(draw func(context.Context, *loadedModel, DiagramRequest) (*diagram.Diagram, error)) (all []motif) {
	seen := map[string]bool{}
	for _, loaded := range about.models {
		if seen[loaded.file.Path] {
			continue
		}
		seen[loaded.file.Path] = true
		all = append(all, motif{loaded.file.Name(), loaded.model.At.Outer(), []*source.Report{&loaded.report}, func(ctx context.Context, request DiagramRequest) (*diagram.Diagram, error) {
			request.Options = request.Options.under(about.settingsOf(loaded.file))
			return draw(ctx, loaded, request)
		}})
	}
	return all
}

// contradictions lists those of a model or a partial model.
func (about scene) contradictions(subject string, made product) []source.Diagnostic {
	var found []source.Diagnostic
	for _, d := range about.Diagnostics {
		if d.Code == source.Contradiction && d.Subject == subject && made.inputs[d.Span.File.Path] != nil {
			found = append(found, d)
		}
	}
	return found
}

// heeded gives some findings in order, without those that a comment or a setting silences.
func (s *Snapshot) heeded(found []source.Diagnostic) []source.Diagnostic {
	return those(source.Sorted(slices.Clone(found)), func(d source.Diagnostic) bool {
		return len(s.silencers.of(d)) == 0 && s.settingsOf(d.Span.File).Levels[d.Code] != settings.Off
	})
}

func (about scene) classes(ctx context.Context, loaded *loadedModel, request DiagramRequest) (*diagram.Diagram, error) {
	if !request.Solve {
		return diagram.Classes(loaded.model, about.contradictions(loaded.model.Name, loaded.product), request.Scope)
	}
	limited, cancel := context.WithTimeout(ctx, request.Options.timeout())
	defer cancel()
	result := consistency.Check(limited, loaded.model, nil)
	d, err := diagram.Classes(loaded.model, about.heeded(result.Diagnostics), request.Scope)
	if err == nil && errors.Is(result.Reason, consistency.ErrTimeOut) {
		d.Notes = append(d.Notes, diagram.Element{Text: "there may be contradictions: the solver ran out of time", Mark: diagram.Faint})
	}
	return d, err
}

func (about scene) states() (all []motif) {
	add := func(file *source.File, at source.Span, s *state.State, found []source.Diagnostic, reports ...*source.Report) {
		all = append(all, motif{file.Name(), at, reports, func(_ context.Context, request DiagramRequest) (*diagram.Diagram, error) {
			violations := those(found, func(d source.Diagnostic) bool { return strings.HasSuffix(string(d.Code), "-violated") })
			return diagram.Objects(file.Name(), s, about.heeded(violations), request.Scope)
		}})
	}
	for _, ran := range about.scripts {
		if ran.runner != nil && len(ran.used) > 0 {
			add(ran.file, ran.file.Span(0, 0), ran.runner.State, ran.found, &ran.report, &ran.used[len(ran.used)-1].report)
		}
	}
	for _, loaded := range about.models {
		if loaded.uml == nil || loaded.uml.Objects == nil || about.usual == StateDiagram {
			continue
		}
		if objects := loaded.uml.Objects.State.Objects(); len(objects) > 0 {
			add(loaded.file, objects[0].At.Outer(), loaded.uml.Objects.State, loaded.report.Diagnostics, &loaded.report)
		}
	}
	return all
}

func witness(ctx context.Context, loaded *loadedModel, request DiagramRequest) (*diagram.Diagram, error) {
	subject := loaded.subject()
	if len(textErrors([]*source.Report{&loaded.report})) > 0 {
		return nil, NotFound{fmt.Errorf("no state is looked for while %s has errors", loaded.model.Name)}
	}
	states, err := subject.Find(ctx, request.Skip+1, nil, request.Options)
	if len(states) == 0 {
		return nil, NotFound{fmt.Errorf("found no state: %w", err)}
	}
	found := states[request.Skip%len(states)]
	absent, err := subject.Absent(found)
	if err != nil {
		return nil, NotFound{fmt.Errorf("found no state: %w", err)}
	}
	d, err := diagram.Objects("A valid state of "+loaded.model.Name, found, nil, withoutCursor(request.Scope))
	if err == nil && absent != nil {
		d.Notes = append(d.Notes, diagram.Element{Text: "this state has no " + source.List(absent, "or", 8), Mark: diagram.Faint})
	}
	return d, err
}

// withoutCursor is the scope for objects that are written nowhere.
func withoutCursor(scope diagram.Scope) diagram.Scope {
	scope.Cursor = source.Span{}
	return scope
}

func (about scene) ofPartials(draw func(context.Context, *study, *uncertain.Model, DiagramRequest) (*diagram.Diagram, error)) (all []motif) {
	for _, asked := range about.studies {
		for i := 0; asked.partials != nil && i < len(asked.partials.Models); i++ {
			m := asked.partials.Models[i]
			all = append(all, motif{m.Name, m.At, []*source.Report{&asked.report}, func(ctx context.Context, request DiagramRequest) (*diagram.Diagram, error) {
				request.Options = request.Options.under(about.settingsOf(asked.file))
				return draw(ctx, asked, m, request)
			}})
		}
	}
	return all
}

func (about scene) partial(_ context.Context, asked *study, m *uncertain.Model, request DiagramRequest) (*diagram.Diagram, error) {
	return diagram.Partial(m, about.contradictions(m.Name, asked.product), request.Scope)
}

func concretization(ctx context.Context, asked *study, m *uncertain.Model, request DiagramRequest) (*diagram.Diagram, error) {
	if len(textErrors([]*source.Report{&asked.report})) > 0 {
		return nil, NotFound{fmt.Errorf("no concretization is looked for while %s has errors", asked.file.Name())}
	}
	subject := &Partial{file: asked.partials, subject: partial.Subject{Metamodel: asked.partials.Metamodel, Model: m}}
	states, err := subject.Find(ctx, request.Skip+1, nil, request.Options)
	if len(states) == 0 {
		return nil, NotFound{fmt.Errorf("found no concretization: %w", err)}
	}
	return diagram.Objects("A concretization of "+m.Name, states[request.Skip%len(states)], nil, withoutCursor(request.Scope))
}

func (about scene) counterexamples() (all []motif) {
	within := map[string]bool{}
	for _, asked := range about.studies {
		within[asked.file.Path] = true
	}
	for _, loaded := range about.models {
		for path := range loaded.inputs {
			within[path] = true
		}
	}
	for _, d := range about.Diagnostics {
		picture, _ := d.Picture.(*diagram.Diagram)
		if picture == nil || !within[d.Span.File.Path] {
			continue
		}
		name := d.Subject
		if len(d.Cause) == 1 && d.Code != source.Refinement {
			name += " breaks " + d.Cause[0]
		}
		all = append(all, motif{name: name, at: about.headOf(d), draw: func(context.Context, DiagramRequest) (*diagram.Diagram, error) {
			return picture.FoundAt(d.Span), nil
		}})
	}
	return all
}

// headOf is the name of the operation or rule that a finding is in, or else the finding's own place.
func (s *Snapshot) headOf(d source.Diagnostic) source.Span {
	head := d.Span
	for _, v := range s.Verdicts {
		at := v.At.Outer()
		if v.Subject == d.Subject && at.File == d.Span.File && at.Start <= d.Span.Start && (head == d.Span || at.Start > head.Start) {
			head = at
		}
	}
	return head
}
