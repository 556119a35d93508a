package check

import (
	"iter"
	"maps"
	"path"
	"slices"
	"sync"

	"umlls/analysis/project"
	"umlls/analysis/project/settings"
	"umlls/lang/notation"
	"umlls/lang/source"
)

// Snapshot is all that is known of one version of the files. It never changes, so any goroutine may ask it, and none
// may change what it gives. What spans all subjects is put together only when it is asked for, which a keystroke does not.
type Snapshot struct {
	Work project.Work
	// Solved says that the solver's findings are in.
	Solved bool
	// OverBudget says that a budget has cut some of the solver's work short.
	OverBudget bool

	checker   *Checker
	batches   []*batch
	requested []string
	// redundant says that the solver has looked for redundant invariants.
	redundant bool
	inEditor  bool

	joined struct {
		sync.Once
		files     []*source.File
		settings  map[string]settings.Settings
		silencers silencers
	}
	merged struct {
		sync.Once
		findings
		shown      []source.Diagnostic
		acceptance Acceptance
	}
}

// with gives a snapshot of the same request with other batches.
func (s *Snapshot) with(batches ...*batch) *Snapshot {
	return &Snapshot{
		Work: s.Work, Solved: s.Solved, OverBudget: s.OverBudget,
		checker: s.checker, batches: batches, requested: s.requested, redundant: s.redundant, inEditor: s.inEditor,
	}
}

// Project is what the snapshot was made from. It may have gone on to newer texts.
func (s *Snapshot) Project() *project.Project { return s.checker.Project }

// Subjects yields the models by path, and then the other subjects by path.
func (s *Snapshot) Subjects() iter.Seq[notation.Subject] {
	return func(yield func(notation.Subject) bool) {
		for u := range s.units() {
			if u.target.Notation != nil && !yield(u.subject) {
				return
			}
		}
	}
}

// All lists a snapshot's subjects of one kind.
func All[S notation.Subject](s *Snapshot) (all []S) {
	for subject := range s.Subjects() {
		if wanted, ok := subject.(S); ok {
			all = append(all, wanted)
		}
	}
	return all
}

func (s *Snapshot) join() {
	j := &s.joined
	j.Do(func() {
		byPath := map[string]*source.File{}
		j.settings = map[string]settings.Settings{}
		comments := map[string][]settings.Silencer{}
		for u := range s.units() {
			maps.Copy(byPath, u.inputs)
			maps.Copy(j.settings, u.settings)
			maps.Copy(comments, u.silencers)
		}
		for _, name := range slices.Sorted(maps.Keys(byPath)) {
			j.files = append(j.files, byPath[name])
			j.silencers.add(comments[name])
		}
	})
}

// Files lists the files by path.
func (s *Snapshot) Files() []*source.File {
	s.join()
	return s.joined.files
}

// File finds a file by path, or gives nil.
func (s *Snapshot) File(name string) *source.File {
	for u := range s.unitsIn(func(b *batch) bool { return b.paths[name] }) {
		if file := u.inputs[name]; file != nil {
			return file
		}
	}
	return nil
}

// Settings gives the settings for a file, which may be nil.
func (s *Snapshot) Settings(file *source.File) settings.Settings {
	if file == nil {
		return settings.Settings{}
	}
	s.join()
	return s.joined.settings[path.Dir(file.Path)]
}

func (u *unit) settingsOf(file *source.File) settings.Settings {
	return u.settings[path.Dir(file.Path)]
}

func (s *Snapshot) merge() {
	m := &s.merged
	m.Do(func() {
		m.findings = merge(slices.Collect(s.units()))
		m.diagnostics = source.Sorted(m.diagnostics)
		m.shown, m.acceptance = s.accept(m.findings, s.present(m.findings))
		// An editor marks each file that needs one.
		if !s.inEditor {
			m.shown = dependenciesOnce(m.shown)
		}
	})
}

// Verdicts lists those of the models, and then those of operations and rules.
func (s *Snapshot) Verdicts() []Verdict {
	s.merge()
	return s.merged.verdicts
}

// Diagnostics lists, by place, what the user wants to see.
func (s *Snapshot) Diagnostics() []source.Diagnostic {
	s.merge()
	return s.merged.shown
}

// Found is Diagnostics before settings and comments had their say.
func (s *Snapshot) Found() []source.Diagnostic {
	s.merge()
	return s.merged.diagnostics
}

// Skipped lists the diagnostics that name what was given and is not checked.
func (s *Snapshot) Skipped() []source.Diagnostic {
	return slices.DeleteFunc(slices.Clone(s.Diagnostics()), func(d source.Diagnostic) bool { return !d.Skips() })
}

// results yields what the analyzers have found, the solver's first.
func (s *Snapshot) results() iter.Seq[*Result] {
	return func(yield func(*Result) bool) {
		for u := range s.units() {
			for _, result := range slices.Concat(u.slow, u.quick) {
				if result != nil && !yield(result) {
					return
				}
			}
		}
	}
}

// Remarks lists the hints of the front ends and of the analyzers.
func (s *Snapshot) Remarks() (hints []source.Hint) {
	for subject := range s.Subjects() {
		hints = append(hints, subject.Base().Hints...)
	}
	for result := range s.results() {
		hints = append(hints, result.Hints...)
	}
	return hints
}
