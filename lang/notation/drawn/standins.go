package drawn

import (
	"regexp"
	"slices"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/notation"
	"umlls/lang/notation/ocl"
	"umlls/lang/source"
)

// standIns holds the members whose types a diagram leaves open, so that String or OclAny stands in for those.
// Each name has the reason to pass over OCL that needs to know more.
type standIns map[string]string

var (
	saysText = NewPattern(`(?i)\b(?:string|str|char|character|text|varchar)\b`)
	// blamesStandIn fits the messages that another type could end.
	blamesStandIn = regexp.MustCompile(`\b(?:String|OclAny)\b`)
	// isoDate fits the dates and times whose order is that of their texts.
	isoDate = NewPattern(`^["']?(?:\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d)?)?|\d\d:\d\d(?::\d\d)?)["']?$`)
)

func (s standIns) note(member Member, t model.Type) {
	switch held := model.MemberOf(t); {
	case held == model.Any && member.Type.Name == "":
		s[member.Name] = "the diagram gives `" + member.Name + "` no type"
	case held == model.Any || held == model.String && !saysText.Fits(member.Type.Name):
		s[member.Name] = "it knows nothing of the type `" + source.Shorten(member.Type.Name, 40) + "` of `" + member.Name + "`"
	}
}

// reasonIn gives the reason of the first stand-in that a text names, or "".
func (s standIns) reasonIn(text string) string {
	for tokens := ocl.Lexicon.Tokens(text); !tokens.Peek().EOF(); {
		if reason := s[tokens.Next().Value]; reason != "" {
			return reason
		}
	}
	return ""
}

// excuse passes over the code whose types fail only for a stand-in: `fee > 0` is no mistake if fee is Money.
func (s standIns) excuse(m *notation.Model) {
	var codes []namedCode
	for i := range m.Report.Diagnostics {
		d := &m.Report.Diagnostics[i]
		if d.Code != source.Type && d.Code != source.Unresolved || !blamesStandIn.MatchString(d.Message) {
			continue
		}
		if codes == nil {
			codes = codesOf(m.Model)
		}
		found := slices.IndexFunc(codes, func(c namedCode) bool {
			whole, at := c.Expr.Span().Outer(), d.Span.Outer()
			return whole.File == at.File && whole.Touches(at.Start)
		})
		if found < 0 {
			continue
		}
		// The nearer that a name is to the finding, the likelier it is the reason.
		code := codes[found]
		if reason := s.reasonIn(d.Span.Text() + " " + code.Expr.Span().Text() + " " + code.of); reason != "" {
			*d = source.Warningf(d.Span, source.Unsupported, "umlls does not check this, because %s", reason)
			code.Broken, m.Model.Faulty = true, true
		}
	}
}

// ordered finds the stand-ins that some code compares by `<` or the like.
func (s standIns) ordered(m *model.Model) map[*model.Property]bool {
	found := map[*model.Property]bool{}
	note := func(e expr.Expr) {
		if read, ok := e.(*expr.Attribute); ok && s[read.Property.Name] != "" && model.MemberOf(read.Type()) == model.String {
			found[read.Property] = true
		}
	}
	for _, code := range codesOf(m) {
		expr.Walk(code.Expr, func(e expr.Expr) {
			if apply, ok := e.(*expr.Apply); ok && expr.Less <= apply.Op && apply.Op <= expr.GreaterOrEqual {
				expr.Walk(apply, note)
			}
		})
	}
	return found
}

// namedCode is code with the name of the member that it belongs to, if any.
type namedCode struct {
	*model.Code
	of string
}

// codesOf lists the OCL of a model, with the helpers that it calls.
func codesOf(m *model.Model) (codes []namedCode) {
	add := func(code *model.Code, of string) {
		if code == nil || code.Expr == nil {
			return
		}
		for _, reached := range expr.Reach(code) {
			if reached.Expr != nil && reached.Expr.Span().Known() {
				codes = append(codes, namedCode{reached, of})
			}
		}
	}
	for _, invariant := range m.Invariants {
		add(invariant.Code, "")
	}
	for _, class := range m.Classes {
		for _, p := range class.Attributes {
			add(p.Derive, p.Name)
			add(p.Init, p.Name)
		}
	}
	for _, op := range m.Operations() {
		add(op.Query, op.Name)
		for _, condition := range slices.Concat(op.Pre, op.Post) {
			add(condition.Code, op.Name)
		}
	}
	return codes
}
