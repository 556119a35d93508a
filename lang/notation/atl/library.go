package atl

import (
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/repair"
	"umlls/lang/notation/ocl"
	"umlls/lang/scan"
	"umlls/lang/source"
)

var (
	typeTests      = map[string]expr.Op{"oclIsKindOf": expr.IsKindOf, "oclIsTypeOf": expr.IsTypeOf, "oclAsType": expr.AsType}
	moduleBuiltIns = scan.Words("resolveTemp refGetValue refSetValue traces matches links debug toString getClass")
	// spellings gives OCL's names for ATL's operations.
	spellings = map[string]string{"regexReplaceAll": "replaceAll"}
	// sequenceOperations need an order, or would tell a set from the sequence that a feature is in ATL.
	sequenceOperations = scan.Words("first last at indexOf append prepend insertAt subSequence reverse")
)

// unmodelled gives the result types of the operations that the core lacks, or gives another meaning.
var unmodelled = func() map[string]model.Type {
	table := map[string]model.Type{}
	for of, names := range map[model.Type]string{
		model.String:  "replaceAll toHexString firstToUpper firstToLower",
		model.Integer: "indexOf lastIndexOf hashCode length",
		model.Real:    "sin cos tan asin acos atan exp log toDegrees toRadians",
		model.Boolean: "writeTo oclIsKindOf oclIsTypeOf equals contains eIsSet eIsProxy isInModel",
		dynamic: `oclType oclAsType refGetValue refSetValue refUnsetValue refUnSetValue refInvokeOperation refImmediateComposite output println
			toSequence toDate toTuple getClass eClass eContainer eContents eAllContents eResource eGet eSet eCrossReferences eContainingFeature
			resolve remap conformsTo getKeys getValues get includingRange asSequence asSet asBag asOrderedSet`,
	} {
		for name := range scan.Words(names) {
			table[name] = of
		}
	}
	return table
}()

func unquoted(literal source.Span) string {
	tokens := lexicon.Tokens(literal.Text())
	for tokens.Peek().Type != scan.String {
		tokens.Next()
	}
	return scan.Unquote(tokens.Peek().Value)
}

func (l *lowerer) typeTest(n *node, op expr.Op, from expr.Expr) expr.Expr {
	target := l.resolve(n.operands[1].typ)
	class, toClass := target.(*model.Class)
	_, ofClass := from.Type().(*model.Class)
	if toClass {
		l.uses.Classes[class] = true
	}
	switch {
	case op == expr.AsType && toClass && ofClass:
		return &expr.TypeTest{Node: expr.Node{At: n.at, Of: target}, Op: op, Source: from, Target: target}
	case op == expr.AsType:
		return opaque(n.at, target)
	case !toClass || !ofClass && from.Type() != model.Any:
		return opaque(n.at, model.Boolean)
	}
	// An undefined value is of no class, where in OCL the test would be invalid.
	test := &expr.TypeTest{Node: expr.Node{At: n.at, Of: model.Boolean}, Op: op, Source: from, Target: target}
	return apply(n.at, model.Boolean, expr.And, repair.Test(expr.IsDefined, from), test)
}

// operation lowers a call of ATL's library, or of an operation that a metamodel declares.
func (l *lowerer) operation(n *node, from expr.Expr, arguments []expr.Expr) expr.Expr {
	text, of := n.name.text, from.Type()
	class, isObject := of.(*model.Class)
	switch {
	case text == "debug":
		return from
	case text == "refGetValue" || text == "eGet" || text == "eContents" || text == "eAllContents":
		l.uses.ReadNames["*"] = true
	case text == "refSetValue" || text == "refUnsetValue" || text == "refUnSetValue" || text == "eSet":
		l.uses.Reflects = true
		if len(arguments) > 0 && typeOfLiteral(n.operands[1].value) == model.String {
			l.uses.Assigned[unquoted(n.operands[1].at)] = true
		} else {
			l.uses.Assigned["*"] = true
		}
	case isObject && (text == "refImmediateComposite" || text == "eContainer"):
		return l.container(n, from, class)
	case text == "refImmediateComposite" || text == "eContainer":
		// Any containment may lead back from a value of an unknown type.
		l.uses.ReadNames["*"] = true
	case isObject && l.declaredOperation(n, class) != nil:
		return opaque(n.at, dynamic)
	case of == dynamic || of == model.Any:
		return untyped(n, from, arguments)
	}
	if kind, converts := model.KindNamed(text[min(2, len(text)):]); converts && text[:2] == "as" && !model.IsCollection(of) {
		return apply(n.at, model.CollectionOf(kind, of), expr.Convert, apply(n.at, model.CollectionOf(model.Set, of), expr.AsSingleton, from))
	}
	if result, differs := unmodelled[text]; differs && !model.IsCollection(of) {
		if result != dynamic {
			return unmodelledOn(n.at, result, append([]expr.Expr{from}, arguments...)...)
		}
		return opaque(n.at, result)
	}
	if spelling, differs := spellings[text]; differs {
		text = spelling
	}
	if _, isFeature := from.(*expr.Navigate); sequenceOperations[text] || isFeature && (text == "union" || text == "including") {
		from = asSequence(from)
	}
	call, known := ocl.StandardCall(text, from, arguments, n.at)
	switch {
	case call == nil && !known && unmodelled[text] == nil:
		l.missing(n, of, "operation")
	case call != nil && text == "indexOf":
		return unmodelledOn(n.at, model.Integer, from, apply(n.at, model.Boolean, expr.IsDefined, arguments[0]))
	case call == nil || text == "oclType":
	case text == "first" || text == "last":
		return choose(n.at, repair.Test(expr.IsEmpty, from), repair.Null, call)
	default:
		return call
	}
	return untyped(n, from, arguments)
}

// untyped stands for a call whose operands' types are not known. Its name may still tell the type of its result.
func untyped(n *node, from expr.Expr, arguments []expr.Expr) expr.Expr {
	switch n.name.text {
	case "oclIsUndefined":
		return apply(n.at, model.Boolean, expr.IsUndefined, from)
	case "isEmpty", "notEmpty", "includes", "excludes", "includesAll", "excludesAll", "startsWith", "endsWith":
		return opaque(n.at, model.Boolean)
	case "size", "count", "indexOf":
		return opaque(n.at, model.Integer)
	case "toString":
		return apply(n.at, model.String, expr.ToString, from)
	}
	// What these hold is known from their operands, even if its type is not.
	joins := map[string]expr.Op{"union": expr.Union, "including": expr.Including, "append": expr.Append, "prepend": expr.Prepend}
	if op, ok := joins[n.name.text]; ok && len(arguments) == 1 {
		return apply(n.at, dynamic, op, from, arguments[0])
	} else if n.name.text == "flatten" {
		return apply(n.at, dynamic, expr.Flatten, from)
	}
	return opaque(n.at, dynamic)
}

// declaredOperation finds an operation of a class or a descendant. Its body is Java, of which nothing is known.
func (l *lowerer) declaredOperation(n *node, class *model.Class) *model.Operation {
	for _, own := range class.Family() {
		if op := own.Operation(n.name.text); op != nil {
			l.report.Refer(n.name.at, op)
			return op
		}
	}
	return nil
}

// container spells the object that holds another out, as a choice among the compositions that it can be in.
func (l *lowerer) container(n *node, from expr.Expr, class *model.Class) expr.Expr {
	found := repair.Null
	for _, metamodel := range l.module.Sources {
		if metamodel.Model == nil {
			return opaque(n.at, dynamic)
		}
		for _, a := range metamodel.Model.Associations {
			if a.Kind == model.Composition && len(a.Ends) == 2 && model.Overlap(class, a.Ends[1].Class()) {
				whole := repair.Get(from, a.Ends[0])
				l.uses.Read[a.Ends[1]] = true
				l.uses.Classes[a.Ends[0].Class()] = true
				found = choose(n.at, repair.All(repair.IsKindOf(from, a.Ends[1].Class()), repair.Test(expr.IsDefined, whole)), whole, found)
			}
		}
	}
	if found == repair.Null || model.IsCollection(found.Type()) {
		return opaque(n.at, dynamic)
	}
	return found
}
