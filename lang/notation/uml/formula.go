package uml

import (
	"strconv"
	"strings"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/source"
	"umlls/lang/syntax/xmi"
)

// formula builds a constraint that a file states by other means than OCL.
// Each part gets OCL text of its own, so that an explanation can quote it, and all its places lead to one element.
type formula struct {
	self *model.Variable
	at   source.Span
}

func newFormula(class *model.Class, at source.Span) formula {
	return formula{&model.Variable{Named: model.Named{Name: "self", At: at}, Type: class}, at}
}

func (f formula) node(text string, of model.Type) expr.Node {
	offsets := make([]int, len(text)+1)
	offsets[len(text)] = f.at.End - f.at.Start
	return expr.Node{At: source.Embed(f.at, text, offsets, xmi.Escape).Span(0, len(text)), Of: of}
}

func (f formula) code(e expr.Expr) *model.Code {
	return &model.Code{Expr: e, Inputs: []*model.Variable{f.self}, Slots: 1}
}

func (f formula) object() expr.Expr {
	return &expr.Var{Node: f.node("self", f.self.Type), Variable: f.self}
}

func (f formula) count(n int) expr.Expr {
	return &expr.Literal{Node: f.node(strconv.Itoa(n), model.Integer), Value: value.Int(n)}
}

func (f formula) read(attribute *model.Property) expr.Expr {
	return &expr.Attribute{Node: f.node("self."+attribute.Name, attribute.Type), Source: f.object(), Property: attribute}
}

// members is an attribute's values as a collection.
func (f formula) members(attribute *model.Property) expr.Expr {
	read := f.read(attribute)
	if model.IsCollection(attribute.Type) {
		return read
	}
	return &expr.Apply{
		Node:      expr.Node{At: read.Span(), Of: model.CollectionOf(model.Set, attribute.Type)},
		Op:        expr.AsSingleton,
		Arguments: []expr.Expr{read},
	}
}

func (f formula) call(on expr.Expr, name string, op expr.Op, of model.Type, arguments ...expr.Expr) expr.Expr {
	texts := make([]string, len(arguments))
	for i, argument := range arguments {
		texts[i] = argument.Span().Text()
	}
	text := on.Span().Text() + "->" + name + "(" + strings.Join(texts, ", ") + ")"
	return &expr.Apply{Node: f.node(text, of), Op: op, Arguments: append([]expr.Expr{on}, arguments...)}
}

func (f formula) isKindOf(class *model.Class) expr.Expr {
	return &expr.TypeTest{
		Node:   f.node("self.oclIsKindOf("+class.Name+")", model.Boolean),
		Op:     expr.IsKindOf,
		Source: f.object(),
		Target: class,
	}
}

func (f formula) infix(left expr.Expr, sign string, op expr.Op, right expr.Expr) expr.Expr {
	text := operand(left, op) + " " + sign + " " + operand(right, op)
	return &expr.Apply{Node: f.node(text, model.Boolean), Op: op, Arguments: []expr.Expr{left, right}}
}

func operand(e expr.Expr, under expr.Op) string {
	if inner, ok := e.(*expr.Apply); ok && inner.Op != under && inner.Op > expr.Not && inner.Op <= expr.Implies {
		return "(" + e.Span().Text() + ")"
	}
	return e.Span().Text()
}

func (f formula) not(e expr.Expr) expr.Expr {
	return &expr.Apply{Node: f.node("not "+operand(e, expr.Not), model.Boolean), Op: expr.Not, Arguments: []expr.Expr{e}}
}

// join puts one operator between all of some operands, in a tree that stays shallow however many they are.
func (f formula) join(sign string, op expr.Op, operands []expr.Expr) expr.Expr {
	if len(operands) == 1 {
		return operands[0]
	}
	half := (len(operands) + 1) / 2
	return f.infix(f.join(sign, op, operands[:half]), sign, op, f.join(sign, op, operands[half:]))
}

func (f formula) unknown(text, reason string) expr.Expr {
	return &expr.Opaque{Node: f.node(text, model.Boolean), Reason: reason}
}

// addInvariant adds one that a declaration implies. Messages use its title, and programs its name.
func (r *reader) addInvariant(name, title string, f formula, e expr.Expr) {
	class := f.self.Type.(*model.Class)
	if class.Kind != model.PlainClass {
		r.report.Add(source.SkipNamed(f.at, title, "it evaluates no invariant of "+source.WithArticle(class.Kind)))
		return
	}
	name = source.FreeName(name, func(name string) bool { return r.invariantNames[class.Name+"::"+name] })
	r.invariantNames[class.Name+"::"+name] = true
	invariant := &model.Invariant{Named: model.Named{Name: name, At: f.at}, Class: class, Code: f.code(e), Implied: title}
	r.Model.Invariants = append(r.Model.Invariants, invariant)
}
