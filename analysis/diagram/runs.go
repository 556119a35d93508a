package diagram

import (
	"iter"
	"slices"

	"umlls/lang/core/state"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// maxInRun is the most objects that the picture of a run has. It is drawn once, before any reader can ask for a scope.
const maxInRun = 40

// Run draws a state before and after a call, with what changed and the cause of a fault. The picture holds no
// place, so it stays right when the text of the model moves.
func Run(call string, before, after *state.State, fault source.Diagnostic) *Diagram {
	all := append(before.Objects(), slices.DeleteFunc(after.Objects(), before.Alive)...)
	shown := nearest(all, involved(after, fault), maxInRun, func(o *value.Object) iter.Seq[*value.Object] {
		return slices.Values(slices.AppendSeq(slices.Collect(partners(after, o)), partners(before, o)))
	})
	var frames [2]*Frame
	for i, s := range []*state.State{before, after} {
		frames[i], _ = frameOf(s, slices.DeleteFunc(slices.Clone(shown), func(o *value.Object) bool { return !s.Alive(o) }))
		for _, e := range frames[i].elements() {
			e.At = source.Span{}
		}
	}
	fault.Related = nil
	fault.Span = source.Span{}
	d := change(call, frames[0], frames[1], fault)
	d.omit(len(shown), len(all), "objects")
	return d
}

// Start gives the first frame of a run alone, for a run whose end is not a state of the user's model.
func (d *Diagram) Start(title, fault string) *Diagram {
	start := *d.Frames[0]
	start.Title = title
	return &Diagram{Title: d.Title, Frames: []*Frame{&start}, Notes: []Element{{Text: fault, Mark: Blamed}}}
}

// FoundAt gives the picture of a counterexample with its fault placed where that is reported now.
func (d *Diagram) FoundAt(at source.Span) *Diagram {
	placed := *d
	placed.Notes = slices.Clone(d.Notes)
	placed.Notes[0].At = at
	return &placed
}

// change sets two frames side by side.
func change(title string, before, after *Frame, fault source.Diagnostic) *Diagram {
	before.Title, after.Title = "Before", "After"
	was, is := before.texts(), after.texts()
	before.markLost(is)
	after.markGained(was)
	after.blame([]source.Diagnostic{fault})
	before.trim(Scope{})
	after.trim(Scope{})
	d := &Diagram{Title: title, Frames: []*Frame{before, after}}
	d.quote([]source.Diagnostic{fault})
	return d
}

func (f *Frame) texts() map[string]string {
	texts := map[string]string{}
	for _, e := range f.elements() {
		texts[e.key] = e.Text
	}
	return texts
}

// markLost marks the objects and links that are gone afterwards. Words say so too, for a reader who cannot tell the colours.
func (f *Frame) markLost(later map[string]string) {
	for _, box := range f.Boxes {
		if _, stays := later[box.key]; !stays && box.Shape == Card {
			box.Mark = Changed
			box.Stereotype = "destroyed"
			box.Doubtful = true
		}
	}
	for _, line := range f.Lines {
		if _, stays := later[line.key]; !stays {
			line.Mark = Changed
			line.Stroke = Dashed
			line.Text = tagged(line.Text, "destroyed")
		}
	}
}

// markGained marks the objects, links and values that were not there before.
func (f *Frame) markGained(earlier map[string]string) {
	for _, box := range f.Boxes {
		text, old := earlier[box.key]
		if box.Shape != Card {
			continue
		}
		if !old {
			box.Mark = Changed
			box.Stereotype = "new"
			continue
		}
		if text != box.Text {
			box.Mark = Changed
		}
		for i, row := range box.Sections[0] {
			if text, had := earlier[row.key]; row.key != "" && text != row.Text && (had || !row.optional) {
				box.Sections[0][i].Mark = Changed
			}
		}
	}
	for _, line := range f.Lines {
		if _, old := earlier[line.key]; !old {
			line.Mark = Changed
			line.Text = tagged(line.Text, "new")
		}
	}
}

func tagged(label, tag string) string {
	if label == "" {
		return ""
	}
	return label + " {" + tag + "}"
}
