package assist

import (
	"slices"
	"strings"

	"umlls/lang/core/model"
	"umlls/lang/notation/alf/names"
	"umlls/lang/scan"
	"umlls/lang/source"
	"umlls/lang/syntax/sketch"
)

var (
	// namers are followed by a name that the modeller makes up.
	namers     = scan.Words("model enum role inv pre post let declare rule partial refine refinement activity module package assoc datatype class psm")
	typeLeads  = scan.Words("new context specializes instanceof hastype")
	typeTakers = scan.Words("oclIsKindOf oclIsTypeOf oclAsType selectByKind selectByType oclEmpty oclUndefined Set Bag Sequence OrderedSet Collection")
)

// candidates lists all that fits after the tokens that were read, the most likely first.
func (w *walk) candidates() []Item {
	n := len(w.Tokens)
	last, from := w.Word(n-1), w.at(n-2)
	switch {
	case w.section == "transitions" && len(w.open) == 0:
		return w.writtenStates()
	case n == 0 && openingWords[w.Notation] != "":
		return w.keywords(openingWords[w.Notation], openingWords[w.Notation])
	case w.Notation == sketch.Mavo && w.Word(w.innermost().opener) == "[":
		return nil
	case w.Word(n-2) == "openter" && known(w.at(n-1).value):
		return slices.DeleteFunc(w.featureItems(w.at(n-1).value), func(item Item) bool { return !item.Callable })
	case last == "package" && w.Notation == sketch.OCL:
		return slices.DeleteFunc(w.types(false), func(item Item) bool { return item.Kind != source.KindPackage })
	case w.Notation == sketch.Alf && (last == "import" || last == "namespace"):
		return w.outermostUnits()
	case isDot(last):
		return append(w.afterDot(from, w.Word(n-2)), w.templateFeatures(n-2)...)
	case isArrow(last) && w.Notation != sketch.Mavo:
		return w.afterArrow(from)
	case last == "::" && w.Notation == sketch.Alf:
		return append(w.unitMembers(n-2), w.insideAlf(from)...)
	case last == "::":
		return w.inside(from)
	case last == "!" && from.metamodel != nil:
		return slices.DeleteFunc(typeItems(from.metamodel, "", false), func(item Item) bool { return item.Kind == source.KindPackage })
	case last == "#":
		return w.literals()
	case last == "@":
		return w.keywords("pre", "Create Destroy")
	case (namers[last] || w.Declares(last)) && !w.IsFeature(n-1) && !w.onNewLine():
		return nil
	}
	if items, special := w.inDeclaration(); special {
		return items
	}
	if items := w.inArguments(); items != nil {
		return items
	}
	return w.operands()
}

func (w *walk) onNewLine() bool { return strings.ContainsAny(w.Gap(len(w.Tokens)).Text(), "\r\n") }

// inDeclaration covers the places where only a type, an association or a keyword can stand.
func (w *walk) inDeclaration() (items []Item, special bool) {
	n := len(w.Tokens)
	last, b := w.Word(n-1), w.innermost()
	isClause := clauses[w.Word(n-2)] || clauses[w.Word(n-3)] && w.Word(n-3) != "def" || w.Word(n-2) == "derived"
	if w.Word(n-2) == ")" && w.Word(w.Partner(n-2)-2) == "inv" || w.Word(b.callee) == "Tuple" && w.Word(b.opener) == "{" && w.dialect == model.USE {
		isClause = true
	}
	switch {
	case w.Notation == sketch.Mavo && w.Word(0) == "refinement" && len(w.open) == 0:
		return w.declaredItems(source.KindPartialModel), true
	case last == "def" || last == ":" && w.Word(n-2) == "def":
		return nil, true
	case last == ":" && !isClause && !w.leadsValue(n-1), last == "(" && typeTakers[w.Word(n-2)]:
		return w.types(last == ":" && (w.Notation == sketch.Rules || w.Notation == sketch.Mavo || w.Word(1) == "create" || w.Word(1) == "new")), true
	case typeLeads[last] || w.Notation == sketch.USE && w.section == "" && w.Word(0) != "context" && w.self != nil && (last == "<" || last == ","):
		return w.types(w.Notation != sketch.OCL), true
	case w.dialect == model.USE && (last == "into" || last == "from" && w.Word(n-2) == ")"):
		return w.associationItems(false), true
	case w.Notation == sketch.Script && (n == 0 || w.onNewLine() && w.Word(0) != "\\" && b.opener < 0 && !strings.Contains("do then else ;", last)):
		return w.keywords("open check reset undo redo", ""), true
	case w.Notation != sketch.USE || len(w.open) > 0:
		return nil, false
	case w.section == "between" && (w.onNewLine() || last == "between"):
		return append(w.types(true), w.keywords("end attributes", "")...), true
	case last == "subsets" || last == "redefines":
		for _, a := range w.Model.Associations {
			items = append(items, endItems(a, "")...)
		}
		return items, true
	case w.section == "between":
		return w.keywords("role ordered subsets redefines union derived qualifier", ""), true
	case w.section == "attributes" && w.onNewLine() && w.at(n-1).typ != nil, w.section == "" && w.self != nil && w.Word(0) != "context":
		return w.keywords("attributes operations constraints statemachines end init derive between", ""), true
	case w.section == "end" || w.self == nil && w.Word(0) != "context":
		return w.keywords("model import class abstract enum dataType association composition aggregation associationclass constraints context between", ""), true
	}
	return nil, false
}

// inArguments covers the brackets in which features or roles are named without a receiver.
func (w *walk) inArguments() []Item {
	b, n := w.innermost(), len(w.Tokens)
	starts := n-1 == b.opener || w.Word(n-1) == "," || w.Word(n-1) == ";" || w.Word(n-1) == "]" && w.Notation == sketch.Mavo || w.onNewLine() && w.Notation != sketch.ATL
	class, _ := w.at(b.opener - 1).typ.(*model.Class)
	switch association := w.at(b.callee - 2).association; {
	case !starts || b.opener < 0:
	case association != nil && isDot(w.Word(b.callee-1)) && w.Word(b.callee) != "clearAssoc":
		return append(endItems(association, " => "), w.operands()...)
	case w.Notation == sketch.Alf && w.Word(b.opener) == "(" && (n-1 == b.opener || w.Word(n-1) == ","):
		return w.withParameterNames(*b)
	case class != nil && (w.Notation == sketch.Mavo || w.Notation == sketch.OCL && w.Word(b.opener) == "{"):
		return suffixed(w.propertyItems(class, w.Notation == sketch.OCL), " = ")
	case class != nil && w.Notation == sketch.ATL && w.follows("to"):
		return suffixed(w.propertyItems(class, true), " <- ")
	case strings.HasSuffix(w.Word(b.callee), "InState"):
		return stateItems(b.receiver)
	case w.Word(b.opener) == "{" && (w.Notation == sketch.Rules || w.Notation == sketch.Mavo) && w.Word(0) != "refinement":
		return append(w.associationItems(true), w.operands()...)
	}
	return nil
}

// operands lists what can start an expression or a statement.
func (w *walk) operands() []Item {
	var items, library []Item
	for _, v := range slices.Backward(w.variables) {
		if v.name != "" {
			items = append(items, Item{Name: v.name, Kind: source.KindVariable, Type: typeText(v.of)})
		}
	}
	if w.self != nil {
		items = append(items, Item{Name: w.selfWord(), Kind: source.KindVariable, Type: typeText(w.self)})
	}
	for _, implied := range w.implied() {
		items = append(items, w.featureItems(implied)...)
	}
	items = append(items, w.globalItems()...)
	switch w.Notation {
	case sketch.Alf:
		items = append(items, w.associationItems(false)...)
		for _, activity := range w.Model.Activities {
			items = append(items, operationItem(activity))
		}
		library = w.visibleInUnit(names.Only("", names.Activity, names.Package))
	case sketch.Mavo:
		items = append(items, w.declaredItems(source.KindObject)...)
	}
	return slices.Concat(items, w.types(false), w.keywords(keywords[w.Notation], keywords[w.Notation]), library)
}

func (w *walk) follows(word string) bool {
	return slices.ContainsFunc(w.Tokens, func(t scan.Token) bool { return t.Value == word })
}

func (w *walk) inSheet() bool { return w.Notation == sketch.Alf && w.follows("context") }

func (w *walk) selfWord() string {
	if w.Notation == sketch.Alf && !w.inSheet() {
		return "this"
	}
	return "self"
}

const (
	expressionWords = "and or xor not implies if then else endif let in true false "
	statementWords  = "new destroy insert into delete from for do while declare begin end "
)

var keywords = map[*sketch.Notation]string{
	sketch.USE:    expressionWords + statementWords + "null inv pre post context attributes operations constraints init derive",
	sketch.Script: expressionWords + statementWords + "null create set between openter opexit",
	sketch.OCL:    expressionWords + "null invalid context inv def pre post body init derive package endpackage import",
	sketch.ATL:    expressionWords + "thisModule OclUndefined rule lazy helper context def from to using do extends",
	sketch.Rules:  expressionWords + "null rule dpo match where forbid delete create set import",
	sketch.Mavo:   "true false partial refinement refine from forbid to map import",
	sketch.Alf: `new null true false if else for in while do switch case default break return let classify from to instanceof hastype
		activity class assoc datatype enum package import public private protected abstract specializes compose ordered nonunique out inout`,
}

// openingWords can start a file.
var openingWords = map[*sketch.Notation]string{
	sketch.OCL:   "context import package",
	sketch.ATL:   "module helper rule lazy",
	sketch.Rules: "import rule dpo",
	sketch.Mavo:  "import partial refinement refine",
	sketch.Alf:   "package class activity context namespace private public abstract active assoc datatype enum signal",
}

// keywords offers one list of words in Alf, and another elsewhere.
func (w *walk) keywords(elsewhere, inAlf string) (items []Item) {
	if w.Notation == sketch.Alf {
		elsewhere = inAlf
	}
	for word := range strings.FieldsSeq(elsewhere) {
		items = append(items, Item{Name: word, Kind: source.KindKeyword})
	}
	return items
}
