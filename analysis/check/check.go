package check

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"umlls/analysis/project"
	"umlls/analysis/project/settings"
	"umlls/lang/notation"
	"umlls/lang/source"
)

// Checker keeps what one check can leave to the next.
type Checker struct {
	Project   *project.Project
	Analyzers []*Analyzer

	mutex   sync.Mutex // held for the length of a check
	prepare sync.Once
	solver  solver
}

// unit is one subject with what the analyzers have found in it. It never changes, but for solved.
type unit struct {
	target  project.Target
	subject notation.Subject
	// quick holds a result for each analyzer, and slow the same once the solver has run. A result may be nil.
	quick, slow []*Result
	// inputs holds its files by path, with those of its settings.
	inputs    map[string]*source.File
	size      int                          // of those, in bytes
	settings  map[string]settings.Settings // by folder
	silencers map[string][]settings.Silencer
	// notes says what is wrong with its settings.
	notes []source.Diagnostic
	// marked lists the paths of the files in which it has a diagnostic or a verdict.
	marked []string
	// solved is the latest unit with the solver's results for the same subject.
	solved atomic.Pointer[unit]
	// origin is, for such a unit, the one without them.
	origin *unit
}

// Check reads, types and runs what a request names, and gives each analyzer its quick turn. It asks no solver.
// The error is the context's, or a *project.PathError.
func (c *Checker) Check(ctx context.Context, request project.Request) (*Snapshot, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	var failure error
	s := &Snapshot{checker: c, inEditor: request.Editor}
	work, err := c.Project.Read(ctx, request, func(r project.Reader) {
		if failure = r.Failure(); failure != nil {
			return
		}
		c.prepare.Do(func() { c.prepareAnalyzers(r) })
		s.requested = r.Requested()
		s.batches = c.batches(r)
	})
	if err != nil {
		return nil, err
	}
	if failure != nil {
		return nil, failure
	}
	s.Work = work
	return s, nil
}

func (c *Checker) prepareAnalyzers(r project.Reader) {
	for _, a := range c.Analyzers {
		if a.Prepare != nil {
			a.Prepare(r)
		}
	}
}

func (c *Checker) unit(r project.Reader, target project.Target) *unit {
	return project.Derived(r, "unit", target, func(r project.Reader, target project.Target) *unit {
		subject := r.Subject(target)
		results := make([]*Result, len(c.Analyzers))
		for i, a := range c.Analyzers {
			if a.Quick != nil {
				results[i] = a.Quick(r, subject)
			}
		}
		u := newUnit(r, subject, results)
		u.target = target
		return u
	})
}

func newUnit(r project.Reader, subject notation.Subject, quick []*Result) *unit {
	u := &unit{subject: subject, quick: quick, inputs: map[string]*source.File{}, settings: map[string]settings.Settings{}}
	maps.Copy(u.inputs, subject.Base().Inputs)
	for _, result := range quick {
		if result != nil {
			maps.Copy(u.inputs, result.Inputs)
		}
	}
	maps.DeleteFunc(u.inputs, func(_ string, file *source.File) bool { return file == nil })
	u.findMarked()
	// A file that is passed over has a diagnostic too.
	for _, name := range slices.AppendSeq(slices.Clone(u.marked), maps.Keys(u.inputs)) {
		u.readSettings(r, path.Dir(name))
	}
	for name, file := range u.inputs {
		u.size += len(file.Text)
		if comments := project.Derived(r, "silencers", name, silencersIn); comments != nil {
			if u.silencers == nil {
				u.silencers = map[string][]settings.Silencer{}
			}
			u.silencers[name] = comments
		}
	}
	u.findMarked()
	return u
}

func (u *unit) readSettings(r project.Reader, folder string) {
	if _, known := u.settings[folder]; known {
		return
	}
	u.settings[folder] = r.Settings(folder)
	if written := r.SettingsFile(folder); written.File != nil {
		u.inputs[written.File.Path] = written.File
		u.notes = append(u.notes, written.Diagnostics...)
	}
}

func silencersIn(r project.Reader, name string) []settings.Silencer {
	file, _ := r.File(name)
	return commentsIn(file)
}

// directive starts each comment that speaks to umlls.
const directive = "umlls:"

func commentsIn(file *source.File) []settings.Silencer {
	if file == nil || settings.IsFile(file.Path) || !strings.Contains(file.Text, directive) {
		return nil
	}
	return settings.Silencers(file)
}

func (u *unit) findMarked() {
	marked := map[string]bool{}
	all := merge([]*unit{u})
	for _, d := range all.diagnostics {
		for _, at := range Marks(d) {
			marked[at.File.Path] = true
		}
		if d.Whole.Known() {
			marked[d.Whole.File.Path] = true
		}
	}
	for _, v := range all.verdicts {
		if v.At.Known() {
			marked[v.At.File.Path] = true
		}
	}
	u.marked = slices.Collect(maps.Keys(marked))
}

// Marks lists the places at which an editor marks a diagnostic, its own first.
func Marks(d source.Diagnostic) []source.Span {
	marks := []source.Span{d.Span}
	for _, related := range d.Related {
		if d.MarkRelated && related.Blamed && related.Span.Known() && !slices.Contains(marks, related.Span) {
			marks = append(marks, related.Span)
		}
	}
	return marks
}
