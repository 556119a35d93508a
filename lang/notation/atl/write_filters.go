package atl

import (
	"fmt"
	"slices"
	"strings"

	"umlls/lang/core/expr"
	"umlls/lang/core/mapping"
	"umlls/lang/core/model"
	"umlls/lang/core/repair"
	"umlls/lang/scan"
	"umlls/lang/source"
)

// tighten adds a condition to the filter of a matched rule. The condition must bind tighter than `and`.
// If it has operands that may be undefined, a second fix tests them first.
func (w *Writer) tighten(r *mapping.Rule, condition string, optional ...string) []source.Fix {
	syntax := w.syntaxOf(r)
	if syntax == nil || r.Kind != mapping.Matched {
		return nil
	}
	add := func(text string) []source.Edit {
		if syntax.filter == nil {
			return []source.Edit{{Span: syntax.inputsEnd, Text: " (" + text + ")"}}
		}
		// The logical operators bind equally and from the left, so the old filter needs no brackets.
		return []source.Edit{repair.Insertion(w.unit.File, syntax.filter.at.End, " and "+text)}
	}
	title := fmt.Sprintf("Add `%s` to the filter of %s", source.Shorten(condition, 60), r.Name)
	fixes := []source.Fix{{Title: title, Edits: add(condition)}}
	var tested, names []string
	for _, operand := range optional {
		if !slices.Contains(tested, operand) {
			tested = append(tested, operand)
			names = append(names, "`"+source.Shorten(operand, 40)+"`")
		}
	}
	if len(tested) > 0 {
		title += ", and leave out the matches with no " + source.List(names, "or", 3)
		fixes = append(fixes, source.Fix{Title: title, Edits: add(w.guarded(condition, tested))})
	}
	return fixes
}

// rewritten gives some code on one line. replace gives the text for the name that starts some tokens, and how many it covers.
func rewritten(at source.Span, replace func(*scan.Tokens) (string, int)) string {
	var out strings.Builder
	for tokens := lexicon.Tokens(at.Text()); !tokens.Peek().EOF(); {
		before := scan.Last(tokens)
		if out.Len() > 0 && scan.RangeOf(before).End < tokens.Peek().Pos.Offset {
			out.WriteByte(' ')
		}
		text := tokens.Peek().Value
		length := 1
		if replace != nil && before.Value != "." && before.Value != "!" {
			if other, covered := replace(tokens); covered > 0 {
				text = other
				length = covered
			}
		}
		out.WriteString(text)
		for range length {
			tokens.Next()
		}
	}
	return out.String()
}

// operand writes a binding's value so that a dot can follow it.
func (w *Writer) operand(r *mapping.Rule, b *mapping.Binding) string {
	if syntax := w.syntaxOf(r); syntax != nil {
		for _, e := range syntax.elements {
			for _, own := range e.bindings {
				if own.feature.at.Start != b.At.Start {
					continue
				} else if readsTargets(b.Value) {
					return ""
				} else if kind := own.value.kind; kind == operatorNode || kind == letNode || kind == ifNode {
					return "(" + rewritten(own.value.at, nil) + ")"
				}
				return rewritten(own.value.at, nil)
			}
		}
	}
	return ""
}

// readsTargets reports whether a value needs what rules make, of which there is nothing yet when a filter runs.
func readsTargets(e expr.Expr) (reads bool) {
	expr.Walk(e, func(part expr.Expr) {
		switch part.(type) {
		case *mapping.Lookup, *mapping.RuleCall:
			reads = true
		}
	})
	return reads
}

// Require makes a rule match only where a binding has a value.
func (w *Writer) Require(r *mapping.Rule, b *mapping.Binding) []source.Fix {
	switch text := w.operand(r, b); {
	case text == "":
		return nil
	case model.IsCollection(b.Value.Type()):
		return w.tighten(r, text+"->notEmpty()", optionalOperands(b.Value)...)
	default:
		return w.tighten(r, isDefined(text), optionalOperands(b.Value)...)
	}
}

// RequireDefined makes a rule match only where some code in its body has a value.
func (w *Writer) RequireDefined(r *mapping.Rule, code source.Span) []source.Fix {
	if !code.Known() {
		return nil
	}
	operand := rewritten(code, nil)
	fixes := w.tighten(r, isDefined(operand))
	around := codeAround(r, code)
	if around == nil {
		return fixes
	}
	// The same code may go on to stop at another operand.
	all := optionalOperands(around)
	last := len(all) - 1
	if slices.ContainsFunc(all, func(other string) bool { return other != operand }) {
		fixes = append(fixes, w.tighten(r, isDefined(all[last]), all[:last]...)...)
	}
	return fixes
}

// Exclude makes a rule leave alone what a rival matches.
func (w *Writer) Exclude(r, rival *mapping.Rule) []source.Fix {
	theirs := w.syntaxOf(rival)
	if theirs == nil || len(r.Inputs) != 1 || len(theirs.inputs) != 1 {
		return nil
	}
	own := quoted(r.Inputs[0].Name)
	test := own + ".oclIsKindOf(" + theirs.inputs[0].typ.at.Text() + ")"
	narrower := !model.Conforms(r.Inputs[0].Type, rival.Inputs[0].Type)
	if theirs.filter == nil {
		if !narrower {
			return nil
		}
		return w.tighten(r, "not "+test)
	}
	filter := rewritten(theirs.filter.at, func(tokens *scan.Tokens) (string, int) {
		if tokens.Peek().Value == rival.Inputs[0].Name {
			return own, 1
		}
		return "", 0
	})
	kept, negated := strings.CutPrefix(filter, "not ")
	if negated && !narrower && theirs.filter.name.text == "not" && theirs.filter.operands[0].kind != operatorNode {
		return w.tighten(r, kept)
	}
	if narrower {
		// ATL evaluates both sides of an `and`.
		filter = "if " + test + " then " + filter + " else false endif"
	}
	return w.tighten(r, "not ("+filter+")")
}

// Guarantee makes a rule match only where an element meets an invariant, with each attribute in it replaced by its binding.
func (w *Writer) Guarantee(r *mapping.Rule, e *mapping.Element, invariant *model.Invariant) []source.Fix {
	values := map[string]string{}
	var optional []string
	strict := strictOperands(invariant.Code.Expr)
	for _, b := range e.Bindings {
		if b.Feature.Association != nil {
			continue
		}
		text := w.operand(r, b)
		values[b.Feature.Name] = text
		isFeature := func(x expr.Expr) bool {
			read, ok := x.(*expr.Attribute)
			return ok && read.Property == b.Feature
		}
		expr.Walk(invariant.Code.Expr, func(x expr.Expr) {
			if isFeature(x) {
				optional = append(optional, optionalOperands(b.Value)...)
			}
		})
		if text != "" && slices.ContainsFunc(strict, isFeature) && mayBeUndefined(b.Value, nil) {
			optional = append(optional, text)
		}
	}
	condition := rewritten(repair.Balanced(invariant.Code.Expr.Span()), func(tokens *scan.Tokens) (string, int) {
		if text := values[scan.Ahead(tokens, 2).Value]; tokens.Peek().Value == "self" && text != "" {
			return text, 3
		} else if text := values[tokens.Peek().Value]; text != "" {
			return text, 1
		}
		return "", 0
	})
	if apply, ok := invariant.Code.Expr.(*expr.Apply); ok && apply.Op <= expr.Implies {
		condition = "(" + condition + ")"
	}
	return w.tighten(r, condition, optional...)
}
