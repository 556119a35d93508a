package query

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"umlls/analysis/analyzers/consistency"
	"umlls/analysis/analyzers/partial"
	"umlls/analysis/check"
	"umlls/analysis/diagram"
	"umlls/analysis/project"
	"umlls/lang/core/uncertain"
	"umlls/lang/notation"
	"umlls/lang/notation/plantuml"
	"umlls/lang/source"
)

// scene is what some files are about.
type scene struct {
	*check.Snapshot
	models []*notation.Model
	states []*notation.State
	// others are the transformations, rules and partial models.
	others []notation.Subject
	usual  DiagramKind
}

// diagramSubject is one thing that can be drawn.
type diagramSubject struct {
	name string
	at   source.Span
	// reports are those of the texts that it comes from.
	reports []*source.Report
	draw    func(context.Context, DiagramRequest) (*diagram.Diagram, error)
}

func (s Questions) sceneOf(paths []string) scene {
	others := those(slices.Collect(s.Subjects()), func(subject notation.Subject) bool {
		switch subject.(type) {
		case *notation.Model, *notation.State, *notation.DesignRules:
			return false
		}
		return true
	})
	paths = those(paths, func(path string) bool { return s.File(path) != nil })
	if len(paths) == 0 {
		return scene{s.Snapshot, project.PreferFormal(project.Outermost(s.models())), project.PreferFormal(s.states()), others, ClassDiagram}
	}
	named := func(file *source.File) bool { return slices.Contains(paths, file.Path) }
	reads := func(subject notation.Subject) bool {
		return slices.ContainsFunc(paths, func(path string) bool { return subject.Base().Inputs[path] != nil })
	}
	about := scene{Snapshot: s.Snapshot, usual: ClassDiagram}
	about.others = those(others, func(other notation.Subject) bool { return named(other.Base().File) })
	about.states = those(s.states(), func(state *notation.State) bool { return named(state.File) })
	about.models = those(s.models(), func(m *notation.Model) bool { return named(m.File) })
	if len(about.models) == 0 {
		about.models = those(s.models(), func(m *notation.Model) bool { return reads(m) })
	}
	if len(about.models)+len(about.states) == 0 {
		// The file is a part that other scripts open.
		about.states = those(s.states(), func(state *notation.State) bool { return reads(state) && state.State != nil })
	}
	for _, state := range about.states {
		about.usual = StateDiagram
		if m := modelOf(state); m != nil && !slices.Contains(about.models, m) {
			about.models = append(about.models, m)
		}
	}
	for _, other := range about.others {
		about.models = append(about.models, other.Base().Uses...)
		if partials, ok := other.(*notation.PartialModels); ok && len(partials.Models) > 0 {
			about.usual = StateDiagram
		}
	}
	if len(about.states)+len(about.others) == 0 {
		about.states = those(s.states(), func(state *notation.State) bool { return slices.Contains(about.models, modelOf(state)) })
	}
	return about
}

// subjectsOf lists what there is of a kind, each with a name of its own.
func (about scene) subjectsOf(kind DiagramKind) []diagramSubject {
	var all []diagramSubject
	switch kind {
	case ClassDiagram:
		all = about.ofModels(about.classes)
	case StateDiagram:
		all = append(about.ofStates(), about.ofPartials(about.partial)...)
	case WitnessDiagram:
		if all = about.ofPartials(concretization); all == nil || about.usual == ClassDiagram {
			all = about.ofModels(witness)
		}
	case MachineDiagram:
		all = about.machines()
	case CounterexampleDiagram:
		all = about.counterexamples()
	case SequenceDiagram:
		all = about.sequences()
	}
	uses := map[string]int{}
	for i, m := range all {
		uses[m.name]++
		if uses[m.name] > 1 {
			all[i].name = fmt.Sprintf("%s (%d)", m.name, uses[m.name])
		}
	}
	return all
}

func (about scene) ofModels(draw func(context.Context, *notation.Model, DiagramRequest) (*diagram.Diagram, error)) (all []diagramSubject) {
	seen := map[string]bool{}
	for _, loaded := range about.models {
		if seen[loaded.Key] {
			continue
		}
		seen[loaded.Key] = true
		all = append(all, diagramSubject{loaded.File.Name(), loaded.Model.At.Outer(), []*source.Report{&loaded.Report},
			func(ctx context.Context, request DiagramRequest) (*diagram.Diagram, error) {
				request.Options = request.Options.Under(about.Settings(loaded.File))
				return draw(ctx, loaded, request)
			}})
	}
	return all
}

// contradictions lists those of a model or a partial model.
func (about scene) contradictions(subject string, made notation.Subject) []source.Diagnostic {
	var found []source.Diagnostic
	for _, d := range about.Diagnostics() {
		if d.Code == source.Contradiction && d.Subject == subject && made.Base().Inputs[d.Span.File.Path] != nil {
			found = append(found, d)
		}
	}
	return found
}

func (about scene) classes(ctx context.Context, loaded *notation.Model, request DiagramRequest) (*diagram.Diagram, error) {
	if request.PlantUML {
		return inWriting(plantuml.WriteModel(loaded.Model))
	}
	if !request.Solve {
		return diagram.Classes(loaded.Model, about.contradictions(loaded.Model.Name, loaded), request.Scope)
	}
	limited, cancel := request.Options.Limit(ctx)
	defer cancel()
	result := consistency.Check(limited, loaded.Model, nil)
	d, err := diagram.Classes(loaded.Model, about.Heeded(result.Diagnostics), request.Scope)
	if err == nil && errors.Is(result.Reason, consistency.ErrTimeOut) {
		d.Notes = append(d.Notes, diagram.Element{Text: "there may be contradictions: the solver ran out of time", Mark: diagram.Faint})
	}
	return d, err
}

func (about scene) ofStates() (all []diagramSubject) {
	add := func(s *notation.State, at source.Span, reports ...*source.Report) {
		draw := func(_ context.Context, request DiagramRequest) (*diagram.Diagram, error) {
			if request.PlantUML {
				return inWriting(plantuml.WriteState(s.Model, s.State))
			}
			violations := those(s.Found, func(d source.Diagnostic) bool { return strings.HasSuffix(string(d.Code), "-violated") })
			return diagram.Objects(s.File.Name(), s.State, about.Heeded(violations), request.Scope)
		}
		all = append(all, diagramSubject{s.File.Name(), at, reports, draw})
	}
	for _, s := range about.states {
		if s.State != nil {
			add(s, s.File.Span(0, 0), &s.Report, &modelOf(s).Report)
		}
	}
	for _, m := range about.models {
		if m.Objects == nil || about.usual == StateDiagram {
			continue
		}
		if objects := m.Objects.State.Objects(); len(objects) > 0 {
			add(m.Objects, objects[0].At.Outer(), &m.Report)
		}
	}
	return all
}

func witness(ctx context.Context, loaded *notation.Model, request DiagramRequest) (*diagram.Diagram, error) {
	subject := newSubject(loaded)
	if len(textErrors([]*source.Report{&loaded.Report})) > 0 {
		return nil, NotFound{fmt.Errorf("no state is looked for while %s has errors", loaded.Model.Name)}
	}
	states, err := subject.gallery(ctx, request.Skip, request.Options)
	if len(states) == 0 {
		return nil, NotFound{fmt.Errorf("found no state: %w", err)}
	}
	found := states[request.Skip%len(states)]
	absent, err := subject.Absent(found)
	if err != nil {
		return nil, NotFound{fmt.Errorf("found no state: %w", err)}
	}
	if request.PlantUML {
		return inWriting(plantuml.WriteState(loaded.Model, found))
	}
	d, err := diagram.Objects("A valid state of "+loaded.Model.Name, found, nil, withoutCursor(request.Scope))
	if err == nil && absent != nil {
		d.Notes = append(d.Notes, diagram.Element{Text: "this state has no " + source.List(absent, "or", 8), Mark: diagram.Faint})
	}
	return d, err
}

// inWriting is a diagram that is only a text, with a note on each thing that it cannot say.
func inWriting(text string, lost []string) (*diagram.Diagram, error) {
	d := &diagram.Diagram{Text: text}
	for _, what := range lost {
		d.Notes = append(d.Notes, diagram.Element{Text: what})
	}
	return d, nil
}

// withoutCursor is the scope for objects that are written nowhere.
func withoutCursor(scope diagram.Scope) diagram.Scope {
	scope.Cursor = source.Span{}
	return scope
}

// drawPartial draws something of a partial model.
type drawPartial func(context.Context, *notation.PartialModels, *uncertain.Model, DiagramRequest) (*diagram.Diagram, error)

func (about scene) ofPartials(draw drawPartial) (all []diagramSubject) {
	for _, other := range about.others {
		file, ok := other.(*notation.PartialModels)
		if !ok {
			continue
		}
		for _, m := range file.Models {
			drawIt := func(ctx context.Context, request DiagramRequest) (*diagram.Diagram, error) {
				return draw(ctx, file, m, request)
			}
			all = append(all, diagramSubject{m.Name, m.At, []*source.Report{&file.Report}, drawIt})
		}
	}
	return all
}

func (about scene) partial(
	_ context.Context, asked *notation.PartialModels, m *uncertain.Model, request DiagramRequest,
) (*diagram.Diagram, error) {
	return diagram.Partial(m, about.contradictions(m.Name, asked), request.Scope)
}

func concretization(
	ctx context.Context, asked *notation.PartialModels, m *uncertain.Model, request DiagramRequest,
) (*diagram.Diagram, error) {
	if len(textErrors([]*source.Report{&asked.Report})) > 0 {
		return nil, NotFound{fmt.Errorf("no concretization is looked for while %s has errors", asked.File.Name())}
	}
	subject := &Partial{file: asked, subject: partial.Subject{Metamodel: asked.Metamodel, Model: m}}
	states, err := subject.Find(ctx, request.Skip+1, nil, request.Options)
	if len(states) == 0 {
		return nil, NotFound{fmt.Errorf("found no concretization: %w", err)}
	}
	return diagram.Objects("A concretization of "+m.Name, states[request.Skip%len(states)], nil, withoutCursor(request.Scope))
}

// paths holds those of the files whose counterexamples are of the scene.
func (about scene) paths() map[string]bool {
	within := map[string]bool{}
	for _, other := range about.others {
		within[other.Base().File.Path] = true
	}
	for _, loaded := range about.models {
		for path := range loaded.Inputs {
			within[path] = true
		}
	}
	return within
}

// breaks parts an operation from a constraint in the name of a counterexample.
const breaks = " breaks "

func (about scene) counterexamples() (all []diagramSubject) {
	within := about.paths()
	for _, d := range about.Diagnostics() {
		picture, _ := d.Picture.(*diagram.Diagram)
		if picture == nil || !within[d.Span.File.Path] {
			continue
		}
		name := d.Subject
		if len(d.Cause) == 1 && d.Code != source.Refinement {
			name += breaks + d.Cause[0]
		}
		all = append(all, diagramSubject{name: name, at: about.headOf(d), draw: func(context.Context, DiagramRequest) (*diagram.Diagram, error) {
			return picture.FoundAt(d.Span), nil
		}})
	}
	return all
}

// headOf is the name of the operation or rule that a finding is in, or else the finding's own place.
func (about scene) headOf(d source.Diagnostic) source.Span {
	head := d.Span
	for _, v := range about.Verdicts() {
		at := v.At.Outer()
		if v.Subject == d.Subject && at.File == d.Span.File && at.Start <= d.Span.Start && (head == d.Span || at.Start > head.Start) {
			head = at
		}
	}
	return head
}
