package syntax

import "umlls/lang/source"

// Kind tells the forms of expression apart.
type Kind uint8

// The forms, each with the fields of Expr that it uses.
const (
	IntegerLiteral Kind = iota // Text
	RealLiteral                // Text
	StringLiteral              // Text, with its escapes replaced
	BooleanLiteral             // Text
	Unbounded                  // `*`
	Null
	This
	Named          // Path
	Feature        // Operands[0] `.` Path
	Index          // Operands[0] `[` Operands[1] `]`
	Call           // Operands[0], which is Named, Feature or This, with Arguments
	SuperCall      // Path or nil, with Arguments
	New            // Path, nil if the declaration around it names the type, with Arguments
	Sequence       // Path or nil, with the members as Operands; Text is "[]" if that is written
	Range          // Operands[0] `..` Operands[1], in a Sequence or a `for`
	Arrow          // Operands[0] `->` Path, with Arguments
	Reduce         // Operands[0] `->reduce` Path
	Expansion      // Operands[0] `->` Path Variables `(` Operands[1] `)`; Text is "|" for OCL's spelling
	Unary          // Text Operands[0]
	Step           // `++` or `--` in Text, before Operands[0] or with Postfix after it
	Cast           // `(` Path `)` Operands[0]
	Binary         // Operands[0] Text Operands[1]
	Classification // Operands[0] Text Path
	Conditional    // Operands[0] `?` Operands[1] `:` Operands[2]
	Assignment     // Operands[0] Text Operands[1]
)

// Expr is an expression as written.
type Expr struct {
	Kind Kind
	At   source.Range
	// Text is a literal, or an operator in Alf's own spelling.
	Text string
	// Borrowed is the place of an operator that is spelt as in OCL, which only a sheet allows.
	Borrowed  source.Range
	Postfix   bool
	Path      *Path
	Operands  []*Expr
	Arguments []Argument
	Variables []Name
}

// Argument is `value`, `name => value` or, for a link, `name[index] => value`.
type Argument struct {
	Name  Name
	Index *Expr
	Value *Expr
}

// Word is the name that an expression consists of, or "".
func (e *Expr) Word() string {
	if e.Kind != Named || len(e.Path.Segments) != 1 {
		return ""
	}
	return e.Path.Segments[0].Text
}

// Walk calls visit on an expression and, wherever that returns true, on the expressions in it.
func (e *Expr) Walk(visit func(*Expr) bool) {
	if e == nil || !visit(e) {
		return
	}
	for _, operand := range e.Operands {
		operand.Walk(visit)
	}
	for _, argument := range e.Arguments {
		argument.Index.Walk(visit)
		argument.Value.Walk(visit)
	}
}
