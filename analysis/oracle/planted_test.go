package oracle_test

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"umlls/analysis"
	"umlls/analysis/check"
)

var (
	seeds     = flag.Int("seeds", 1, "how many models of each kind to try")
	firstSeed = flag.Int("first-seed", 0, "the seed of the first model")
	most      = flag.Int("members", 0, "the most members that a planted witness takes, from 5; 0 leaves that to each kind")
	patience  = flag.Duration("patience", time.Minute, "the time for a verdict that must be reached")
)

// briefly is the time for a verdict that may stay open. Where no proof is found, the search uses all of it.
const briefly = 2 * time.Second

// eachQuestion runs a subtest for each kind of question and each seed.
func eachQuestion(t *testing.T, kinds []kind, most int, reachable bool, test func(*testing.T, question)) {
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		for i, kind := range kinds {
			g := newGenerator(seed*len(kinds)+i, cmp.Or(most, kind.most), reachable)
			t.Run(fmt.Sprintf("%s/seed %d/%d members", kind.name, seed, g.members), func(t *testing.T) { test(t, kind.write(g)) })
		}
	}
}

func (q question) verdict(ctx context.Context, t testing.TB, timeout time.Duration) check.Verdict {
	snapshot, err := analysis.NewWorkspace(fstest.MapFS{}).Check(ctx, analysis.Request{Overlay: q.files, NoDesignRules: true})
	if err != nil {
		t.Fatal(err)
	}
	solved, err := snapshot.Solve(ctx, check.Options{Timeout: timeout, DeferFixes: true})
	if err != nil {
		t.Fatal(err)
	}
	for _, v := range solved.Verdicts() {
		if strings.HasSuffix(v.Subject, q.subject) {
			return v
		}
	}
	t.Fatalf("%s has no verdict: %v\n%v", q.subject, solved.Diagnostics(), q.files)
	return check.Verdict{}
}

func TestAPlantedWitnessIsFound(t *testing.T) {
	all := slices.Clone(kinds)
	for _, argued := range arguments {
		all = append(all, argued.kind)
	}
	eachQuestion(t, all, *most, true, func(t *testing.T, q question) {
		if v := q.verdict(t.Context(), t, *patience); v.Verdict != q.reached {
			t.Errorf("%s is %s (%s), but must be %s\n%v", v.Subject, v.Verdict, v.Grounds(), q.reached, q.files)
		}
	})
}

func TestEachArgumentGivesItsProof(t *testing.T) {
	for _, argued := range arguments {
		eachQuestion(t, []kind{argued.kind}, *most, false, func(t *testing.T, q question) {
			v := q.verdict(t.Context(), t, *patience)
			if v.Verdict != q.missed || !strings.Contains(strings.Join(v.Arguments, "\n"), argued.words) {
				t.Errorf("%s is %s (%s) by %q, but must be %s by %q\n%v", v.Subject, v.Verdict, v.Grounds(), v.Arguments, q.missed, argued.words, q.files)
			}
		})
	}
}

// An answer that takes a proof may stay open, but must not be another.
func TestATotalOutOfReachGivesNoWrongVerdict(t *testing.T) {
	proved := 0
	eachQuestion(t, kinds, *most, false, func(t *testing.T, q question) {
		switch v := q.verdict(t.Context(), t, briefly); {
		case v.Verdict == q.missed:
			proved++
		case v.Proved:
			t.Errorf("%s is %s, but must be %s\n%v", v.Subject, v.Verdict, q.missed, q.files)
		default:
			t.Logf("%s is only %s (%s)", v.Subject, v.Verdict, v.Grounds())
		}
	})
	if proved == 0 {
		t.Error("nothing was proved")
	}
}
