package server

import (
	"fmt"
	"strings"

	"go.lsp.dev/protocol"

	"umlls/analysis/ide"
	"umlls/lang/source"
)

// maxListed bounds the violations in one hover: a single line can take part in thousands.
const maxListed = 10

func hoverPlace(params *protocol.HoverParams) protocol.TextDocumentPositionParams {
	return params.TextDocumentPositionParams
}

func (s *server) hover(f findings, at source.Span, _ *protocol.HoverParams) *protocol.Hover {
	if !at.Known() {
		return nil
	}
	found := f.hoverAt(at)
	if found == nil {
		return nil
	}
	style := s.abilities.hoverStyle
	hover := &protocol.Hover{Contents: &protocol.MarkupContent{Kind: style.kind(), Value: hoverText(found, style)}}
	if found.Span.Known() {
		hover.Range = new(rangeOf(found.Span))
	}
	return hover
}

// hoverAt describes a place in the present text, and gives only places in that.
func (f findings) hoverAt(at source.Span) *ide.Hover {
	checked, unchanged := carry(at, f.snapshot.File(at.File.Path))
	if !unchanged {
		return f.snapshot.Describe(at)
	}
	found := f.snapshot.Hover(at.File.Path, checked.Start)
	if found == nil {
		return nil
	}
	if found.Span.Known() {
		found.Span, unchanged = carry(found.Span, at.File)
	}
	if !unchanged {
		return f.snapshot.Describe(at)
	}
	for i := range found.Blames[:min(len(found.Blames), maxListed)] {
		place := &found.Blames[i].Diagnostic.Span
		*place = f.present(*place)
	}
	return found
}

func hoverText(hover *ide.Hover, style markup) string {
	var blocks []string
	if hover.Signature != "" {
		// Signatures are written as in a model, whichever file mentions the name.
		blocks = append(blocks, style.codeBlock("use", hover.Signature))
	}
	if hover.Doc != "" {
		blocks = append(blocks, style.prose(hover.Doc))
	}
	if hover.Frame != "" {
		blocks = append(blocks, style.prose(hover.Frame))
	}
	for _, d := range hover.Explained[:min(len(hover.Explained), maxListed)] {
		blocks = append(blocks, style.heading(title(d, len(hover.Explained))))
		if len(d.Explanation) > 0 {
			blocks = append(blocks, tree(d.Explanation, style))
		}
	}
	if unlisted := len(hover.Explained) - maxListed; unlisted > 0 {
		blocks = append(blocks, fmt.Sprintf("and %d more", unlisted))
	}
	if len(hover.Blames) > 0 {
		heading := "This line takes part in " + source.Count(len(hover.Blames), "violation")
		blocks = append(blocks, style.heading(heading), tree(blameSteps(hover.Blames), style))
	}
	return strings.Join(blocks, "\n\n")
}

// title names a diagnostic briefly, since editors show its message beside the hover.
func title(d source.Diagnostic, among int) string {
	cause := d.Cause
	if d.CauseTitles != nil {
		cause = d.CauseTitles
	}
	switch {
	case d.Object != "" && d.Subject != "":
		return fmt.Sprintf("Why `%s` breaks `%s`", d.Object, d.Subject)
	case among > 1 && len(cause) > 0:
		return "Why, for " + source.List(cause, "and", maxListed)
	}
	return "Why"
}

func blameSteps(blames []ide.Blame) []source.Step {
	var steps []source.Step
	for i, blame := range blames {
		if i == maxListed {
			return append(steps, source.Step{Text: fmt.Sprintf("and %d more", len(blames)-i)})
		}
		text := blame.Diagnostic.Message
		if at := blame.Diagnostic.Span; at.Known() {
			text += fmt.Sprintf(" (%s:%d)", at.File.Name(), at.Line())
		}
		steps = append(steps, source.Step{Text: text})
		if blame.Why != "" {
			steps = append(steps, source.Step{Depth: 1, Text: blame.Why})
		}
	}
	return steps
}

// tree writes steps as a nested list.
func tree(steps []source.Step, style markup) string {
	lines := make([]string, len(steps))
	depth := -1
	for i, step := range steps {
		// Markdown reads an item that skips a level as code.
		depth = min(step.Depth, depth+1)
		var parts []string
		if step.Code != "" {
			parts = append(parts, style.code(step.Code))
		}
		if step.Text != "" {
			parts = append(parts, style.prose(step.Text))
		}
		lines[i] = strings.Repeat("  ", depth) + "- " + strings.Join(parts, " ")
	}
	return strings.Join(lines, "\n")
}
