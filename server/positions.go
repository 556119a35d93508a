package server

import (
	"unicode/utf16"

	"go.lsp.dev/protocol"

	"umlls/lang/source"
)

// offsetOf is the byte offset of a position. One past the end of its line or
// file means that end, and one inside a surrogate pair the start of the pair.
func offsetOf(file *source.File, position protocol.Position) int {
	if int64(position.Line) >= int64(file.LineCount()) {
		return len(file.Text)
	}
	line := file.Line(int(position.Line) + 1)
	var units uint32
	for i, r := range line.Text() {
		units += uint32(utf16.RuneLen(r))
		if units > position.Character {
			return line.Start + i
		}
	}
	return line.End
}

// cursorIn is the empty span at a position.
func cursorIn(file *source.File, position protocol.Position) source.Span {
	offset := offsetOf(file, position)
	return file.Span(offset, offset)
}

// spanOf is the text that a range covers, whichever of its ends comes first.
func spanOf(file *source.File, at protocol.Range) source.Span {
	start, end := offsetOf(file, at.Start), offsetOf(file, at.End)
	return file.Span(min(start, end), max(start, end))
}

func positionOf(file *source.File, offset int) protocol.Position {
	number := file.LineAt(offset)
	line := file.Line(number)
	units := 0
	for _, r := range file.Text[line.Start:min(offset, line.End)] {
		units += utf16.RuneLen(r)
	}
	return protocol.Position{Line: uint32(number - 1), Character: uint32(units)}
}

func rangeOf(at source.Span) protocol.Range {
	return protocol.Range{Start: positionOf(at.File, at.Start), End: positionOf(at.File, at.End)}
}
