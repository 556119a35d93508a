package use

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"umlls/lang/core/model"
	"umlls/lang/core/state"
	"umlls/lang/source"
)

// EditState writes changes into the script that builds a state. A value or a link that has a command
// of its own in the script is changed there; the rest follows the last command that changes the state.
func EditState(m *model.Model, s *state.State, script *source.File, changes []state.Change) []source.Edit {
	w := newStateWriter(m, s)
	var edits []source.Edit
	for _, change := range changes {
		switch change.Kind {
		case state.AddObject:
			w.create(change.Object)
		case state.AddLink:
			w.link(change.Link)
		case state.RemoveLink:
			if line := ownLine(script, change.Link.At); line.Known() && strings.HasPrefix(change.Link.At.Text(), "insert") {
				edits = append(edits, source.Edit{Span: line})
			} else {
				fmt.Fprintf(w, "!delete (%s) from %s\n", w.ends(change.Link), escaped(change.Link.Association.Name))
			}
		case state.SetValue:
			if written := assigned(script, s.Cell(change.Object, change.Attribute).At); written.Known() {
				edits = append(edits, source.Edit{Span: written, Text: w.literal(change.Value)})
			} else {
				w.set(change.Object, change.Attribute, change.Value)
			}
		}
	}
	slices.SortFunc(edits, func(a, b source.Edit) int { return a.Span.Start - b.Span.Start })
	if w.Len() == 0 {
		return edits
	}
	end, added := afterLastChange(script), w.String()
	// A last line without a line end needs one, unless it is removed.
	removed := slices.ContainsFunc(edits, func(edit source.Edit) bool { return edit.Text == "" && edit.Span.End == end })
	if end > 0 && !removed && !strings.ContainsAny(script.Text[end-1:end], "\r\n") {
		added = "\n" + added
	}
	return append(edits, source.Edit{Span: script.Span(end, end), Text: strings.ReplaceAll(added, "\n", script.LineEnd())})
}

var (
	beforeCommand   = regexp.MustCompile(`^[\s\x{FEFF}]*!+\s*$`)
	afterCommand    = regexp.MustCompile(`^[\s;]*(--.*|//.*)?$`)
	assignmentStart = regexp.MustCompile(`^(set\s+)?[\pL\pN_@]+\s*\.\s*[\pL\pN_]+\s*:=\s*`)
)

// ownLine gives the line, with its end, of a statement that is a whole command of the script; or nowhere.
func ownLine(script *source.File, statement source.Span) source.Span {
	if statement.File != script {
		return source.Span{}
	}
	line := script.Line(statement.Line())
	if statement.End > line.End || !beforeCommand.MatchString(script.Text[line.Start:statement.Start]) ||
		!afterCommand.MatchString(script.Text[statement.End:line.End]) {
		return source.Span{}
	}
	return script.Span(line.Start, nextLine(script, line.Start))
}

// assigned gives the value in a command that does nothing but set an attribute; or nowhere.
func assigned(script *source.File, statement source.Span) source.Span {
	if !ownLine(script, statement).Known() {
		return source.Span{}
	}
	target := assignmentStart.FindString(statement.Text())
	if target == "" {
		return source.Span{}
	}
	return script.Span(statement.Start+len(target), statement.End)
}

func nextLine(script *source.File, offset int) int {
	if line := script.LineAt(offset); line < script.LineCount() {
		return script.Line(line + 1).Start
	}
	return len(script.Text)
}

// afterLastChange is the start of the line after the last command that changes the state, so before any final `check`.
func afterLastChange(script *source.File) (offset int) {
	for command := range Commands(script) {
		if command.Kind == Quit {
			break
		} else if command.Kind != Ask && command.Kind != Check {
			offset = command.At.End
		}
	}
	offset = nextLine(script, offset)
	if rest := strings.TrimSpace(script.Text[offset:]); strings.HasPrefix(rest, ".") {
		// The dot closes a command of several lines.
		return nextLine(script, offset+strings.IndexByte(script.Text[offset:], '.'))
	}
	return offset
}
