// Package markdown finds the PlantUML and Mermaid diagrams that a Markdown file has in fences. Their lines keep
// their places in that file. It must not know how they are read.
package markdown

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"umlls/lang/notation"
	"umlls/lang/notation/drawn"
	"umlls/lang/notation/mermaid"
	"umlls/lang/notation/plantuml"
	"umlls/lang/source"
)

// Notation is that of Markdown files.
var Notation = newNotation()

func newNotation() *notation.Notation {
	n := drawn.NewNotation("Markdown", read, ".md", ".markdown")
	n.Prose = true
	return n
}

// maxSize is that of the largest file whose fences are looked for, in bytes.
const maxSize = 4 << 20

var language = drawn.NewPattern(`^[\s{.]*(?P<name>\w+)`)

func read(file *source.File, open drawn.Opener) (diagrams []*drawn.Diagram) {
	// Most files are spared the parser.
	mentions := func(word string) bool { return strings.Contains(file.Text, word) }
	if !slices.ContainsFunc([]string{"classDiagram", "plantuml", "PlantUML", "puml", "@startuml"}, mentions) {
		return nil
	}
	if reason := whyUnread(file); reason != "" {
		d := drawn.NewDiagram(file.Line(1), true)
		d.OfClasses = true
		d.Unread(d.At, "the diagrams of this file are not checked, because %s", reason)
		return []*drawn.Diagram{d}
	}
	for _, fence := range fencesIn(file) {
		var lines []source.Span
		for _, segment := range fence.Lines().Sliced(0, fence.Lines().Len()) {
			line := file.Span(segment.Start, segment.Stop)
			lines = append(lines, file.Span(line.Start, line.Start+len(strings.TrimRight(line.Text(), "\r\n"))))
		}
		m := language.Match(file.Span(fence.Info.Segment.Start, fence.Info.Segment.Stop))
		if m == nil {
			continue
		}
		switch strings.ToLower(m.Get("name").Name) {
		case "mermaid":
			diagrams = append(diagrams, mermaid.Read(lines, true)...)
		case "plantuml", "puml", "uml":
			diagrams = append(diagrams, plantuml.Read(lines, open, true)...)
		}
	}
	return diagrams
}

// maxNestingWork bounds the parser, which goes through all open quotations and lists at each line and at each further level.
const maxNestingWork = 10_000_000

// nesting is the signs that put a line into those. Their length stands for its depth.
var nesting = regexp.MustCompile(`^(?:[ \t]*(?:>|(?:[-+*]|\d+[.)])(?:[ \t]|$)))*`)

// whyUnread says which limit a file is past, or gives "".
func whyUnread(file *source.File) string {
	if len(file.Text) > maxSize {
		return fmt.Sprintf("it is larger than %d MB", maxSize>>20)
	}
	for number := 1; number <= file.LineCount(); number++ {
		depth := len(nesting.FindString(file.Line(number).Text()))
		if depth > maxNestingWork/max(depth, file.LineCount()) {
			return fmt.Sprintf("the quotations and lists in line %d are nested too deep", number)
		}
	}
	return ""
}

// fencesIn lists the fences that name a language, be they in lists or in quotations.
func fencesIn(file *source.File) (fences []*ast.FencedCodeBlock) {
	blocks := parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...))
	data := []byte(file.Text)
	if !strings.Contains(file.Text, "\n") {
		// The parser does not take a lone CR for the end of a line.
		data = bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
	}
	// The function gives no error.
	_ = ast.Walk(blocks.Parse(text.NewReader(data)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if fence, ok := node.(*ast.FencedCodeBlock); ok && entering && fence.Info != nil {
			fences = append(fences, fence)
		}
		return ast.WalkContinue, nil
	})
	return fences
}
