// Package document is the front end for `.ocl` documents, which add constraints,
// definitions and derivations to a model of any notation. It parses one line or
// clause at a time, so an error spoils only its own. It must not know how that
// model is written or found, and must not evaluate anything.
package document

import (
	"sync"

	"github.com/alecthomas/participle/v2"

	"umlls/lang/core/model"
	"umlls/lang/notation/ocl"
	"umlls/lang/scan"
)

type importLine struct {
	Alias scan.Token `parser:"('import' | 'include' | 'library') (@Ident ':')?"`
	File  scan.Token `parser:"@String ('::' (Ident | '*'))* ';'?"`
}

type packageLine struct {
	Name ocl.Type `parser:"'package' @@"`
}

type parameter struct {
	Name scan.Token `parser:"@Ident"`
	Type ocl.Type   `parser:"':' @@"`
}

// header is `context C`, `context x : C`, `context C::property : T` or `context C::operation(...) : T`.
type header struct {
	Subject    ocl.Type    `parser:"'context' @@"`
	Called     bool        `parser:"( @'('"`
	Parameters []parameter `parser:"(@@ (',' @@)*)? ')'"`
	Result     ocl.Type    `parser:"(':' @@?)?"`
	Type       ocl.Type    `parser:"| ':' @@ )?"`
}

type clause struct {
	Keyword scan.Token `parser:"@('inv' | 'pre' | 'post' | 'body' | 'derive' | 'init')"`
	Name    scan.Token `parser:"@Ident?"`
	Message ocl.Expr   `parser:"('(' @@ ')')?"`
	Body    ocl.Expr   `parser:"':' @@ ';'?"`

	// implied names a clause that no text spells out. suffix tells apart the invariants that one clause gives one class.
	implied, suffix string
}

type definition struct {
	Static     bool        `parser:"@'static'?"`
	Name       scan.Token  `parser:"'def' Ident? ':' @Ident"`
	Called     bool        `parser:"( @'('"`
	Parameters []parameter `parser:"(@@ (',' @@)*)? ')' )?"`
	Type       ocl.Type    `parser:"(':' @@?)?"`
	Body       ocl.Expr    `parser:"'=' @@ ';'?"`
}

// item is one line or clause.
type item struct {
	Import     *importLine  `parser:"  @@"`
	Package    *packageLine `parser:"| @@"`
	EndPackage bool         `parser:"| @'endpackage'"`
	Header     *header      `parser:"| @@"`
	Definition *definition  `parser:"| @@"`
	Clause     *clause      `parser:"| @@"`

	first  scan.Token
	end    int
	broken bool
	err    *scan.Error
	// hidden holds the names in a definition or line that its error made unreadable.
	hidden []string
}

// isLine reports whether the item ends the context before it.
func (it *item) isLine() bool { return it.Clause == nil && it.Definition == nil && it.Import == nil }

// Without lookahead a rule is chosen by its first token, so an error is found where it is.
var grammar = sync.OnceValue(func() *participle.Parser[item] {
	return participle.MustBuild[item](append(ocl.Productions(model.OCL), participle.Lexer(ocl.Lexicon), participle.UseLookahead(0))...)
})

var productionNames = map[string]string{
	"<ident>": "a name", "Parameter": "a name", "Type": "a type", "Expr": "an expression", "<string>": "a file name in single quotes",
}
