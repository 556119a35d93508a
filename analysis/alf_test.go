package analysis_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"umlls/analysis"
	"umlls/analysis/engine/interpret"
	"umlls/lang/core/action"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/state"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

const (
	hiveUnit = `private import Alf::Library::PrimitiveBehaviors::IntegerFunctions::Max;
package Hive {
  public enum Job { nurse, forager }
  public datatype Spot { public x: Integer; public y: Real[0..1]; }
  public class Bee {
    public job: Job = Job::nurse;
    public load: Integer;
    public seen: Spot[*] sequence;
    @Create public Bee(in load: Integer) { this.load = Max(load, 0x0); }
    public visit(in at: Spot, out count: Integer) { this.seen->add(at); count = this.seen->size(); this.seen[1].x = 2; }
  }
  public class Queen specializes Bee { @Create public Queen() { super(1); } }
  public active class Comb {
    public receive signal Swarm { public size: Integer; }
  } do {
    //@parallel
    { accept (s: Swarm) { n = (Integer)s.size ?? 0; } }
  }
  public class Box<T specializes Bee> { public all: List<T> = new List<T>(); }
  public assoc Tends { public comb: Comb[0..1]; public bees: compose Bee[*] ordered; }
  public activity tally(in bees: Bee[*]): Integer {
    total = 0;
    for (Bee b: bees, i in 1..9) { if (b instanceof Queen) { break; } or if (i > 2) { total += b.load; } else { b.visit(new Spot(1, null), n); } }
    switch (bees[1].job) { case nurse: total++; default: while (total > 0) { --total; } }
    return bees->select b (b.load > 1)->collect b (b.load)->reduce Max ?? total;
  }
}
`
	hiveSheet = `context Bee
activity unload(in by: Integer): Integer { self.load = self.load - by; return self.load; }
activity join(in others: Bee[*]) {
  for (i in 1..others->size()) { if (others->exists(o | o.load = 1)) { others[i].comb = self.comb; } }
}
activity crown() { classify self to Queen; WriteLine("long live"); }
activity alarm() {
  self.comb.Swarm(3);
  //@parallel
  { self.load = 0; }
}
`
	hiveDocument = "context Bee inv light: load < 10\ndef: idle : Boolean = load = 0\ncontext Bee::unload(by : Integer) : Integer pre some: by > 0\n"
)

func checkHive(t *testing.T, w *analysis.Workspace, unit, sheet, document string) *analysis.Snapshot {
	t.Helper()
	snapshot, err := w.Check(t.Context(), analysis.Request{
		Overlay: map[string]string{"Hive.alf": unit, "work.alf": sheet, "Hive.ocl": document}, Editor: true,
	})
	if err != nil {
		t.Fatal(err)
	}
	requirePlaced(t, snapshot.Diagnostics())
	return snapshot
}

// faults leaves out the note that the template is skipped.
func faults(s *analysis.Snapshot) []source.Diagnostic {
	return slices.DeleteFunc(slices.Clone(s.Diagnostics()), source.Diagnostic.IsSkipNote)
}

func hiveModel(t *testing.T, snapshot *analysis.Snapshot) *model.Model {
	t.Helper()
	subject, err := snapshot.Subject()
	if err != nil || len(faults(snapshot)) > 0 {
		t.Fatal(err, findings(snapshot))
	}
	return subject.Model
}

func TestAnEditParsesOnlyItsOwnActivity(t *testing.T) {
	w := emptyWorkspace()
	first := hiveModel(t, checkHive(t, w, hiveUnit, hiveSheet, hiveDocument))
	if again := checkHive(t, w, hiveUnit, hiveSheet, hiveDocument); hiveModel(t, again) != first || again.Work.Parsed != 0 {
		t.Errorf("unchanged files gave a new model, or %d texts were parsed", again.Work.Parsed)
	}
	if edited := checkHive(t, w, hiveUnit, strings.Replace(hiveSheet, "- by", "- 2 * by", 1), hiveDocument); edited.Work.Parsed != 1 {
		t.Errorf("%d texts were parsed, not 1", edited.Work.Parsed)
	}
}

func TestAlfNamesLeadToTheirDeclarations(t *testing.T) {
	snapshot := checkHive(t, emptyWorkspace(), hiveUnit, hiveSheet, hiveDocument)
	for use, want := range map[string]string{"load - by": "Bee::load: Integer",
		"comb; }": "Tends::comb: Comb[0..1]", "Queen;": "class Queen specializes Bee"} {
		offset := strings.Index(hiveSheet, use) + 1
		if hover := snapshot.Hover("work.alf", offset); hover == nil || hover.Signature != want {
			t.Errorf("the hover on %q is %+v, not %q", use, hover, want)
		}
		if from, to, ok := snapshot.Definition(snapshot.File("work.alf").Span(offset, offset)); !ok ||
			to.File.Path != "Hive.alf" || to.Text() != from.Text() {
			t.Errorf("%q leads to %q", use, to.Text())
		}
	}
	offset := strings.Index(hiveSheet, "WriteLine") + 1
	if _, _, ok := snapshot.Definition(snapshot.File("work.alf").Span(offset, offset)); ok || snapshot.Hover("work.alf", offset) == nil {
		t.Error("a name of the library must have a hover, and no place to go to")
	}
}

func TestALoopThatOnlyIndexesWalksTheSequence(t *testing.T) {
	join := hiveModel(t, checkHive(t, emptyWorkspace(), hiveUnit, hiveSheet, hiveDocument)).Types["Bee"].(*model.Class).Operation("join")
	loop := join.Body.Stmt.(*action.Block).Stmts[0].(*action.For)
	if over, ok := loop.Source.(*expr.Var); !ok || over.Variable != join.Parameters[0] {
		t.Errorf("the loop runs through %s", loop.Source.Span().Text())
	}
	links := 0
	action.Walk(loop, func(s action.Stmt) {
		if _, ok := s.(*action.Link); ok && s.Span().Text() == "others[i].comb = self.comb;" {
			links++
		}
	})
	if links != 1 || join.ParametersAt.Text() != "in others: Bee[*]" ||
		!strings.HasPrefix(join.Whole.Text(), "activity join") || join.Body.At.End != join.Whole.End {
		t.Errorf("%d links, in %q", links, join.Whole.Text())
	}
}

func TestReplayLeavesItsStateAsItWas(t *testing.T) {
	m := hiveModel(t, checkHive(t, emptyWorkspace(), hiveUnit, hiveSheet, hiveDocument))
	bee, queen, before := m.Types["Bee"].(*model.Class), m.Types["Queen"].(*model.Class), state.New()
	b, load := before.Create(bee, "b", m.At), bee.Attribute("load")
	before.Set(b, load, value.Int(5), m.At)
	replay := func(name string, arguments ...value.Value) (interpret.Outcome, source.Code) {
		outcome, err := interpret.Replay(t.Context(), before, bee.Operation(name), b, arguments)
		if stopped, ok := errors.AsType[*interpret.Stopped](err); ok {
			return outcome, stopped.Code
		}
		return outcome, ""
	}
	if after, code := replay("unload", value.Int(2)); code != "" ||
		after.Result != value.Int(3) || after.State.Value(b, load) != value.Int(3) {
		t.Errorf("unload(2) gave %v, %s", after.Result, code)
	}
	if after, code := replay("crown"); code != "" || !after.State.Extent(queen).Has(b) {
		t.Errorf("crown() made no queen: %s", code)
	}
	if _, code := replay("unload", value.Int(0)); code != source.PreconditionViolated {
		t.Errorf("unload(0) stopped with %q", code)
	}
	if _, code := replay("alarm"); code != source.CommandFailed {
		t.Errorf("a run through a parallel block stopped with %q", code)
	}
	if before.Value(b, load) != value.Int(5) || before.IsKindOf(b, queen) {
		t.Error("the state before has changed")
	}
}

func TestAlfWithAWordMissingOrCutShort(t *testing.T) {
	w, texts := emptyWorkspace(), [3]string{hiveUnit, hiveSheet, hiveDocument}
	for i, text := range texts {
		for cut := 0; cut < len(text); cut += 2 {
			for _, rest := range []string{"", text[cut+max(1, strings.IndexAny(text[cut:], " ;(\n")):]} {
				edited := texts
				edited[i] = text[:cut] + rest
				checkHive(t, w, edited[0], edited[1], edited[2])
			}
		}
	}
}

func TestDeepAlfIsRefused(t *testing.T) {
	for _, body := range []string{
		strings.Repeat("{", 5000), "x = " + strings.Repeat("(", 5000) + "1;", "x = " + strings.Repeat("!", 5000) + "true;",
		"x = 1" + strings.Repeat(" + 1", 20_000) + ";", "let x: " + strings.Repeat("Set<", 5000) + ";",
	} {
		found := faults(checkHive(t, emptyWorkspace(), hiveUnit, "context Bee\nactivity deep() { "+body+" }", ""))
		if len(found) != 1 || found[0].Code != source.Limit {
			t.Errorf("%.20s... gave %.300v", body, found)
		}
	}
}

func FuzzAlf(f *testing.F) {
	f.Add(hiveUnit, hiveSheet, hiveDocument)
	f.Fuzz(func(t *testing.T, unit, sheet, document string) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		script := "!new Bee('b')\n!b.load := 3\n!b.unload(1)\n!b.join(Set{b})\n!b.crown()\n"
		request := analysis.Request{
			Overlay: map[string]string{"Hive.alf": unit, "work.alf": sheet, "Hive.ocl": document, "Hive.soil": script},
			Editor:  true,
		}
		if snapshot, err := emptyWorkspace().Check(ctx, request); err == nil {
			requirePlaced(t, snapshot.Diagnostics())
		} else if ctx.Err() == nil {
			t.Fatal(err)
		}
	})
}
