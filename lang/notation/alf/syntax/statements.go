package syntax

import (
	"umlls/lang/scan"
	"umlls/lang/source"
)

// Statement has one of its forms set, or none if it is empty, in another language, or broken.
type Statement struct {
	Block      *Block    `parser:"  @@"`
	Empty      bool      `parser:"| @';'"`
	Let        *Let      `parser:"| 'let' @@"`
	If         *If       `parser:"| @@"`
	Switch     *Switch   `parser:"| @@"`
	While      *Guarded  `parser:"| 'while' @@"`
	Do         *Do       `parser:"| @@"`
	For        *For      `parser:"| @@"`
	Break      bool      `parser:"| @'break' ';'"`
	Return     *Return   `parser:"| @@"`
	Accept     *Accept   `parser:"| @@"`
	Classify   *Classify `parser:"| @@"`
	Expression *Expr     `parser:"| @@ ';'"`

	At          source.Range
	Annotations []Name
	Inline      bool
	// Broken marks a statement with a syntax error, and Words holds the names in it.
	Broken bool
	Words  []string
}

// Let declares a local name.
type Let struct {
	Name *Name        `parser:"@@"`
	Type *Path        `parser:"':' @@"`
	Many bool         `parser:"(@'[' ']')?"`
	Init *Initializer `parser:"'=' @@ ';'"`
}

// typeFirst is a Let in the style of Java.
type typeFirst struct {
	Type *Path        `parser:"@@"`
	Many bool         `parser:"(@'[' ']')?"`
	Name *Name        `parser:"@@"`
	Init *Initializer `parser:"'=' @@ ';'"`
}

// Guarded is a block with its condition.
type Guarded struct {
	Condition *Expr  `parser:"'(' @@ ')'"`
	Body      *Block `parser:"@@"`
}

// If is a first clause and all that follow it.
type If struct {
	First *Guarded `parser:"'if' @@"`
	Rest  []*Arm   `parser:"@@*"`
}

// Arm is an `or if`, an `else if` or the last `else`.
type Arm struct {
	Or   *Guarded `parser:"  'or' 'if' @@"`
	Next *Guarded `parser:"| 'else' ( 'if' @@"`
	Else *Block   `parser:"| @@ )"`
}

// Switch chooses by a value.
type Switch struct {
	Value   *Expr       `parser:"'switch' '(' @@ ')' '{'"`
	Cases   []*Case     `parser:"@@*"`
	Default *Statements `parser:"('default' ':' @@)? '}'"`
}

// Case is the statements for some values.
type Case struct {
	Labels []*Expr     `parser:"'case' @@ ':' ('case' @@ ':')*"`
	Body   *Statements `parser:"@@"`
}

// Do tests its condition after its body.
type Do struct {
	Body      *Block `parser:"'do' @@"`
	Condition *Expr  `parser:"'while' '(' @@ ')' ';'"`
}

// For runs through one sequence, or several side by side.
type For struct {
	Variables []*LoopVariable `parser:"'for' '(' @@ (',' @@)* ')'"`
	Body      *Block          `parser:"@@"`
}

// LoopVariable is `First in Source` or `First Name : Source`, where First is the type.
type LoopVariable struct {
	First  *Path `parser:"@@"`
	Name   *Name `parser:"('in' | @@ ':')"`
	Source *Expr `parser:"@@"`
	Last   *Expr `parser:"('..' @@)?"`
}

// Return ends an activity.
type Return struct {
	Keyword scan.Token `parser:"@'return'"`
	Value   *Expr      `parser:"(';' | @@ ';')"`
}

// Accept waits for one of several signals.
type Accept struct {
	Clauses []*Reception `parser:"'accept' @@ ('or' 'accept' @@)*"`
}

// Reception is `(First : Signals)`, or `(First, Signals)` where First is a signal too.
type Reception struct {
	First   *Path   `parser:"'(' @@"`
	Binds   bool    `parser:"( @':'"`
	Signal  *Path   `parser:"@@ )?"`
	Signals []*Path `parser:"(',' @@)* ')'"`
	Body    *Block  `parser:"(';' | @@)"`
}

// Classify changes an object's classes.
type Classify struct {
	Object  *Expr   `parser:"'classify' @@"`
	FromAll bool    `parser:"('from' ( @'*'"`
	From    []*Path `parser:"| @@ (',' @@)* ))?"`
	To      []*Path `parser:"('to' @@ (',' @@)*)? ';'"`
}

// parts visits the expressions and statement lists that lie directly in a statement, even in an unfinished one.
func (s *Statement) parts(expression func(*Expr), list func(*Statements)) {
	block := func(b *Block) {
		if b != nil {
			list(&b.Statements)
		}
	}
	guarded := func(g *Guarded) {
		if g != nil {
			expression(g.Condition)
			block(g.Body)
		}
	}
	block(s.Block)
	guarded(s.While)
	expression(s.Expression)
	switch {
	case s.Let != nil && s.Let.Init != nil:
		expression(s.Let.Init.Expr)
	case s.If != nil:
		guarded(s.If.First)
		for _, arm := range s.If.Rest {
			guarded(arm.Or)
			guarded(arm.Next)
			block(arm.Else)
		}
	case s.Switch != nil:
		expression(s.Switch.Value)
		for _, c := range s.Switch.Cases {
			for _, label := range c.Labels {
				expression(label)
			}
			list(c.Body)
		}
		list(s.Switch.Default)
	case s.Do != nil:
		block(s.Do.Body)
		expression(s.Do.Condition)
	case s.For != nil:
		for _, variable := range s.For.Variables {
			expression(variable.Source)
			expression(variable.Last)
		}
		block(s.For.Body)
	case s.Return != nil:
		expression(s.Return.Value)
	case s.Accept != nil:
		for _, clause := range s.Accept.Clauses {
			block(clause.Body)
		}
	case s.Classify != nil:
		expression(s.Classify.Object)
	}
}

// Walk calls Expr.Walk on every expression in the statement, at any depth.
func (s *Statement) Walk(visit func(*Expr) bool) {
	s.parts(func(e *Expr) { e.Walk(visit) }, func(list *Statements) { list.Walk(visit) })
}

// Walk calls Expr.Walk on every expression in the statements, at any depth.
func (s *Statements) Walk(visit func(*Expr) bool) {
	if s != nil {
		for _, statement := range s.List {
			statement.Walk(visit)
		}
	}
}
