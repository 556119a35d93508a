package alf

import (
	"slices"
	"strings"

	"umlls/lang/notation/alf/body"
	"umlls/lang/notation/alf/names"
	"umlls/lang/notation/alf/syntax"
	"umlls/lang/scan"
	"umlls/lang/source"
	"umlls/lang/syntax/complete"
	"umlls/lang/syntax/sketch"
)

var shape = &sketch.Notation{Lexicon: sketch.Slashes, Headings: scan.Words("context"), TypeFirst: true, QuotedNames: true}

const (
	memberWords      = "public private protected abstract active package class activity assoc datatype enum signal "
	declarationWords = memberWords +
		"context import receive specializes redefines compose ordered nonunique in out inout from to instanceof hastype"
)

var completer = &complete.Completer{
	Sketch: shape,
	Check:  checkAtCursor,
	After: map[string]func(*complete.Cursor) []source.Suggestion{
		"":  complete.Only(memberWords + "context namespace"),
		"@": complete.Only("Create Destroy"),
	},
	Namers:   "package class activity assoc datatype enum signal let",
	Operands: "new null true false super if else for while do switch case default break return let classify accept",
	Quote: func(s source.Suggestion) string {
		if s.Declared.Known() || !scan.IsName(s.Name) {
			return syntax.Quote(s.Name)
		}
		return s.Name
	},
}

// checkAtCursor declares the member at the cursor, and checks its code.
func checkAtCursor(c *complete.Cursor) {
	var p *Program
	if start := lastLineWith(c.Before, "context", len(c.Before.Tokens)); start >= 0 {
		p = declareInSheet(c, start)
	} else {
		p = declareInUnit(c)
	}
	for _, e := range slices.Backward(p.space.Settle()) {
		if d := e.Definition(); d.Member != nil && hasCode(e) && c.Report.Probes(d.Piece.Span(d.At)) {
			body.New(p.space).Probe(e, p.Model)
		}
	}
	if !c.Report.Probe.Met && !c.Before.IsFeature(len(c.Before.Tokens)) {
		c.Answer(inDeclaration(c, p))
	}
	if c.Report.Probe.Operand && !c.Callee && (c.Last(1) == "(" || c.Last(1) == ",") {
		suggestParameters(c)
	}
}

var (
	directions    = scan.Words("in out inout")
	memberLeaders = scan.Words("public private protected abstract")
	statementEnds = scan.Words("; { }")
)

// inDeclaration lists what fits where no body looks a name up. That is nothing if the name is a new one.
func inDeclaration(c *complete.Cursor, p *Program) []source.Suggestion {
	last, owner := c.Last(1), keywordOf(c.Before, c.Opener())
	inClassifier := namespaceWords[owner] && owner != "package"
	isVariable := last == "(" && c.Last(2) == "for" || c.Last(2) == "->"
	followsType := !inClassifier && owner != "package" && c.Opener() >= 0 && statementEnds[c.Last(2)] && scan.IsName(last)
	if directions[last] || owner == "enum" || inClassifier && memberLeaders[last] || isVariable || followsType {
		return nil
	}
	return append(complete.Keywords(declarationWords), complete.Types(p.Model, "")...)
}

// keywordOf gives the word that declares the namespace or enumeration which a brace opens, or "".
func keywordOf(text *sketch.Text, brace int) string {
	for i := brace - 1; i >= 0 && !statementEnds[text.Word(i)]; i-- {
		if word := text.Word(i); namespaceWords[word] || word == "enum" {
			return word
		}
	}
	return ""
}

func hasCode(e *names.Element) bool {
	return e.Is(names.Operation, names.Activity) && e.Definition().Block() != nil || e.Kind == names.Property && e.Written.Feature.Init != nil
}

// lastLineWith finds the last token before an index that is some word and starts a line, or gives -1.
func lastLineWith(text *sketch.Text, word string, before int) int {
	for i := before - 1; i >= 0; i-- {
		if text.Word(i) == word && text.StartsLine(i) && (text.IsName(i+1) || i+1 == len(text.Tokens)) {
			return i
		}
	}
	return -1
}

// declareLoaded gives the loaded model a space of its own, since looking a name up changes a space.
func declareLoaded(c *complete.Cursor) *Program {
	var units []*syntax.File
	if loaded, isAlf := c.Syntax.(*Program); isAlf {
		units = loaded.units
	}
	scratch := *c.Model
	scratch.Hidden = map[string]bool{}
	return &Program{Model: &scratch, space: names.SpaceOf(c.Model, units, c.Report), report: c.Report}
}

func parseAtCursor(c *complete.Cursor, text string) *syntax.File {
	return complete.Parse(c, text, "", func(file *source.File, report *source.Report) *syntax.File {
		parsed, _ := syntax.Parse(file, nil)
		for _, tree := range parsed.Trees {
			tree.Report(report)
		}
		return parsed
	})
}

// declareInSheet reads the imports, the `context` line at an index, and the last activity.
func declareInSheet(c *complete.Cursor, context int) *Program {
	text, file := c.Before, c.Word.File
	var lines strings.Builder
	start := text.Span(context).Start
	for i := range text.Tokens {
		line := file.Line(text.Span(i).Line())
		switch {
		case text.Word(i) == "import" && i < context:
			lines.WriteString(line.Text() + "\n")
		case text.Word(i) == "activity" && line.Start > text.Span(context).Start:
			start = line.Start
		}
	}
	if line := file.Line(text.Span(context).Line()); start > line.End {
		lines.WriteString(line.Text() + "\n")
	}
	typed := parseAtCursor(c, lines.String()+file.Text[start:c.Word.Start])
	p := declareLoaded(c)
	p.declareSheet(typed)
	return p
}

// declareInUnit reads the member at the cursor, and declares it beside the loaded one.
func declareInUnit(c *complete.Cursor) *Program {
	path, start := enclosing(c.Before)
	typed := parseAtCursor(c, c.Word.File.Text[start:c.Word.Start])
	p := declareLoaded(c)
	owner := p.space.Root
	for _, e := range p.space.Elements {
		d := e.Definition()
		if len(path) > 0 && e.Name == path[0] && d.Member != nil && d.Namespace != nil && d.Piece.File.Path == typed.Source.Path {
			owner, path = e, path[1:]
		}
	}
	p.space.DeclareTyped(owner, typed.Trees[0])
	return p
}

var namespaceWords = scan.Words("package class datatype signal assoc")

// enclosing gives the names of the namespaces that are open at the end of a text, and where the last member of the innermost starts.
func enclosing(text *sketch.Text) (path []string, start int) {
	name := ""
	for i := 0; i < len(text.Tokens); i++ {
		switch word, closer := text.Word(i), text.Partner(i); {
		case namespaceWords[word] && name == "":
			name = strings.Trim(text.Word(i+1), "'")
			continue
		case word == "{" && closer < 0 && name == "":
			return path, start
		case word == "{" && closer < 0:
			path = append(path, name)
		case word == "{":
			i = closer
		case word != ";":
			continue
		}
		name = ""
		// The behaviour of an active class follows its members.
		if path != nil && text.Word(i+1) != "do" {
			start = text.Span(i).End
		}
	}
	return path, start
}

// suggestParameters puts the names of a call's parameters first. A call names all of its arguments or none.
func suggestParameters(c *complete.Cursor) {
	open, probe := c.Open(), c.Report.Probe
	if len(open) == 0 || len(open[0].Named) < open[0].Commas {
		return
	}
	var list []source.Suggestion
	for _, callee := range c.Callees(open[0]) {
		for _, parameter := range callee.Parameters {
			name := complete.ParameterName(parameter)
			if _, of, typed := strings.Cut(parameter, ":"); typed && !slices.Contains(open[0].Named, name) {
				list = append(list, source.Suggestion{Name: name, Kind: source.KindVariable, Type: strings.TrimSpace(of), Suffix: " => "})
			}
		}
	}
	if open[0].Named != nil {
		probe.Operand, probe.Suggestions = false, nil
	}
	probe.Suggestions = append(list, probe.Suggestions...)
}
