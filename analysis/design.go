package analysis

import (
	"path"
	"slices"
	"sync"

	"umlls/analysis/analyzers/design"
	"umlls/lang/source"
)

// designMemory is what the check of design rules leaves to the next.
type designMemory struct {
	teams map[string]*teamRules // by folder
	runs  map[designKey]*designRun
}

func newDesignMemory() designMemory {
	return designMemory{map[string]*teamRules{}, map[designKey]*designRun{}}
}

// designKey is a model's key, with the folder of a team's rules or "" for the built-in ones.
type designKey struct{ model, rules string }

// designRun is one set of rules as checked on one model.
type designRun struct {
	product
	loaded *loadedModel
	rules  *design.Rules
	off    []string
	result *design.Result
}

// decidedByNotation lists the built-in rules on whose matter a notation has a rule of its own: its front end
// knows the scopes of names and who sees them, Alf tells operations apart by their results too, and USE checks the wholes of a part in each state.
var decidedByNotation = map[notation][]string{
	useModel: {"uniqueMemberNames", "oneOwnerPerPart"},
	alfText:  {"uniqueMemberNames", "uniqueSignatures", "noHiddenAttribute", "visibleParameterTypes", "visibleEndTypes"},
}

var typeBuiltInRules = sync.OnceFunc(func() { go design.BuiltIn() })

// prepareDesign has the built-in rules typed while the models are read, if they are likely to be needed.
func (p *pass) prepareDesign(files []*source.File) {
	if !p.NoDesignRules && slices.ContainsFunc(files, func(file *source.File) bool { return notationOf(file.Path) > useScript }) {
		typeBuiltInRules()
	}
}

// checkDesign checks the built-in rules on each model, and a team's on those that they govern.
func (p *pass) checkDesign() {
	if p.NoDesignRules {
		return
	}
	teams := p.teamRules()
	for _, team := range teams {
		if !slices.ContainsFunc(byPath(p.now.models), team.governs) {
			p.snapshot.Diagnostics = append(p.snapshot.Diagnostics, skipIdleRules(team.documents[0].Source, "model"))
		}
	}
	for _, loaded := range byPath(p.now.models) {
		if p.ctx.Err() != nil || !p.isWhole(loaded) {
			continue
		}
		off := slices.Concat(decidedByNotation[p.holds(loaded.file.Path)], p.settingsFor(path.Dir(loaded.file.Path)).RulesOff())
		if notationOf(loaded.file.Path) != useModel || len(loaded.report.Diagnostics) > 0 || design.GoesBeyondUSE(loaded.model) {
			p.runRules(loaded, "", design.BuiltIn(), off)
		}
		for _, team := range teams {
			if team.governs(loaded) {
				p.runRules(loaded, team.folder, team.rules, nil)
			}
		}
	}
}

// isWhole reports whether all of a model's declarations could be read. A rule would take a lost one for a fault of design.
func (p *pass) isWhole(loaded *loadedModel) bool {
	switch p.holds(loaded.file.Path) {
	case umlModel, ecoreModel:
		return !p.xml(loaded.file).Broken
	}
	files := loaded.declaring()
	return !slices.ContainsFunc(loaded.report.Diagnostics, func(d source.Diagnostic) bool {
		return d.Code == source.Syntax && len(loaded.model.Hidden) > 0 && slices.Contains(files, d.Span.File)
	})
}

// declaring lists the files that declare a model's own elements.
func (l *loadedModel) declaring() []*source.File {
	files := []*source.File{l.file}
	for _, unit := range l.parts.units {
		files = append(files, unit.Source)
	}
	return files
}

func (p *pass) runRules(loaded *loadedModel, folder string, rules *design.Rules, off []string) {
	key := designKey{p.keyOf(loaded.file.Path), folder}
	run := p.design.runs[key]
	if run == nil || run.loaded != loaded || run.rules != rules || !slices.Equal(run.off, off) || !p.current(&run.product) {
		job := design.Job{Rules: rules, Off: off}
		if run != nil {
			job.Earlier = run.result
		}
		run = &designRun{product: p.newProduct(loaded.file), loaded: loaded, rules: rules, off: off}
		job.Subject = p.subject(loaded, &run.product)
		run.result = design.Check(p.ctx, job)
		p.snapshot.Work.Rules += run.result.Evaluated
	}
	p.now.design.runs[key] = run
	p.snapshot.Diagnostics = append(p.snapshot.Diagnostics, run.result.Diagnostics...)
}

// subject describes a model for the rules. What made reports is dropped: the front end speaks of missing files.
func (p *pass) subject(loaded *loadedModel, made *product) design.Subject {
	subject := design.Subject{Core: loaded.model, Files: loaded.declaring(), Reported: loaded.report.Diagnostics}
	own := map[*source.File]bool{nil: true}
	for _, file := range subject.Files {
		own[file] = true
	}
	for _, file := range byPath(loaded.inputs) {
		if !own[file] && notationOf(file.Path) != umlModel {
			subject.Others = append(subject.Others, file)
		}
	}
	// States name classes and attributes too.
	for _, file := range p.requested {
		if kind := p.holds(file.Path); (kind == useScript || kind == xmiState) && isBelow(file.Path, path.Dir(loaded.file.Path)) {
			subject.Others = append(subject.Others, file)
		}
	}
	if p.holds(loaded.file.Path) == umlModel {
		subject.XMI, subject.Open = p.xml(loaded.file).Document, p.xmlOpener(made)
	}
	return subject
}
