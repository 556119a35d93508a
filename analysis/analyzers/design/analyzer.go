package design

import (
	"maps"
	"path"
	"slices"
	"sync"

	"umlls/analysis/check"
	"umlls/analysis/project"
	"umlls/lang/notation"
	"umlls/lang/notation/metamodel"
	"umlls/lang/notation/uml"
	"umlls/lang/source"
	"umlls/lang/syntax/xmi"
)

// Analyzer checks the built-in rules on each model, and the user's own on those that they govern.
var Analyzer = &check.Analyzer{Prepare: prepare, Quick: analyze}

var typeBuiltInRules = sync.OnceFunc(func() { go BuiltIn() })

// prepare has the built-in rules typed while the models are read, if they are likely to be needed.
func prepare(r project.Reader) {
	needsThem := func(name string) bool {
		n := r.Project().Notations.ByName(name)
		return !n.ChecksPlainDesign && !n.Informal && n.Includes == nil
	}
	if !r.NoDesignRules() && slices.ContainsFunc(r.Requested(), needsThem) {
		typeBuiltInRules()
	}
}

func analyze(r project.Reader, subject notation.Subject) *check.Result {
	switch subject := subject.(type) {
	case *notation.Model:
		if !r.NoDesignRules() && isWhole(r, subject) {
			return checkModel(r, subject)
		}
		return &check.Result{Revise: func(edit check.Edit) ([]source.Diagnostic, bool) { return nil, !mayHide(subject, edit) }}
	case *notation.DesignRules:
		if !r.NoDesignRules() && !governsAny(r, subject) {
			return &check.Result{Diagnostics: []source.Diagnostic{notation.SkipIdleRules(subject.File, "model")}}
		}
	}
	return nil
}

// governs leaves the diagrams of a document alone, unless the request names that or the settings ask for design rules.
func governs(r project.Reader, rules *notation.DesignRules, m *notation.Model) bool {
	name := m.File.Path
	return rules.Governs(m) && (!m.Notation.Prose || r.Named(name) || r.Settings(path.Dir(name)).Asks(source.DesignRule))
}

func governsAny(r project.Reader, rules *notation.DesignRules) bool {
	models, others := r.Targets()
	for subject := range r.Subjects(slices.Concat(models, others)) {
		switch subject := subject.(type) {
		case *notation.Model:
			if governs(r, rules, subject) {
				return true
			}
		case *notation.State:
			if slices.ContainsFunc(subject.Uses, rules.Governs) {
				return true
			}
		}
	}
	return false
}

// isWhole reports whether all of a model's declarations could be read. A rule would take a lost one for a fault of design.
func isWhole(r project.Reader, m *notation.Model) bool {
	if m.Notation.XML {
		return !xmi.Tree(r, m.File.Path).Broken
	}
	files := m.Declaring()
	return !slices.ContainsFunc(m.Report.Diagnostics, func(d source.Diagnostic) bool {
		return d.Code == source.Syntax && len(m.Model.Hidden) > 0 && slices.Contains(files, d.Span.File)
	})
}

func checkModel(r project.Reader, m *notation.Model) *check.Result {
	result := &check.Result{Inputs: map[string]*source.File{}}
	// The last result of each set of rules, by its folder.
	type run struct{ model, rules string }
	var builtIn *Result
	hasCustom := false
	result.Revise = func(edit check.Edit) ([]source.Diagnostic, bool) {
		return result.Diagnostics, (!hasCustom || edit.IsBlank()) && (result.Diagnostics == nil || !mayHide(m, edit)) && !builtIn.seesBodies(edit)
	}
	apply := func(folder string, rules *Rules, off []string) {
		earlier := notation.Keep[*Result](r, "design rules", run{m.Key, folder})
		// What is reported here is dropped: the front end speaks of missing files.
		opened := &notation.Loaded{Inputs: map[string]*source.File{}}
		found := Check(r, Job{Subject: subjectOf(r, m, opened), Rules: rules, Off: off, Earlier: *earlier})
		if r.Err() == nil {
			*earlier = found
		}
		if rules.builtIn {
			builtIn = found
		} else {
			hasCustom = true
		}
		r.Work().Rules += found.Evaluated
		result.Diagnostics = append(result.Diagnostics, found.Diagnostics...)
		maps.Copy(result.Inputs, opened.Inputs)
	}
	set := r.Settings(path.Dir(m.File.Path))
	switch {
	case m.Notation.Informal && !set.Asks(source.DesignRule):
		// Of the built-in rules, a diagram gets only those that are switched on by name.
		if len(set.Rules) > len(set.RulesOff()) {
			apply("", BuiltIn(), slices.DeleteFunc(slices.Clone(r.Project().DesignRules()), func(name string) bool { return set.Rules[name] }))
		}
	case !m.Notation.ChecksPlainDesign || len(m.Report.Diagnostics) > 0 || GoesBeyondUSE(m.Model):
		apply("", BuiltIn(), slices.Concat(m.Notation.OwnRules, set.RulesOff()))
	}
	for subject := range r.Subjects(r.ByFolder()) {
		if custom, ok := subject.(*notation.DesignRules); ok && governs(r, custom, m) {
			apply(custom.Folder, &Rules{uml: custom.Syntax.(*metamodel.UML)}, nil)
		}
	}
	if m.Notation.UMLTree {
		opened := &notation.Loaded{Inputs: result.Inputs}
		var skipped source.Report
		profiles := uml.ReadStereotypes(xmi.Tree(r, m.File.Path), xmi.NewOpener(r, opened), &skipped)
		result.Diagnostics = append(result.Diagnostics, skipped.Diagnostics...)
		hasCustom = hasCustom || profiles.UML != nil
		if len(profiles.Applied) > 0 {
			apply(m.File.Path, &Rules{uml: profiles.UML, applied: profiles.Applied}, nil)
		}
	}
	return result
}

func subjectOf(r project.Reader, m *notation.Model, opened *notation.Loaded) Subject {
	subject := Subject{Core: m.Model, Files: m.Declaring(), Reported: m.Report.Diagnostics}
	subject.Others = func() (others []*source.File) {
		for _, file := range m.Inputs {
			if file != nil && !slices.Contains(subject.Files, file) && !r.Project().Notations.ByName(file.Path).UMLTree {
				others = append(others, file)
			}
		}
		// States name classes and attributes too.
		for _, name := range r.Requested() {
			if notation.IsBelow(name, path.Dir(m.File.Path)) && r.Notation(name).HoldsState {
				file, _ := r.File(name)
				others = append(others, file)
			}
		}
		return others
	}
	if m.Notation.UMLTree {
		subject.XMI = xmi.Tree(r, m.File.Path)
		subject.Open = xmi.NewOpener(r, opened)
	}
	return subject
}
