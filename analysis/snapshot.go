package analysis

import (
	"maps"
	"slices"
	"strings"

	"umlls/lang/notation/use"
	"umlls/lang/source"
)

// Snapshot is all that is known of one version of the files. It never changes, so any goroutine may ask it.
type Snapshot struct {
	Files       []*source.File      // by path
	Diagnostics []source.Diagnostic // by place
	Models      []ModelSummary      // by path
	Verdicts    []Verdict           // of models, then of operations
	Work        Work
	// Solved says that the solver's findings are in.
	Solved bool

	models  []*loadedModel
	scripts []*ranScript
	studies []*study
	teams   []*teamRules
	counts  []Hint
	offers  []map[offerKey]*offer
	solver  *solverMemory

	// found is Diagnostics before settings and comments had their say.
	found     []source.Diagnostic
	settings  map[string]Settings // by folder
	silencers silencers

	unreadable map[string]error
}

// ModelSummary is the size of a model.
type ModelSummary struct {
	File *source.File
	use.Counts
}

// Work counts what a check could not take from the one before.
type Work struct {
	// Parsed counts declarations and commands, and Evaluated pairs of an invariant and an object.
	Parsed, Evaluated int
	// Rules counts pairs of a design rule and a model element.
	Rules int
	// Solved counts the questions that the solver was asked.
	Solved int
	// Operations counts the operations whose executability was worked out.
	Operations int
}

func byPath[T any](m map[string]T) []T {
	values := make([]T, 0, len(m))
	for _, name := range slices.Sorted(maps.Keys(m)) {
		values = append(values, m[name])
	}
	return values
}

func (p *pass) finish() {
	s := p.snapshot
	s.solver, s.settings, s.unreadable = &p.solver, p.settingsByFolder(), p.unreadable
	s.models, s.scripts = byPath(p.now.models), byPath(p.now.scripts)
	s.Files = append(s.Files, byPath(p.now.files)...)
	slices.SortFunc(s.Files, func(a, b *source.File) int { return strings.Compare(a.Path, b.Path) })
	for _, loaded := range s.models {
		s.Models = append(s.Models, ModelSummary{loaded.file, loaded.counts})
		s.Diagnostics = append(s.Diagnostics, loaded.report.Diagnostics...)
		s.addSettled(loaded)
	}
	for _, ran := range s.scripts {
		s.Diagnostics = append(append(s.Diagnostics, ran.report.Diagnostics...), ran.found...)
	}
	s.studies, s.teams = byPath(p.now.studies), byPath(p.now.design.teams)
	for _, asked := range s.studies {
		s.Diagnostics, s.Verdicts = append(s.Diagnostics, asked.report.Diagnostics...), append(s.Verdicts, asked.verdicts...)
		s.Diagnostics = append(s.Diagnostics, asked.provisional...)
	}
	s.Diagnostics, s.silencers = source.Sorted(s.Diagnostics), p.findSilencers()
	s.present(afterCheck)
}

// Skipped lists the diagnostics that name what was given and is not checked.
func (s *Snapshot) Skipped() []source.Diagnostic {
	return slices.DeleteFunc(slices.Clone(s.Diagnostics), func(d source.Diagnostic) bool { return !d.Skips() })
}

// Missed reports whether a file was looked for and could not be read, so that its coming can change an answer.
func (s *Snapshot) Missed(path string) bool { return s.unreadable[path] != nil }

// File finds a file by path, or gives nil.
func (s *Snapshot) File(path string) *source.File {
	i, found := slices.BinarySearchFunc(s.Files, path, func(f *source.File, path string) int { return strings.Compare(f.Path, path) })
	if !found {
		return nil
	}
	return s.Files[i]
}
