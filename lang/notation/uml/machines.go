package uml

import (
	"cmp"
	"slices"
	"strings"

	"umlls/lang/core/model"
	"umlls/lang/notation/ocl/document"
	"umlls/lang/source"
	"umlls/lang/syntax/xmi"
)

// machineReader lowers one state machine. It is a chart unless calls of its class's operations alone drive it.
type machineReader struct {
	*reader
	*model.Machine
	states map[*xmi.Element]*model.State
	// transitions wait until all states are known, and texts until it is known whether the machine is a chart.
	transitions []*xmi.Element
	texts       []document.Embedded
}

func isMachine(e *xmi.Element) bool {
	kind := kindOf(e)
	return kind == "StateMachine" || kind == "ProtocolStateMachine"
}

// lowerMachines reads those of the classes, and all others of the file itself.
func (r *reader) lowerMachines() {
	for _, c := range r.classifiers {
		for _, e := range slices.Concat(owned(c.Element, "ownedBehavior"), owned(c.Element, "protocol")) {
			// A method says what one call does, and not in which order calls come.
			if (isMachine(e) || e.Name == "protocol") && c.class.Kind == model.PlainClass && !r.taken[e] {
				r.lowerMachine(e, c.class)
			}
		}
	}
	for e := range r.main.All() {
		if _, isProxy := e.Proxy(); isMachine(e) && !isProxy && !r.taken[e] && e.Name != "type" {
			r.lowerMachine(e, nil)
		}
	}
}

func (r *reader) lowerMachine(e *xmi.Element, owner *model.Class) {
	if e.References("extendedStateMachine") != nil {
		return
	}
	r.taken[e] = true
	machine := &model.Machine{Named: named(e, "StateMachine"), Owner: owner}
	m := &machineReader{reader: r, Machine: machine, states: map[*xmi.Element]*model.State{}}
	if owner == nil {
		m.onlyChart("it belongs to no class")
	}
	m.lowerRegions(e, nil)
	if len(m.States) == 0 {
		// An editor leaves such behind, and it says nothing.
		return
	}
	m.nameStates()
	for _, t := range m.transitions {
		m.lowerTransition(t)
	}
	m.checkStarts(m.Regions)
	if m.Chart == "" {
		owner.Machines = append(owner.Machines, m.Machine)
	} else if e.Document == r.main {
		r.Model.Charts = append(r.Model.Charts, m.Machine)
		r.report.Add(source.SkipPart(m.At, "that calls follow", m.FullName(), m.Chart))
	} else {
		return
	}
	for _, text := range m.texts {
		if m.Chart == "" {
			text.Condition.Decline = nil
		}
		r.Embedded = append(r.Embedded, text)
	}
}

// onlyChart notes the first reason why no run can follow the machine.
func (m *machineReader) onlyChart(reason string) { m.Chart = cmp.Or(m.Chart, reason) }

// lowerRegions reads those of a state or, with nil, of the machine. Entry and exit points count as part of the first.
func (m *machineReader) lowerRegions(e *xmi.Element, parent *model.State) {
	for i, written := range owned(e, "region") {
		region := m.AddRegion(parent)
		vertices := owned(written, "subvertex")
		if i == 0 {
			vertices = append(vertices, owned(e, "connectionPoint")...)
		}
		for _, vertex := range vertices {
			m.lowerVertex(vertex, region)
		}
		m.transitions = append(m.transitions, owned(written, "transition")...)
	}
	// A region with nothing in it is only a compartment of the drawing.
	isEmpty := func(r *model.Region) bool { return len(r.States) == 0 }
	if parent == nil {
		m.Regions = slices.DeleteFunc(m.Regions, isEmpty)
	} else {
		parent.Regions = slices.DeleteFunc(parent.Regions, isEmpty)
	}
}

func (m *machineReader) lowerVertex(e *xmi.Element, region *model.Region) {
	s := &model.State{Named: named(e, "")}
	switch kind := e.TypeName("Pseudostate"); kind {
	case "State":
	case "FinalState":
		s.Final = true
	case "Pseudostate":
		s.Pseudo = cmp.Or(e.Get("kind").Text, "initial")
	default:
		s.Pseudo = source.Small(kind)
	}
	if s.Pseudo == "initial" {
		s.Initial, s.Pseudo = true, ""
	} else if s.Pseudo != "" {
		m.onlyChart("it has a pseudostate other than an initial one")
	}
	region.Add(s)
	m.states[e] = s
	m.refer(e, s)
	// What leads into or out of a submachine, or a state with no regions, counts for the state as a whole.
	for _, point := range slices.Concat(owned(e, "connection"), owned(e, "connectionPoint")) {
		m.states[point] = s
	}
	if e.References("submachine") != nil {
		m.onlyChart("it has a submachine")
	}
	if e.Child("deferrableTrigger") != nil {
		m.onlyChart("it defers events")
	}
	m.noteBehaviours(e, "entry", "exit", "doActivity")
	for _, rule := range owned(e, "stateInvariant") {
		m.readCondition(rule, nil, document.Condition{What: "the invariant of a state", Take: func(code *model.Code) { s.Invariant = code }})
	}
	m.lowerRegions(e, s)
}

func (m *machineReader) noteBehaviours(e *xmi.Element, features ...string) {
	if slices.ContainsFunc(features, func(feature string) bool { return e.Child(feature) != nil }) {
		m.onlyChart("it does not run the behaviours of states and transitions")
	}
}

// nameStates gives each state a name of its own: where two share one, with that of the state around it.
func (m *machineReader) nameStates() {
	uses := map[string]int{}
	for _, s := range m.States {
		switch {
		case s.Name != "":
		case s.Initial:
			s.Name = "initial"
		case s.Final:
			s.Name = "final"
		default:
			s.Name = cmp.Or(s.Pseudo, "UnnamedState")
		}
		uses[s.Name]++
	}
	taken := map[string]bool{}
	for _, s := range m.States {
		if around := s.Region.Parent; around != nil && uses[s.Name] > 1 {
			s.Name = around.Name + "::" + s.Name
		}
		s.Name = source.Numbered(s.Name, func(name string) bool { return taken[name] })
		taken[s.Name] = true
	}
}

func (m *machineReader) stateAt(e *xmi.Element, feature string) *model.State {
	if ends := local(e, feature); len(ends) == 1 {
		return m.states[ends[0]]
	}
	return nil
}

// lowerTransition adds one for each trigger.
func (m *machineReader) lowerTransition(e *xmi.Element) {
	shape := model.Transition{At: e.Place(), From: m.stateAt(e, "source"), To: m.stateAt(e, "target")}
	if shape.From == nil || shape.To == nil {
		m.Incomplete = true
		m.onlyChart("a transition lacks its source or its target")
		m.report.Add(source.SkipPart(m.At, "which states can be reached in", m.FullName(), "a transition lacks its source or its target"))
		return
	}
	switch kind := e.Get("kind").Text; {
	case kind == "internal" && shape.From == shape.To, kind == "local" && shape.From.Encloses(shape.To):
		shape.Local = true
	case kind == "local" && len(shape.To.Regions) > 0 && (shape.To == shape.From || shape.To.Encloses(shape.From)):
		m.onlyChart("a local transition leads to the state around it")
	}
	if shape.To.Initial {
		m.onlyChart("a transition leads to an initial pseudostate")
	}
	m.noteBehaviours(e, "effect")
	for _, t := range m.triggered(e, shape) {
		m.Transitions = append(m.Transitions, t)
		if t.Operation == nil && !t.From.Initial {
			m.onlyChart("a transition is not triggered by a call of an operation of its class")
		}
		guards := slices.Concat(local(e, "guard"), owned(e, "guard"), local(e, "preCondition"), owned(e, "preCondition"))
		if len(guards) > 0 {
			m.readGuard(guards[0], t)
		}
		for _, rule := range slices.Concat(local(e, "postCondition"), owned(e, "postCondition")) {
			m.readCondition(rule, t, document.Condition{What: "a postcondition", Post: true, Take: func(code *model.Code) { t.Post = code }})
		}
	}
}

// triggered gives a copy of a transition for each of its triggers, or one if it has none.
func (m *machineReader) triggered(e *xmi.Element, shape model.Transition) (all []*model.Transition) {
	triggers := owned(e, "trigger")
	if len(triggers) == 0 {
		return append(all, &shape)
	}
	for _, trigger := range triggers {
		t := shape
		if len(triggers) > 1 {
			t.At = trigger.Place()
		}
		t.Event = cmp.Or(nameOf(trigger), "an event")
		for _, event := range local(trigger, "event") {
			t.Event = cmp.Or(nameOf(event), t.Event)
			for _, sent := range slices.Concat(local(event, "operation"), local(event, "signal")) {
				t.Event, t.Sent = cmp.Or(nameOf(sent), t.Event), nameOf(sent) != ""
				if op := m.operations[sent]; op != nil && m.Owner != nil && m.Owner.Is(op.Owner) && trigger.References("port") == nil {
					t.Operation = op
				}
				if sent.Name == "ownedOperation" {
					t.Event += "()"
				}
			}
		}
		for _, port := range local(trigger, "port") {
			t.Event += " from " + nameOf(port)
		}
		if op := t.Operation; op != nil && slices.ContainsFunc(m.Owner.OperationsNamed(op.Name), func(other *model.Operation) bool {
			return !other.SameParameters(op)
		}) {
			t.Operation, t.Event = nil, strings.TrimPrefix(op.Signature(), op.Owner.Name+"::")
			m.onlyChart("it does not tell apart operations of one name")
		}
		all = append(all, &t)
	}
	return all
}

func (m *machineReader) readGuard(rule *xmi.Element, t *model.Transition) {
	specification := rule.Child("specification")
	written := ""
	if specification != nil {
		written = source.OneLine(cmp.Or(specification.Get("body").Text, specification.Get("value").Text))
	}
	if written == "true" && !oclOf(specification).Present() {
		return
	}
	t.Prose = cmp.Or(written, nameOf(rule), "…")
	if !m.readCondition(rule, t, document.Condition{What: "a guard", Take: func(code *model.Code) { t.Guard, t.Prose = code, "" }}) {
		m.onlyChart("it reads only guards whose language is `OCL`")
	}
}

// readCondition has a constraint of a transition or, with nil, of a state checked as OCL. It reports false if it is none.
func (m *machineReader) readCondition(rule *xmi.Element, t *model.Transition, condition document.Condition) bool {
	specification := rule.Child("specification")
	text := oclOf(specification)
	skip := func(at source.Span, reason string) {
		m.Vague = m.Vague || t == nil || condition.Post
		m.report.Add(source.SkipPart(at, "some guards, postconditions or invariants in", m.FullName(), reason))
	}
	switch {
	case specification == nil || !saysSomething(specification):
		return false
	case m.Owner == nil:
		skip(m.At, "it belongs to no class")
		return false
	case !text.Present() || strings.TrimSpace(text.Text) == "else":
		skip(m.At, "it reads only constraints whose language is `OCL`")
		if condition.Post {
			m.onlyChart("it reads only postconditions whose language is `OCL`")
		}
		return false
	}
	// A chart's guard may speak of what its event carries, which has no name in the model.
	condition.Decline = func(why source.Diagnostic) { skip(rule.Place(), why.Message) }
	embedded := document.Embedded{At: rule.Place(), Text: text.Embedded(), Class: m.Owner, Condition: &condition, Fixed: true}
	if t != nil {
		embedded.Operation = t.Operation
	}
	m.texts = append(m.texts, embedded)
	return true
}

// checkStarts holds each region to one plain initial transition.
func (m *machineReader) checkStarts(regions []*model.Region) {
	for _, region := range regions {
		initial := slices.DeleteFunc(slices.Clone(m.Transitions), func(t *model.Transition) bool {
			return !t.From.Initial || t.From.Region != region
		})
		if len(initial) != 1 || !region.Holds(initial[0].To) || initial[0].Prose != "" {
			m.onlyChart("some region has no single, plain initial transition")
		}
		if len(initial) == 0 && region.Parent == nil {
			m.report.Add(source.SkipPart(m.At, "which states can be reached in", m.FullName(), "a region at its top has no initial transition"))
		}
		for _, s := range region.States {
			m.checkStarts(s.Regions)
		}
	}
}
