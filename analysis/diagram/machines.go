package diagram

import (
	"slices"
	"strings"

	"umlls/lang/core/model"
	"umlls/lang/source"
)

// machineDrawing is a state diagram in the making.
type machineDrawing struct {
	findings []source.Diagnostic
	boxes    map[*model.State]*Box
	// frames holds that of each region. Those at the top share one.
	frames map[*model.Region]*Frame
}

// Machine draws a state machine, with what some findings about it blame.
func Machine(m *model.Machine, findings []source.Diagnostic) *Diagram {
	top := &Frame{}
	c := &machineDrawing{findings: findings, boxes: map[*model.State]*Box{}, frames: map[*model.Region]*Frame{}}
	for _, r := range m.Regions {
		c.region(r, top)
	}
	for _, t := range m.Transitions {
		c.transition(t, top)
	}
	for _, frame := range c.frames {
		frame.markOnward()
	}
	d := &Diagram{Title: m.FullName(), OfMachine: true, Frames: []*Frame{top}}
	d.quote(findings)
	return d
}

func markIf(blamed bool) Mark {
	if blamed {
		return Blamed
	}
	return Plain
}

func (c *machineDrawing) region(r *model.Region, frame *Frame) {
	c.frames[r] = frame
	for _, s := range r.States {
		box := frame.add(c.box(s))
		c.boxes[s] = box
		for _, inner := range s.Regions {
			box.Regions = append(box.Regions, &Frame{})
			c.region(inner, box.Regions[len(box.Regions)-1])
		}
	}
}

func (c *machineDrawing) box(s *model.State) *Box {
	name := s.FullName()
	unreachable := slices.ContainsFunc(c.findings, func(d source.Diagnostic) bool {
		return d.Code == source.UnreachableState && d.Subject == name
	})
	box := &Box{Element: Element{Text: s.Name, At: s.At.Outer(), Mark: markIf(unreachable)}, Stereotype: s.Pseudo, Doubtful: unreachable}
	switch {
	case s.Initial:
		box.Shape = Start
	case s.Name == s.Pseudo:
		box.Stereotype = ""
		box.Text = "«" + s.Pseudo + "»"
	case s.Final:
		box.Stereotype = finalState
	}
	if code := s.Invariant; code != nil {
		blamed := slices.ContainsFunc(c.findings, func(d source.Diagnostic) bool { return slices.Contains(d.Cause, name) })
		box.Sections = [][]Element{{{Text: bracketed(code), At: code.Expr.Span().Outer(), Mark: markIf(blamed)}}}
	}
	return box
}

const finalState = "final"

func bracketed(code *model.Code) string {
	if code == nil {
		return ""
	}
	return "[" + code.Expr.Span().Excerpt(maxWidth-2) + "]"
}

// labelOf writes a transition as a protocol state machine does.
func labelOf(t *model.Transition) string {
	guard := bracketed(t.Guard)
	if t.Prose != "" {
		guard = "[" + source.Shorten(t.Prose, maxWidth/2) + "]"
	}
	label := guard + " " + t.Trigger()
	if t.Post != nil {
		label += " / " + bracketed(t.Post)
	}
	return strings.TrimSpace(label)
}

// transition joins the two boxes of one frame that are or hold its states. An end that lies further inside is named.
func (c *machineDrawing) transition(t *model.Transition, top *Frame) {
	at := t.At.Outer()
	blamed := slices.ContainsFunc(c.findings, func(d source.Diagnostic) bool {
		return d.Span.Outer() == at || slices.ContainsFunc(d.Related, func(r source.Related) bool { return r.Blamed && r.Span.Outer() == at })
	})
	line := &Line{Element: Element{Text: labelOf(t), At: at, Mark: markIf(blamed)}}
	if len(line.Text) > maxWidth {
		line.Detail = line.Text
	}
	frame := top
	from, to := t.From.Lineage(), t.To.Lineage()
	slices.Reverse(from)
	slices.Reverse(to)
	for len(from) > 1 && len(to) > 1 && from[1].Region == to[1].Region {
		from, to = from[1:], to[1:]
		frame = c.frames[from[0].Region]
	}
	line.Ends = [2]End{{Box: c.boxes[from[0]]}, {Box: c.boxes[to[0]], Tip: Arrow}}
	if len(from) > 1 {
		line.Ends[0].Role = "from " + t.From.Name
	}
	if len(to) > 1 {
		line.Ends[1].Role = "to " + t.To.Name
	}
	frame.Lines = append(frame.Lines, line)
}

// markOnward marks the lines whose target is more steps from the start than their source.
func (f *Frame) markOnward() {
	steps := map[*Box]int{}
	queue := slices.DeleteFunc(slices.Clone(f.Boxes), func(box *Box) bool { return box.Shape != Start })
	for ; len(queue) > 0; queue = queue[1:] {
		for _, line := range f.Lines {
			if from, to := line.Ends[0].Box, line.Ends[1].Box; from == queue[0] && to.Shape != Start {
				if steps[to] == 0 {
					steps[to] = steps[from] + 1
					queue = append(queue, to)
				}
				line.Onward = steps[to] > steps[from]
			}
		}
	}
}
