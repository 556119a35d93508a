package analysis

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"umlls/analysis/check"
	"umlls/lang/notation"
	"umlls/lang/source"
)

// timetable is a workspace on synctest's clock. Its analyzer takes as many seconds as the name of a model ends in.
type timetable struct {
	*testing.T
	checker *check.Checker
	texts   map[string]string
	began   time.Time

	mutex  sync.Mutex
	events []string
}

func newTimetable(t *testing.T, models string) *timetable {
	w := &timetable{T: t, texts: map[string]string{}, began: time.Now()}
	for name := range strings.FieldsSeq(models) {
		w.texts[name[:1]+".use"] = "model " + name + "\nclass C end\n"
	}
	w.checker = &check.Checker{Project: newProject(fstest.MapFS{}), Analyzers: []*check.Analyzer{{Solve: w.analyze}}}
	return w
}

func (w *timetable) analyze(p *check.Pass, subject notation.Subject) *check.Result {
	m := subject.(*notation.Model).Model
	seconds, _ := time.ParseDuration(m.Name[1:] + "s")
	start := time.Since(w.began)
	outcome := "done"
	select {
	case <-p.Done():
		outcome = "stopped"
	case <-time.After(seconds):
	}
	w.note(fmt.Sprintf("%s %v-%v %s", m.Name, start.Seconds(), time.Since(w.began).Seconds(), outcome))
	return &check.Result{Diagnostics: []source.Diagnostic{check.Undecided(m.At, m.Name, "an answer")}}
}

func (w *timetable) note(event string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.events = append(w.events, event)
}

func (w *timetable) check() *check.Snapshot {
	request := Request{Overlay: w.texts, Editor: true}
	for path := range w.texts {
		request.Paths = append(request.Paths, path)
	}
	snapshot, err := w.checker.Check(w.Context(), request)
	if err != nil {
		w.Fatal(err)
	}
	return snapshot
}

// solveFor waits for the solver as an editor does, until the user's next edit.
func (w *timetable) solveFor(seconds time.Duration, open ...string) *check.Snapshot {
	ctx, cancel := context.WithTimeout(w.Context(), seconds*time.Second)
	defer cancel()
	checked := w.check()
	schedule := &check.Schedule{Open: open, ShortTry: 2 * time.Second, Background: w.Context()}
	if solved, err := checked.Solve(ctx, check.Options{Schedule: schedule}); err == nil {
		return solved
	}
	return checked
}

func (w *timetable) want(events ...string) {
	w.Helper()
	synctest.Wait()
	if diff := cmp.Diff(events, w.events); diff != "" {
		w.Errorf("-want +got:\n%s", diff)
	}
}

func (w *timetable) wantAnswers(s *check.Snapshot, want string) {
	w.Helper()
	var names []string
	for _, d := range s.WithEarlierAnswers().Diagnostics() {
		names = append(names, d.Subject)
	}
	if got := strings.Join(names, " "); got != want {
		w.Errorf("there are answers for %q, want %q", got, want)
	}
}

func TestWithoutAScheduleEachSubjectHasAllItsTimeInTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newTimetable(t, "a10 b1")
		solved, _ := w.check().Solve(t.Context(), check.Options{})
		w.want("a10 0-10 done", "b1 10-11 done")
		w.wantAnswers(solved, "a10 b1")
	})
}

func TestOpenFilesComeFirstAndShortTriesBeforeLongOnes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newTimetable(t, "a10 b1 y1 z1")
		w.wantAnswers(w.solveFor(6, "z.use", "y.use"), "b1 y1 z1")
		w.wantAnswers(w.solveFor(99), "a10 b1 y1 z1")
		w.want("z1 0-1 done", "y1 1-2 done", "a10 2-4 stopped", "b1 4-5 done", "a10 5-15 done")
	})
}

func TestAHardFileInFrontIsNotStoppedAndHoldsNothingUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newTimetable(t, "a1 z10")
		w.solveFor(99, "z.use")
		w.want("a1 2-3 done", "z10 0-10 done")
	})
}

func TestAnEditStopsOnlyTheWorkThatItTouches(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newTimetable(t, "a10 z1")
		before := w.solveFor(4, "z.use")
		before.Outdate("z.use")
		w.texts["z.use"] = "model z30\nclass C end\n"
		before = w.solveFor(3, "z.use")

		before.Outdate("z.use")
		w.texts["z.use"] += "-- the user goes on typing\n"
		time.Sleep(20 * time.Second)
		w.wantAnswers(w.check(), "a10")
		w.want("z1 0-1 done", "z30 4-7 stopped", "a10 1-11 done")
	})
}

func TestAnEditToAScriptKeepsTheWorkOnItsModel(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newTimetable(t, "a1 m10")
		w.texts["m.soil"] = "!new C('one')\n"
		w.solveFor(5, "m.soil").Outdate("m.soil")
		w.texts["m.soil"] += "!new C('two')\n"
		w.wantAnswers(w.solveFor(99, "m.soil"), "a1 m10")
		w.want("a1 2-3 done", "m10 0-10 done")
	})
}

func TestALongTrySharesEachAnalyzersResult(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newTimetable(t, "a3")
		endless := func(p *check.Pass, _ notation.Subject) *check.Result {
			<-p.Done()
			return nil
		}
		w.checker.Analyzers = append(w.checker.Analyzers, &check.Analyzer{Solve: endless})
		w.wantAnswers(w.solveFor(4, "a.use"), "a3")
	})
}

func TestAPanicInAnAnalyzerReachesTheCallerOfSolve(t *testing.T) {
	w := newTimetable(t, "a1")
	w.checker.Analyzers[0].Solve = func(*check.Pass, notation.Subject) *check.Result { panic("boom") }
	defer func() {
		if caught := fmt.Sprint(recover()); !strings.Contains(caught, "boom") {
			t.Errorf("caught %s", caught)
		}
	}()
	w.solveFor(99)
}
