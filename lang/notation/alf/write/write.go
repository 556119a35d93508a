// Package write prints repairs as Alf. It writes standard Alf in an operation sheet too,
// but for the receiver's name and `closure`. It must not know why a repair is made.
package write

import (
	"regexp"
	"slices"
	"strings"

	"umlls/lang/core/action"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/repair"
	"umlls/lang/notation/alf/syntax"
	ocl "umlls/lang/notation/ocl/write"
	"umlls/lang/source"
)

// Syntax is the repair.Syntax of an Alf unit or a sheet.
type Syntax struct {
	sheet bool
	// self is what the text calls the receiver.
	self     string
	document *source.File
	body     source.Span
	// refusal is set for an operation in which nothing can be written.
	refusal error
}

var receiver = regexp.MustCompile(`\b(self|this)\b[.,) ;]`)

// For gives the syntax of an operation. Its preconditions go to an OCL document, if there is one.
func For(op *model.Operation, document *source.File) Syntax {
	if op.Implied {
		return Syntax{refusal: repair.ErrNoSyntax}
	}
	if op.Body == nil {
		return Syntax{self: "self", document: document}
	}
	if op.Notation != model.InSheet {
		return Syntax{self: "this", document: document, body: op.Body.At}
	}
	s := inSheet(op.Body.At.Text() + op.Body.At.File.Text)
	s.document, s.body = document, op.Body.At
	return s
}

func inSheet(text string) Syntax {
	if found := receiver.FindStringSubmatch(text); found != nil {
		return Syntax{sheet: true, self: found[1]}
	}
	return Syntax{sheet: true, self: "self"}
}

// Words gives Alf's.
func (Syntax) Words() repair.Words {
	return repair.Words{End: "}", And: "&&", Comments: []string{"//"}}
}

// Expr writes an expression.
func (s Syntax) Expr(e expr.Expr) (string, error) { return s.expr(loosest, e) }

// Conjunct writes an operand of `&&`.
func (s Syntax) Conjunct(e expr.Expr) (string, error) { return s.expr(and, e) }

func (s Syntax) expr(least level, e expr.Expr) (string, error) {
	p := &printer{Syntax: s, err: s.refusal}
	text := p.at(least, e)
	return text, p.err
}

// Stmt writes a statement.
func (s Syntax) Stmt(statement action.Stmt) ([]repair.Line, error) {
	p := &printer{Syntax: s, err: s.refusal}
	lines := p.statement(statement)
	return lines, p.err
}

// Parameter declares a parameter.
func (s Syntax) Parameter(v *model.Variable) (string, error) { return parameter(v), s.refusal }

func parameter(v *model.Variable) string {
	text := "in " + syntax.Quote(v.Name) + ": " + syntax.Quote(model.MemberOf(v.Type).String())
	if v.Multiplicity != nil && !v.Multiplicity.IsOne() {
		text += "[" + v.Multiplicity.String() + "]"
	}
	if several, ok := v.Type.(*model.Collection); ok {
		text += map[model.Kind]string{model.Sequence: " sequence", model.OrderedSet: " ordered", model.Bag: " nonunique"}[several.Kind]
	}
	return text
}

// Precondition declares one in the OCL document, since Alf has none.
func (s Syntax) Precondition(op *model.Operation, pre *repair.Precondition) (source.Edit, string, error) {
	if s.refusal != nil {
		return source.Edit{}, "", s.refusal
	}
	return ocl.Precondition(s.document, op, pre)
}

var oneResult = regexp.MustCompile(`^\)\s*:\s*[\pL\pN_:]+$`)

// Result changes what stands between an operation's parameters and its body.
func (s Syntax) Result(op *model.Operation, change repair.ResultChange) (source.Edit, error) {
	parameters := op.ParametersAt
	if !parameters.Known() || parameters.File != s.body.File || parameters.End > s.body.Start {
		return source.Edit{}, repair.ErrNoSyntax
	}
	written := strings.TrimRight(parameters.File.Text[parameters.End:s.body.Start], " \t\r\n")
	end := parameters.End + len(written)
	switch {
	case change == repair.BooleanResult && written == ")":
		return repair.Insertion(parameters.File, end, ": Boolean"), nil
	case change == repair.OptionalResult && oneResult.MatchString(written):
		return repair.Insertion(parameters.File, end, "[0..1]"), nil
	}
	return source.Edit{}, repair.ErrNoSyntax
}

type printer struct {
	Syntax
	err error
}

func (p *printer) fail() string {
	p.err = repair.ErrNoSyntax
	return ""
}

func (p *printer) holding(head string, body ...action.Stmt) []repair.Line {
	return slices.Concat([]repair.Line{{Text: head + " {"}},
		repair.Nested(p.statement(&action.Block{Stmts: body})), []repair.Line{{Text: "}"}})
}

func (p *printer) statement(s action.Stmt) []repair.Line {
	switch s := s.(type) {
	case *action.Block:
		var lines []repair.Line
		for _, inner := range s.Stmts {
			lines = append(lines, p.statement(inner)...)
		}
		return lines
	case *action.If:
		return p.holding("if ("+p.definite(loosest, s.Condition)+")", s.Then)
	case *action.For:
		return p.holding("for ("+syntax.Quote(s.Variable.Name)+" in "+p.at(loosest, s.Source)+")", s.Body)
	}
	return []repair.Line{{Text: p.action(s) + ";"}}
}

func (p *printer) action(s action.Stmt) string {
	switch s := s.(type) {
	case *action.Create:
		class := syntax.Quote(s.Class.Name)
		if s.Result != nil && len(s.Ends) == 0 {
			return class + " " + syntax.Quote(s.Result.Name) + " = new " + class + "()"
		}
	case *action.Destroy:
		return p.at(postfix, s.Object) + ".destroy()"
	case *action.Return:
		if s.Value == nil {
			return "return"
		}
		return "return " + p.at(loosest, s.Value)
	case *action.Set:
		return p.assignment(repair.Get(s.Object, s.Property), s.Value)
	case *action.Link:
		ends := make([]string, len(s.Ends))
		for i, end := range s.Ends {
			ends[i] = syntax.Quote(s.Association.Ends[i].Name) + " => " + p.at(loosest, end.Object)
		}
		return syntax.Quote(s.Association.Name) + map[bool]string{false: ".createLink(", true: ".destroyLink("}[s.Remove] +
			strings.Join(ends, ", ") + ")"
	case *action.ClearLinks:
		return syntax.Quote(s.Association.Name) + ".clearAssoc(" + p.at(loosest, repair.As(s.Object, s.Ends[0].Class())) + ")"
	case *action.Classify:
		from := classes(" from ", s.From)
		if s.FromAll {
			from = " from *"
		}
		return "classify " + p.at(loosest, s.Object) + from + classes(" to ", s.To)
	}
	return p.fail()
}

// assignment writes `x += y` in a file that does.
func (p *printer) assignment(target, value expr.Expr) string {
	if step := added(value, target); step != nil && p.body.Known() && compound.MatchString(p.body.File.Text) {
		if taken := repair.Operands(step, expr.Negate); taken != nil {
			return p.at(loosest, target) + " -= " + p.at(loosest, taken[0])
		}
		return p.at(loosest, target) + " += " + p.at(loosest, step)
	}
	return p.at(loosest, target) + " = " + p.at(loosest, value)
}

// added gives what a sum that starts with a term adds to it, or nil.
func added(sum, start expr.Expr) expr.Expr {
	apply, ok := sum.(*expr.Apply)
	if !ok || apply.Op != expr.Add && apply.Op != expr.Subtract {
		return nil
	}
	first, last := apply.Arguments[0], apply.Arguments[1]
	switch earlier := added(first, start); {
	case earlier != nil:
		return repair.Apply(apply.Of, apply.Op, earlier, last)
	case !repair.Same(first, start):
		return nil
	case apply.Op == expr.Subtract:
		return repair.Apply(apply.Of, expr.Negate, last)
	}
	return last
}

var compound = regexp.MustCompile(`[-+]=`)

func classes(word string, list []*model.Class) string {
	text := ""
	for _, class := range list {
		text, word = text+word+syntax.Quote(class.Name), ", "
	}
	return text
}
