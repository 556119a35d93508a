package query

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"umlls/analysis/analyzers/executability"
	"umlls/analysis/check"
	"umlls/analysis/diagram"
	"umlls/lang/notation"
	"umlls/lang/source"
)

// DiagramKind says what a diagram shows.
type DiagramKind string

// The kinds of diagram.
const (
	ClassDiagram          DiagramKind = "classes"
	StateDiagram          DiagramKind = "state"   // one that the user wrote, or a partial model
	WitnessDiagram        DiagramKind = "witness" // a valid state that the solver finds
	CounterexampleDiagram DiagramKind = "counterexample"
	MachineDiagram        DiagramKind = "machine"
	SequenceDiagram       DiagramKind = "sequence" // the calls of a script
)

// DiagramKinds lists them all.
var DiagramKinds = []DiagramKind{ClassDiagram, StateDiagram, WitnessDiagram, CounterexampleDiagram, SequenceDiagram, MachineDiagram}

// DiagramRequest says what to draw.
type DiagramRequest struct {
	// Paths are the files that it is about. If none is a file of the snapshot, it is about all of them.
	Paths []string
	// Kind, if it is empty, is a state for a file that holds one, and else the classes.
	Kind DiagramKind
	// Choice names one of several things of that kind. If it is empty, the one at the scope's cursor is drawn, or the first.
	Choice string
	Scope  diagram.Scope
	// PlantUML asks for a model or a state in that notation, as the diagram's Text, in place of a picture.
	PlantUML bool
	// Skip is how many witnesses to pass over.
	Skip int
	// Solve asks for the part of the solver's work that the picture needs, for a snapshot that is not solved.
	Solve   bool
	Options check.Options
}

// Drawing is a diagram, with what could be drawn in its place.
type Drawing struct {
	// Diagram is nil if there is nothing to draw, and Lack then says why.
	*diagram.Diagram
	Lack error

	Kind    DiagramKind
	Kinds   []DiagramKind
	Choice  string
	Choices []string
	// Errors lists the errors in the text, for which the picture may lack something.
	Errors []source.Diagnostic

	models []*notation.Model
	places map[string]source.Span
}

// NotFound is a lack that lies in the files, and not in what the request names.
type NotFound struct{ error }

// Unwrap gives the lack itself.
func (n NotFound) Unwrap() error { return n.error }

// Safe is the lack of a counterexample for an operation or rule that is proved to have none.
type Safe struct{ Subject string }

func (s Safe) Error() string {
	return "there is no counterexample, because " + s.Subject + " is proved safe"
}

// ErrNotSolved is the lack of a counterexample that the solver may yet find.
var ErrNotSolved = errors.New("the solver has not looked for counterexamples yet")

// Draw makes a diagram. It fails if the context ends.
func (s Questions) Draw(ctx context.Context, request DiagramRequest) (*Drawing, error) {
	about := s.sceneOf(request.Paths)
	kind := cmp.Or(request.Kind, about.usual)
	if request.Solve && (kind == CounterexampleDiagram || kind == MachineDiagram || kind == StateDiagram && about.others != nil) {
		solved, err := s.Solve(ctx, request.Options)
		if err != nil {
			return nil, err
		}
		about.Snapshot = solved
	}
	drawing := &Drawing{Kind: kind, models: about.models}
	for _, other := range DiagramKinds {
		if len(about.subjectsOf(other)) > 0 {
			drawing.Kinds = append(drawing.Kinds, other)
		}
	}
	subjects := about.subjectsOf(kind)
	for _, m := range subjects {
		drawing.Choices = append(drawing.Choices, m.name)
	}
	drawing.Errors = about.unbound()
	if drawing.Errors != nil {
		drawing.Lack = NotFound{fmt.Errorf("nothing can be drawn, because %s has no model", drawing.Errors[0].Span.File.Name())}
	} else if chosen := choose(subjects, request); chosen == nil {
		drawing.Lack = about.lack(kind, request.Choice, drawing.Choices)
	} else {
		request.Options = request.Options.Under(s.Settings(chosen.at.File))
		drawing.Choice, drawing.Errors = chosen.name, textErrors(chosen.reports)
		drawing.Diagram, drawing.Lack = chosen.draw(ctx, request)
	}
	return drawing, ctx.Err()
}

// choose takes the name of an operation for the first of its counterexamples.
func choose(subjects []diagramSubject, request DiagramRequest) *diagramSubject {
	var chosen *diagramSubject
	for i, m := range subjects {
		cursor := request.Scope.Cursor
		switch {
		case m.name == request.Choice:
			return &subjects[i]
		case chosen == nil && (request.Choice == "" || strings.HasPrefix(m.name, request.Choice+" ")):
			chosen = &subjects[i]
		case request.Choice == "" && cursor.Known() && m.at.File == cursor.File && m.at.Line() <= cursor.Line():
			chosen = &subjects[i]
		}
	}
	return chosen
}

func (about scene) lack(kind DiagramKind, choice string, choices []string) error {
	if kind == CounterexampleDiagram {
		why := about.whyNoCounterexample(choice, choices)
		// A proof need not wait for the solver to be done with other models.
		if !about.Solved && !errors.As(why, new(Safe)) {
			return ErrNotSolved
		}
		if why != nil {
			return NotFound{why}
		}
	}
	switch {
	case choices != nil:
		return fmt.Errorf("there is no %s `%s`, only %s", kind.Noun(), choice, source.List(choices, "and", 8))
	case kind == CounterexampleDiagram:
		return NotFound{errors.New("found no counterexample")}
	case kind == SequenceDiagram:
		return errors.New("there are no calls here; name a .soil or .cmd file that calls an operation")
	case kind == MachineDiagram && len(about.models) > 0:
		return errors.New("there is no state machine here")
	case kind == StateDiagram:
		return errors.New("there is no state here; name a .soil, .cmd, .xmi or .mavo file, or a .uml file with instances")
	}
	return ErrNoModel
}

// whyNoCounterexample says what is known of the operation or rule that a choice names, or gives nil if nothing is.
// That a counterexample is gone does not make its operation safe: only a proof does.
func (about scene) whyNoCounterexample(choice string, choices []string) error {
	subject, _, _ := strings.Cut(choice, breaks)
	if others := those(choices, func(other string) bool { return strings.HasPrefix(other, subject+breaks) }); len(others) > 0 {
		return fmt.Errorf("found no counterexample in which %s, but %s", choice, source.List(others, "and", 8))
	}
	var reports []*source.Report
	for _, loaded := range about.models {
		reports = append(reports, &loaded.Report)
	}
	for _, other := range about.others {
		reports = append(reports, &other.Base().Report)
	}
	if subject != "" && len(textErrors(reports)) > 0 {
		return fmt.Errorf("found no counterexample for %s, but the text has errors", subject)
	}
	within := about.paths()
	for _, v := range about.Verdicts() {
		at := v.At.Outer()
		switch {
		case v.Subject != subject || !v.OfOperation() && v.Kind != "ref1" || !at.Known() || !within[at.File.Path]:
		case v.Verdict == string(executability.Strong):
			return Safe{subject}
		default:
			return fmt.Errorf("there is no counterexample to show for %s: %s", subject, v.InWords())
		}
	}
	return nil
}

// unbound lists the errors that say why the files have no model, if they have none.
func (about scene) unbound() []source.Diagnostic {
	var reports []*source.Report
	for _, ran := range about.states {
		reports = append(reports, &ran.Report)
	}
	for _, other := range about.others {
		// A partial model can be of UML's own metamodel, which is in no file.
		if partials, ok := other.(*notation.PartialModels); !ok || partials.Metamodel == nil {
			reports = append(reports, &other.Base().Report)
		}
	}
	if len(about.models) > 0 {
		return nil
	}
	return textErrors(reports)
}

// Noun is what a choice among diagrams of the kind is a choice of.
func (k DiagramKind) Noun() string {
	if k == ClassDiagram || k == WitnessDiagram {
		return "model"
	}
	if k == SequenceDiagram {
		return "script"
	}
	return string(k)
}

// Place is where an element of the diagram is written, or else where its class or property is declared.
func (d *Drawing) Place(e *diagram.Element) source.Span {
	if e.At.Known() || e.Declared == "" {
		return e.At
	}
	if d.places == nil {
		d.places = map[string]source.Span{}
		for _, loaded := range slices.Backward(d.models) {
			diagram.NoteDeclarations(d.places, loaded.Model)
		}
	}
	return d.places[e.Declared]
}

// Sight is a diagram that is worth offering at a place.
type Sight struct {
	At     source.Span
	Kind   DiagramKind
	Choice string
}

// Sights lists the diagrams of what a file declares, with one counterexample for each operation or rule.
func (s Questions) Sights(path string) (sights []Sight) {
	about := s.sceneOf([]string{path})
	for _, kind := range DiagramKinds {
		for _, m := range about.subjectsOf(kind) {
			taken := func(other Sight) bool { return other.Kind == kind && other.At == m.at }
			if m.at.Known() && m.at.File.Path == path && !slices.ContainsFunc(sights, taken) {
				sights = append(sights, Sight{m.at, kind, m.name})
			}
		}
	}
	return sights
}
