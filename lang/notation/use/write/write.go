// Package write prints repairs as SOIL and USE. It must not know why they are made.
package write

import (
	"strings"

	"umlls/lang/core/action"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/repair"
	ocl "umlls/lang/notation/ocl/write"
	"umlls/lang/source"
)

// Syntax is the repair.Syntax of a `.use` file.
type Syntax struct {
	// comparesWithNull says that the file writes `x <> null`, and not `x.isDefined()`.
	comparesWithNull bool
}

// For gives the syntax of an operation, with the habits of its file.
func For(op *model.Operation) Syntax {
	text := op.At.File.Text
	return Syntax{strings.Contains(text, "<> null") && !strings.Contains(text, "isDefined")}
}

func (s Syntax) inHabit(e expr.Expr) expr.Expr {
	if !s.comparesWithNull {
		return e
	}
	e = repair.Rebuild(e, s.inHabit)
	if tested := repair.Operands(e, expr.IsDefined); tested != nil {
		return repair.Test(expr.NotEqual, tested[0], repair.Null)
	} else if tested := repair.Operands(e, expr.IsUndefined); tested != nil {
		return repair.Test(expr.Equal, tested[0], repair.Null)
	}
	return e
}

var comments = []string{"--", "//"}

// Words gives SOIL's.
func (Syntax) Words() repair.Words {
	return repair.Words{End: "end", And: "and", Declare: "declare", Separator: ";", Comments: comments}
}

// Expr writes an expression.
func (s Syntax) Expr(e expr.Expr) (string, error) {
	return ocl.Expr(s.inHabit(e), model.USE, ocl.Loosest)
}

// Conjunct writes an operand of `and`.
func (Syntax) Conjunct(e expr.Expr) (string, error) { return ocl.Expr(e, model.USE, ocl.And) }

// Parameter declares a parameter. USE gives it no multiplicity.
func (Syntax) Parameter(v *model.Variable) (string, error) { return v.Signature(), nil }

// Stmt writes a statement.
func (s Syntax) Stmt(statement action.Stmt) ([]repair.Line, error) {
	p := &printer{Syntax: s}
	lines := p.statement(statement)
	return lines, p.err
}

// Precondition puts a `pre` line after the operation's body.
func (s Syntax) Precondition(op *model.Operation, pre *repair.Precondition) (source.Edit, string, error) {
	if op.Body == nil {
		return ocl.Precondition(nil, op, &repair.Precondition{Name: pre.Name, Condition: s.inHabit(pre.Condition)})
	}
	condition, err := s.Expr(pre.Condition)
	body := op.Body.At
	if err != nil || !body.Known() {
		return source.Edit{}, "", repair.ErrNoSyntax
	}
	layout, end := repair.LayoutAt(body), body.End
	depth := 0
	if body.Line() == op.At.Line() {
		depth = 1
	}
	for _, earlier := range op.Pre {
		if at := repair.Balanced(earlier.Code.Expr.Span()); at.File == body.File && end < at.End && at.End <= op.Whole.End {
			layout, end, depth = repair.LayoutAt(earlier.At), conditionEnd(at, op), 0
			if earlier.At.Line() == op.At.Line() {
				depth = 1
			}
		}
	}
	layout.Inline = false
	text := layout.Lines([]repair.Line{{Text: "pre " + pre.Name + ": " + condition}}, depth)
	// Whatever follows on the line goes to the next.
	rest := body.File.Span(end, body.File.Line(body.File.LineAt(end)).End)
	if follows := strings.TrimLeft(rest.Text(), " \t"); follows != "" && repair.PastComment(body.File, end, comments...) == end {
		return source.Edit{Span: body.File.Span(end, rest.End-len(follows)), Text: text + layout.Break(depth)}, condition, nil
	}
	return repair.Insertion(body.File, repair.PastComment(body.File, end, comments...), text), condition, nil
}

// Result has nothing to change, since USE refuses a call with a precondition.
func (Syntax) Result(*model.Operation, repair.ResultChange) (source.Edit, error) {
	return source.Edit{}, repair.ErrNoSyntax
}

// conditionEnd is the end of a condition, with the parentheses around it.
func conditionEnd(at source.Span, op *model.Operation) int {
	rest := at.File.Text[at.End:op.Whole.End]
	closing := rest[:len(rest)-len(strings.TrimLeft(rest, ") "))]
	return at.End + len(strings.TrimRight(closing, " "))
}

type printer struct {
	Syntax
	err error
}

func (p *printer) expr(e expr.Expr) string {
	text, err := p.Expr(e)
	if err != nil {
		p.err = err
	}
	return text
}

func (p *printer) statement(s action.Stmt) []repair.Line {
	line := func(text string) []repair.Line { return []repair.Line{{Text: text}} }
	holding := func(head string, body action.Stmt) []repair.Line {
		return append(append(line(head), repair.Nested(p.statement(body))...), repair.Line{Text: "end"})
	}
	switch s := s.(type) {
	case *action.Block:
		return p.statements(s.Stmts)
	case *action.If:
		return holding("if "+p.expr(s.Condition)+" then", s.Then)
	case *action.For:
		over := p.expr(s.Source)
		if repair.Operands(s.Source, expr.AsSingleton) != nil {
			over += "->asSet()"
		}
		return holding("for "+s.Variable.Name+" in "+over+" do", s.Body)
	case *action.Set:
		return line(p.expr(repair.Get(s.Object, s.Property)) + " := " + p.expr(s.Value))
	case *action.Destroy:
		return line("destroy " + p.expr(s.Object))
	case *action.Link:
		if s.Remove {
			return line("delete " + p.ends(s.Ends) + " from " + s.Association.Name)
		}
		return line("insert " + p.ends(s.Ends) + " into " + s.Association.Name)
	case *action.Create:
		text := "new " + s.Class.Name
		if len(s.Ends) > 0 {
			text += " between " + p.ends(s.Ends)
		}
		if s.Result == nil {
			return line(text)
		}
		return append(line("declare "+s.Result.Signature()+";"), line(s.Result.Name+" := "+text)...)
	}
	p.err = repair.ErrNoSyntax
	return nil
}

func (p *printer) statements(list []action.Stmt) []repair.Line {
	var lines []repair.Line
	for _, s := range list {
		if len(lines) > 0 {
			lines[len(lines)-1].Text += ";"
		}
		lines = append(lines, p.statement(s)...)
	}
	return lines
}

func (p *printer) ends(ends []action.LinkEnd) string {
	objects := make([]string, len(ends))
	for i, end := range ends {
		objects[i] = p.expr(end.Object)
	}
	return "(" + strings.Join(objects, ", ") + ")"
}
