package analysis_test

import (
	"slices"
	"strings"
	"testing"

	"umlls/analysis"
)

const teamRules = `import 'http://www.eclipse.org/uml2/5.0.0/UML'
context Property inv short: name.size() < 7
context Class inv extended: isAbstract implies Class.allInstances()->exists(c | c.general->includes(self))
`

func checkDesign(t *testing.T, w *analysis.Workspace, model, rules string) *analysis.Snapshot {
	t.Helper()
	snapshot, err := w.Check(t.Context(), analysis.Request{Editor: true, Overlay: map[string]string{"farm.use": model, "rules.ocl": rules}})
	if err != nil {
		t.Fatal(err)
	}
	return snapshot
}

func TestDesignRulesAreEvaluatedOnlyWhereAnEditIsRead(t *testing.T) {
	w, model, rules := emptyWorkspace(), farmModel, teamRules
	all := checkDesign(t, w, model, rules).Work.Rules
	for _, edit := range []struct {
		in       *string
		old, new string
		most     int
	}{
		{&model, "model Farm", "-- a comment\nmodel Farm", 0},
		{&model, "diet : Diet", "feeding : Diet", all / 4},
		{&model, "class Goat", "abstract class Goat", 2},
		{&rules, "< 7", "< 6", 9},
	} {
		*edit.in = strings.Replace(*edit.in, edit.old, edit.new, 1)
		got, fresh := checkDesign(t, w, model, rules), checkDesign(t, emptyWorkspace(), model, rules)
		if !slices.Equal(findings(got), findings(fresh)) {
			t.Errorf("after %q, got\n%v\nbut a fresh check gives\n%v", edit.new, findings(got), findings(fresh))
		}
		if got.Work.Rules > edit.most {
			t.Errorf("%q took %d of %d evaluations, and should take at most %d", edit.new, got.Work.Rules, all, edit.most)
		}
	}
}

func TestHoverInDesignRules(t *testing.T) {
	s, offset := checkDesign(t, emptyWorkspace(), farmModel, teamRules), strings.Index(teamRules, "general")
	if h := s.Hover("rules.ocl", offset); h == nil || !strings.HasPrefix(h.Signature, "Classifier::general : Set(Classifier)") {
		t.Errorf("the hover is %+v", h)
	}
	if _, to, found := s.Definition(s.File("rules.ocl").Span(offset, offset)); found {
		t.Errorf("the definition leads to %s, which no editor can open", to.File.Path)
	}
}
