package syntax

import (
	"sync"

	"github.com/alecthomas/participle/v2"

	"umlls/lang/scan"
	"umlls/lang/source"
)

// Import is `private import P::C as D;` or `public import P::*;`.
type Import struct {
	Visibility string `parser:"@('public' | 'private') 'import'"`
	Path       *Path  `parser:"@@"`
	All        bool   `parser:"( ('::' | '.') @'*'"`
	Alias      *Name  `parser:"| 'as' @@ )? ';'"`
}

type namespaceLine struct {
	Path *Path `parser:"'namespace' @@ ';'"`
}

type contextLine struct {
	Path *Path `parser:"'context' @@ ';'?"`
}

type modelImport struct {
	File scan.Token `parser:"'import' @(Ident | Text) ';'?"`
}

// Stereotype is `@Name`, with tagged values or names in parentheses.
type Stereotype struct {
	Path   *Path  `parser:"'@' @@"`
	Values []*Tag `parser:"('(' (@@ (',' @@)*)? ')')?"`
}

// Tag is `name` or `name => value`.
type Tag struct {
	Name  *Path `parser:"@@"`
	Value *Expr `parser:"('=>' @@)?"`
}

// Member is any declaration. One of Enum, Activity, Namespace and Feature is set.
type Member struct {
	Stereotypes []*Stereotype `parser:"@@*"`
	Visibility  string        `parser:"(@('public' | 'private' | 'protected'))?"`
	Abstract    bool          `parser:"(@'abstract')?"`
	Active      bool          `parser:"(@'active')?"`
	Receive     bool          `parser:"(@'receive')?"`
	Enum        *Enum         `parser:"( @@"`
	Activity    *Activity     `parser:"| @@"`
	Namespace   *Namespace    `parser:"| @@"`
	Feature     *FeatureLine  `parser:"| @@ )"`
	At          source.Range
}

// Enum is an enumeration.
type Enum struct {
	Name     *Name   `parser:"'enum' @@"`
	Supers   []*Path `parser:"('specializes' @@ (',' @@)*)?"`
	Stub     bool    `parser:"( @';'"`
	Literals []*Name `parser:"| '{' @@ (',' @@)* '}' )"`
}

// Activity is an activity, or without a body a stub for one.
type Activity struct {
	Name      *Name                `parser:"'activity' @@"`
	Templates []*TemplateParameter `parser:"('<' @@ (',' @@)* '>')?"`
	Signature *Signature           `parser:"@@"`
	Body      *Block               `parser:"(';' | @@)"`
}

// Namespace is a package, class, data type, association or signal, or without a body a stub for one.
type Namespace struct {
	Keyword   string               `parser:"@('package' | 'class' | 'datatype' | 'assoc' | 'signal')"`
	Name      *Name                `parser:"@@"`
	Templates []*TemplateParameter `parser:"('<' @@ (',' @@)* '>')?"`
	Supers    []*Path              `parser:"('specializes' @@ (',' @@)*)?"`
	Body      *Members             `parser:"( ';' | @@"`
	// Behaviour or BehaviourName is what an active class does.
	Behaviour     *Block `parser:"('do' ( @@"`
	BehaviourName *Name  `parser:"| @@ ))? )"`
}

// TemplateParameter is `T` or `T specializes C`.
type TemplateParameter struct {
	Name  *Name `parser:"@@"`
	Bound *Path `parser:"('specializes' @@)?"`
}

// FeatureLine is a property if it has Typed, an operation if it has Signature, and else a reception.
type FeatureLine struct {
	Name      *Path        `parser:"@@"`
	Compose   bool         `parser:"( ':' (@'compose')?"`
	Typed     *Typed       `parser:"@@"`
	Init      *Initializer `parser:"('=' @@)? ';'"`
	Signature *Signature   `parser:"| @@"`
	Redefines []*Path      `parser:"('redefines' @@ (',' @@)*)?"`
	Body      *Block       `parser:"(';' | @@) | ';' )"`
}

// Signature is the parameters and the result of an operation or activity.
type Signature struct {
	Open       scan.Token   `parser:"@'('"`
	Parameters []*Parameter `parser:"(@@ (',' @@)*)?"`
	Close      scan.Token   `parser:"@')'"`
	Result     *Typed       `parser:"(':' @@)?"`
	// Unreadable says that it has a syntax error, so nothing is known of the parameters.
	Unreadable bool
}

// Parameter is `in name: Type`.
type Parameter struct {
	Stereotypes []*Stereotype `parser:"@@*"`
	Direction   string        `parser:"(@('in' | 'out' | 'inout'))?"`
	Name        *Name         `parser:"@@"`
	Typed       *Typed        `parser:"':' @@"`
}

// Typed is a type with its multiplicity.
type Typed struct {
	Type   *Path      `parser:"@@"`
	Open   scan.Token `parser:"( @'['"`
	Bounds []string   `parser:"(@(Int | '*') ('..' @(Int | '*'))?)?"`
	Close  scan.Token `parser:"@']'"`
	Traits []string   `parser:"(@('ordered' | 'nonunique' | 'sequence'))* )?"`
}

// productions lists the rules that are parsed on their own.
type productions struct {
	Import    *Import        `parser:"  @@"`
	Namespace *namespaceLine `parser:"| @@"`
	Context   *contextLine   `parser:"| @@"`
	Model     *modelImport   `parser:"| @@"`
	Member    *Member        `parser:"| @@"`
	Statement *Statement     `parser:"| @@"`
	Local     *typeFirst     `parser:"| @@"`
}

// Without lookahead a rule is chosen by its first token, so an error is found where it is.
var grammar func() *participle.Parser[productions]

// The grammar's own rules call it, so it cannot be set where it is declared.
func init() {
	grammar = sync.OnceValue(func() *participle.Parser[productions] {
		return participle.MustBuild[productions](participle.Lexer(lexicon), participle.UseLookahead(0))
	})
}

// productionNames says what an error calls each thing that can be missing.
var productionNames = map[string]string{
	"<ident>": "a name", "Name": "a name", "Path": "a name", "Tag": "a name", "TemplateParameter": "a name", "Let": "a name",
	"LoopVariable": "a name", "FeatureLine": "a name", "Parameter": "a parameter", "Typed": "a type", "<int>": "a number",
	"Expr": "an expression", "Initializer": "an expression", "Block": "`{`", "Members": "`{`", "Signature": "`(`",
	"Guarded": "`(`", "Reception": "`(`", "Enum": "a declaration", "<text>": "a file name",
}

// parse reads one production. After an error it gives as much of it as was read.
// wanted says what should have been here, if nothing of it is.
func parse[P any](tokens *scan.Tokens, wanted string) (*P, *scan.Error) {
	production, err := participle.ParserForProduction[P](grammar())
	if err != nil {
		panic(err)
	}
	start := tokens.Cursor()
	parsed, err := production.ParseFromLexer(tokens, participle.AllowTrailing(true))
	switch next := *tokens.Peek(); {
	case err == nil:
		return parsed, nil
	case tokens.Cursor() > start:
		return parsed, scan.Explain(err, tokens, productionNames)
	case next.Type == scan.Bad || next.EOF():
		return parsed, scan.Expected(tokens, wanted)
	default:
		return parsed, scan.Unexpected(next, wanted)
	}
}
