// Package use is the front end for the files of the USE tool: `.use` models and
// `.soil` and `.cmd` scripts. It parses one declaration or command at a time,
// so an error spoils only its own and an edit leaves the others' trees in the
// Cache. It lowers to the core and must not evaluate anything or touch the disk.
package use

import (
	"sync"

	"github.com/alecthomas/participle/v2"

	"umlls/lang/core/model"
	"umlls/lang/notation/ocl"
	"umlls/lang/scan"
	"umlls/lang/source"
)

var lexicon = &scan.Lexicon{
	Reserved: scan.Words(ocl.Keywords + ` div Undefined oclUndefined oclEmpty
		model enum abstract attributes operations constraints statemachines end associationclass associationClass
		between ordered subsets redefines context inv existential pre post psm states transitions
		new destroy insert into delete from for do while begin declare`),
	LineComments: []string{"--", "//"},
	Signs:        ocl.Signs,
}

// scriptLexicon also has OCL's `_'any text'`, since a script may be about a model whose names USE would not take.
var scriptLexicon = &scan.Lexicon{Reserved: lexicon.Reserved, LineComments: lexicon.LineComments, Signs: lexicon.Signs, EscapedNames: true}

type word struct {
	Token scan.Token `parser:"@Ident"`
}

type parameter struct {
	Name scan.Token `parser:"@Ident"`
	Type ocl.Type   `parser:"':' @@"`
}

type importLine struct {
	All   bool       `parser:"'import' ( @'*'"`
	Names []ocl.Type `parser:"| '{' @@ (',' @@)* '}' | @@ )"`
	Path  scan.Token `parser:"'from' @(Text | String)"`
}

type modelHeader struct {
	Name scan.Token `parser:"'model' @Ident"`
}

type enumeration struct {
	Name     scan.Token `parser:"'enum' @Ident"`
	Literals []word     `parser:"'{' @@ (',' @@)* '}' ';'?"`
}

type classifierHeader struct {
	Abstract bool       `parser:"@'abstract'?"`
	Keyword  string     `parser:"@('class' | 'association' | 'composition' | 'aggregation' | 'associationclass' | 'associationClass' | 'dataType' | 'signal')"`
	Name     scan.Token `parser:"@Ident"`
	Supers   []ocl.Type `parser:"('<' @@ (',' @@)*)?"`
}

type attribute struct {
	Name    scan.Token `parser:"@Ident"`
	Type    ocl.Type   `parser:"':' @@"`
	Keyword string     `parser:"( @('derive' | 'derived' | 'init')"`
	Value   ocl.Expr   `parser:"  (':' | '=') @@ )?"`
}

type operation struct {
	Name       scan.Token  `parser:"@Ident"`
	Open       scan.Token  `parser:"@'('"`
	Parameters []parameter `parser:"(@@ (',' @@)*)?"`
	Close      scan.Token  `parser:"@')'"`
	Passes     []word      `parser:"('(' (@@ (',' @@)*)? ')')?"`
	Result     ocl.Type    `parser:"(':' @@)?"`
	Query      ocl.Expr    `parser:"( '=' @@"`
	Begin      scan.Token  `parser:"| @'begin'"`
	Body       *statements `parser:"@@"`
	End        scan.Token  `parser:"@'end' )?"`

	// end is where the declaration ends, before any conditions.
	end        int
	broken     bool
	conditions []*clause
	// code holds the query or the body, and the conditions.
	code source.Range
	// passed is where the parser went on after it and its conditions.
	passed int
}

// clause is an invariant, a precondition or a postcondition. Its Body is nil if it has a syntax error.
type clause struct {
	Existential bool       `parser:"@'existential'?"`
	Keyword     scan.Token `parser:"@('inv' | 'pre' | 'post')"`
	Name        scan.Token `parser:"@Ident?"`
	Body        ocl.Expr   `parser:"':' @@"`

	// passed is where the parser went on after it.
	passed int
}

type associationEnd struct {
	Class        ocl.Type      `parser:"@@"`
	Multiplicity multiplicity  `parser:"'[' @@ ']'"`
	Role         scan.Token    `parser:"('role' @Ident)?"`
	Modifiers    []endModifier `parser:"@@*"`
}

type endModifier struct {
	Flag       string        `parser:"  @('ordered' | 'union')"`
	Relation   string        `parser:"| @('subsets' | 'redefines')"`
	Target     scan.Token    `parser:"  @Ident"`
	Qualifiers []parameter   `parser:"| 'qualifier' '(' (@@ (',' @@)*)? ')'"`
	Variables  []endVariable `parser:"| ('derived' | 'derive') ('(' @@ (',' @@)* ')')?"`
	Derive     ocl.Expr      `parser:"  '=' @@"`
}

type endVariable struct {
	Name scan.Token `parser:"@Ident"`
	Type ocl.Type   `parser:"(':' @@)?"`
}

type contextHeader struct {
	Variables []word   `parser:"'context' ((?= Ident (',' | ':')) @@ (',' @@)* ':')?"`
	Subject   ocl.Type `parser:"@@"`
	// With Called, the subject is `Class::operation`.
	Called     bool        `parser:"( @'('"`
	Parameters []parameter `parser:"  (@@ (',' @@)*)? ')'"`
	Result     ocl.Type    `parser:"  (':' @@)? )?"`
}

type machineHeader struct {
	Name scan.Token `parser:"'psm' @Ident"`
}

type machineState struct {
	Name      scan.Token `parser:"@Ident"`
	Kind      scan.Token `parser:"(':' @('initial' | 'final'))?"`
	Invariant ocl.Expr   `parser:"('[' @@ ']')?"`
}

type transition struct {
	From       scan.Token  `parser:"@Ident"`
	To         scan.Token  `parser:"'->' @Ident"`
	Guard      ocl.Expr    `parser:"( '{' ('[' @@ ']')?"`
	Trigger    scan.Token  `parser:"  @Ident"`
	Called     bool        `parser:"  ( @'('"`
	Parameters []parameter `parser:"    ('(' (@@ (',' @@)*)? ')' | @@ (',' @@)*)? ')' )?"`
	Post       ocl.Expr    `parser:"  ('[' @@ ']')? '}' )?"`
}

// statement is one SOIL statement.
type statement struct {
	Block   *statements  `parser:"  'begin' @@ 'end'"`
	If      *ifStatement `parser:"| @@"`
	Loop    *loop        `parser:"| @@"`
	Destroy []ocl.Expr   `parser:"| 'destroy' @@ (',' @@)*"`
	Link    *linking     `parser:"| @@"`
	New     *creation    `parser:"| @@"`
	Simple  *assignment  `parser:"| @@"`

	legacy *legacy
	at     source.Range
}

type ifStatement struct {
	Condition ocl.Expr    `parser:"'if' @@"`
	Then      *statements `parser:"'then' @@"`
	Else      *statements `parser:"('else' @@)?"`
	// Endif is set if the statement is closed like an expression.
	Endif scan.Token `parser:"('end' | @'endif')"`
}

// loop is a `for` if it has a Variable, and else a `while`.
type loop struct {
	Variable scan.Token  `parser:"('while' | 'for' @Ident 'in')"`
	Over     ocl.Expr    `parser:"@@"`
	Body     *statements `parser:"'do' @@ 'end'"`
}

type linking struct {
	Inserted    []participant `parser:"( 'insert' '(' @@ (',' @@)* ')' 'into'"`
	Deleted     []participant `parser:"| 'delete' '(' @@ (',' @@)* ')' 'from' )"`
	Association ocl.Type      `parser:"@@"`
}

type participant struct {
	Object     operand   `parser:"@@"`
	Qualifiers []operand `parser:"('{' (@@ (',' @@)*)? '}')?"`
}

type creation struct {
	Class ocl.Type      `parser:"'new' @@"`
	Name  ocl.Expr      `parser:"('(' @@? ')')?"`
	Ends  []participant `parser:"('between' '(' @@ (',' @@)* ')')?"`
}

type operand struct {
	New  *creation `parser:"  @@"`
	Expr ocl.Expr  `parser:"| @@"`
}

// assignment is a call if it has no Value.
type assignment struct {
	Target ocl.Expr `parser:"@@"`
	Value  *operand `parser:"(':=' @@)?"`
}

type locals struct {
	Variables []parameter `parser:"'declare' @@ (',' @@)*"`
}

// legacy is one of the commands that scripts had before SOIL.
type legacy struct {
	Create *legacyCreate `parser:"  'create' @@"`
	Set    *assignment   `parser:"| 'set' @@"`
	Assign *legacyAssign `parser:"| 'assign' @@"`
	Let    *legacyLet    `parser:"| 'let' @@"`
	Enter  *legacyEnter  `parser:"| 'openter' @@"`
	Exit   bool          `parser:"| @'opexit'"`
	Result ocl.Expr      `parser:"  @@?"`
}

type legacyCreate struct {
	Names []word        `parser:"@@ (',' @@)*"`
	Class ocl.Type      `parser:"':' @@"`
	Ends  []participant `parser:"('between' '(' @@ (',' @@)* ')')?"`
}

type legacyAssign struct {
	Variables []word   `parser:"@@ (',' @@)*"`
	Class     ocl.Type `parser:"':=' 'create' @@"`
}

type legacyLet struct {
	Name  scan.Token `parser:"@Ident"`
	Type  ocl.Type   `parser:"(':' @@)?"`
	Value ocl.Expr   `parser:"'=' @@"`
}

type legacyEnter struct {
	Receiver  ocl.Expr   `parser:"@@"`
	Operation scan.Token `parser:"@Ident"`
	Arguments []ocl.Expr `parser:"'(' (@@ (',' @@)*)? ')'"`
}

// productions lists the rules that are parsed on their own.
type productions struct {
	Import     *importLine       `parser:"  @@"`
	Model      *modelHeader      `parser:"| @@"`
	Enum       *enumeration      `parser:"| @@"`
	Classifier *classifierHeader `parser:"| @@"`
	Attribute  *attribute        `parser:"| @@"`
	Operation  *operation        `parser:"| @@"`
	Clause     *clause           `parser:"| @@"`
	End        *associationEnd   `parser:"| @@"`
	Context    *contextHeader    `parser:"| @@"`
	Machine    *machineHeader    `parser:"| @@"`
	State      *machineState     `parser:"| @@"`
	Transition *transition       `parser:"| @@"`
	Statement  *statement        `parser:"| @@"`
	Locals     *locals           `parser:"| @@"`
	Legacy     *legacy           `parser:"| @@"`
}

// Without lookahead a rule is chosen by its first token, so an error is found where it is.
var grammar = sync.OnceValue(func() *participle.Parser[productions] {
	return participle.MustBuild[productions](append(ocl.Productions(model.USE), participle.Lexer(lexicon), participle.UseLookahead(0))...)
})

// productionNames says what an error calls each thing that can be missing.
var productionNames = map[string]string{
	"<ident>": "a name", "Word": "a name", "Parameter": "a name", "EndVariable": "a name",
	"LegacyCreate": "a name", "LegacyAssign": "a name", "LegacyLet": "a name",
	"Type": "a type", "<text>": "a file name in double quotes", "multiplicity": "a multiplicity", "Multiplicity": "a multiplicity",
	"Expr": "an expression", "Operand": "an expression", "Participant": "an object",
	"Assignment": "an object", "LegacyEnter": "an object",
}

// parse reads one production. After an error it gives as much of it as was read.
// wanted says what should have been here, if nothing of it is.
func parse[P any](tokens *scan.Tokens, wanted ...string) (*P, *scan.Error) {
	production, err := participle.ParserForProduction[P](grammar())
	if err != nil {
		panic(err)
	}
	start := tokens.Cursor()
	parsed, err := production.ParseFromLexer(tokens, participle.AllowTrailing(true))
	switch {
	case err == nil:
		return parsed, nil
	case tokens.Cursor() == start:
		return parsed, scan.Expected(tokens, wanted...)
	}
	return parsed, scan.Explain(err, tokens, productionNames)
}
