package analysis

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"umlls/analysis/check"
	"umlls/lang/notation"
)

// needsSeconds answers for a model once it has had as many seconds in one go as its name ends in.
func needsSeconds(p *check.Pass, subject notation.Subject) *check.Result {
	m := subject.(*notation.Model).Model
	needed, _ := time.ParseDuration(m.Name[1:] + "s")
	limited, cancel := p.Limit(p)
	defer cancel()
	verdict := check.Verdict{Subject: m.Name, At: m.At}
	select {
	case <-limited.Done():
	case <-time.After(needed):
	}
	if limited.Err() != nil {
		verdict.Reason = p.TimedOut()
	}
	verdict.Proved = verdict.Reason == ""
	return &check.Result{Answers: []check.Answer{{Verdict: verdict}}}
}

func TestABudgetServesTheEasyModelsBehindTheHardOnes(t *testing.T) {
	const spent = "the run's budget of 30s is spent; `umlls check --budget` raises it"
	const timedOut = "the solver needs more than 15s; --timeout, or the setting `timeout`, raises that limit"
	for models, want := range map[string]map[string]string{
		"a99 b99 c99 d2 e1": {"a99": spent, "b99": spent, "c99": spent, "d2": "proved", "e1": "proved"},
		"a99 b1":            {"a99": timedOut, "b1": "proved"},
	} {
		synctest.Test(t, func(t *testing.T) {
			w := newTimetable(t, models)
			w.checker.Analyzers = []*check.Analyzer{{Solve: needsSeconds}}
			budget := check.Budget{Total: 30 * time.Second, End: time.Now().Add(30 * time.Second)}
			solved, err := w.check().SolveWithin(t.Context(), check.Options{}, budget)
			if err != nil || time.Now().After(budget.End) {
				t.Fatalf("%v, after %v", err, time.Since(w.began))
			}
			got := map[string]string{}
			for _, verdict := range solved.Verdicts() {
				got[verdict.Subject] = verdict.Grounds()
			}
			if diff := cmp.Diff(want, got); diff != "" || solved.OverBudget != (want["a99"] == spent) {
				t.Errorf("over budget: %v\n%s", solved.OverBudget, diff)
			}
		})
	}
}

func TestABudgetNamesTheModelsThatItNeverReaches(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		// This analyzer heeds no limit.
		w := newTimetable(t, "a9 b9")
		budget := check.Budget{Total: time.Second, End: time.Now().Add(time.Second)}
		solved, err := w.check().SolveWithin(t.Context(), check.Options{}, budget)
		if err != nil {
			t.Fatal(err)
		}
		last := solved.Diagnostics()[len(solved.Diagnostics())-1]
		if len(w.events) != 1 || !solved.OverBudget || !strings.Contains(last.Message, "b9 is cut short, because the run's budget") {
			t.Errorf("after %v comes %q", w.events, last.Message)
		}
	})
}
