package syntax

import (
	"strings"

	"umlls/lang/scan"
	"umlls/lang/source"
)

// Placed is a tree at its present place in a file.
type Placed struct {
	*Tree
	Piece source.Piece
}

// Report adds the tree's syntax errors to a report.
func (p Placed) Report(report *source.Report) {
	for _, err := range p.Errors {
		report.Add(Diagnostic(err, p.Piece))
	}
}

// Diagnostic places a syntax error. The shared scanner's advice on quotes is for OCL, and in Alf single quotes make a name.
func Diagnostic(err *scan.Error, piece source.Piece) source.Diagnostic {
	d := err.Diagnostic(piece)
	d.Message = strings.Replace(d.Message, "single quotes, as in 'text'", `double quotes, as in "text"`, 1)
	return d
}

// File is a parsed file: one tree for a unit, and for a sheet one for each `context` line and each activity.
type File struct {
	Source *source.File
	Sheet  bool
	Trees  []Placed

	// starts has the offset of each tree, and of the text's end.
	starts []int
	byText map[string]*Tree
}

// ParseUnit reads one unit, with no cache.
func ParseUnit(text string) *Tree { return parseTree(text, false) }

// Parse gives a file's trees. It takes what it can from those of an earlier version, which may be nil, and counts the others.
func Parse(file *source.File, earlier *File) (parsed *File, count int) {
	parsed = &File{Source: file, Sheet: isSheet(file.Text), byText: map[string]*Tree{}}
	starts := pieceStarts(file.Text, parsed.Sheet, len(file.Text))
	parsed.starts = starts
	for i, start := range starts[:len(starts)-1] {
		// A tree owns its text, so that it does not keep a whole old version of its file alive.
		text := strings.Clone(file.Text[start:starts[i+1]])
		tree := parsed.byText[text]
		if tree == nil && earlier != nil && earlier.Sheet == parsed.Sheet {
			tree = earlier.byText[text]
		}
		if tree == nil {
			tree = parseTree(text, parsed.Sheet)
			count++
		}
		parsed.byText[text] = tree
		parsed.Trees = append(parsed.Trees, Placed{tree, source.Piece{File: file, Offset: start}})
	}
	return parsed, count
}

// isSheet reports whether a `context` line stands outside all braces.
func isSheet(text string) bool {
	if !strings.Contains(text, "context") {
		return false
	}
	s, depth, before := newScanner(text), 0, scan.Token{}
	for token := s.token(); !token.EOF(); before, token = token, s.token() {
		switch token.Value {
		case "{", "(":
			depth++
		case "}", ")":
			depth--
		case "context":
			if depth == 0 && (before.Value == "" || before.Value == ";" || before.Pos.Line < token.Pos.Line) {
				return true
			}
		}
	}
	return false
}

// pieceStarts finds where each import, `context` line and activity of a sheet starts, as a [source.Splitter] does.
// Braces do not count, so one that is missing spoils one piece. A unit is one piece.
func pieceStarts(text string, sheet bool, limit int) []int {
	starts, s := []int{0}, newScanner(text)
	modifiers := -1 // where the stereotypes and the visibility just read began
	var before scan.Token
	for token := s.token(); sheet && !token.EOF(); before, token = token, s.token() {
		start, word := token.Pos.Offset, token.Value
		if modifiers >= 0 {
			start = modifiers
		}
		if word == "@" || before.Value == "@" || word == "public" || word == "private" || word == "protected" {
			modifiers = start
			continue
		}
		modifiers = -1
		opens := word == "activity" || word == "import"
		if word == "context" && (before.Pos.Line < token.Pos.Line || before.Value == "}") {
			rest := *s
			opens = rest.token().Type == scan.Ident
		}
		if opens && before.Value != "." && start > 0 {
			starts = append(starts, start)
			if start >= limit {
				return starts
			}
		}
	}
	return append(starts, len(text))
}
