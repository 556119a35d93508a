package analysis_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"umlls/analysis"
	"umlls/lang/core/model"
	"umlls/lang/source"
)

// requirePlaced holds each diagnostic to having a message, and places that lie in their files.
func requirePlaced(t *testing.T, diagnostics []source.Diagnostic) {
	t.Helper()
	for _, d := range diagnostics {
		places := []source.Span{d.Span}
		for _, related := range d.Related {
			places = append(places, related.Span)
		}
		for _, fix := range d.Fixes {
			for _, edit := range fix.Edits {
				places = append(places, edit.Span)
			}
		}
		for _, at := range places {
			if d.Message == "" || !at.Known() || at.Start < 0 || at.Start > at.End || at.End > len(at.File.Text) {
				t.Fatalf("%q lies at %d to %d", d.Message, at.Start, at.End)
			}
		}
	}
}

func TestEveryPrefixOfAnExampleIsChecked(t *testing.T) {
	scripts, _ := filepath.Glob("../examples/*/*.soil")
	pairs := [][2]string{{farmModel + widerRules, fuzzScript}}
	for _, path := range scripts {
		script, _ := os.ReadFile(path)
		if text, err := os.ReadFile(path[:len(path)-len("soil")] + "use"); err == nil {
			pairs = append(pairs, [2]string{string(text), string(script)})
		}
	}
	for _, pair := range pairs {
		workspace := emptyWorkspace()
		for end := range len(pair[0]) {
			requirePlaced(t, checkPair(t, workspace, pair[0][:end], pair[1]).Diagnostics())
		}
		for end := range len(pair[1]) {
			requirePlaced(t, checkPair(t, workspace, pair[0], pair[1][:end]).Diagnostics())
		}
	}
}

const fuzzScript = "!create p : Barn\n!x := new Goat('g'); x.weight := 4\n!insert (p, x) into Keeps\n!p.feed(2)\n" +
	"!openter p feed(1)\n!opexit\nundo\n\\\n!while x.weight < 9 do\n x.weight := x.weight + 1 end\n.\n?p.load\n"

func FuzzModelAndScript(f *testing.F) {
	f.Add(farmModel+widerRules, fuzzScript)
	f.Add("model M dataType D operations D(n : Integer) end class A attributes d : D operations go() begin end "+
		"statemachines psm P states s : initial t [true] transitions s -> t {create} t -> t {[true] go()} end end "+
		"associationclass L between A[*] role l qualifier (k : Integer) A[0..1] role r ordered end",
		"!new A('a')\n!a.d := D(1)\n!a.go()\n!insert (a{1}, a) into L\n!destroy a")
	f.Fuzz(func(t *testing.T, text, script string) {
		// A script may rightly run until its limit, which would stall the search.
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		request := analysis.Request{Overlay: map[string]string{"m.use": text, "m.soil": script}, Editor: true}
		if snapshot, err := emptyWorkspace().Check(ctx, request); err == nil {
			requirePlaced(t, snapshot.Diagnostics())
		} else if ctx.Err() == nil {
			t.Fatal(err)
		}
	})
}

func FuzzExpression(f *testing.F) {
	for _, seed := range []string{
		"Set{1..3}->iterate(n; s : Real = 0 | s + n / 2).floor()", "let t = Tuple{a = 'x'} in t.a.substring(1, 1) = null",
		"p.animals->closure(young)->sortedBy(weight)->first().oclAsType(Goat)", "if * > 1 then Bag{null} else Bag{}->union(Set{2}) endif",
	} {
		f.Add(seed, true)
		f.Add(seed, false)
	}
	calculator, err := checkPair(f, emptyWorkspace(), farmModel, fuzzScript).Calculator(context.Background())
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, text string, standard bool) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		answer := calculator.Evaluate(ctx, "e", text, map[bool]model.Dialect{true: model.OCL, false: model.USE}[standard])
		requirePlaced(t, answer.Problems)
		if answer.Failed && len(answer.Problems) == 0 {
			t.Error("it failed without a message")
		}
	})
}
