package analysis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"umlls/analysis/analyzers/consistency"
	"umlls/analysis/analyzers/executability"
	"umlls/lang/core/model"
	"umlls/lang/core/state"
	"umlls/lang/core/value"
	"umlls/lang/parallel"
	"umlls/lang/source"
)

// Verdict is the answer to one question about a model or an operation.
type Verdict struct {
	// Kind is "consistency", "executability", "ref1" or "ref2".
	Kind, Subject, Verdict string
	// At is the subject's name in its declaration.
	At source.Span
	// Proved says that the verdict holds for states of any size. Else Bounds, if set, holds the most objects of each class that were tried.
	Proved bool
	Bounds map[string]int
	// Scope, for a rule that passes Ref1, is how many further objects of each class were tried around it.
	Scope int
	// Reason says why the verdict is "unknown".
	Reason string
}

// Basis is "proof" or "bounded".
func (v Verdict) Basis() string {
	if v.Proved {
		return "proof"
	}
	return "bounded"
}

// Grounds says in a few words what the verdict rests on, or why it is "unknown".
func (v Verdict) Grounds() string {
	switch {
	case v.Reason != "":
		return v.Reason
	case v.Proved:
		return "proved"
	case v.Scope > 0:
		return fmt.Sprint("up to scope ", v.Scope)
	}
	return "within bounds"
}

// DefaultTimeout is how long the solver may work on one question.
const DefaultTimeout = 15 * time.Second

// SolveOptions steers the slow pass.
type SolveOptions struct {
	// Timeout is the time for one verdict; 0 means DefaultTimeout.
	Timeout time.Duration
	// oneFix asks for a fix of only one finding of each operation.
	oneFix bool
	// Hasty leaves the repair of a refinement rule to Snapshot.Fixes, and spends less on hints, so that verdicts come sooner.
	Hasty bool
	// Redundant asks for the invariants that the others imply.
	Redundant bool
	// Scope is how many objects of each class may be added to a refinement rule; 0 means DefaultScope.
	Scope int
	// TimeoutGiven and ScopeGiven say that the user asked for these on the command line, so no setting overrules them.
	TimeoutGiven, ScopeGiven bool
	// Progress, if set, hears of each model before the work on it starts.
	Progress func(subject string, done, total int)
}

func (o SolveOptions) timeout() time.Duration {
	if o.Timeout <= 0 {
		return DefaultTimeout
	}
	return o.Timeout
}

// timedOut is the reason for a verdict that more time might settle.
func (o SolveOptions) timedOut() string {
	return fmt.Sprintf("the solver needs more than %s; `umlls check --timeout` raises that limit", o.timeout())
}

// solverMemory is what one slow pass leaves to the next, by the path of each model.
type solverMemory struct {
	mutex  sync.Mutex // held for the length of a pass
	models map[string]*solvedModel
}

// solvedModel is what is remembered of one model.
type solvedModel struct {
	// result is for the version decided. A time-out is kept too, so that a hard model does not hold up each edit to another file.
	decided *loadedModel
	timeout time.Duration
	result  *consistency.Result
	// inhabited holds the classes that the workspace's own states had objects of.
	inhabited map[*model.Class]bool
	repairs   knownRepairs
	answers   consistency.Cache

	operations executability.Cache
}

// Solve adds the solver's verdicts and diagnostics, with the default options. It fails only if the context ends.
func (s *Snapshot) Solve(ctx context.Context, progress func(subject string, done, total int)) (*Snapshot, error) {
	return s.SolveWith(ctx, SolveOptions{Progress: progress})
}

// SolveWith gives a new snapshot with the solver's verdicts and diagnostics added. It fails only if the context ends.
func (s *Snapshot) SolveWith(ctx context.Context, options SolveOptions) (*Snapshot, error) {
	memory := cmp.Or(s.solver, &solverMemory{})
	memory.mutex.Lock()
	defer memory.mutex.Unlock()
	solved := *s
	solved.Solved = true
	solved.Diagnostics, solved.Verdicts = slices.Clone(s.found), slices.Clone(s.Verdicts)
	if memory.models == nil {
		memory.models = map[string]*solvedModel{}
	}
	maps.DeleteFunc(memory.models, func(path string, _ *solvedModel) bool { return s.File(path) == nil })
	for i, loaded := range s.models {
		if options.Progress != nil {
			options.Progress(loaded.model.Name, i, len(s.models))
		}
		if memory.models[loaded.file.Path] == nil {
			memory.models[loaded.file.Path] = &solvedModel{}
		}
		solved.solveModel(ctx, loaded, memory.models[loaded.file.Path], options.under(s.settingsOf(loaded.file)))
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	for i, asked := range s.studies {
		if options.Progress != nil {
			options.Progress(asked.file.Name(), i, len(s.studies))
		}
		if solved.solveStudy(ctx, asked, options.under(s.settingsOf(asked.file))); ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	solved.Diagnostics = source.Sorted(solved.Diagnostics)
	if options.Redundant {
		solved.present(afterRedundancy)
	} else {
		solved.present(afterSolving)
	}
	return &solved, nil
}

// solveModel adds to a snapshot that no one else has yet.
func (s *Snapshot) solveModel(ctx context.Context, loaded *loadedModel, remembered *solvedModel, options SolveOptions) {
	var ofClasses Snapshot
	witnesses := s.validStates(loaded)
	parallel.Do(
		func() { s.solveOperations(ctx, loaded, remembered, options) },
		func() { ofClasses.solveConsistency(ctx, loaded, remembered, witnesses, options) },
	)
	s.Work.Solved += ofClasses.Work.Solved
	s.counts = slices.Concat(s.counts, ofClasses.counts)
	s.Diagnostics = append(s.Diagnostics, ofClasses.Diagnostics...)
	// The models' verdicts go before those of operations.
	first := slices.IndexFunc(s.Verdicts, func(v Verdict) bool { return v.Kind != "consistency" })
	if first < 0 {
		first = len(s.Verdicts)
	}
	s.Verdicts = slices.Insert(s.Verdicts, first, ofClasses.Verdicts...)
}

// witnessedBy reports whether the result still stands with some valid states at hand. A consistent model stays so.
func (m *solvedModel) witnessedBy(witnesses []*state.State) bool {
	return m.result.Verdict == consistency.Consistent && len(m.inhabited) == 0 ||
		maps.Equal(m.inhabited, consistency.InhabitedIn(m.decided.model, witnesses))
}

// validStates lists the states of a model, from scripts and instance files, that were checked whole and break nothing.
func (s *Snapshot) validStates(loaded *loadedModel) (states []*state.State) {
	for _, ran := range s.scripts {
		if ran.result != nil && ran.session.Model == loaded.model && len(ran.found) == 0 && ran.report.Failures == 0 && ran.isWhole() {
			states = append(states, ran.runner.State)
		}
	}
	return states
}

// isWhole reports whether the check of a state covered all its objects, and each has just the class that it was made with.
func (r *ranScript) isWhole() bool {
	return !slices.ContainsFunc(r.runner.State.Objects(), func(object *value.Object) bool {
		return r.instance != nil && object.At.File != r.file || r.runner.State.Reclassified(object)
	})
}

func (s *Snapshot) solveConsistency(ctx context.Context, loaded *loadedModel, remembered *solvedModel, witnesses []*state.State, options SolveOptions) {
	m, result := loaded.model, remembered.result
	if remembered.decided != loaded || remembered.timeout != options.timeout() || !remembered.witnessedBy(witnesses) {
		limited, cancel := context.WithTimeout(ctx, options.timeout())
		defer cancel()
		before := remembered.answers.Solved
		result = consistency.Check(limited, m, &remembered.answers, witnesses...)
		s.Work.Solved += remembered.answers.Solved - before
		if ctx.Err() == nil {
			remembered.decided, remembered.timeout, remembered.result = loaded, options.timeout(), result
			remembered.inhabited = consistency.InhabitedIn(m, witnesses)
		}
	}
	if loaded.report.Indexing {
		s.counts = countHints(m, result.Counts)
	}
	verdict := Verdict{Kind: "consistency", Subject: m.Name, At: m.At, Verdict: string(result.Verdict), Bounds: result.Bounds}
	verdict.Proved = result.Verdict == consistency.Consistent || result.Verdict == consistency.Inconsistent
	if errors.Is(result.Reason, consistency.ErrTimeOut) {
		verdict.Reason = options.timedOut()
	} else if result.Reason != nil && loaded.lacksParts() {
		verdict.Reason = "a part of the model is missing or cannot be read"
	} else if result.Reason != nil {
		verdict.Reason = result.Reason.Error()
	}
	s.Verdicts, s.Diagnostics = append(s.Verdicts, verdict), append(s.Diagnostics, result.Diagnostics...)
	if verdict.Reason != "" && !m.Faulty {
		message := fmt.Sprintf("it is unknown whether each class of %s can have an object, because %s", m.Name, verdict.Reason)
		s.Diagnostics = append(s.Diagnostics, undecided(m.At, m.Name, message))
	}
	// In a model without states, everything would follow from anything.
	if options.Redundant && len(result.Diagnostics) == 0 && !m.Faulty {
		limited, cancel := context.WithTimeout(ctx, options.timeout())
		defer cancel()
		if s.Diagnostics = append(s.Diagnostics, consistency.Redundant(limited, m)...); limited.Err() != nil {
			message := "not every invariant was tested for redundancy, because " + options.timedOut()
			s.Diagnostics = append(s.Diagnostics, undecided(m.At, m.Name, message))
		}
	}
}
