package analysis

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"umlls/lang/core/model"
	"umlls/lang/source"
)

// study is a file that asks questions about models without being a part of one: a transformation, or a partial model.
type study struct {
	product
	file *source.File
	// verdicts are those that need no solver.
	verdicts []Verdict
	// provisional are the diagnostics that go with those verdicts, and that solve replaces too.
	provisional []source.Diagnostic
	// solve, if set, gives all of the file's verdicts in their place, and further diagnostics.
	solve func(context.Context, SolveOptions) ([]Verdict, []source.Diagnostic)

	// imported is the model that it names, and metamodels those of an ATL file by name.
	imported   *model.Model
	metamodels map[string]*model.Model
	syntax     any
	// used holds every model that it asks about.
	used []*loadedModel
	// partials is set for a `.mavo` file.
	partials *partials

	// given holds what each model that it uses was made of, by a file of that model.
	given map[string]parts
	// solved is the last answer of solve, guarded by the solver's mutex.
	solved *solvedStudy
}

type solvedStudy struct {
	timeout     time.Duration
	oneFix      bool
	scope       int
	verdicts    []Verdict
	diagnostics []source.Diagnostic
}

// studyExtensions lists the kinds of file that are studies.
var studyExtensions = []string{".atl", ".mavo", ".rules", ".henshin"}

// read fills a new study in.
func (s *study) read(p *pass) {
	switch strings.ToLower(path.Ext(s.file.Path)) {
	case ".atl":
		s.readATL(p)
	case ".mavo":
		s.readPartials(p)
	case ".rules":
		s.readRules(p)
	case ".henshin":
		s.readHenshin(p)
	}
}

func (p *pass) study(file *source.File) {
	s := p.studies[file.Path]
	if s == nil || !p.current(&s.product) || !maps.EqualFunc(s.given, p.partsNow(s.given), parts.equal) {
		s = &study{product: p.newProduct(file), file: file, given: map[string]parts{}}
		s.read(p)
	}
	p.now.studies[file.Path] = s
}

func (p *pass) partsNow(then map[string]parts) map[string]parts {
	now := map[string]parts{}
	for name := range then {
		if file := p.peek(name); file != nil {
			now[name] = p.partsWithSiblings(file)
		}
	}
	return now
}

// partsWithSiblings is what a model is made of, with the constraints beside it. It leaves the request's own models as they are.
func (p *pass) partsWithSiblings(file *source.File) parts {
	key := p.keyOf(file.Path)
	kept := *p.partsOf(key)
	defer func() { *p.partsOf(key) = kept }()
	*p.partsOf(key) = parts{slices.Clip(kept.units), slices.Clip(kept.sheets), slices.Clip(kept.documents), kept.metamodels}
	p.attachSiblings(file.Path)
	return p.gather(file)
}

// metamodel gives a study a copy of its own, which it may add to, of the model that it names by path or nsURI.
// It gives nil if there is none, and has then said why.
func (s *study) metamodel(p *pass, uri string, at source.Span) *loadedModel {
	key := locator{s.file.Path, withoutFragment(uri)}
	name := p.locate(key)
	file := p.peek(name)
	switch s.located[key] = name; {
	case file == nil:
		s.report.Add(p.missing(key, at))
		return nil
	case !p.isModel(name):
		s.inputs[name], _ = p.read(name)
		s.report.Errorf(at, source.Unresolved, "`%s` declares no classes", uri)
		return nil
	}
	s.given[name] = p.partsWithSiblings(file)
	loaded := p.load(file, s.given[name])
	for input := range loaded.inputs {
		s.inputs[input], _ = p.read(input)
	}
	maps.Copy(s.located, loaded.located)
	s.imported = loaded.model
	s.used = append(s.used, loaded)
	s.report.Diagnostics = append(s.report.Diagnostics, loaded.report.Diagnostics...)
	return loaded
}

// solveStudy adds to a snapshot that no one else has yet.
func (s *Snapshot) solveStudy(ctx context.Context, asked *study, options SolveOptions) {
	if asked.solve == nil {
		return
	}
	answer := asked.solved
	if answer == nil || answer.timeout != options.timeout() || answer.oneFix != options.oneFix || answer.scope != options.Scope {
		answer = &solvedStudy{timeout: options.timeout(), oneFix: options.oneFix, scope: options.Scope}
		if answer.verdicts, answer.diagnostics = asked.solve(ctx, options); ctx.Err() == nil {
			asked.solved = answer
		}
	}
	s.Verdicts = slices.DeleteFunc(s.Verdicts, func(v Verdict) bool { return v.At.File == asked.file })
	s.Diagnostics = slices.DeleteFunc(s.Diagnostics, func(d source.Diagnostic) bool {
		return slices.ContainsFunc(asked.provisional, func(early source.Diagnostic) bool { return early.Span == d.Span && early.Code == d.Code })
	})
	s.Verdicts, s.Diagnostics = append(s.Verdicts, answer.verdicts...), append(s.Diagnostics, answer.diagnostics...)
}
