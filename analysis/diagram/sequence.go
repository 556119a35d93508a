package diagram

import (
	"slices"
	"strings"

	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// Call is one that a script has made, with those that it has made in turn.
type Call struct {
	Operation *model.Operation
	// Inputs are the receiver and then the arguments.
	Inputs []value.Value
	At     source.Span
	Inner  []*Call
	Ending Ending
	Result value.Value
	// Faults says why it failed, or which constraints it has broken.
	Faults []source.Diagnostic
}

// Ending says how a call ended.
type Ending uint8

// The endings. A call fails if one within it does.
const (
	Unfinished Ending = iota
	Returned
	Failed
)

// HasFault reports whether the call or one within it has any.
func (c *Call) HasFault() bool {
	return len(c.Faults) > 0 || slices.ContainsFunc(c.Inner, (*Call).HasFault)
}

// Message is a call or the reply to the last one that has none yet.
type Message struct {
	Element
	From, To *Box
	Reply    bool
	// Unseen marks a reply that only ends its call.
	Unseen bool
}

// How many calls are drawn from the start, and how many more for their faults.
const (
	maxCalls       = 150
	maxFaultyCalls = 50
)

type sequencer struct {
	*Diagram
	lifelines map[string]*Box
	drawn     int
	faults    []source.Diagnostic
}

// Sequence draws the calls of the script at a place. count is the number of all that it made.
func Sequence(script source.Span, calls []*Call, count int) *Diagram {
	s := &sequencer{Diagram: &Diagram{Title: "The calls of " + script.File.Name(), Frames: []*Frame{{}}}, lifelines: map[string]*Box{}}
	actor := s.Frames[0].add(&Box{Element: Element{Text: script.File.Name(), At: script}})
	for _, call := range calls {
		s.add(call, func() *Box { return actor }, true)
	}
	s.quote(s.faults)
	if count > s.drawn {
		s.Notes = append(s.Notes, Element{Text: "not drawn: " + source.Count(count-s.drawn, "further call"), Mark: Faint})
	}
	return s.Diagram
}

// lifeline makes a receiver's when it is first asked for, so that no object is drawn without a call.
func (s *sequencer) lifeline(call *Call) *Box {
	name := Element{Text: call.Operation.Name, At: call.Operation.At.Outer()}
	if object, isObject := call.Inputs[0].(*value.Object); isObject {
		name = Element{Text: object.Signature(), At: object.At.Outer()}
	} else if call.Operation.Owner != nil {
		name = Element{Text: call.Operation.Owner.Name, At: call.Operation.Owner.At.Outer()}
	}
	if s.lifelines[name.Text] == nil {
		s.lifelines[name.Text] = s.Frames[0].add(&Box{Element: name})
	}
	return s.lifelines[name.Text]
}

func (s *sequencer) add(call *Call, caller func() *Box, outermost bool) {
	s.faults = append(s.faults, call.Faults...)
	receiver := func() *Box { return s.lifeline(call) }
	telling := len(call.Faults) > 0 || outermost && call.HasFault()
	drawn := s.drawn < maxCalls || telling && s.drawn < maxCalls+maxFaultyCalls
	if drawn {
		s.drawn++
		s.Messages = append(s.Messages, &Message{Element: call.label(), From: caller(), To: receiver()})
	}
	for _, inner := range call.Inner {
		s.add(inner, receiver, false)
	}
	if drawn {
		reply := &Message{Element: call.replyLabel(), From: receiver(), To: caller(), Reply: true}
		reply.Unseen = call.Ending == Unfinished || reply.Text == "" && reply.From == reply.To
		s.Messages = append(s.Messages, reply)
	}
}

func (c *Call) label() Element {
	var arguments []string
	for _, argument := range c.Inputs[1:] {
		arguments = append(arguments, value.Brief(argument))
	}
	label := Element{Text: c.Operation.Name + "(" + strings.Join(arguments, ", ") + ")", At: c.At.Outer()}
	if len(c.Faults) > 0 {
		label.Mark, label.Detail = Blamed, c.Faults[0].Message
	}
	return label
}

func (c *Call) replyLabel() Element {
	label := Element{At: c.At.Outer()}
	var broken []string
	for _, fault := range c.Faults {
		if fault.Subject != "" && !slices.Contains(broken, fault.Subject) {
			broken = append(broken, fault.Subject)
		}
	}
	switch {
	case broken != nil:
		label.Text = "breaks " + source.List(broken, "and", 2)
	case len(c.Faults) > 0:
		label.Text = "fails"
	case c.Ending == Failed:
		label.Text, label.Mark = "fails", Faint
	case c.Operation.Result != nil && c.Operation.Result != model.Void:
		label.Text = value.Brief(c.Result)
	}
	if len(c.Faults) > 0 {
		label.Mark, label.Detail = Blamed, c.Faults[0].Message
	}
	return label
}
